package machine

import (
	"go/token"
	"go/types"
	"reflect"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine/arith"
	"github.com/odds/odds/internal/golang/machine/chunk"
)

var unsafeRoutines = Routines{
	"lend":        func(c Call) { c.lend(c.Slice(0)) },
	"address":     address,
	"pointerAt":   pointerAt,
	"unsafeSlice": unsafeSlice,
	"offset": func(c Call) {
		distance := c.Int(1)
		if c.Text == "-" {
			distance = -distance
		}
		c.GivePointer(c.Pointer(0).Add(distance))
	},
	"checkZeroSize": func(c Call) {
		if c.Pointer(0) == c.Pointer(1) {
			Refuse("the program compares pointers to variables of size zero, which Go may or may not find equal", "give their type a field")
		}
	},
}

// address converts a pointer to a uintptr. Its bits differ between real runs, so
// it becomes a lazy value that can never be split. In a run that prints, the standard
// library gets bits, so that it can print them.
func address(c Call) {
	p := c.Pointer(0)
	if p.ID() == 0 || c.image.Options.Stdout != nil && !c.top().Fn.Users || c.writesImage || c.image.described(p) != nil {
		c.GivePointer(p)
		return
	}
	base, align := PointerTo(p.ID()), 1
	c.fault(base, 0, false)
	if c.objects[p.ID()].typ != nil {
		align = max(1, c.objects[p.ID()].typ.Align)
	}
	c.GiveLazy(c.space.Opaque(uint64(base), uint64(align), int64(p.offset())))
}

func pointerAt(c Call) {
	if !c.IsLazy(0) {
		c.Give(c.Word(0))
		return
	}
	base, offset, ok := c.space.Displacement(c.Integer(0))
	if !ok {
		base, offset = 0, c.Integer(0)
	}
	c.Give(base + arith.Must(c.space.Pin(offset)).Uint64())
}

func unsafeSlice(c Call) {
	start, length, elem := c.Pointer(0), c.Int(1), c.Args[0].Type.Elem()
	switch {
	case !FitsGo(elem, length), start != 0 && uint64(length*elem.Size) > -uint64(start):
		PanicRuntime("unsafe." + c.Text + ": len out of range")
	case start == 0 && length > 0:
		PanicRuntime("unsafe." + c.Text + ": ptr is nil and len is not zero")
	case c.Result.Type.Kind == reflect.String:
		c.lend(Slice{Start: start, Len: length})
		c.Give(uint64(start), uint64(length))
	default:
		c.GiveSlice(Slice{start, length, length})
	}
}

// A state holds a string by its content. But package unsafe can make a string of bytes
// that the program goes on to change. The object that lends its bytes then gets a type
// of its own, with the same layout, and strings in it are saved as pointers.

// savedLoan starts such a string. It would otherwise be a chunk of no length.
const savedLoan = 1

// lend notes that the running function has made a string of some bytes. The standard
// library is known not to change them.
func (m *Memory) lend(text Slice) {
	im, p, id := m.image, text.Start, text.Start.ID()
	if id == 0 || text.Len <= 0 || !m.top().Fn.Users || m.evaluation != nil || m.isLent(p) {
		return
	}
	if im.VariableAt(id) != nil {
		m.fault(PointerTo(id), 0, false) // which gives it its first value
	}
	_, t := m.peek(id)
	if t == nil || t.Go == nil || p.Static() && im.static(id).readOnly || !p.Static() && m.objects[id].text != chunk.None {
		return
	}
	lender := im.lenderType(t)
	if p.Static() {
		im.Grow()
		im.static(id).lent = true
		im.version++
	} else {
		m.objects[id].typ, m.moved = lender, true
	}
}

func (im *Image) lenderType(t *code.Type) *code.Type {
	if im.lenderTypes[t] == nil {
		im.Grow()
		if im.lenderTypes == nil {
			im.lenderTypes = map[*code.Type]*code.Type{}
		}
		lender := im.types.Of(types.NewNamed(types.NewTypeName(token.NoPos, nil, "lender", nil), t.Go.Underlying(), nil))
		im.lenderTypes[t], im.lenderTypes[lender] = lender, lender
	}
	return im.lenderTypes[t]
}

func (m *Memory) isLent(p Pointer) bool {
	_, t := m.peek(p.ID())
	return t != nil && (m.image.lenderTypes[t] == t || p.Static() && m.image.static(p.ID()).lent)
}
