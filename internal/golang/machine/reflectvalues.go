package machine

import (
	"reflect"

	"github.com/odds/odds/internal/golang/code"
)

// The routines here are the runtime's part of packages reflect and reflectlite.
func init() {
	for name, body := range map[string]routine{
		"resolveNameOff": resolveOffset,
		"resolveTypeOff": resolveOffset,
		"unsafe_New": func(c call) {
			p, _ := c.allocate(c.described(0), 1)
			c.givePointer(p)
		},
		"typedmemmove": func(c call) { c.move(c.pointer(1), c.pointer(2), c.described(0).Size) },
		"ifaceE2I":     func(c call) { c.copy(c.writable(c.pointer(2), 2*code.Word), c.arg(1)) },
		"implements": func(c call) {
			wanted := c.described(0)
			c.giveBool(wanted.Kind == reflect.Interface && c.image.lacks(c.dynamicType(c.pointer(1)), wanted) == "")
		},
		"maplen": func(c call) {
			if header := c.pointer(0); header == 0 {
				c.give(0)
			} else {
				c.givePointer(c.loadPointer(header))
			}
		},
	} {
		define(map[string]routine{"reflect." + name: body, "internal/reflectlite." + name: body})
	}
	define(map[string]routine{
		"describedEqual": func(c call) {
			t := c.dynamicType(c.loadPointer(c.pointer(2).add(code.Word))).Type
			c.giveBool(c.equal(t, c.read(c.pointer(0), t.Size), c.read(c.pointer(1), t.Size), 0))
		},
		"reflect.unsafe_NewArray": func(c call) {
			if !fitsGo(c.described(0), c.int(1)) {
				c.panicPlain("runtime: allocation size out of range")
			}
			p, _ := c.allocate(c.described(0), c.int(1))
			c.givePointer(p)
		},
		"reflect.typedmemclr":     func(c call) { c.setZero(c.writable(c.pointer(1), c.described(0).Size)) },
		"reflect.typedarrayclear": func(c call) { c.setZero(c.writable(c.pointer(1), c.int(2)*c.described(0).Size)) },
		"reflect.typedslicecopy": func(c call) {
			dst, src := c.slice(1), c.slice(2)
			count := min(dst.len, src.len)
			c.move(dst.start, src.start, count*c.described(0).Size)
			c.giveInt(count)
		},
		"reflect.growslice": func(c call) {
			old := c.slice(1)
			grown := c.grow(c.described(0), slice{old.start, old.least(), old.cap}, old.len+c.int(2), 0)
			c.giveSlice(slice{grown.start, old.len, grown.cap})
		},
		"machine.Swap": func(c call) {
			t, a, b := c.described(0), c.pointer(1), c.pointer(2)
			spare, _ := c.allocate(t, 1)
			c.move(spare, a, t.Size)
			c.move(a, b, t.Size)
			c.move(b, spare, t.Size)
		},

		"reflect.makemap": func(c call) {
			header, _ := c.allocate(c.described(0).Header(), 1)
			c.givePointer(header)
		},
		"reflect.mapclear": func(c call) { c.clearMap(c.pointer(1)) },
		"reflect.mapassign0": func(c call) {
			tb := c.describedTable()
			tb.set(c.read(c.pointer(2), tb.typ.Key().Size), c.read(c.pointer(3), tb.typ.Elem().Size))
		},
		"reflect.mapdelete": func(c call) {
			tb := c.describedTable()
			tb.remove(c.read(c.pointer(2), tb.typ.Key().Size))
		},
		"machine.MapValue": mapValue,
		"machine.MapKeys": func(c call) {
			tb := c.describedTable()
			c.giveSlice(tb.snapshot())
		},
		"machine.MapNext": mapNext,
	})
}

// described returns the type whose descriptor is an argument.
func (c call) described(i int) *code.Type { return c.dynamicType(c.pointer(i)).Type }

func (c call) describedTable() table { return c.table(c.described(0), c.pointer(1)) }

func resolveOffset(c call) { c.givePointer(pointerTo(uint32(c.word(1)))) }

func (m *Machine) move(dst, src pointer, size int) {
	to := m.writable(dst, size)
	m.copy(to, m.read(src, size))
}

// duplicate returns a new object that holds value.
func (m *Machine) duplicate(t *code.Type, value view) pointer {
	p, _ := m.allocate(t, 1)
	m.copy(m.writable(p, t.Size), value)
	return p
}

// mapValue gives a copy, since a pointer among the entries would put their
// order of insertion into the state.
func mapValue(c call) {
	tb := c.describedTable()
	if i := tb.find(c.read(c.pointer(2), tb.typ.Key().Size)); i >= 0 {
		c.givePointer(c.duplicate(tb.typ.Elem(), tb.value(tb.at(i))))
	} else {
		c.give(0)
	}
}

func mapNext(c call) {
	tb := c.describedTable()
	var key, value pointer
	entry, rest, ok := tb.next(c.slice(2))
	if ok {
		key, value = c.duplicate(tb.typ.Key(), tb.key(entry)), c.duplicate(tb.typ.Elem(), tb.value(entry))
	}
	c.give(uint64(key), uint64(value), uint64(rest.start), uint64(rest.len), uint64(rest.cap))
}
