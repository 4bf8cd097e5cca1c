package machine

import (
	"reflect"
	"slices"

	"github.com/odds/odds/internal/golang/code"
)

type slice struct {
	start    pointer
	len, cap int
}

// sliceIn reads the header of a slice, or of a string, whose capacity is its length.
func sliceIn(header []byte) slice {
	return slice{pointerIn(header), intIn(header, 1), intIn(header, len(header)/code.Word-1)}
}

func init() {
	define(map[string]routine{
		"makeSlice":    makeSlice,
		"slice":        reslice,
		"sliceToArray": sliceToArray,
		"append":       appendSlice,
		"appendValues": func(c call) { c.append(c.value(1), c.Args[1].Type.Len) },
		"copy":         copySlice,
		"clear":        clearElements,
		"element": func(c call) {
			t := c.Result.Type
			c.fill(c.result(), t, c.arg(0).part(c.int(1)*t.Size, t.Size))
		},
		"setZero": func(c call) { c.setZero(c.writable(c.pointer(0), c.Type.Size)) },
	})
}

func fitsGo(elem *code.Type, count int) bool {
	return count >= 0 && (elem.Size == 0 || count <= maxGoObject/elem.Size)
}

func makeSlice(c call) {
	elem, length, capacity := c.Result.Type.Elem(), c.int(0), c.int(1)
	if !fitsGo(elem, length) {
		c.panicRuntime("makeslice: len out of range")
	}
	if !fitsGo(elem, capacity) || capacity < length {
		c.panicRuntime("makeslice: cap out of range")
	}
	start, _ := c.allocate(elem, capacity)
	c.giveSlice(slice{start, length, capacity})
}

// reslice is x[low:high:max], where any bound may be absent.
func reslice(c call) {
	var s slice
	size, limit := 1, "length"
	switch t := c.Args[0].Type; t.Kind {
	case reflect.Pointer:
		s, size = slice{c.pointer(0), t.Elem().Len, t.Elem().Len}, t.Elem().Elem().Size
		if s.start == 0 {
			c.panicNil()
		}
	case reflect.Slice:
		s, size, limit = c.slice(0), t.Elem().Size, "capacity"
	default:
		s = c.slice(0)
	}
	bounds := [3]int{0, s.len, s.least()}
	for i := range bounds {
		if c.Args[i+1].Type != nil {
			bounds[i] = c.int(i + 1)
		}
	}
	low, high, top := bounds[0], bounds[1], bounds[2]
	if low < 0 || high < low || top < high || s.least() < top {
		c.checkBound(s, max(high, top))
		c.panicSlice(bounds, s.least(), limit)
	}
	if s.uncertain() && c.Args[3].Type == nil {
		c.giveSlice(slice{s.start.add(low * size), high - low, s.cap - low})
		return
	}
	if top > low { // Go keeps an empty slice from pointing past its array
		s.start = s.start.add(low * size)
	}
	if c.Result.Type.Kind == reflect.String {
		c.give(uint64(s.start), uint64(high-low))
	} else {
		c.giveSlice(slice{s.start, high - low, top - low})
	}
}

// panicSlice names the bound that Go would, which checks from right to left.
func (c call) panicSlice(bounds [3]int, capacity int, limit string) {
	const prefix = "slice bounds out of range "
	last, formats := 1, [][2]string{{"[%s:%d]", "[%s:]"}, {"[:%s] with " + limit + " %d", "[:%s]"}}
	if c.Args[3].Type != nil {
		last, formats = 2, [][2]string{{"[%s:%d:]", "[%s::]"}, {"[:%s:%d]", "[:%s:]"}, {"[::%s] with " + limit + " %d", "[::%s]"}}
	}
	for i, bound := last, capacity; ; i, bound = i-1, bounds[i] {
		if uint(bounds[i]) > uint(bound) {
			c.panicBounds(prefix+formats[i][0], prefix+formats[i][1], int64(bounds[i]), c.Args[i+1].Type.Signed(), int64(bound))
		}
	}
}

func sliceToArray(c call) {
	s, want := c.slice(0), c.Result.Type.Elem().Len
	if s.len < want {
		c.panicBounds("cannot convert slice with length %s to array or pointer to array with length %d", "", int64(s.len), false, int64(want))
	}
	c.givePointer(s.start)
}

func appendSlice(c call) {
	more := c.slice(1)
	c.append(c.read(more.start, more.len*c.Result.Type.Elem().Size), more.len)
}

// append gives the first argument, with count more elements.
func (c call) append(added view, count int) {
	elem, s := c.Result.Type.Elem(), c.slice(0)
	if s.len+count > s.least() || s.len+count < 0 {
		s = c.grow(elem, s, s.len+count, c.Growth)
	}
	c.copy(c.writable(s.start.add(s.len*elem.Size), len(added.bytes)), added)
	s.len += count
	c.giveSlice(s)
}

// grow moves s to an array with room for needed elements.
func (m *Machine) grow(elem *code.Type, s slice, needed int, growth code.Growth) slice {
	if !fitsGo(elem, needed) {
		m.panicRuntime("growslice: len out of range")
	}
	var room [8]int
	capacities, fits := m.grownCapacities(room[:0], elem, s, needed, growth)
	old := m.read(s.start, s.len*elem.Size)
	grown := m.newSlice(elem, s.len, capacities)
	m.copy(m.writable(grown.start, len(old.bytes)), old)
	if fits && growth&code.Exclusive == 0 {
		m.pair(elem, s, grown)
	}
	return grown
}

// grownCapacity and heapSize give the capacities that Go gives on its heap,
// since a program can see them: through cap, and through which slices overlap.
func grownCapacity(capacity, needed int) int {
	const doublesBelow = 256
	switch {
	case needed > 2*capacity:
		return needed
	case capacity < doublesBelow:
		return 2 * capacity
	}
	for capacity < needed {
		capacity += (capacity + 3*doublesBelow) / 4
	}
	return capacity
}

var sizeClasses = []int{
	0, 8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 288, 320, 352, 384,
	416, 448, 480, 512, 576, 640, 704, 768, 896, 1024, 1152, 1280, 1408, 1536, 1792, 2048, 2304, 2688, 3072,
	3200, 3456, 4096, 4864, 5376, 6144, 6528, 6784, 6912, 8192, 9472, 9728, 10240, 10880, 12288, 13568,
	14336, 16384, 18432, 19072, 20480, 21760, 24576, 27264, 28672, 32768,
}

func heapSize(size int, pointers bool) int {
	const page, headerAbove = 8192, 512
	if size > sizeClasses[len(sizeClasses)-1]-code.Word {
		return code.AlignUp(size, page)
	}
	header := 0
	if pointers && size > headerAbove {
		header = code.Word
	}
	class, _ := slices.BinarySearch(sizeClasses, size+header)
	return sizeClasses[class] - header
}

func copySlice(c call) {
	dst, src := c.slice(0), c.slice(1)
	count := min(dst.len, src.len)
	size := count * c.Args[0].Type.Elem().Size
	c.copy(c.writable(dst.start, size), c.read(src.start, size))
	c.giveInt(count)
}

func clearElements(c call) {
	t := c.Args[0].Type
	if t.Kind == reflect.Map {
		c.clearMap(c.pointer(0))
		return
	}
	s := c.slice(0)
	c.fuel -= int64(s.len * t.Elem().Size / 32)
	c.setZero(c.writable(s.start, s.len*t.Elem().Size))
}
