package machine

import (
	"fmt"
	"slices"

	"github.com/odds/odds/internal/golang/code"
)

// firstCollection is how much a transition allocates before garbage is collected.
const firstCollection = 8 << 20

// collect frees the objects that nothing refers to, and enforces the limit on the rest.
func (m *Machine) collect() {
	// A rehearsal takes no number from the free list, which would therefore grow for ever.
	if m.hasLazy || m.image.iterators != nil && len(m.free) > int(m.end/4) {
		m.compact() // which also knows the objects whose addresses are lazy values
	} else {
		m.liftGuards()
		epoch := m.markLive()
		m.pruneTwins(epoch)
		if m.concurrent() {
			m.pruneAccesses()
		}
		m.sweep(epoch)
		m.guardTwins()
	}
	limit := m.image.Options.Limits.Allocation
	if m.allocated > limit {
		refuseAtLimit(fmt.Sprintf("the program holds more than %d bytes", limit), "raise the limit with --max-alloc")
	}
	m.collectAt = max(firstCollection, min(2*m.allocated, limit+limit/4))
}

// markLive marks the heap objects that the state or the further roots lead to, and returns the mark.
func (m *Memory) markLive(roots ...Pointer) uint32 {
	epoch, work := m.nextEpoch(), slices.Clone(m.dirty)
	visit := func(p Pointer) {
		if id := p.ID(); !p.Static() && id < m.end && m.objects[id].typ != nil && m.objects[id].mark != epoch {
			m.objects[id].mark, work = epoch, append(work, id)
		}
	}
	visit(m.trace)
	for _, root := range roots {
		visit(root)
	}
	for t := range m.threads {
		t.eachPointer(m.image, len(t.frames), visit)
	}
	for len(work) > 0 {
		o := &m.objects[work[len(work)-1]]
		work = work[:len(work)-1]
		eachPointerInArray(o.bytes(), o.typ, visit)
	}
	return epoch
}

// peek returns an object as it stands, without initialising it. Its type is nil
// if it has no contents yet.
func (m *Memory) peek(id uint32) ([]byte, *code.Type) {
	if int(id) < len(m.objects) && m.objects[id].typ != nil {
		return m.wholeObject(id), m.objects[id].typ
	}
	if id&1 == 1 && int(id/2) < len(m.image.statics) && !m.isForgotten(id) {
		return m.image.static(id).data, m.image.static(id).typ
	}
	return nil, nil
}

func eachPointerInArray(b []byte, elem *code.Type, visit func(Pointer)) {
	for ; elem.Pointers && len(b) > 0; b = b[elem.Size:] {
		eachPointer(b, elem.Slots, visit)
	}
}

func eachPointer(b []byte, slots []code.Slot, visit func(Pointer)) {
	for i := range slots {
		switch slot := &slots[i]; slot.Kind {
		case code.SlotRepeat:
			eachPointerInArray(b[slot.Offset:][:slot.Size], slot.Type, visit)
		case code.SlotPointer, code.SlotString, code.SlotSlice:
			visit(PointerIn(b[slot.Offset:]))
		case code.SlotInterface, code.SlotMap:
			visit(PointerIn(b[slot.Offset+slot.Size-code.Word:]))
		}
	}
}
