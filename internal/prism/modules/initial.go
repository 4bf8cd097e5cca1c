package modules

import (
	"slices"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/logic/eval"
	"github.com/odds/odds/internal/logic/source"
)

const (
	maxInitialStates = 100_000_000
	maxInitialSteps  = 100_000_000
)

// A boxSearch finds the states of init ... endinit without trying them all. It
// halves the range of the first open variable until bounds on the condition
// decide a whole box, and so meets the states in PRISM's order.
type boxSearch struct {
	*System
	box   []eval.Range
	steps int
	visit func() bool // is shown each box in which the condition holds
}

func (s *System) searchBoxes(visit func(box []eval.Range) bool) (finished bool) {
	b := boxSearch{System: s, box: make([]eval.Range, len(s.variables))}
	b.visit = func() bool { return visit(b.box) }
	for _, v := range s.variables {
		b.set(v, eval.Range{Low: v.Low, High: v.High})
	}
	for _, part := range s.init.Conjuncts(nil) {
		if v := part.Only(); v != nil {
			b.trim(v, part)
		}
	}
	return b.search(0)
}

// set keeps the frame at the box's lowest corner.
func (b *boxSearch) set(v *eval.Variable, bounds eval.Range) {
	b.box[v.Index] = bounds
	v.Set(b.frame.Words, bounds.Low)
}

// trim cuts off the ends of v's range that part rules out. Otherwise a test of
// a late variable would be met anew for every value of the early ones.
func (b *boxSearch) trim(v *eval.Variable, part *eval.Node) {
	bounds := b.box[v.Index]
	excludes := func(low, high int64) bool {
		b.set(v, eval.Range{Low: low, High: high})
		b.steps += part.Size()
		return b.steps <= maxInitialSteps && part.Over(b.box, &b.frame).High == 0
	}
	for step := int64(v.Mask+1) / 2; step > 0; step /= 2 {
		if step <= bounds.High-bounds.Low && excludes(bounds.Low, bounds.Low+step-1) {
			bounds.Low += step
		}
		if step <= bounds.High-bounds.Low && excludes(bounds.High-step+1, bounds.High) {
			bounds.High -= step
		}
	}
	b.set(v, bounds)
}

func (b *boxSearch) search(open int) bool {
	b.steps += b.init.Size()
	for ; open < len(b.box) && b.box[open].Fixed(); open++ {
		b.steps++
	}
	if b.steps > maxInitialSteps {
		return false
	}
	var verdict eval.Range
	if open < len(b.box) {
		verdict = b.init.Over(b.box, &b.frame)
	} else if holds := b.init.Int(&b.frame); b.frame.Err == nil {
		verdict = eval.Range{Low: holds, High: holds}
	} else {
		return false
	}
	if verdict.Fixed() {
		b.steps += int(verdict.Low) * len(b.box)
		return verdict.Low == 0 || b.visit()
	}
	v, whole := b.variables[open], b.box[open]
	middle := whole.Low + (whole.High-whole.Low)/2
	for _, half := range [...]eval.Range{{Low: whole.Low, High: middle}, {Low: middle + 1, High: whole.High}} {
		b.set(v, half)
		if !b.search(open) {
			return false
		}
	}
	b.set(v, whole)
	return true
}

// countInitial checks that the initial states can be listed, and keeps one.
func (s *System) countInitial(line source.Line) error {
	s.starts = 0
	finished := s.searchBoxes(func(box []eval.Range) bool {
		states := int64(1)
		for _, bounds := range box {
			states = min(states*(bounds.High-bounds.Low+1), maxInitialStates+1)
		}
		copy(s.start, s.frame.Words)
		s.starts += int(states)
		return s.starts <= maxInitialStates
	})
	switch {
	case s.frame.Err != nil:
		return s.takeError()
	case s.starts > maxInitialStates:
		return line.Errorf("init ... endinit holds in more than %d states", maxInitialStates)
	case !finished:
		return line.Errorf("init ... endinit ranges over too many states to search; narrow it with tests of single variables, such as x=0")
	case s.starts == 0:
		return line.Errorf("init ... endinit holds in no state")
	}
	return nil
}

// Initial implements explorer.System.
func (s *System) Initial(out *explorer.Successors) error {
	if s.starts == 1 {
		out.Add(s.encode(s.buffer, s.start), 1, 1)
		return nil
	}
	s.searchBoxes(func(box []eval.Range) bool {
		copy(s.next, s.frame.Words)
		for more := true; more && !out.Stopped(); more = s.advance(box) {
			out.Add(s.encode(s.buffer, s.next), 1, 1)
		}
		return !out.Stopped()
	})
	return s.takeError()
}

// advance moves s.next to the following state of the box, if there is one.
func (s *System) advance(box []eval.Range) bool {
	for i, v := range slices.Backward(s.variables) {
		if value := v.Get(s.next); value < box[i].High {
			v.Set(s.next, value+1)
			return true
		}
		v.Set(s.next, box[i].Low)
	}
	return false
}

// Start returns an initial state, and how many there are.
func (s *System) Start() ([]byte, int) { return s.encode(make([]byte, 8*s.words), s.start), s.starts }
