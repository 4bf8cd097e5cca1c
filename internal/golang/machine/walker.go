package machine

import "github.com/odds/odds/internal/golang/code"

// A walker finds the objects that some roots lead to. Unlike a marker it follows
// static objects too, and leaves no mark on any.
type walker struct {
	m    *Machine
	seen map[uint32]bool
	work []uint32
	skip *code.Type // objects of this type lead nowhere
}

func newWalker(m *Machine) *walker { return &walker{m: m, seen: map[uint32]bool{}} }

// peek returns an object as it stands, without initialising it. Its type is nil
// if it has no contents yet.
func (m *Machine) peek(id uint32) ([]byte, *code.Type) {
	if int(id) < len(m.objects) && m.objects[id].typ != nil {
		return m.wholeObject(id), m.objects[id].typ
	}
	if id&1 == 1 && int(id/2) < len(m.image.statics) && !m.isForgotten(id) {
		return m.image.static(id).data, m.image.static(id).typ
	}
	return nil, nil
}

func (w *walker) pointer(p pointer) {
	if id := p.id(); id != 0 && !w.seen[id] {
		w.seen[id], w.work = true, append(w.work, id)
	}
}

func (w *walker) slots(value []byte, slots []code.Slot) { eachPointer(value, slots, w.pointer) }

func (w *walker) finish() {
	for len(w.work) > 0 {
		contents, t := w.m.peek(w.work[len(w.work)-1])
		w.work = w.work[:len(w.work)-1]
		if t != nil && t != w.skip {
			eachPointerInArray(contents, t, w.pointer)
		}
	}
}

func eachPointerInArray(b []byte, elem *code.Type, visit func(pointer)) {
	for ; elem.Pointers && len(b) > 0; b = b[elem.Size:] {
		eachPointer(b, elem.Slots, visit)
	}
}

func eachPointer(b []byte, slots []code.Slot, visit func(pointer)) {
	for _, slot := range slots {
		switch slot.Kind {
		case code.SlotRepeat:
			eachPointerInArray(b[slot.Offset:][:slot.Size], slot.Type, visit)
		case code.SlotPointer, code.SlotString, code.SlotSlice:
			visit(pointerIn(b[slot.Offset:]))
		case code.SlotInterface, code.SlotMap:
			visit(pointerIn(b[slot.Offset+slot.Size-code.Word:]))
		}
	}
}
