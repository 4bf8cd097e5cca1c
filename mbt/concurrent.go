package mbt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/linear"
)

// A ConcurrentAdapter is an [Adapter] for [Options.Callers], as those of [Func] and [Fixture] are.
type ConcurrentAdapter interface {
	Adapter
	// Call gives the system an input, and returns all its replies. Several goroutines call it at
	// once, each with its own number, from 0. An error counts as one from Send.
	Call(ctx context.Context, caller int, input Event) ([]Event, error)
}

func (f *funcAdapter) Call(ctx context.Context, _ int, input Event) ([]Event, error) {
	return f.handle(input), ctx.Err()
}

// checkConcurrent says why an adapter cannot have several callers, if it cannot.
func checkConcurrent(adapter Adapter) error {
	if _, ok := adapter.(ConcurrentAdapter); !ok {
		return fmt.Errorf("several callers need Func, a Fixture or another ConcurrentAdapter, and a %T is none", adapter)
	}
	if fixture, ok := adapter.(interface{ hasOutputs() bool }); ok && fixture.hasOutputs() {
		return errors.New("with several callers each output is a reply to a call, so a Fixture cannot have Outputs")
	}
	return nil
}

// A concurrentDriver makes a whole test in one step: a few calls one at a time, and then those of
// several callers at once.
type concurrentDriver struct {
	// script has the inputs of the test. If it is nil, they are drawn.
	script []Step
}

// An operation is an input of a concurrent test, with its replies.
type operation struct {
	caller      int   // from 1, or 0 before the callers start
	event       Event // as the model sees it
	concrete    Event
	replies     []Event
	linear.Call // the steps of its input and its last reply, from 1
}

func (d *concurrentDriver) step(ctx context.Context, s *session) bool {
	defer func() { s.over = true }()
	s.trim()
	m := newSerialModel(s.graph)
	var history []*operation
	state := m.initial
	for next := d.opening(s); state != nil; {
		input, ok := next(state)
		if !ok {
			break
		}
		op := state.operation(Step{Event: input})
		if op == nil {
			continue
		}
		if !s.perform(ctx, [][]*operation{{op}}) {
			return false
		}
		history = append(history, op)
		state, _ = m.after(state, op)
	}
	if state != nil {
		lanes := d.lanes(s, state)
		if !s.perform(ctx, lanes) {
			return false
		}
		history = append(history, slices.Concat(lanes...)...)
	}
	s.checkHistory(ctx, m, history)
	return false
}

// opening returns a function that gives the inputs before the callers start, one by one.
func (d *concurrentDriver) opening(s *session) func(*stateSet) (Event, bool) {
	script := slices.DeleteFunc(slices.Clone(d.script), func(step Step) bool { return step.Kind != Input || step.Caller > 0 })
	left := len(script)
	if d.script == nil {
		left = s.run.random.IntN(maxCalls + 1)
	}
	return func(state *stateSet) (Event, bool) {
		left--
		switch {
		case left < 0:
			return Event{}, false
		case d.script != nil:
			return script[len(script)-1-left].Event, true
		}
		return s.drawCall(state, [][]Event{nil}, 0)
	}
}

// lanes returns the operations of each caller.
func (d *concurrentDriver) lanes(s *session, state *stateSet) [][]*operation {
	script := d.script
	if script == nil {
		script = s.drawCallers(state)
	}
	lanes := make([][]*operation, s.run.Callers)
	for _, step := range script {
		if step.Kind != Input || step.Caller == 0 {
			continue
		}
		if op := state.operation(step); op != nil {
			lanes[step.Caller-1] = append(lanes[step.Caller-1], op)
		}
	}
	return slices.DeleteFunc(lanes, func(lane []*operation) bool { return lane == nil })
}

// checkHistory fails the test unless the model allows its operations in some order.
func (s *session) checkHistory(ctx context.Context, m *serialModel, history []*operation) {
	calls := make([]linear.Call, len(history))
	for i, op := range history {
		calls[i] = op.Call
	}
	doubt := s.doubt()
	order, err := linear.Check(ctx, linear.Model[*stateSet]{Initial: m.initial, Step: func(state *stateSet, i int) (*stateSet, bool) {
		next, _ := m.after(state, history[i])
		return next, next != nil
	}}, calls, s.run.Timeout)
	switch {
	case err != nil:
		s.giveUp(fmt.Errorf("%w; use fewer callers, or a longer timeout", err))
	case len(order) == len(history):
	case m.err != nil:
		s.giveUp(fmt.Errorf("%w: %w", linear.ErrUnknown, m.err))
	case s.shortestTimer > 0 && doubt >= s.shortestTimer:
		s.cutShort()
	case m.unspecified != nil:
		var text strings.Builder
		event.WriteSteps(&text, s.steps)
		s.giveUp(errors.New("this test may have broken " + ruleLinearizable.String() + "\n" + text.String() + m.unspecified.explain(s.graph)))
	default:
		s.fail(ruleLinearizable, m.explain(history, order, linear.Next(calls, order)))
	}
}

// concludeConcurrency leaves out the coverage that depends on the order of the calls, which no test shows.
func (r *run) concludeConcurrency() {
	if r.Callers < 2 {
		return
	}
	c := &r.result.Coverage
	c.States, c.Transitions, c.Labels = Ratio{}, Ratio{}, map[string]int{}
	if r.free && r.result.Overlaps == 0 && len(r.result.Findings) == 0 {
		r.miss("no two calls overlapped")
	}
}
