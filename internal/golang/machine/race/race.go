// Package race finds data races by happens-before, in a form that a state can hold.
//
// Vector clocks would grow for ever. So a [Detector] remembers each access to memory, and
// who is ordered after it: goroutines, and the channels, mutexes and the like that pass
// order on. An access is forgotten once every goroutine that can reach its memory is.
//
// The accesses that a goroutine makes between two releases are known to the same
// goroutines, and share one number: their epoch.
package race

import (
	"go/token"
	"slices"

	"github.com/odds/odds/internal/golang/machine/schedule"
)

// An Address is an object's number in the high half, and an offset in the low half.
type Address uint64

func (a Address) object() uint32 { return uint32(a >> 32) }

// blockSize is how many bytes share one list of accesses.
const blockSize = 256

// An Access is a read or a write of some bytes.
type Access struct {
	At    Address
	Size  int
	Write bool
	// Atomic accesses do not race with each other.
	Atomic bool
	Kind   schedule.Kind // zero, but for a speculative operation
	Pos    token.Pos

	epoch int
}

func (a Access) end() Address { return a.At + Address(a.Size) }

func (a *Access) overlaps(at Address, size int) bool {
	return a.At < at+Address(size) && at < a.At+Address(a.Size)
}

func (a Access) conflicts(b Access) bool { return (a.Write || b.Write) && (!a.Atomic || !b.Atomic) }

// covers reports whether all that conflicts with b conflicts with a.
func (a Access) covers(b Access) bool { return (a.Write || !b.Write) && (!a.Atomic || b.Atomic) }

// continuedBy reports whether b is a's line at work on the next bytes of its block.
func (a Access) continuedBy(b Access) bool {
	return a.end() == b.At && b.At%blockSize != 0 && a.Write == b.Write && a.Atomic == b.Atomic && a.Pos == b.Pos && a.Kind == 0 && b.Kind == 0
}

// A Goroutine is what one goroutine is ordered after. The zero value is after nothing.
type Goroutine struct {
	// Signature is the same for goroutines that know alike, whatever the numbers of objects. See [Detector.Sign].
	Signature uint64

	knows epochs
	epoch int // of its accesses since its last release, plus one; 0 if it has made none
}

// Reset makes g the zero value, and keeps its memory.
func (g *Goroutine) Reset() { g.knows, g.epoch = g.knows[:0], 0 }

// Start orders all that g has done before all that child will do.
func (g *Goroutine) Start(child *Goroutine) {
	child.knows.addAll(g.knows)
	g.epoch = 0
}

// A Carrier passes order from one goroutine to another.
type Carrier struct {
	At Address
	// Slot is 0, or else counts from 1 along a queue of carriers at one address.
	Slot int
}

// A Detector is the accesses that may yet race. The zero value has none.
type Detector struct {
	blocks     accessTable
	operations accessTable
	carriers   table[Carrier, epochs, uint64]
	slots      table[Address, []int, int] // those that are carriers, in ascending order
	epochs     int
	kept       int // how many epochs Read left

	sorted []Access
	named  []namedCarrier
}

// An accessTable has a list for each block.
type accessTable = table[Address, []Access, Access]

// Empty reports whether d is sure to remember no access.
func (d *Detector) Empty() bool { return len(d.blocks.keys) == 0 && len(d.operations.keys) == 0 }

// Reset forgets all. Each Goroutine must be reset too.
func (d *Detector) Reset() {
	if d.epochs > 0 {
		d.blocks.reset()
		d.operations.reset()
		d.carriers.reset()
		d.slots.reset()
		d.epochs, d.kept = 0, 0
	}
}

// Crowded reports whether so many epochs have passed that it pays to Append and Read again.
func (d *Detector) Crowded() bool { return d.epochs > 2*d.kept+1024 }

// ForgetAtomics forgets every atomic access.
func (d *Detector) ForgetAtomics() {
	d.blocks.prune(func(list []Access) []Access { return slices.DeleteFunc(list, func(a Access) bool { return a.Atomic }) })
}

// Size is about how many lists Append goes through.
func (d *Detector) Size() int { return len(d.blocks.keys) + len(d.carriers.keys) }

// Follows reports whether g is ordered after every access and operation.
func (d *Detector) Follows(g *Goroutine) bool {
	for _, list := range d.lists {
		if slices.ContainsFunc(list, func(a Access) bool { return !g.knows.has(a.epoch) }) {
			return false
		}
	}
	return true
}

// Check returns an access that races with a, which g is about to make.
func (d *Detector) Check(g *Goroutine, a Access) (earlier Access, races bool) {
	if d.Empty() {
		return Access{}, false
	}
	for block := a.At &^ (blockSize - 1); block < a.end(); block += blockSize {
		list := d.blocks.get(block)
		for i := range list {
			if old := &list[i]; old.overlaps(a.At, a.Size) && !g.knows.has(old.epoch) && old.conflicts(a) {
				return *old, true
			}
		}
	}
	return Access{}, false
}

// Record remembers an access of g's, in which Check has found no race.
func (d *Detector) Record(g *Goroutine, a Access) {
	a.epoch = d.epochOf(g)
	for end := a.end(); a.At < end; a.At = a.end() {
		a.Size = int(min(end, a.At|(blockSize-1)+1) - a.At)
		d.record(g, a)
	}
}

// epochOf returns that of g's next access.
func (d *Detector) epochOf(g *Goroutine) int {
	if g.epoch == 0 {
		g.knows.add(d.epochs)
		d.epochs++
		g.epoch = d.epochs
	}
	return g.epoch - 1
}

// record adds an access within one block. Whatever races with an earlier access that it covers races with it too.
func (d *Detector) record(g *Goroutine, a Access) {
	place := d.blocks.place(a.At &^ (blockSize - 1))
	list, emptied := *place, false
	for i := range list {
		if !list[i].overlaps(a.At, a.Size) || !g.knows.has(list[i].epoch) {
			continue
		}
		old := list[i]
		if !a.covers(old) {
			if old.covers(a) && old.epoch == a.epoch && old.At <= a.At && a.end() <= old.end() {
				return
			}
			continue
		}
		list[i].Size = int(max(a.At, old.At) - old.At)
		emptied = emptied || list[i].Size == 0
		if old.end() > a.end() {
			old.At, old.Size = a.end(), int(old.end()-a.end())
			list = append(list, old)
		}
	}
	if emptied {
		list = slices.DeleteFunc(list, func(old Access) bool { return old.Size == 0 })
	}
	if last := len(list) - 1; last >= 0 && list[last].epoch == a.epoch && list[last].continuedBy(a) {
		list[last].Size += a.Size
	} else {
		list = append(list, a)
	}
	*place = list
}

// lists yields the accesses of each block, and then its operations.
func (d *Detector) lists(yield func(Address, []Access) bool) {
	for _, blocks := range [...]*accessTable{&d.blocks, &d.operations} {
		for i, block := range blocks.keys {
			if !yield(block, blocks.lists[i]) {
				return
			}
		}
	}
}

// Release orders all that g has done before whatever follows an Acquire of the carrier.
func (d *Detector) Release(g *Goroutine, carrier Carrier) {
	g.epoch = 0
	if len(g.knows) > 0 {
		d.carried(carrier).addAll(g.knows)
	}
}

// carried returns what a carrier carries, for the caller to change.
func (d *Detector) carried(carrier Carrier) *epochs {
	if carrier.Slot != 0 {
		slots := d.slots.place(carrier.At)
		if i, found := slices.BinarySearch(*slots, carrier.Slot); !found {
			*slots = slices.Insert(*slots, i, carrier.Slot)
		}
	}
	return d.carriers.place(carrier)
}

// Acquire orders g after every Release of the carrier so far.
func (d *Detector) Acquire(g *Goroutine, carrier Carrier) { g.knows.addAll(d.carriers.get(carrier)) }

// Forward makes a carrier carry what another does.
func (d *Detector) Forward(to, from Carrier) {
	if known := d.carriers.get(from); len(known) > 0 {
		carried := d.carried(to)
		*carried = append((*carried)[:0], known...)
	}
}

// Clear undoes every Release so far of a carrier.
func (d *Detector) Clear(carrier Carrier) {
	if i := d.carriers.find(carrier); i >= 0 {
		d.carriers.lists[i] = d.carriers.lists[i][:0]
	}
}

// Dequeue acquires the first slot at an address, and moves the others up.
func (d *Detector) Dequeue(g *Goroutine, at Address) {
	slots := d.slots.get(at)
	if len(slots) == 0 {
		return
	}
	left := slots[:0]
	for _, slot := range slots {
		from := Carrier{at, slot}
		if slot == 1 {
			d.Acquire(g, from)
		} else {
			to := d.carriers.place(Carrier{at, slot - 1})
			*to, left = append((*to)[:0], d.carriers.get(from)...), append(left, slot-1)
		}
		d.Clear(from)
	}
	*d.slots.place(at) = left
}

// epochs is a set of them.
type epochs []uint64

func (s epochs) has(epoch int) bool { return epoch/64 < len(s) && s[epoch/64]&(1<<(epoch%64)) != 0 }

func (s *epochs) grow(words int) {
	for len(*s) < words {
		*s = append(*s, 0)
	}
}

func (s *epochs) add(epoch int) {
	s.grow(epoch/64 + 1)
	(*s)[epoch/64] |= 1 << (epoch % 64)
}

func (s *epochs) addAll(other epochs) {
	s.grow(len(other))
	for i, word := range other {
		(*s)[i] |= word
	}
}
