package race

import (
	"cmp"
	"encoding/binary"
	"go/token"
	"slices"

	"github.com/odds/odds/internal/golang/machine/schedule"
)

// A Heap tells a Detector what has become of the objects.
type Heap interface {
	// Name returns the number by which a state knows an object, and how many bytes
	// it drops from its start. Garbage is not live.
	Name(object uint32) (name, dropped uint32, live bool)
	// Reaches reports whether the goroutine with that index may have a way to a live object.
	Reaches(goroutine int, object uint32) bool
}

type namedCarrier struct {
	Carrier
	knows epochs
}

// Append appends what may yet race. Detectors that would find the same races give the same bytes,
// whatever their epochs and the numbers of their objects.
func (d *Detector) Append(out []byte, goroutines []*Goroutine, heap Heap) []byte {
	if d.Empty() {
		return append(out, 0)
	}
	accesses := d.pending(goroutines, heap)
	if len(accesses) == 0 {
		return append(out, 0)
	}
	carriers := d.carrying(accesses, heap)
	accesses = joined(accesses, goroutines, carriers)
	out = binary.AppendUvarint(out, uint64(len(accesses)))
	for _, a := range accesses {
		out = binary.AppendUvarint(binary.AppendUvarint(appendAddress(out, a.At), a.shape()), uint64(a.Pos))
	}
	for _, g := range goroutines {
		out = appendKnown(out, g.knows, accesses)
	}
	out = binary.AppendUvarint(out, uint64(len(carriers)))
	for _, c := range carriers {
		out = appendKnown(binary.AppendUvarint(appendAddress(out, c.At), uint64(c.Slot)), c.knows, accesses)
	}
	return out
}

// The remainders of a shape. Its quotient is the size, or the kind of an operation.
const (
	shapeWrite     = 1
	shapeAtomic    = 2 // which may be added to shapeWrite
	shapeOperation = 4
	shapes         = 5
)

func (a Access) shape() uint64 {
	if a.Kind != 0 {
		return shapes*uint64(a.Kind) + shapeOperation
	}
	shape := shapes * uint64(a.Size)
	if a.Write {
		shape += shapeWrite
	}
	if a.Atomic {
		shape += shapeAtomic
	}
	return shape
}

// pending lists in order, under their names, the accesses that some goroutine could still race with.
// One that cannot reach the object now could get it only from one that can, and so would learn of the access.
func (d *Detector) pending(goroutines []*Goroutine, heap Heap) []Access {
	d.sorted = d.sorted[:0]
	for block, list := range d.lists {
		name, dropped, live := heap.Name(block.object())
		if !live {
			continue
		}
		for _, a := range list {
			from, to := max(uint32(a.At), dropped), uint32(a.end())
			if from < to && isPending(a, goroutines, heap) {
				a.At, a.Size = Address(name)<<32|Address(from-dropped), int(to-from)
				d.sorted = append(d.sorted, a)
			}
		}
	}
	slices.SortFunc(d.sorted, func(a, b Access) int {
		if a.At != b.At {
			return cmp.Compare(a.At, b.At)
		}
		if order := cmp.Or(cmp.Compare(a.shape(), b.shape()), cmp.Compare(a.Pos, b.Pos)); order != 0 {
			return order
		}
		for _, g := range goroutines {
			if order := compareFlags(g.knows.has(a.epoch), g.knows.has(b.epoch)); order != 0 {
				return order
			}
		}
		return cmp.Compare(a.epoch, b.epoch)
	})
	return d.sorted
}

func compareFlags(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return +1
	}
	return -1
}

func isPending(a Access, goroutines []*Goroutine, heap Heap) bool {
	for i, g := range goroutines {
		if !g.knows.has(a.epoch) && heap.Reaches(i, a.At.object()) {
			return true
		}
	}
	return false
}

// carrying lists in order, under their names, the carriers that know of one of the accesses.
func (d *Detector) carrying(accesses []Access, heap Heap) []namedCarrier {
	d.named = d.named[:0]
	for i, carrier := range d.carriers.keys {
		knows := d.carriers.lists[i]
		name, dropped, live := heap.Name(carrier.At.object())
		if live && uint32(carrier.At) >= dropped && slices.ContainsFunc(accesses, func(a Access) bool { return knows.has(a.epoch) }) {
			carrier.At = Address(name)<<32 | Address(uint32(carrier.At)-dropped)
			d.named = append(d.named, namedCarrier{carrier, knows})
		}
	}
	slices.SortFunc(d.named, func(a, b namedCarrier) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Slot, b.Slot)) })
	return d.named
}

// joined makes one of neighbours that only their epochs tell apart.
func joined(accesses []Access, goroutines []*Goroutine, carriers []namedCarrier) []Access {
	kept := accesses[:1]
	for _, a := range accesses[1:] {
		last := &kept[len(kept)-1]
		tells := func(knows epochs) bool { return knows.has(last.epoch) != knows.has(a.epoch) }
		if !last.continuedBy(a) || slices.ContainsFunc(goroutines, func(g *Goroutine) bool { return tells(g.knows) }) ||
			slices.ContainsFunc(carriers, func(c namedCarrier) bool { return tells(c.knows) }) {
			kept = append(kept, a)
		} else {
			last.Size += a.Size
		}
	}
	return kept
}

func appendAddress(out []byte, at Address) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(out, uint64(at.object())), uint64(uint32(at)))
}

// appendKnown appends a bit for each access.
func appendKnown(out []byte, knows epochs, accesses []Access) []byte {
	for i, a := range accesses {
		if i%8 == 0 {
			out = append(out, 0)
		}
		if knows.has(a.epoch) {
			out[len(out)-1] |= 1 << (i % 8)
		}
	}
	return out
}

// Read undoes Append, and returns the rest of the input. It is told which object has each name.
func (d *Detector) Read(in []byte, goroutines []*Goroutine, object func(name uint32) uint32) []byte {
	d.Reset()
	for _, g := range goroutines {
		g.Reset()
	}
	r := reader{in, object}
	count := r.number()
	if count == 0 {
		return r.in
	}
	d.epochs, d.kept = count, count
	for epoch := range count {
		at, shape := r.address(), r.number()
		a := Access{At: at, Size: 1, Write: shape%shapes&shapeWrite != 0, Atomic: shape%shapes&shapeAtomic != 0, Pos: token.Pos(r.number()), epoch: epoch}
		if shape%shapes == shapeOperation {
			list := d.operations.place(at &^ (blockSize - 1))
			a.Kind = schedule.Kind(shape / shapes)
			*list = append(*list, a)
			continue
		}
		for end := at + Address(shape/shapes); a.At < end; a.At = a.end() { // blocks move when a state drops the start of an object
			block := a.At &^ (blockSize - 1)
			a.Size = int(min(end, block+blockSize) - a.At)
			list := d.blocks.place(block)
			*list = append(*list, a)
		}
	}
	for _, g := range goroutines {
		g.knows = r.known(g.knows, count)
	}
	for range r.number() {
		carried := d.carried(Carrier{r.address(), r.number()})
		*carried = r.known(*carried, count)
	}
	return r.in
}

type reader struct {
	in     []byte
	object func(name uint32) uint32
}

func (r *reader) number() int {
	n, size := binary.Uvarint(r.in)
	r.in = r.in[size:]
	return int(n)
}

func (r *reader) address() Address {
	object := r.object(uint32(r.number()))
	return Address(object)<<32 | Address(r.number())
}

func (r *reader) known(knows epochs, count int) epochs {
	size := (count + 7) / 8
	knows.grow((count + 63) / 64)
	for i, bits := range r.in[:size] {
		knows[i/8] |= uint64(bits) << (8 * (i % 8))
	}
	r.in = r.in[size:]
	return knows
}

// Sign gives each goroutine the [Goroutine.Signature] of the pending accesses that it knows of.
func (d *Detector) Sign(goroutines []*Goroutine, heap Heap) {
	for _, g := range goroutines {
		g.Signature = 0
	}
	for _, list := range d.lists {
		for _, a := range list {
			if !isPending(a, goroutines, heap) {
				continue
			}
			// The weights of two neighbours add up to that of both together.
			line := (uint64(a.Pos)<<8 | uint64(a.Kind)) * 0x9E3779B97F4A7C15
			from, to := uint64(uint32(a.At))+1, uint64(uint32(a.end()))+1
			weight := (line ^ line>>29) * (to*to - from*from)
			for _, g := range goroutines {
				if g.knows.has(a.epoch) {
					g.Signature += weight
				}
			}
		}
	}
}
