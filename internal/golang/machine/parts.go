package machine

import "github.com/odds/odds/internal/golang/code"

// A branch is even if its parts are equally likely, and differ only in some words of the state.
// That holds for a small draw, and often for a wide one of which each value is tried. This file takes
// such parts directly. The general way, by Rewind, Choose and Run, often costs more than the program's own work.

// A placeOfPart is some bytes of the held state, which are to be those of constant + slope*part.
type placeOfPart struct {
	constant, slope uint64
	owner, at       uint32
	first, count    uint8 // bytes of that word
}

// OpenEven reports whether RunPart can take the parts of the branch at which the held state waits.
// The machine must be in that state.
func (m *Machine) OpenEven(branch *Branch) bool {
	if branch.Subject != Chance || branch.Weights != nil || branch.again || m.readable == nil || m.concurrent() || m.Tracing || m.unbranched {
		return false
	}
	if branch.Split != nil {
		return m.findPlaces(branch)
	}
	m.snapshot.places = m.snapshot.places[:0]
	return !m.hasLazy && m.image.library.BeforeDraw == nil
}

// findPlaces reports whether each lazy value is linear in the one draw that the branch enumerates.
func (m *Machine) findPlaces(branch *Branch) bool {
	if len(m.paged)+len(m.twins) > 0 || len(m.values) != len(m.restorer.runs) {
		return false
	}
	s := &m.snapshot
	s.places = s.places[:0]
	for i, run := range m.restorer.runs {
		constant, slope, ok := m.space.Linear(m.values[i].Value, branch.Split)
		if !ok || m.values[i].FloatSize != 0 {
			return false
		}
		first, count := run.bytes()
		s.places = append(s.places, placeOfPart{constant, slope, run.owner, run.at, first, count})
	}
	return len(s.places) > 0
}

// RunPart runs the held state on from one part of its branch, which OpenEven has accepted.
// It is fresh if it has not run since then.
func (m *Machine) RunPart(part uint64, fresh bool) Stop {
	if places := m.snapshot.places; len(places) > 0 {
		m.Yield()
		m.pin(places, part)
	} else {
		if !fresh {
			m.rewind(false)
		}
		m.image.note(&m.image.drew)
		top := m.top()
		*m.registersAt(top.base).uint(top.Fn.Natives[top.Fn.Code[top.PC].K].Result.At) = part
		top.PC++
		m.stop, m.Draws, m.snapshot.intact = running, 1, len(m.frames)-1
	}
	// This cannot panic, so it needs no guard, and it often gets as far as the next draw.
	if in := dispatch[plain](m); in.Op == code.CallNative && m.meter.Fuel >= 0 && m.branchesAt(in) {
		return Branched
	}
	m.snapshot.intact = 0
	m.meter.Fuel++ // Run counts that instruction again
	m.space.Postpones = true
	stop := m.Run()
	m.space.Postpones = false
	return stop
}

// pin puts the machine in the held state, with a number in place of each lazy value.
func (m *Machine) pin(places []placeOfPart, part uint64) {
	m.rewind(false)
	if m.hasLazy {
		m.dropTags()
		m.begin()
	}
	for _, p := range places {
		var word [code.Word]byte
		le.PutUint64(word[:], p.constant+p.slope*part)
		copy(m.bytesOfOwner(p.owner)[p.at:], word[p.first:][:p.count])
	}
}
