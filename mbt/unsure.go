package mbt

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// An input is unsure if only some of the states that the system may be in enable it. The
// tester sends it, and goes on as if the system was in one of those. But the model says
// nothing about the others. So from then on, a reply that breaks a Must is only a suspect,
// which the end of the run judges. A crash or a hang is a failure in any state.

// A doubt is an unsure input of a test.
type doubt struct {
	step    int // counts from 1
	input   Event
	lacking *node // a possible state that does not enable it
	// likely means that it is enabled unless the system has made an Optional move, unseen.
	likely bool
}

func (d *doubt) explain(a *atlas) string {
	return fmt.Sprintf("at step %d the system may have been in the state %s, which does not enable %s; if the system is right, add an input that says what it does there",
		d.step, a.describe(d.lacking.key), d.input)
}

// admit returns an edge by which the system may take a concrete input now, or nil. If the
// input is unsure, it also returns the doubt. An early input may arrive in any state, and
// another only where the system waits for one.
func (b *belief) admit(input Event, early bool) (taken *edge, d *doubt) {
	var plainest, lacking *candidate // those with the fewest Optional moves
	plainer := func(old, c *candidate) *candidate {
		if old == nil || c.optional < old.optional {
			return c
		}
		return old
	}
	lead := b.lead()
	for _, c := range b.candidates {
		if !c.settled() {
			continue
		}
		readings, _ := b.read(c, Input, input)
		switch {
		case len(readings) > 0:
			if taken == nil || c == lead {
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
	case early && !taken.action.anytime:
		return nil, nil
	}
	return taken, &doubt{input: taken.event, lacking: lacking.node, likely: plainest.optional < lacking.optional}
}

// A daring says whether to send an unsure input.
type daring func(s *session, e *edge, d *doubt) bool

func dareAll(*session, *edge, *doubt) bool { return true }

func dareNone(*session, *edge, *doubt) bool { return false }

// dareFreely is the daring of free tests. An input that is not likely may only be guarded to
// keep the model small, so it is sent only where no test has had a sure way.
func dareFreely(s *session, e *edge, d *doubt) bool {
	switch usage := e.class.usage; {
	case !usage.seen:
		return true
	case s.careful:
		return false
	case d.likely || !usage.sure:
		return true
	}
	return !e.class.seen && (s.run.UntilCovered || s.run.halfDone())
}

// takeOn puts the test in doubt. The last doubt stands for all, unless an earlier one is weaker.
func (s *session) takeOn(d *doubt) {
	if s.doubt == nil || s.doubt.likely {
		s.doubt = d
	}
}

// suspicions are what a run knows about its unsure inputs.
type suspicions struct {
	suspects []*breach // the shortest of each place
	answered map[place]bool
	// spent counts the steps made in doubt. While those are over half, tests are careful, so
	// that other faults get a firm verdict.
	spent int
}

// A place is where in the model a reply comes.
type place struct {
	node  *node
	input string // the last
}

// suspect reports whether a state that does not enable an earlier input may excuse the breach.
func (b *breach) suspect() bool {
	return b.doubt != nil && b.rule.fatal() && !b.crash
}

// suspect keeps a breach for the end of the run, unless its sure inputs alone break a Must.
func (r *run) suspect(ctx context.Context, l *line, b *breach) (firm *breach) {
	// A suspect may have cost a whole Timeout, so a run has about ten.
	r.spent += max(1, r.Steps/20)
	i := slices.IndexFunc(r.suspects, func(old *breach) bool { return old.place == b.place && old.rule == b.rule })
	switch {
	case i < 0:
		r.suspects = append(r.suspects, b)
	case b.doubt.likely && (!r.suspects[i].doubt.likely || len(b.steps) < len(r.suspects[i].steps)):
		r.suspects[i] = b
	default:
		return nil
	}
	firm = r.test(ctx, l, &script{steps: b.steps, sure: true}, false).broke(b.rule)
	if firm != nil && firm.suspect() { // a sample may show too late that an input was unsure
		return nil
	}
	return firm
}

// judgeSuspects makes a finding of each suspect that is convicted, and else leaves the run without a verdict.
func (r *run) judgeSuspects(ctx context.Context, l *line) {
	slices.SortStableFunc(r.suspects, func(a, b *breach) int { return len(a.steps) - len(b.steps) })
	deadline := time.Now().Add(6 * r.Timeout)
	for _, b := range r.suspects {
		failed := slices.ContainsFunc(r.result.Findings, func(f Finding) bool { return f.fatal() })
		if (!failed || r.KeepGoing) && r.result.finding(b.rule) == nil && r.convicts(ctx, l, b, deadline) {
			r.report(b)
		}
	}
	told := map[Rule]bool{}
	for _, likely := range []bool{true, false} {
		for _, b := range r.suspects {
			if b.doubt.likely == likely && !told[b.rule] && r.result.finding(b.rule) == nil {
				told[b.rule] = true
				r.leaveOpen(b)
			}
		}
	}
}

// convicts reports whether a suspect could be right only if the system made an Optional move
// at the same step of every test: it recurs each time, and no test had an allowed reply there.
func (r *run) convicts(ctx context.Context, l *line, b *breach, deadline time.Time) bool {
	tries, recurred := 0, 0
	for b.doubt.likely && !r.answered[b.place] && recurred < repeats {
		if tries == 5*repeats || l.stuck || ctx.Err() != nil || time.Now().After(deadline) {
			return recurred == tries && recurred >= 3
		}
		tries++
		if again := r.test(ctx, l, &script{steps: b.steps}, false).broke(b.rule); again != nil && again.place == b.place {
			recurred++
		}
	}
	return recurred == repeats
}

// leaveOpen reports a suspect that was not convicted. If its inputs were not likely, the
// system has probably just not gone where they are enabled.
func (r *run) leaveOpen(b *breach) {
	if !b.doubt.likely {
		r.miss("step %d, %s, was not judged, since %s", len(b.steps), b.steps[len(b.steps)-1].Event, b.doubt.explain(r.atlas))
		return
	}
	var text strings.Builder
	writeSteps(&text, b.steps)
	r.inconclusive(fmt.Errorf("this test may have broken %s\n%s%s", b.rule, &text, b.message))
}
