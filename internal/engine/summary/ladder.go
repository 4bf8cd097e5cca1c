package summary

import (
	"math/big"
	"slices"
	"sort"

	"github.com/odds/odds/internal/num/interval"
)

// A ladder is a distribution function.
type ladder struct {
	numbers []*big.Rat // ascending
	// below[i] is the probability of the first i numbers, and above[i] of the rest.
	below, above []interval.Interval
	unexplored   interval.Interval
}

func newLadder(outcomes []Outcome, number func(Outcome) *big.Rat, unexplored interval.Interval) *ladder {
	outcomes = slices.SortedFunc(slices.Values(outcomes), func(a, b Outcome) int { return compare(number(a), number(b)) })
	n := len(outcomes)
	l := &ladder{below: make([]interval.Interval, n+1), above: make([]interval.Interval, n+1), unexplored: unexplored}
	l.below[0], l.above[n] = interval.Int(0), interval.Int(0)
	for i, outcome := range outcomes {
		l.numbers = append(l.numbers, number(outcome))
		l.below[i+1] = l.below[i].Add(interval.Of(outcome.Probability))
		l.above[n-1-i] = l.above[n-i].Add(interval.Of(outcomes[n-1-i].Probability))
	}
	return l
}

func compare(a, b *big.Rat) int {
	if a.IsInt() && b.IsInt() { // Rat.Cmp allocates
		return a.Num().Cmp(b.Num())
	}
	return a.Cmp(b)
}

// first returns the least number at which (1-q)·below has reached q·above, or
// nil if that is so before them all, or never.
func (l *ladder) first(q *big.Rat, reached func(below, above interval.Interval) bool) *big.Rat {
	share, rest := point(q), interval.Int(1).Sub(point(q))
	i := sort.Search(len(l.below), func(i int) bool {
		return reached(rest.Mul(l.widen(l.below[i], l.above[i])), share.Mul(l.widen(l.above[i], l.below[i])))
	})
	if i == 0 || i == len(l.below) {
		return nil
	}
	return l.numbers[i-1]
}

// widen lets the unexplored mass fall on one side. An upper bound of Absorption
// counts that mass once for each outcome, so 1 less the other side may be better.
func (l *ladder) widen(side, other interval.Interval) interval.Interval {
	side.Upper = interval.Min(side.Add(l.unexplored).Upper, interval.Int(1).Sub(other).Upper)
	return side
}
