package machine

import "slices"

// A snapshot is a copy of the memory of a state just restored. Copying it back
// for each part of a branch is far quicker than decoding the state again.
type snapshot struct {
	state []byte
	// whole says that the copy is all of the state.
	whole bool

	thread               thread
	goroutines           goroutinesCopy
	arena, levels        []byte
	dirty                []uint32
	ranges               []Pointer
	end                  uint32
	allocated, collectAt int64
	trace                Pointer

	places []placeOfPart // see Machine.OpenEven
	intact int           // how many of the outermost frames are known to be as they were
}

// Hold is Restore for a state that Rewind will go back to. The state must not
// change until then.
func (m *Machine) Hold(state []byte) {
	m.Restore(state)
	s := &m.snapshot
	// Large objects are quicker to restore than to copy.
	s.state, s.whole = state, !m.observedHere && m.spilled == 0 && len(m.paged)+len(m.twins) == 0 && !m.restorer.sawAddress
	if !s.whole {
		return
	}
	s.goroutines.all = s.goroutines.all[:0]
	if m.concurrent() {
		m.copyGoroutines(&s.goroutines)
	} else {
		m.copyThread(&s.thread)
	}
	m.moved = false
	s.arena, s.dirty, s.levels = append(s.arena[:0], m.arena...), append(s.dirty[:0], m.dirty...), append(s.levels[:0], m.levels...)
	s.ranges = append(s.ranges[:0], m.ranges...)
	s.end, s.allocated, s.collectAt, s.trace = m.end, m.allocated, m.collectAt, m.trace
}

// Rewind puts the machine in the state last given to Hold.
func (m *Machine) Rewind() { m.rewind(m.restorer.lazy) }

// rewind leaves the lazy bytes zero, unless it is told to tag them or must decode the state again.
func (m *Machine) rewind(tags bool) {
	s := &m.snapshot
	if !s.whole || m.moved {
		m.Hold(s.state)
		return
	}
	m.resetLazy()
	if len(m.arena) > 0 || m.end > 2 || len(m.dirty) > 0 {
		m.rewindHeap()
	}
	if len(s.goroutines.all) > 0 {
		m.rewindGoroutines(&s.goroutines)
	} else {
		m.rewindFrames(&s.thread, s.intact)
	}
	m.levels = m.levels[:0]
	if len(s.levels) > 0 {
		m.levels = append(m.levels, s.levels...)
	}
	if tags {
		m.restorer.tagAgain()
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
	if m.image.iterators != nil {
		m.ranges = append(m.ranges[:0], s.ranges...)
	}
	copy(m.arena, s.arena)
	if len(m.arena) > len(s.arena) {
		clear(m.arena[len(s.arena):])
		m.arena = m.arena[:len(s.arena)]
	}
}
