package machine

import "github.com/odds/odds/internal/golang/code"

// Most of the work in a state with lazy values has nothing to do with them. A call whose
// registers have no tags can run in dispatch, as long as it keeps off the objects that have some.

// mostHidden is how many such objects it pays to hide from dispatch, at each entry.
const mostHidden = 16

// stepAmongLazy is pause for a state with lazy values, after some steps.
func (m *Machine) stepAmongLazy(in *code.Instr, steps int64) bool {
	if m.rehearsal != nil || m.evaluation != nil {
		m.meter.Add(lazyPenalty)
		return !lazyStepper{m}.lazyStep(in)
	}
	base := m.top().base
	if in.Safe {
		m.trimTags(base)
	}
	switch {
	case len(m.stackTags) > base || len(m.holders) > mostHidden:
		m.meter.Add(lazyPenalty)
	case steps < m.meter.PauseAt && in.Op != code.CallNative && in.Op != code.New:
		m.meter.Refuel()
		m.meter.Fuel++ // for the instruction that has been counted
		in = m.dispatchConcrete()
		if m.meter.Fuel < 0 {
			m.meter.Fuel++ // exec comes to this one again
			m.meter.Steps()
			return false
		}
		m.meter.Steps()
	}
	done := lazyStepper{m}.lazyStep(in)
	if in.Op == code.Return && m.stop == running && len(m.stackTags) > 0 {
		m.dropTagsFrom(m.nextBase())
		m.trimTags(m.top().base)
	}
	return !done
}

// dispatchConcrete calls dispatch, which is shown neither the frames nor the objects that may have tags.
func (m *Machine) dispatchConcrete() (in *code.Instr) {
	var limits [mostHidden]struct{ readable, writable uint32 }
	for i, id := range m.holders {
		o := &m.objects[id]
		limits[i].readable, limits[i].writable, o.readable, o.writable = o.readable, o.writable, 0, 0
	}
	frames, hidden := m.frames, 0
	if len(m.stackTags) > 0 {
		hidden = len(frames) - 1
	}
	m.frames = frames[hidden:]
	if m.readable == nil {
		in = dispatch[checking](m)
	} else {
		in = dispatch[plain](m)
	}
	m.frames = frames[:hidden+len(m.frames)]
	for i := len(m.holders) - 1; i >= 0; i-- { // backwards, since an object may be listed twice
		o := &m.objects[m.holders[i]]
		o.readable, o.writable = limits[i].readable, limits[i].writable
	}
	return in
}

// dropTagsFrom clears the tags of a part of the stack that is no longer in use.
func (t *thread) dropTagsFrom(start int) {
	if start < len(t.stackTags) {
		clear(t.stackTags[start:])
		t.stackTags = t.stackTags[:start]
	}
}

// trimTags shortens stackTags by the zeros at its end, but to no less than some length.
func (t *thread) trimTags(least int) {
	end := len(t.stackTags)
	for end > max(least, t.lowestTag) && t.stackTags[end-1] == 0 {
		end--
	}
	if end <= t.lowestTag {
		t.clearTags()
	} else {
		t.stackTags = t.stackTags[:end]
	}
}
