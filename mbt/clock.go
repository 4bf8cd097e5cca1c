package mbt

import (
	"context"
	"slices"
	"testing/synctest"
	"time"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt/internal/spec"
)

// The model's time passes only while the tester waits, but the system's passes during calls too.
// So the system's timers may be ahead of the model's, by as much as a session's doubt. While that is
// less than every timer that runs, the two agree on which have run out. Once it is not, the test
// ends, and its last reply is not judged. Under testing/synctest, calls take no time.

// A timing is what the tests of a run share about time.
type timing struct {
	timed bool // the model has a wait or a deadline
	// virtual is nil on the real clock. In a bubble of synctest, it lets one test at a time call Wait.
	virtual   chan struct{}
	slack     time.Duration
	cutTests  int
	sawExpiry bool // a test has judged a reply after a timer ran out
}

func newTiming(d *spec.Definition, slack time.Duration) timing {
	t := timing{timed: d.HasWait() || d.LongestDeadline() >= 0, slack: slack}
	if t.timed && inBubble() {
		t.virtual, t.slack = make(chan struct{}, 1), 0
	}
	return t
}

func inBubble() (inside bool) {
	defer func() { _ = recover() }()
	synctest.Wait() // it panics outside
	return true
}

// passed reports whether a limit on the tester's own work has. A bubble's clock says nothing of that.
func (t *timing) passed(deadline time.Time) bool {
	return t.virtual == nil && time.Now().After(deadline)
}

// sleep lets go of the run's lock until a time, and until the system's timers for that time have fired.
func (r *run) sleep(ctx context.Context, until time.Time) {
	r.pause(ctx, time.Until(until))
	if r.virtual != nil {
		r.mutex.Unlock()
		defer r.mutex.Lock()
		r.virtual <- struct{}{}
		synctest.Wait()
		<-r.virtual
	}
}

// concludeTiming says what the tests that were cut short leave open.
func (r *run) concludeTiming() {
	if r.cutTests == 0 {
		return
	}
	r.note(show.Count(r.cutTests, "test") + " ended early, since calls took so long that a timer may have run out; longer timers avoid that, as does testing/synctest")
	if !r.sawExpiry && len(r.result.Findings) == 0 {
		r.miss("no test kept in step with the clock until a timer ran out")
	}
}

// A clock is a test's record of time.
type clock struct {
	// origin is the earliest that a timer which runs may have been set, plus the model's time since then.
	origin  time.Time
	elapsed time.Duration // in the model
	expired bool          // a timer has run out
	cut     bool
	ages    map[*class]time.Duration // see deadline.go
}

// doubt is how far the system's timers may be ahead of the model's.
func (s *session) doubt() time.Duration { return time.Since(s.origin) + s.run.slack }

// inStep ends the test, unless the system must agree with the model on which timers have run out.
func (s *session) inStep(doubt time.Duration) bool {
	if nearest := s.nearestTimer(); nearest > 0 && doubt >= nearest {
		s.cutShort()
	}
	return !s.cut
}

func (s *session) cutShort() {
	s.cut, s.over = true, true
	if s.counts {
		s.run.cutTests++
	}
}

// wait makes the input of that name. An output ends it.
func (s *session) wait(ctx context.Context, d time.Duration) {
	s.inputs, s.streak, s.delay = s.inputs+1, 0, delay{}
	h, ok := s.hearWhileTimePasses(ctx, Input, d)
	if ok && h.reply.Action != Silence {
		s.judge(ctx, h, false)
	}
}

// hearWhileTimePasses listens for a time, or until the nearest timer runs out, and lets the model's time
// follow. That is a step of the given kind: an Input if the tester chose to wait, and else Hidden.
// It reports false if there is nothing to judge.
func (s *session) hearWhileTimePasses(ctx context.Context, kind Kind, span time.Duration) (hearing, bool) {
	start, nearest := time.Now(), s.nearestTimer()
	span = spec.Sooner(span, nearest)
	h, ok := s.hear(ctx, span)
	if !ok {
		return h, false
	}
	passed, silent := min(h.waited, span), h.reply.Action == Silence
	switch {
	case silent && kind == Input:
		passed = span
	case !silent && nearest > 0 && s.doubt() > nearest: // the output may have come before the timer ran out, or after
		if span < nearest || s.explains(h.reply) {
			s.cutShort()
			return h, false
		}
		passed = span
	case s.run.virtual == nil && passed < min(span, time.Millisecond): // not worth a step
		passed = 0
	}
	expires, end := nearest > 0 && passed == nearest, start.Add(passed)
	if expires {
		end = end.Add(s.run.slack)
	}
	if passed > 0 {
		s.run.sleep(ctx, end)
		s.elapseBy(ctx, kind, passed)
	}
	s.expired = s.expired || expires
	h.doubt = s.doubt()
	return h, !s.over && (!silent || !expires)
}

func (s *session) elapseBy(ctx context.Context, kind Kind, d time.Duration) {
	if ctx.Err() != nil {
		s.giveUp(context.Cause(ctx))
		return
	}
	s.origin, s.elapsed = s.origin.Add(d), s.elapsed+d
	if kind == Hidden && s.nearestTimer() == 0 {
		return
	}
	event := spec.WaitEvent(d)
	s.record(Step{Kind: kind, Event: event})
	seeds := s.elapse(event)
	if kind == Hidden || slices.ContainsFunc(s.recent, func(e *edge) bool { return !slices.Contains(e.from.edges, e) }) {
		s.stopMonitoring("a wait had another length than the model lists")
	}
	s.filter.shares = nil
	s.advance(ctx, event, seeds)
}
