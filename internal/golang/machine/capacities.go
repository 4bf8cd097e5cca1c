package machine

import (
	"math"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine/chunk"
)

// The gc compiler gives some slices a buffer on the stack, and so another capacity
// than the heap would. Which ones depends on inlining, so the machine keeps every
// capacity that a slice might have, until they agree again. What needs to know
// which is the real one is refused; see also twins.go.
//
// The last word of such a slice is negative. It holds the least capacity, and a
// chunk that lists how much more each might be, the heap's first. Its array has
// room for the least and one element more, so even an empty slice points into it.

const (
	stackBuffer = 32 // bytes for append, and elements for a conversion from a string
	leastBits   = 31
)

const (
	unknownCapacity = "the capacity of a slice, which depends on whether Go's compiler puts its array on the stack"
	adviseCapacity  = "give the slice a capacity with make, or cut that to its length with slices.Clip"
)

func (s Slice) uncertain() bool { return s.Cap < 0 }

// Least returns the capacity that s has for certain.
func (s Slice) Least() int {
	if s.uncertain() {
		return s.Cap & (1<<leastBits - 1)
	}
	return s.Cap
}

// capacities appends to list each capacity that s might have.
func (h *heap) capacities(list []int, s Slice) []int {
	if !s.uncertain() {
		return append(list, s.Cap)
	}
	for more := range slices.Chunk(h.chunks.Bytes(chunk.Name(s.Cap>>leastBits)), 4) {
		list = append(list, s.Least()+int(le.Uint32(more)))
	}
	return list
}

// newSlice returns a slice of zeros with one of the given capacities, of which
// the first is the heap's.
func (m *Memory) newSlice(elem *code.Type, length int, capacities []int) Slice {
	least := slices.Min(capacities)
	if least == slices.Max(capacities) {
		start, _ := m.Allocate(elem, least)
		return Slice{start, length, least}
	}
	if least >= 1<<leastBits {
		Refuse("a slice of more than two billion elements has "+unknownCapacity, adviseCapacity)
	}
	start, _ := m.Allocate(elem, least+1)
	return Slice{start, length, m.packCapacities(capacities)}
}

// packCapacities returns the last word of a slice. It reorders capacities.
func (h *heap) packCapacities(capacities []int) int {
	least, heap := slices.Min(capacities), capacities[0]
	if least == slices.Max(capacities) {
		return least
	}
	slices.Sort(capacities)
	h.packed = le.AppendUint32(h.packed[:0], uint32(heap-least))
	for _, other := range slices.Compact(capacities) {
		if other != heap {
			h.packed = le.AppendUint32(h.packed, uint32(other-least))
		}
	}
	return math.MinInt | int(h.chunks.Name(h.packed))<<leastBits | least
}

// heapCapacity returns what append gives on the heap, where capacity is too little.
func heapCapacity(elem *code.Type, capacity, needed int) int {
	if elem.Size == 0 {
		return needed
	}
	return heapSize(grownCapacity(capacity, needed)*elem.Size, elem.Pointers) / elem.Size
}

// fittedCapacity returns the capacity of the smallest array on the heap that holds length elements.
func fittedCapacity(elem *code.Type, length int) int {
	return heapSize(length*elem.Size, elem.Pointers) / elem.Size
}

// grownCapacities appends to list each capacity that s might have once append has
// made room for needed elements. It also reports whether s might have had that room.
func (h *heap) grownCapacities(list []int, elem *code.Type, s Slice, needed int, growth code.Growth) (_ []int, fits bool) {
	list = h.capacities(list, s)
	small := elem.Size > 0 && needed <= stackBuffer/elem.Size && !h.writesImage
	for i, capacity := range list {
		switch {
		case capacity >= needed:
			fits = true
		case i > 0 && small && growth&code.Unmoved != 0:
			list[i] = fittedCapacity(elem, needed)
		default:
			list[i] = heapCapacity(elem, capacity, needed)
		}
	}
	if small && growth&code.Buffered != 0 && s.Len == 0 {
		list = append(list, stackBuffer/elem.Size)
	}
	if small && growth&code.Moved != 0 && (growth&code.Buffered != 0 || fits) {
		list = append(list, fittedCapacity(elem, needed))
	}
	return list, fits
}

// convertedCapacities appends to list each capacity that a conversion from a string might give.
func (h *heap) convertedCapacities(list []int, elem *code.Type, length int, growth code.Growth) []int {
	if growth&code.Constant != 0 {
		return append(list, length)
	}
	list = append(list, fittedCapacity(elem, length))
	if growth&code.Buffered != 0 && length <= stackBuffer && !h.writesImage {
		list = append(list, stackBuffer)
	}
	if growth&code.Exact != 0 && !h.writesImage {
		list = append(list, length)
	}
	return list
}

// showsCapacity lists the standard functions that hand a capacity on.
var showsCapacity = map[string]bool{"(reflect.Value).Cap": true, "(*bytes.Buffer).Cap": true, "(*bytes.Buffer).Available": true}

// capacity is cap of a slice that has several. The standard library only asks
// whether it must append, and may do that sooner than it needs to.
func capacity(c Call) {
	if c.top().Fn.Users || showsCapacity[c.LibraryEntry()] {
		Refuse("the program reads "+unknownCapacity, adviseCapacity)
	}
	c.GiveInt(Slice{Cap: c.Int(0)}.Least())
}

// CheckBound refuses to reslice s up to a bound that it may not have room for.
func CheckBound(s Slice, bound int) {
	if s.uncertain() && bound > s.Least() {
		Refuse("the program reslices past the length, and so relies on "+unknownCapacity, adviseCapacity)
	}
}
