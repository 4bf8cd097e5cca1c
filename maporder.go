package odds

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/internal/outcome"
)

// checkOtherOrder repeats the check with maps in descending order, and refuses if
// that changes an answer. Go's own order is neither fixed nor uniform.
func (g *group) checkOtherOrder(ctx context.Context, report *Report, mapRanges []string) error {
	var other *Report
	err := ctx.Err()
	if err == nil {
		reversed := *g
		reversed.view.descendingMaps, reversed.view.witnesses = true, false
		other, _, err = reversed.check(ctx)
	}
	if err != nil && !ended(ctx, err) {
		return fmt.Errorf("%w (with the map at %s in descending order; --map-order chooses one)", err, mapRanges[0])
	}
	if other != nil {
		if difference := report.compare(other); difference != "" {
			return fmt.Errorf("%s: the answer depends on the order of a range over a map, which Go does not define: %s\n"+
				"Sort the keys, or choose an order with --map-order", strings.Join(mapRanges, ", "), difference)
		}
		report.Seconds.Explore += other.Seconds.Explore
		report.Seconds.Solve += other.Seconds.Solve
		for _, assumption := range other.Assumptions {
			if !slices.Contains(report.Assumptions, assumption) && !strings.Contains(assumption, descending) {
				report.Assumptions = append(report.Assumptions, assumption)
			}
		}
	}
	if other == nil || !other.Answered {
		report.Answered = false
		report.note("the check with maps in descending order did not finish")
	}
	return nil
}

// compare describes an answer that is certainly not the same in other. What
// differs but is no answer, it widens or drops.
func (r *Report) compare(other *Report) string {
	describe := func(subject, a, b string) string {
		return fmt.Sprintf("%s is %s in ascending order and %s in descending order", subject, a, b)
	}
	for i := range r.Results {
		a, b := &r.Results[i], other.Results[i]
		switch differ := a.excludes(b.Quantity); {
		case a.Holds == 0 && differ, a.Holds != b.Holds && a.Holds != logic.Undecided && b.Holds != logic.Undecided:
			return describe(Escape(a.Property), r.resultText(*a), r.resultText(b))
		case a.Range != nil && b.Range != nil && (a.Range[0].excludes(b.Range[0]) || a.Range[1].excludes(b.Range[1])):
			return describe(Escape(a.Property), r.resultText(*a), r.resultText(b))
		case differ:
			both := dtmc.Interval{Lower: min(a.Lower, b.Lower), Upper: max(a.Upper, b.Upper)}
			a.Quantity = Quantity{Value: both.Value(), Lower: both.Lower, Upper: both.Upper}
		}
	}
	name, a, b, differ := differingOutcome(r, other)
	if !differ {
		name, b, a, differ = differingOutcome(other, r)
	}
	if differ && len(r.Results) == 0 {
		return describe(fmt.Sprintf("the probability of %q", name), r.text(a), r.text(b))
	}
	if differ {
		r.Outcomes, r.Unexplored = []Outcome{}, nil
		r.note("outcomes are not listed, since they depend on the order of a range over a map")
	}
	return ""
}

// differingOutcome finds an outcome of first whose probability second rules out.
func differingOutcome(first, second *Report) (name string, a, b Quantity, found bool) {
	listed := make(map[outcome.Key]Quantity, len(second.Outcomes))
	for _, outcome := range second.Outcomes {
		listed[outcome.key] = outcome.Quantity
	}
	for _, outcome := range first.Outcomes {
		b, ok := listed[outcome.key]
		if !ok && second.Unexplored != nil {
			b.Upper = second.Unexplored.Upper
		}
		if b.Upper == 0 || outcome.excludes(b) {
			return outcome.Outcome, outcome.Quantity, b, true
		}
	}
	return "", a, b, false
}

func (p Quantity) excludes(other Quantity) bool {
	a, b := p.span(), other.span()
	return a.Upper.Cmp(b.Lower) < 0 || b.Upper.Cmp(a.Lower) < 0
}

// span returns the closest bounds that the quantity has.
func (p Quantity) span() interval.Interval {
	if p.Exact != nil {
		return interval.Point(interval.Rat(p.Exact))
	}
	bounds := interval.Interval{Lower: interval.Float(big.NewFloat(p.Lower)), Upper: interval.Float(big.NewFloat(p.Upper))}
	if p.Wide != nil {
		if lower, ok := new(big.Rat).SetString(p.Wide.Lower); ok {
			bounds.Lower = interval.Rat(lower)
		}
		if upper, ok := new(big.Rat).SetString(p.Wide.Upper); ok {
			bounds.Upper = interval.Rat(upper)
		}
	}
	return bounds
}
