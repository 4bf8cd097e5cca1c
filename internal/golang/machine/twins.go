package machine

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/odds/odds/internal/golang/code"
)

// An append that fits some of a slice's capacities and not others may or may not
// move it. The machine moves it, and makes the two arrays twins. Twins agree until
// one is written to. The others are then in doubt from that place on, and reading
// them there is refused. Nearly always the old array is garbage, and the link
// goes with it.
//
// While the program runs, twins are guarded: each write to one takes the slow path,
// and so does a read of what is in doubt. Whatever walks the heap lifts the guards.

type twin struct {
	id     uint32
	family *family
	// end is where the object ends in the array that its family might share. Places
	// count from the end, since saving drops the garbage at the start.
	end      int
	doubtful int // bytes at the end
	spare    int // bytes at the end that no slice reaches

	size, writable uint32 // of the object without its guard
}

type family struct{ members []*twin }

type twinning struct {
	twins      map[uint32]*twin
	twinWrites int64 // work on them since the last collection
}

const (
	mayShare = "a slice that may or may not share its array with another, since append moves it or not by " + unknownCapacity
	// freeTwinWrites is the least work on twins that pays for a collection.
	freeTwinWrites = 256
)

// checkSharing comes before a comparison of two pointers.
func checkSharing(c Call) {
	a, b := c.twins[c.Pointer(0).ID()], c.twins[c.Pointer(1).ID()]
	if a != nil && b != nil && a != b && a.family == b.family {
		Refuse("the program compares an address in "+mayShare, adviseCapacity)
	}
}

// position returns where an offset in t lies in the array of its family.
func (t *twin) position(offset int) int { return t.end - int(t.size) + offset }

// pair makes twins of the arrays of a slice and its new copy.
func (m *Memory) pair(elem *code.Type, old, copied Slice) {
	if m.writesImage || m.evaluation != nil { // neither is any part of a state
		return
	}
	first := m.twins[old.Start.ID()]
	if first == nil {
		first = m.addTwin(old.Start.ID(), new(family), elem.Size)
		m.guardTwin(first)
	}
	second := m.addTwin(copied.Start.ID(), first.family, int(m.objects[copied.Start.ID()].readable)-copied.Least()*elem.Size)
	m.guardTwin(second)
	second.end = first.position(old.Start.offset()) + int(second.size)
}

func (h *heap) addTwin(id uint32, f *family, spare int) *twin {
	if h.twins == nil {
		h.twins = map[uint32]*twin{}
	}
	t := &twin{id: id, family: f, spare: spare}
	h.twins[id], f.members = t, append(f.members, t)
	return t
}

func (m *Memory) guardTwin(t *twin) {
	if t.id&1 == 1 && m.entry(t.id).typ == nil {
		m.mapStatic(t.id)
	}
	o := &m.objects[t.id]
	t.size, t.writable = o.readable, o.writable
	o.readable, o.writable = t.size-uint32(t.doubtful), 0
}

func (h *heap) liftGuard(t *twin) {
	o := &h.objects[t.id]
	o.readable, o.writable = t.size, t.writable
}

func (m *Memory) guardTwins() {
	for _, t := range m.twins {
		m.guardTwin(t)
	}
}

func (h *heap) liftGuards() {
	for _, t := range h.twins {
		h.liftGuard(t)
	}
}

func (h *heap) dropTwins() {
	if len(h.twins) > 0 {
		h.liftGuards()
		clear(h.twins)
	}
	h.twinWrites = 0
}

// wholeObject returns the bytes of an object, whether or not it is guarded.
func (h *heap) wholeObject(id uint32) []byte {
	if t := h.twins[id]; t != nil {
		return unsafe.Slice((*byte)(h.objects[id].data), t.size)
	}
	return h.objects[id].bytes()
}

// faultTwin is fault for a twin.
func (m *Memory) faultTwin(t *twin, p Pointer, size int, write bool) {
	from, to, sure := p.offset(), p.offset()+size, int(t.size)-t.doubtful
	if size > 0 && t.doubtful > 0 && (from > sure || to > sure && !write) {
		Refuse("after a write to one of them, the program uses "+mayShare, adviseCapacity)
	}
	if !write {
		m.faultObject(p, size, false)
		return
	}
	m.liftGuard(t)
	m.faultObject(p, size, true)
	t.doubtful = min(t.doubtful, int(t.size)-to)
	if t.doubtful <= t.spare {
		t.doubtful = 0
	}
	m.guardTwin(t)
	for _, other := range t.family.members {
		if other != t && t.position(from) < other.end-other.spare && t.position(to) > other.position(0) {
			other.doubtful = min(max(other.doubtful, other.end-t.position(from)), int(other.size))
			m.objects[other.id].readable = other.size - uint32(other.doubtful)
		}
	}
	m.twinWrites += int64(len(t.family.members))
	if m.twinWrites > freeTwinWrites+m.allocated/freeTwinWrites {
		m.collectAt = 0
		m.meter.PauseSoon()
	}
}

// pruneTwins forgets those that a walk of the heap did not meet, and those left
// alone. The guards must be lifted.
func (h *heap) pruneTwins(epoch uint32) {
	dead := func(t *twin) bool { return t.id&1 == 0 && h.objects[t.id].mark != epoch }
	pruned := map[*family]bool{}
	for id, t := range h.twins {
		if f := t.family; !pruned[f] {
			pruned[f], f.members = true, slices.DeleteFunc(f.members, dead)
		}
		if dead(t) || len(t.family.members) == 1 && t.doubtful == 0 {
			delete(h.twins, id)
		}
	}
	h.twinWrites = 0
}

// savedName returns how a state names an object that it has met, or 0.
func (e *saver) savedName(id uint32) uint64 {
	if id&1 == 1 {
		return uint64(id)
	}
	if o := &e.m.objects[id]; o.mark == e.m.epoch {
		return savedObject + 2*uint64(o.number)
	}
	return 0
}

// twins saves each family that still matters, and reports whether there is one.
func (e *saver) twins() bool {
	byName := func(a, b *twin) int { return cmp.Compare(e.savedName(a.id), e.savedName(b.id)) }
	var families [][]*twin
	for _, t := range e.m.twins {
		if t != t.family.members[0] {
			continue
		}
		live := slices.DeleteFunc(slices.Clone(t.family.members), func(t *twin) bool { return e.savedName(t.id) == 0 })
		if len(live) > 1 || len(live) == 1 && live[0].doubtful > 0 {
			slices.SortFunc(live, byName)
			families = append(families, live)
		}
	}
	if len(families) == 0 {
		return false
	}
	slices.SortFunc(families, func(a, b []*twin) int { return byName(a[0], b[0]) })
	e.number(uint64(len(families)))
	for _, members := range families {
		e.number(uint64(len(members)))
		for _, t := range members {
			kept := t.size
			if t.id&1 == 0 {
				kept -= e.m.objects[t.id].low
			}
			e.number(e.savedName(t.id))
			e.number(0) // the offset, which makes that a pointer
			e.number(uint64(t.spare))
			e.number(zigzag(uint64(t.end - members[0].end)))
			e.number(uint64(min(t.doubtful, int(kept))))
		}
	}
	return true
}

func (d *restorer) twins() {
	for range d.number() {
		f := new(family)
		for range d.number() {
			t := d.m.addTwin(d.pointer().ID(), f, int(d.number()))
			t.end, t.doubtful = int(unzigzag(d.number())), int(d.number())
			d.m.guardTwin(t)
		}
	}
}
