package race

import (
	"slices"

	"github.com/odds/odds/internal/golang/machine/schedule"
)

// A Detector also remembers the operations that were taken at once on speculation, each as an
// access of one byte that has a Kind. To race with one is no fault of the program's. It shows
// that the other order must be tried too.

// Speculate remembers an operation of g's.
func (d *Detector) Speculate(g *Goroutine, a Access) {
	a.Size, a.epoch = 1, d.epochOf(g)
	list := d.operations.place(a.At &^ (blockSize - 1))
	*list = append(slices.DeleteFunc(*list, func(old Access) bool {
		return old.At == a.At && (old.Kind == a.Kind || a.Kind == schedule.Writes || old.Kind == schedule.Private) && g.knows.has(old.epoch)
	}), a)
}

// Overtakes returns a speculative operation that conflicts with what g is about to do, and could have come after it.
func (d *Detector) Overtakes(g *Goroutine, at Address, size int, kind schedule.Kind) (operation Access, overtakes bool) {
	if len(d.operations.keys) == 0 {
		return Access{}, false
	}
	for block := at &^ (blockSize - 1); block < at+Address(size); block += blockSize {
		list := d.operations.get(block)
		for i := range list {
			if old := &list[i]; old.overlaps(at, size) && kind.Conflicts(old.Kind) && !g.knows.has(old.epoch) {
				return *old, true
			}
		}
	}
	return Access{}, false
}

// Withdraw is for a step of g's that takes a blocked select away from an address. The operation by which that
// blocked is among those that arrival carries. It now counts as being of the step's kind, and does not conflict with the step.
func (d *Detector) Withdraw(g *Goroutine, at Address, kind schedule.Kind, arrival Carrier) (operation Access, overtakes bool) {
	list, before := d.operations.get(at&^(blockSize-1)), d.carriers.get(arrival)
	for i, old := range list {
		switch {
		case old.At != at:
		case before.has(old.epoch):
			if old.Kind == schedule.Private || kind == schedule.Writes {
				list[i].Kind = kind
			}
		case kind.Conflicts(old.Kind) && !g.knows.has(old.epoch):
			return old, true
		}
	}
	return Access{}, false
}

// Hold remembers that g has taken a read lock on speculation. Unlike other operations, each of these counts.
func (d *Detector) Hold(g *Goroutine, a Access) {
	a.Size, a.Kind, a.epoch = 1, schedule.Shared, d.epochOf(g)
	list := d.operations.place(a.At &^ (blockSize - 1))
	*list = append(*list, a)
}

// Unhold forgets the latest Hold at an address that g comes after. It returns how many there are that g does not.
func (d *Detector) Unhold(g *Goroutine, at Address) (unordered int) {
	block, latest := at&^(blockSize-1), -1
	list := d.operations.get(block)
	for i, a := range list {
		switch {
		case a.At != at:
		case g.knows.has(a.epoch):
			latest = i
		default:
			unordered++
		}
	}
	if latest >= 0 {
		*d.operations.place(block) = slices.Delete(list, latest, latest+1)
	}
	return unordered
}

// Confirm forgets the operations that g comes after, when it is chosen to run or no other can.
// Whatever could overtake one of those does so on the paths where g is not chosen.
func (d *Detector) Confirm(g *Goroutine) {
	d.operations.prune(func(list []Access) []Access {
		return slices.DeleteFunc(list, func(a Access) bool { return g.knows.has(a.epoch) })
	})
}

// ConfirmAll forgets every operation, when all goroutines are blocked.
func (d *Detector) ConfirmAll() { d.operations.reset() }
