package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/sys/budget"
)

// checkOtherOrder repeats the check with maps in descending order, and refuses if
// that changes an answer. Go's own order is neither fixed nor uniform.
func (c *checker) checkOtherOrder(ctx context.Context, g *job.Group, r *report.Report, mapRanges []string) error {
	var other *report.Report
	err := ctx.Err()
	if err == nil {
		reversed := *g
		reversed.View.DescendingMaps, reversed.View.Witnesses = true, false
		other, _, err = c.checkChain(ctx, &reversed)
	}
	if err != nil && !budget.Ended(ctx, err) {
		return fmt.Errorf("%w (with the map at %s in descending order; --map-order chooses one)", err, mapRanges[0])
	}
	if other != nil {
		if difference := compare(r, other); difference != "" {
			return fmt.Errorf("%s: the answer depends on the order of a range over a map, which Go does not define: %s\n"+
				"Sort the keys, or choose an order with --map-order", strings.Join(mapRanges, ", "), difference)
		}
		r.Seconds.Explore += other.Seconds.Explore
		r.Seconds.Solve += other.Seconds.Solve
		for _, assumption := range other.Assumptions {
			if !slices.Contains(r.Assumptions, assumption) && !strings.Contains(assumption, job.Descending) {
				r.Assumptions = append(r.Assumptions, assumption)
			}
		}
	}
	if other == nil || !other.Answered {
		r.Answered = false
		report.Note(r, "the check with maps in descending order did not finish")
	}
	return nil
}

// compare describes an answer that is certainly not the same in other. What
// differs but is no answer, it widens or drops.
func compare(r, other *report.Report) string {
	style := report.StyleOf(r)
	describe := func(subject, a, b string) string {
		return fmt.Sprintf("%s is %s in ascending order and %s in descending order", subject, a, b)
	}
	for i := range r.Results {
		a, b := &r.Results[i], other.Results[i]
		switch differ := apart(a.Quantity, b.Quantity); {
		case a.Holds == 0 && differ, a.Holds != b.Holds && a.Holds != logic.Undecided && b.Holds != logic.Undecided:
			return describe(show.Escape(a.Property), style.Result(*a), style.Result(b))
		case a.Range != nil && b.Range != nil && (apart(a.Range[0], b.Range[0]) || apart(a.Range[1], b.Range[1])):
			return describe(show.Escape(a.Property), style.Result(*a), style.Result(b))
		case differ:
			both := dtmc.Interval{Lower: min(a.Lower, b.Lower), Upper: max(a.Upper, b.Upper)}
			a.Quantity = report.Quantity{Value: both.Value(), Lower: both.Lower, Upper: both.Upper}
		}
	}
	name, a, b, differ := differingOutcome(r, other)
	if !differ {
		name, b, a, differ = differingOutcome(other, r)
	}
	if differ && len(r.Results) == 0 {
		return describe(fmt.Sprintf("the probability of %q", name), style.Number(a), style.Number(b))
	}
	if differ {
		r.Outcomes, r.Unexplored = []report.Outcome{}, nil
		report.Note(r, "outcomes are not listed, since they depend on the order of a range over a map")
	}
	return ""
}

// differingOutcome finds an outcome of first whose probability second rules out.
func differingOutcome(first, second *report.Report) (name string, a, b report.Quantity, found bool) {
	listed := make(map[outcome.Key]report.Quantity, len(second.Outcomes))
	for _, o := range second.Outcomes {
		listed[report.KeyOf(o)] = o.Quantity
	}
	for _, o := range first.Outcomes {
		b, ok := listed[report.KeyOf(o)]
		if !ok && second.Unexplored != nil {
			b.Upper = second.Unexplored.Upper
		}
		if b.Upper == 0 || apart(o.Quantity, b) {
			return o.Outcome, o.Quantity, b, true
		}
	}
	return "", a, b, false
}

// apart reports whether two quantities are certainly different.
func apart(p, q report.Quantity) bool {
	a, b := report.Bounds(p), report.Bounds(q)
	return a.Upper.Cmp(b.Lower) < 0 || b.Upper.Cmp(a.Lower) < 0
}
