package mbt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

const (
	// maxStreak is how many outputs in a row the tester hears out before it has its say.
	maxStreak = 64
	// listenAtUnread is how many inputs may be on their way before the tester listens.
	listenAtUnread = 8
)

// A session is one test: a reset, and the steps that follow.
type session struct {
	belief
	clock
	run        *run
	connection *connection
	// counts is false for a test that only repeats or checks another.
	counts bool

	steps       []Step
	inputs      int
	streak      int     // observations since the last input
	reply       Event   // the last, as the adapter gave it
	credited    []*edge // by the last step
	labelled    []bool
	filter      filter
	delay       delay
	stages      []stage      // since the belief was last whole
	earlier     []*violation // see earlierViolation
	unmonitored bool         // the steps may be no path of the model, so a monitor cannot judge them

	conservative bool         // it sends few speculative inputs
	speculation  *speculation // nil until it has sent one
	unheard      *usage       // of a speculative input whose reply, or silence, should be heard before any other
	lastInput    string
	place        place // of the last reply

	over       bool
	violations []*violation
	noVerdict  error // why the test is inconclusive
}

// A violation is a broken rule, and the steps that led to it.
type violation struct {
	rule        Rule
	steps       []Step
	message     string
	stack       string // of a call that hangs
	stall       bool   // a silence or an error, which may be the network's fault
	crash       bool   // an error or a hang, and so no reply
	speculation *speculation
	place       place
}

// A driver chooses a test's steps. It makes one, or reports false to end the test.
type driver interface {
	step(ctx context.Context, s *session) bool
}

// test runs one test. Its caller holds the run's lock, which is let go while an adapter works.
func (r *run) test(ctx context.Context, conn *connection, d driver, counts bool) *session {
	s := &session{belief: belief{graph: r.graph}, run: r, connection: conn, counts: counts, labelled: make([]bool, len(r.Labels))}
	s.conservative = 2*r.speculativeSteps > r.result.Steps && r.emptyTests == 0 && !r.UntilCovered
	s.origin = time.Now()
	r.mutex.Unlock()
	err := conn.reset(ctx, max(r.Timeout, resetTimeout))
	r.mutex.Lock()
	if h, ok := errors.AsType[hang](err); ok && h.stack != "" {
		err = fmt.Errorf("%w\n%s", err, strings.TrimSpace(h.stack))
	}
	if err != nil {
		s.giveUp(fmt.Errorf("reset: %w", err))
		return s
	}
	defer s.teardown(ctx)
	if r.Monitor != nil {
		r.Monitor.Reset()
	}
	roots := r.roots()
	if len(roots) == 1 {
		roots[0].visited = true
		s.filter.restart(roots[0])
	}
	s.advance(ctx, Event{}, candidatesAt(roots))
	for !s.over && d.step(ctx, s) {
	}
	// Whatever the system still has to say is checked too.
	for heard := 0; !s.over && !s.justSilent() && (heard < maxStreak || s.delay.outputs > 0); heard++ {
		s.listen(ctx)
	}
	return s
}

func (s *session) justSilent() bool {
	return len(s.steps) > 0 && s.steps[len(s.steps)-1].Action == Silence
}

// mustListen reports whether it is the system's turn.
func (s *session) mustListen() bool {
	if s.justSilent() {
		return false
	}
	primary := s.primary()
	return s.unheard != nil || !primary.settled() || primary.node.owes || s.some(func(c *candidate) bool {
		awaited := c.node.due || c.node.mayOutput && s.run.Monitor != nil // it needs the true order
		return awaited && s.streak < maxStreak || len(c.unread) >= listenAtUnread && s.streak == 0
	})
}

// offer sends a concrete input, if the model enables it now.
func (s *session) offer(ctx context.Context, input Event, policy speculationPolicy) bool {
	early := s.mustListen()
	if s.IsWait(input) {
		if !early {
			s.wait(ctx, spec.WaitOf(input))
		}
		return !early
	}
	// A monitor must see events in their true order, and each early input doubles the candidates.
	if early && (s.unheard != nil || s.run.Monitor != nil || s.some(func(c *candidate) bool { return len(c.unread) >= 2 })) {
		return false
	}
	e, d := s.admit(input, early)
	if e == nil || d != nil && !policy(s, e, d) {
		return false
	}
	s.record(Step{Kind: Input, Event: e.Event, Early: early})
	s.inputs, s.streak, s.delay, s.lastInput = s.inputs+1, 0, delay{}, e.Text
	e.see() // before another test can choose it too
	if d == nil {
		e.class.usage.sure = true
	} else {
		d.step = len(s.steps)
		s.speculate(d)
	}
	if d != nil && !e.class.usage.heard {
		s.unheard = e.class.usage
	}
	if !early && s.nearestTimer() == 0 {
		s.origin = time.Now()
	}
	h, ok := s.call(ctx, func(ctx context.Context) (Event, error) { return Event{}, s.connection.Send(ctx, input) }, max(s.LongestDeadline(), 0))
	if ok && s.inStep(s.doubt()) {
		s.filter.send(s, e)
		s.advance(ctx, input, s.send(sentInput{input, d != nil || s.partial}))
		s.age(h.waited)
	}
	return true
}

// offerEdge is offer for the input of an edge from a candidate's node.
func (s *session) offerEdge(ctx context.Context, c *candidate, e *edge, policy speculationPolicy) bool {
	input, ok := c.concrete(e.Event)
	return ok && s.offer(ctx, input, policy)
}

func (s *session) newViolation(rule Rule, message string) *violation {
	if s.speculation != nil {
		message = strings.TrimPrefix(message+"\n"+s.speculation.explain(s.graph), "\n")
	}
	return &violation{rule: rule, steps: slices.Clone(s.steps), message: message, speculation: s.speculation, place: s.place}
}

func (s *session) record(step Step) {
	s.steps, s.recent = append(s.steps, step), s.recent[:0]
	if s.counts {
		s.run.result.Steps++
	}
	if s.counts && s.speculation != nil {
		s.run.speculativeSteps++
	}
}

// call runs a method of the adapter, and ends the test if that fails.
func (s *session) call(ctx context.Context, f func(context.Context) (Event, error), wait time.Duration) (hearing, bool) {
	var waited time.Duration
	s.run.mutex.Unlock()
	reply, err := s.connection.call(ctx, wait+s.run.Timeout, func(ctx context.Context) (Event, error) {
		defer func(start time.Time) { waited = time.Since(start) }(time.Now())
		return f(ctx)
	})
	s.run.mutex.Lock()
	s.blame(ctx, err)
	if s.over { // f may still run
		return hearing{}, false
	}
	return hearing{reply: reply, waited: waited}, true
}

// blame ends the test if an adapter has given an error, or ctx has ended.
func (s *session) blame(ctx context.Context, err error) {
	switch {
	case ctx.Err() != nil:
		s.giveUp(context.Cause(ctx))
	case errors.Is(err, ErrInconclusive):
		s.giveUp(err)
	case errors.Is(err, errHung):
		h, _ := errors.AsType[hang](err)
		v := s.fail(ruleReturns, err.Error())
		v.stall, v.crash, v.stack = true, true, h.stack
	case err != nil:
		v := s.fail(ruleWorks, err.Error())
		v.stall, v.crash = true, true
	}
}

func (s *session) giveUp(cause error) { s.noVerdict, s.over = cause, true }

func (s *session) fail(rule Rule, message string) *violation {
	v := s.newViolation(rule, message)
	s.violations, s.over = append(s.violations, v), true
	return v
}

// review draws the conclusions from a step that the model allows.
func (s *session) review() {
	s.notifyMonitor()
	s.age(0)
	if s.unspecified {
		s.over = true
		s.run.note("inputs crossed outputs, so that the model no longer said what must follow; such a test ends there")
		return
	}
	s.credited = nil
	if !s.partial {
		if pending := s.takePending(); pending != nil {
			s.violations = append(s.violations, pending)
		}
		s.credited = s.credit()
	}
	for _, e := range s.credited {
		e.taken, e.to.visited = true, true
	}
	if here := s.candidates[0].node; s.surely(func(n *node) bool { return n == here }) {
		here.visited = true
	}
	for i, l := range s.Labels {
		if l.Invariant && s.surely(func(n *node) bool { return !s.hasLabel(n, i) }) {
			s.fail(l.Rule(), "")
		}
		if !s.labelled[i] && s.counts && s.surely(func(n *node) bool { return s.hasLabel(n, i) }) {
			s.labelled[i] = true
			s.reached[i]++
		}
	}
	if s.counts && s.run.goal != nil && s.surely(s.run.goal) {
		s.run.arrive(s)
	}
}

// surely reports whether the last step has shown that the system is or was in such a state.
func (s *session) surely(holds func(*node) bool) bool {
	if len(s.steps) == 0 && !slices.ContainsFunc(s.roots(), func(n *node) bool { return !holds(n) }) {
		return true
	}
	return !s.partial && s.belief.surely(s.credited, holds)
}

// broke returns the test's violation of a rule, or nil.
func (s *session) broke(rule Rule) *violation {
	if i := slices.IndexFunc(s.violations, func(v *violation) bool { return v.rule == rule }); i >= 0 {
		return s.violations[i]
	}
	return nil
}

func (s *session) failed() bool {
	return slices.ContainsFunc(s.violations, func(v *violation) bool { return event.IsFatal(v.rule) })
}
