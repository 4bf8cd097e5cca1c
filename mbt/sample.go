package mbt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/odds/odds/mbt/internal/event"
)

// Independent hidden actions multiply the states that a system may be in: fourteen give
// 16,384. But one that explains a test is enough to pass it. So where there are many, a test
// keeps a sample of the plainest. Only when those would lead to a verdict does it go back,
// and look among more. Nothing is called wrong, or sure, before all have been looked at.

const (
	// fewCandidates is the most that a test keeps all of.
	fewCandidates = 1000
	// sampleSize is how many it keeps of more.
	sampleSize = 64
)

// widenings are the ever costlier looks: so many steps back, with so many candidates.
var widenings = []struct{ steps, width int }{
	{2, 512}, {8, 512}, {2, 8192}, {math.MaxInt, 512}, {8, 8192}, {2, maxCandidates}, {math.MaxInt, maxCandidates},
}

// A stage is a step of a test, as the system saw it, and the seeds that it left.
type stage struct {
	step  int // counts from 1; 0 is the reset
	event Event
	seeds []*candidate
}

// advance makes the belief follow from the seeds that the last step has left.
func (s *session) advance(ctx context.Context, event Event, seeds []*candidate) {
	if !s.partial {
		s.stages = nil
	}
	s.stages = append(s.stages, stage{len(s.steps), event, seeds})
	limit := s.run.keepAll
	if s.delay.again {
		limit = maxCandidates
	}
	var err error
	if s.partial || s.close(seeds, limit) != nil {
		err = s.sample(seeds, s.run.keepSome)
		s.run.note(fmt.Sprintf("the system could be in over %d states at once; coverage does not count the states, transitions and labels of such steps, nor are their frequencies checked", fewCandidates))
	}
	if err != nil {
		s.giveUp(err)
		return
	}
	if s.partial && !s.widen(ctx, func(b *belief) bool { return !s.seemsDecided(b) }) {
		return
	}
	s.review()
}

// seemsDecided reports whether review would find something, if a sample were all.
func (s *session) seemsDecided(b *belief) bool {
	passed := b.commonTrail()
	for i, l := range s.Labels {
		if l.Invariant && b.surely(passed, func(n *node) bool { return !s.hasLabel(n, i) }) {
			return true
		}
	}
	return !b.some(func(c *candidate) bool { return c.pending == nil }) || s.counts && s.run.goal != nil && b.surely(passed, s.run.goal)
}

// decisive reports whether a state is the goal, or breaks an invariant.
func (s *session) decisive(n *node) bool {
	for i, l := range s.Labels {
		if l.Invariant && !s.hasLabel(n, i) {
			return true
		}
	}
	return s.run.goal != nil && s.run.goal(n)
}

// widen replaces the sample by one that is enough, or else by all
// the candidates. If those are too many, it gives the test up and reports false.
func (s *session) widen(ctx context.Context, enough func(*belief) bool) bool {
	if s.unspecified || enough(&s.belief) {
		return true
	}
	var cause error
	for _, w := range widenings {
		first := max(0, len(s.stages)-w.steps)
		b, d, err := s.retrace(ctx, first, w.width)
		cause = err
		switch {
		case err != nil:
		case b.partial && b.unspecified:
		case !b.partial:
			if d != nil {
				s.speculate(d)
			}
			fallthrough
		case enough(b):
			b.recent, b.notable = s.recent, nil
			s.belief = *b
			return true
		}
		if s.full() {
			if cause == nil || errors.Is(cause, errGraphFull) { // it is the hidden actions that have filled it
				cause = tooUncertain(fewCandidates, s.candidates, 0)
			}
			break
		}
	}
	var steps strings.Builder
	event.WriteSteps(&steps, s.steps)
	s.giveUp(fmt.Errorf("this test could not be judged, since %w\n%s", cause, strings.TrimRight(steps.String(), "\n")))
	s.run.finished = s.run.finished || s.counts // the next such test would take as long
	return false
}

// retrace follows the stages again from one of them, with up to width candidates. With all
// the candidates, it also finds any speculative input that the sample took to be sure.
func (s *session) retrace(ctx context.Context, first, width int) (*belief, *speculation, error) {
	b := &belief{graph: s.graph, partial: first > 0, notable: s.decisive}
	var weakest *speculation
	for i, at := range s.stages[first:] {
		if ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
		seeds, step := at.seeds, Step{}
		if i > 0 {
			step = s.steps[at.step-1]
		}
		switch {
		case step.Kind != Output && s.IsWait(step.Event):
			seeds = b.elapse(at.event)
		case step.Kind == Input:
			_, d := b.admit(at.event, step.Early)
			if d != nil && (weakest == nil || weakest.likely) {
				d.step, weakest = at.step, d
			}
			seeds = b.send(sentInput{at.event, d != nil || b.partial})
		case step.Kind == Output:
			seeds, _, _ = b.explain(at.event, func(rule Rule) *violation { return s.earlierViolation(rule, at.step) })
		}
		if len(seeds) == 0 {
			return nil, nil, fmt.Errorf("none of %d accounts fits step %d", width, at.step)
		}
		var err error
		if !b.partial {
			err = b.close(seeds, width)
		}
		if err != nil && width == maxCandidates {
			return nil, nil, err
		}
		if b.partial || err != nil {
			if err := b.sample(seeds, width); err != nil {
				return nil, nil, err
			}
		}
		if b.unspecified {
			break
		}
	}
	return b, weakest, nil
}

// earlierViolation is that of a Should which an earlier reply may have broken.
func (s *session) earlierViolation(rule Rule, step int) *violation {
	i := slices.IndexFunc(s.earlier, func(v *violation) bool { return v.rule == rule && len(v.steps) == step })
	if i < 0 {
		i, s.earlier = len(s.earlier), append(s.earlier, &violation{rule: rule, steps: slices.Clone(s.steps[:step])})
	}
	return s.earlier[i]
}
