package machine

import (
	"go/token"
	"go/types"

	"github.com/odds/odds/internal/golang/code"
)

// A state holds a string by its content. But package unsafe can make a string of bytes
// that the program goes on to change. The object that lends its bytes then gets a type
// of its own, with the same layout, and strings in it are saved as pointers.

// savedLoan starts such a string. It would otherwise be a chunk of no length.
const savedLoan = 1

func init() {
	define(map[string]routine{"lend": func(c call) { c.lend(c.slice(0)) }})
}

// lend notes that the running function has made a string of some bytes. The standard
// library is known not to change them.
func (m *Machine) lend(text slice) {
	im, p, id := m.image, text.start, text.start.id()
	if id == 0 || text.len <= 0 || !m.top().fn.Users || m.evaluation != nil || m.isLent(p) {
		return
	}
	if im.variableAt(id) != nil {
		m.fault(pointerTo(id), 0, false) // which gives it its first value
	}
	_, t := m.peek(id)
	if t == nil || t.Go == nil || p.static() && im.static(id).readOnly || !p.static() && m.objects[id].text != noChunk {
		return
	}
	lender := im.lenderType(t)
	if p.static() {
		im.grow()
		im.static(id).lent = true
		im.edition++
	} else {
		m.objects[id].typ, m.snapshot.whole = lender, false
	}
}

func (im *Image) lenderType(t *code.Type) *code.Type {
	if im.lenderTypes[t] == nil {
		im.grow()
		if im.lenderTypes == nil {
			im.lenderTypes = map[*code.Type]*code.Type{}
		}
		lender := im.types.Of(types.NewNamed(types.NewTypeName(token.NoPos, nil, "lender", nil), t.Go.Underlying(), nil))
		im.lenderTypes[t], im.lenderTypes[lender] = lender, lender
	}
	return im.lenderTypes[t]
}

func (m *Machine) isLent(p pointer) bool {
	_, t := m.peek(p.id())
	return t != nil && (m.image.lenderTypes[t] == t || p.static() && m.image.static(p.id()).lent)
}
