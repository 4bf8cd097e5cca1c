package summary

import (
	"cmp"
	"math/big"
	"sort"

	"github.com/odds/odds/internal/num/interval"
)

// narrow looks inside the ranges, for closer bounds on a quantile that lies
// from lower to upper.
func (s *Summary) narrow(q, lower, upper *big.Rat) (*big.Rat, *big.Rat) {
	const mostRanges = 256
	var ranges []Outcome
	for _, outcome := range s.ranges {
		if compare(outcome.Number, upper) <= 0 && compare(outcome.Last, lower) > 0 {
			ranges = append(ranges, outcome)
		}
	}
	if len(ranges) > mostRanges {
		return lower, upper
	}
	share, rest := point(q), interval.Int(1).Sub(point(q))
	reached := func(test func(below, above interval.Interval) bool) func(*big.Rat) bool {
		return func(x *big.Rat) bool {
			below, above := s.sides(ranges, x)
			return test(rest.Mul(s.low.widen(below, above)), share.Mul(s.low.widen(above, below)))
		}
	}
	closer, _ := s.bisect(lower, upper, reached(mayReach))
	_, upper = s.bisect(closer, upper, reached(surelyReaches))
	return closer, upper
}

func mayReach(below, above interval.Interval) bool      { return below.Upper.Cmp(above.Lower) >= 0 }
func surelyReaches(below, above interval.Interval) bool { return below.Lower.Cmp(above.Upper) >= 0 }

// sides returns the probabilities of at most x and of more. Ranges must list
// every range that x cuts.
func (s *Summary) sides(ranges []Outcome, x *big.Rat) (below, above interval.Interval) {
	upTo := func(l *ladder) int {
		return sort.Search(len(l.numbers), func(i int) bool { return compare(l.numbers[i], x) > 0 })
	}
	below, above = s.high.below[upTo(s.high)], s.low.above[upTo(s.low)]
	for _, outcome := range ranges {
		if compare(outcome.Number, x) > 0 || compare(outcome.Last, x) <= 0 {
			continue
		}
		weight, part := interval.Of(outcome.Probability), interval.Int(0).Hull(interval.Int(1))
		if outcome.AtMost != nil {
			distance := cmp.Or(outcome.Error, new(big.Rat))
			part = point(outcome.AtMost(new(big.Rat).Sub(x, distance))).Hull(point(outcome.AtMost(new(big.Rat).Add(x, distance))))
		}
		below, above = below.Add(weight.Mul(part)), above.Add(weight.Mul(interval.Int(1).Sub(part)))
	}
	return below, above
}

// bisect closes in on the least number that passes a test. Each end moves only
// to where the test has shown that it may.
func (s *Summary) bisect(lower, upper *big.Rat, passes func(*big.Rat) bool) (*big.Rat, *big.Rat) {
	const halvings = 66 // enough to single out any 64-bit integer
	if passes(lower) {
		return lower, lower
	}
	for i := 0; i < halvings && compare(lower, upper) < 0; i++ {
		middle := new(big.Rat).Add(lower, upper)
		middle.Mul(middle, big.NewRat(1, 2))
		if s.Integers {
			middle.SetInt(new(big.Int).Div(middle.Num(), middle.Denom()))
		}
		switch {
		case passes(middle):
			upper = middle
		case s.Integers:
			lower = middle.Add(middle, big.NewRat(1, 1))
		default:
			lower = middle
		}
	}
	return lower, upper
}
