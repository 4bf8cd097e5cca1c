package mbt

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/odds/odds/mbt/internal/spec"
)

// maxPutOff is how many optional outputs may come while a reply is due.
const maxPutOff = 10_000

// A delay is the optional outputs that have come in place of a reply that is still due.
type delay struct {
	outputs int
	waited  time.Duration // by the adapter alone, so a slow tester blames no system
	sampled bool          // only a sample of the candidates said that the reply was due
	again   bool          // it follows one that was sampled, and so needs all the candidates
}

// A hearing is what came of a call of the adapter.
type hearing struct {
	reply  Event
	waited time.Duration
	doubt  time.Duration // of the clock, when the system replied or should have
}

// listen makes one observation, unless a timer runs out first.
func (s *session) listen(ctx context.Context) {
	due := !s.mayBeSilent()
	s.delay.sampled, s.reply = s.delay.sampled || s.partial, Event{}
	var h hearing
	var ok bool
	if wait, timePasses := s.patience(due); timePasses {
		h, ok = s.hearWhileTimePasses(ctx, Hidden, wait)
	} else {
		h, ok = s.hear(ctx, wait)
	}
	if ok {
		s.judge(ctx, h, due)
	}
}

func (s *session) hear(ctx context.Context, wait time.Duration) (hearing, bool) {
	doubt := s.doubt()
	h, ok := s.call(ctx, func(ctx context.Context) (Event, error) { return s.connection.Receive(ctx, wait) }, wait)
	h.doubt = doubt
	if h.reply.Action != Silence {
		h.doubt = s.doubt()
	}
	s.age(h.waited)
	return h, ok
}

// judge takes in a reply.
func (s *session) judge(ctx context.Context, h hearing, due bool) {
	if !s.inStep(h.doubt) {
		return
	}
	reply := h.reply
	s.run.sawExpiry = s.run.sawExpiry || s.expired
	s.reply, s.streak, s.place = reply, s.streak+1, place{s.primary().node, s.lastInput}
	s.record(Step{Kind: Output, Event: reply})
	if s.partial && !s.widen(ctx, func(b *belief) bool { return b.explains(reply) }) {
		return
	}
	if s.unspecified {
		s.review()
		return
	}
	var pending []*violation
	seeds, edges, broken := s.explain(reply, func(rule Rule) *violation {
		if i := slices.IndexFunc(pending, func(b *violation) bool { return b.rule == rule }); i >= 0 {
			return pending[i]
		}
		pending = append(pending, s.rejection(rule))
		return pending[len(pending)-1]
	})
	if len(seeds) == 0 {
		s.violations, s.over = append(s.violations, s.rejection(broken)), true
		return
	}
	if s.unheard != nil {
		s.unheard.heard, s.unheard = true, nil
	}
	if len(edges) > 0 {
		s.steps[len(s.steps)-1].Params = edges[0].shown(reply).Params
	}
	if message := s.lateness(edges); message != "" {
		s.fail(ruleDeadline, message).stall = true
		return
	}
	for _, e := range edges {
		delete(s.ages, e.variant)
	}
	if slices.ContainsFunc(seeds, func(c *candidate) bool { return !c.settled() }) {
		s.stopMonitoring("an optional output may have crossed an input")
	} else if len(pending) > 0 {
		s.stopMonitoring("a reply may have broken a SHOULD")
	}
	s.filter.listen(s, seeds, edges)
	s.advance(ctx, reply, seeds)
	if due && !s.over && !s.mayBeSilent() && !slices.ContainsFunc(edges, func(e *edge) bool { return !e.Action.Optional }) {
		s.putOff(ctx, h.waited)
	} else {
		s.delay = delay{}
	}
	if !s.over && s.delay.outputs == 0 {
		s.run.answered[s.place] = true
	}
}

// putOff keeps a heartbeat, say, from standing in for a reply for ever.
func (s *session) putOff(ctx context.Context, waited time.Duration) {
	s.delay.outputs++
	s.delay.waited += waited
	overdue := s.delay.waited > max(s.run.Timeout, s.LongestDeadline())
	switch {
	case !overdue && s.delay.outputs < maxPutOff:
	case s.delay.sampled || s.partial: // other candidates may owe no reply, so the wait begins again with all
		s.delay = delay{outputs: 1, again: true}
		if s.partial {
			s.widen(ctx, (*belief).mayBeSilent)
		}
	case overdue:
		s.fail(spec.RuleReplies, fmt.Sprintf("only optional outputs came within %v", s.run.Timeout)).stall = true
	default:
		s.giveUp(fmt.Errorf("a reply was due, but %d optional outputs came in its place", maxPutOff))
	}
}

// rejection blames the reply that was just recorded, while the belief is as before it.
func (s *session) rejection(rule Rule) *violation {
	message := s.primary().bindings()
	if missed := s.missedDeadline(); rule == spec.RuleReplies && missed != "" {
		rule, message = ruleDeadline, missed
	}
	v := s.newViolation(rule, message)
	v.stall = s.justSilent() || slices.Contains(s.run.Transient, s.reply.Action)
	v.steps[len(v.steps)-1].Allowed = s.allowed()
	return v
}
