package machine

import (
	"reflect"
)

func init() {
	define(map[string]routine{
		"address":     address,
		"pointerAt":   pointerAt,
		"unsafeSlice": unsafeSlice,
		"offset": func(c call) {
			distance := c.int(1)
			if c.Text == "-" {
				distance = -distance
			}
			c.givePointer(c.pointer(0).add(distance))
		},
		"checkZeroSize": func(c call) {
			if c.pointer(0) == c.pointer(1) {
				c.refuse("the program compares pointers to variables of size zero, which Go may or may not find equal", "give their type a field")
			}
		},
		"internal/abi.NoEscape": func(c call) { c.copy(c.result(), c.arg(0)) },
		"slices.overlaps":       overlaps,

		"crypto/internal/fips140/alias.AnyOverlap":             overlaps,
		"vendor/golang.org/x/crypto/internal/alias.AnyOverlap": overlaps,
	})
}

// address converts a pointer to a uintptr. Its bits differ between real runs, so
// it becomes a lazy value that can never be split. In a run that prints, the standard
// library gets bits, so that it can print them.
func address(c call) {
	p := c.pointer(0)
	if p.id() == 0 || c.image.options.Stdout != nil && !c.top().fn.Users || c.permanent || c.image.described(p) != nil {
		c.givePointer(p)
		return
	}
	base, align := pointerTo(p.id()), 1
	c.fault(base, 0, false)
	if c.objects[p.id()].typ != nil {
		align = max(1, c.objects[p.id()].typ.Align)
	}
	c.giveLazy(c.space.Opaque(uint64(base), uint64(align), int64(p.offset())))
}

func pointerAt(c call) {
	if !c.tagged(c.arg(0)) {
		c.give(c.word(0))
		return
	}
	base, offset, ok := c.space.Displacement(c.integer(0))
	if !ok {
		base, offset = 0, c.integer(0)
	}
	c.give(base + c.pin(offset).Uint64())
}

func unsafeSlice(c call) {
	start, length, elem := c.pointer(0), c.int(1), c.Args[0].Type.Elem()
	switch {
	case !fitsGo(elem, length), start != 0 && uint64(length*elem.Size) > -uint64(start):
		c.panicRuntime("unsafe." + c.Text + ": len out of range")
	case start == 0 && length > 0:
		c.panicRuntime("unsafe." + c.Text + ": ptr is nil and len is not zero")
	case c.Result.Type.Kind == reflect.String:
		c.lend(slice{start: start, len: length})
		c.give(uint64(start), uint64(length))
	default:
		c.giveSlice(slice{start, length, length})
	}
}

// overlaps answers without the comparison of addresses that Go's own code makes.
func overlaps(c call) {
	a, b, size := c.slice(0), c.slice(1), c.Args[0].Type.Elem().Size
	c.giveBool(a.len*size > 0 && b.len*size > 0 && a.start < b.start.add(b.len*size) && b.start < a.start.add(a.len*size))
}
