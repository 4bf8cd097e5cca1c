package machine

import "slices"

// A snapshot is a copy of the memory of a state just restored. Copying it back
// for each part of a branch is far quicker than decoding the state again.
type snapshot struct {
	state []byte
	// whole says that the copy is all of the state, and that its objects still
	// lie where they did.
	whole bool

	frames               []frame
	stack, arena, levels []byte
	dirty                []uint32
	end                  uint32
	allocated, collectAt int64
	trace                pointer
}

// Hold is Restore for a state that Rewind will go back to. The state must not
// change until then.
func (m *Machine) Hold(state []byte) {
	m.Restore(state)
	s := &m.snapshot
	// Large objects are quicker to restore than to copy.
	s.state, s.whole = state, !m.observedHere && m.spilled == 0 && len(m.paged)+len(m.twins) == 0 && !m.decoder.sawAddress
	if !s.whole {
		return
	}
	s.frames, s.stack = append(s.frames[:0], m.frames...), append(s.stack[:0], m.stack[:m.nextBase()]...)
	s.arena, s.dirty, s.levels = append(s.arena[:0], m.arena...), append(s.dirty[:0], m.dirty...), append(s.levels[:0], m.levels...)
	s.end, s.allocated, s.collectAt, s.trace = m.end, m.allocated, m.collectAt, m.trace
}

// Rewind puts the machine in the state last given to Hold.
func (m *Machine) Rewind() {
	s := &m.snapshot
	if !s.whole {
		m.Hold(s.state)
		return
	}
	m.resetLazy()
	if len(m.arena) > 0 || m.end > 2 || len(m.dirty) > 0 {
		m.rewindHeap()
	}
	m.frames = m.frames[:len(s.frames)]
	for i := range s.frames {
		// Most frames keep their function, and so need no write barrier.
		f, saved := &m.frames[i], &s.frames[i]
		f.pc, f.base = saved.pc, saved.base
		if f.fn != saved.fn {
			f.fn = saved.fn
		}
	}
	copy(m.stack, s.stack)
	m.levels = m.levels[:0]
	if len(s.levels) > 0 {
		m.levels = append(m.levels, s.levels...)
	}
	if m.decoder.lazy {
		m.decoder.tagAgain()
	}
	m.allocated, m.collectAt, m.trace = s.allocated, s.collectAt, s.trace
	m.begin()
}

func (m *Machine) rewindHeap() {
	s := &m.snapshot
	m.dropTwins()
	m.dropExtras()
	if len(m.dirty) > len(s.dirty) {
		for _, id := range m.dirty {
			if _, held := slices.BinarySearch(s.dirty, id); !held {
				m.showStatic(id)
			}
		}
		m.dirty = append(m.dirty[:0], s.dirty...)
	}
	if len(m.paged) > 0 {
		m.releasePages()
	}
	m.dropObjects(s.end)
	copy(m.arena, s.arena)
	if len(m.arena) > len(s.arena) {
		clear(m.arena[len(s.arena):])
		m.arena = m.arena[:len(s.arena)]
	}
}
