package mbt

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/odds/odds/mbt/internal/event"
)

// An input is speculative if only some of the states that the system may be in enable it. The
// tester sends it, and goes on as if the system was in one of those. But the model says
// nothing about the others. So from then on, a reply that breaks a Must is only a suspect,
// which the end of the run judges. A crash or a hang is a failure in any state.

// A speculation is a speculative input of a test.
type speculation struct {
	step    int // counts from 1
	input   Event
	lacking *node // a possible state that does not enable it
	// likely means that it is enabled unless the system has made an Optional move, unseen.
	likely bool
}

func (sp *speculation) explain(g *graph) string {
	return fmt.Sprintf("at step %d the system may have been in the state %s, which does not enable %s; if the system is right, add an input that says what it does there",
		sp.step, g.Describe(sp.lacking.key), sp.input)
}

// admit returns an edge by which the system may take a concrete input now, or nil. If the
// input is speculative, it also returns the speculation. An early input may arrive in any state,
// and another only where the system waits for one.
func (b *belief) admit(input Event, early bool) (taken *edge, sp *speculation) {
	var plainest, lacking *candidate // those with the fewest Optional moves
	plainer := func(old, c *candidate) *candidate {
		if old == nil || c.optional < old.optional {
			return c
		}
		return old
	}
	primary := b.primary()
	for _, c := range b.candidates {
		if !c.settled() {
			continue
		}
		readings, _ := b.read(c, Input, input)
		switch {
		case len(readings) > 0:
			if taken == nil || c == primary {
				taken = readings[0].edge
			}
			plainest = plainer(plainest, c)
		case early || !c.node.owes:
			lacking = plainer(lacking, c)
		}
	}
	switch {
	case taken == nil || lacking == nil:
		return taken, nil
	case early && !taken.Action.Anytime:
		return nil, nil
	}
	return taken, &speculation{input: taken.Event, lacking: lacking.node, likely: plainest.optional < lacking.optional}
}

// A speculationPolicy says whether to send a speculative input.
type speculationPolicy func(s *session, e *edge, sp *speculation) bool

func alwaysSpeculate(*session, *edge, *speculation) bool { return true }

func neverSpeculate(*session, *edge, *speculation) bool { return false }

// speculateIfNeeded is the policy of free tests. An input that is not likely may only be guarded to
// keep the model small, so it is sent only where no test has had a sure way.
func speculateIfNeeded(s *session, e *edge, sp *speculation) bool {
	switch usage := e.class.usage; {
	case !usage.seen:
		return true
	case s.conservative:
		return false
	case sp.likely || !usage.sure:
		return true
	}
	return !e.class.seen && (s.run.UntilCovered || s.run.halfDone())
}

// speculate records a speculative input. The test keeps the first that is not likely, or else the last.
func (s *session) speculate(sp *speculation) {
	if s.speculation == nil || s.speculation.likely {
		s.speculation = sp
	}
}

// A speculationState is what a run knows about its speculative inputs.
type speculationState struct {
	suspects []*violation // the shortest of each place
	answered map[place]bool
	// speculativeSteps counts the steps made after a speculative input. While those are over
	// half, tests are conservative, so that other faults get a firm verdict.
	speculativeSteps int
}

// A place is where in the model a reply comes.
type place struct {
	node  *node
	input string // the last
}

// suspect reports whether a state that does not enable an earlier input may excuse the violation.
func (v *violation) suspect() bool {
	return v.speculation != nil && event.IsFatal(v.rule) && !v.crash
}

// suspect keeps a violation for the end of the run, unless its sure inputs alone break a Must.
func (r *run) suspect(ctx context.Context, conn *connection, v *violation) (firm *violation) {
	// A suspect may have cost a whole Timeout, so a run has about ten.
	r.speculativeSteps += max(1, r.Steps/20)
	i := slices.IndexFunc(r.suspects, func(old *violation) bool { return old.place == v.place && old.rule == v.rule })
	switch {
	case i < 0:
		r.suspects = append(r.suspects, v)
	case v.speculation.likely && (!r.suspects[i].speculation.likely || len(v.steps) < len(r.suspects[i].steps)):
		r.suspects[i] = v
	default:
		return nil
	}
	firm = r.test(ctx, conn, &scriptDriver{steps: v.steps, sure: true}, false).broke(v.rule)
	if firm != nil && firm.suspect() { // a sample may show too late that an input was speculative
		return nil
	}
	return firm
}

// judgeSuspects makes a finding of each suspect that always recurs. Any other leaves the run without a verdict.
func (r *run) judgeSuspects(ctx context.Context, conn *connection) {
	slices.SortStableFunc(r.suspects, func(a, b *violation) int { return len(a.steps) - len(b.steps) })
	deadline := time.Now().Add(6 * r.Timeout)
	for _, v := range r.suspects {
		failed := slices.ContainsFunc(r.result.Findings, func(f Finding) bool { return event.IsFatal(f.Rule) })
		if (!failed || r.KeepGoing) && r.result.finding(v.rule) == nil && r.alwaysRecurs(ctx, conn, v, deadline) {
			r.report(v)
		}
	}
	reported := map[Rule]bool{}
	for _, likely := range []bool{true, false} {
		for _, v := range r.suspects {
			if v.speculation.likely == likely && !reported[v.rule] && r.result.finding(v.rule) == nil {
				reported[v.rule] = true
				r.reportUndecided(v)
			}
		}
	}
}

// alwaysRecurs reports whether a suspect could be right only if the system made an Optional move
// at the same step of every test: it recurs each time, and no test had an allowed reply there.
func (r *run) alwaysRecurs(ctx context.Context, conn *connection, v *violation, deadline time.Time) bool {
	tries, recurred := 0, 0
	for v.speculation.likely && !r.answered[v.place] && recurred < repeats {
		if tries == 5*repeats || conn.stuck || ctx.Err() != nil || r.passed(deadline) {
			return recurred == tries && recurred >= 3
		}
		tries++
		if again := r.test(ctx, conn, &scriptDriver{steps: v.steps}, false).broke(v.rule); again != nil && again.place == v.place {
			recurred++
		}
	}
	return recurred == repeats
}

// reportUndecided reports a suspect that did not always recur. If its inputs were not likely, the
// system has probably just not gone where they are enabled.
func (r *run) reportUndecided(v *violation) {
	if !v.speculation.likely {
		r.miss("step %d, %s, was not judged, since %s", len(v.steps), v.steps[len(v.steps)-1].Event, v.speculation.explain(r.graph))
		return
	}
	var text strings.Builder
	event.WriteSteps(&text, v.steps)
	r.inconclusive(fmt.Errorf("this test may have broken %s\n%s%s", v.rule, &text, v.message))
}
