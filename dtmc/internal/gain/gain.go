// Package gain finds the long-run reward of a large bottom component, in a few passes
// over its transitions.
//
// For any vector h, the long-run mean of (Qh)(s) = Σ w(s,t)·(h(t) - h(s)) is 0. So the gain is a
// mean of pay + Qh, and lies between its least and its greatest entry (Odoni, "On Finding
// the Maximal Gain for Markov Decision Processes", 1969). Iteration seeks an h that makes
// them all alike, and nothing but that last check is trusted.
package gain

import (
	"context"
	"math"
	"slices"

	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/huge"
)

// A Component is a bottom component of several states.
type Component struct {
	Chain   *sparse.Matrix
	States  []int32   // in ascending order
	Weights []float64 // the chain's fractions, each within one rounding
	Workers int
}

// payments holds what each of a component's states pays, for a step or a unit of time.
type payments struct{ lower, upper []float64 }

// Enclose returns bounds of about the given relative width, or false if iteration is too slow.
// Several goroutines may call pay at once.
func (s *Solver) Enclose(ctx context.Context, pay func(state int32) (lower, upper float64), precision float64) (lower, upper float64, ok bool) {
	const refinements = 2
	paid := payments{huge.Make[float64](len(s.States)), huge.Make[float64](len(s.States))}
	s.inParts(len(s.States), func(_, first, end int) {
		for i := first; i < end; i++ {
			paid.lower[i], paid.upper[i] = pay(s.States[i])
		}
	})
	return s.enclose(ctx, paid, precision, refinements)
}

func (s *Solver) enclose(ctx context.Context, pay payments, precision float64, refinements int) (lower, upper float64, ok bool) {
	k, h := s.newSearch(pay.upper), huge.Make[float64](len(s.row))
	excess := func() float64 {
		s.inParts(len(s.States), func(_, first, end int) {
			for _, state := range s.States[first:end] {
				h[state] = k.h[s.row[state]]
			}
		})
		lower, upper = s.bounds(pay, h, false)
		return (upper - lower) / (precision * max(lower, precision*upper))
	}
	if !k.improve(ctx, precision, excess) {
		return 0, 0, false
	}
	if lower > 0 && upper-lower <= precision*lower {
		return lower, upper, true
	}
	if refinements == 0 || !(upper-lower < math.MaxFloat64) {
		return 0, 0, false
	}
	// A tiny gain is lost in the rounding of states that are hardly ever visited. So each end
	// of pay + Qh, which has the same gain, becomes a problem of its own.
	s.bounds(pay, h, true)
	below, above := payments{pay.lower, slices.Clone(pay.lower)}, payments{slices.Clone(pay.upper), pay.upper}
	if lower, _, ok = s.enclose(ctx, below, precision/3, refinements-1); ok {
		_, upper, ok = s.enclose(ctx, above, precision/3, refinements-1)
	}
	if !ok || upper-lower > precision*lower {
		return 0, 0, false
	}
	return lower, upper, true
}

// bounds returns the least and the greatest entry of pay + Qh, with margins for rounding
// and underflow. They are NaN if h is not finite. With keep, those entries become the pay.
func (s *Solver) bounds(pay payments, h []float64, keep bool) (lower, upper float64) {
	const unit, underflow = 0x1p-53, 0x1p-1000
	lowers, uppers := make([]float64, s.parts), make([]float64, s.parts)
	s.inParts(len(s.States), func(part, first, end int) {
		least, most := math.Inf(1), math.Inf(-1)
		for i := first; i < end; i++ {
			targets, probs := s.transitions(s.States[i])
			sum, size, own := 0.0, max(pay.upper[i], -pay.lower[i]), h[s.States[i]]
			for k, target := range targets {
				term := s.Weights[probs[k]] * (h[target] - own)
				sum, size = sum+term, size+math.Abs(term)
			}
			margin := 2*float64(len(targets)+5)*unit*size + underflow
			low, high := pay.lower[i]+sum-margin, pay.upper[i]+sum+margin
			least, most = min(least, low), max(most, high)
			if keep {
				pay.lower[i], pay.upper[i] = low, high
			}
		}
		lowers[part], uppers[part] = least, most
	})
	return slices.Min(lowers), slices.Max(uppers)
}
