package transient

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"sync"

	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/num/wide"
)

// An implicit solver takes a stiff chain through its time in strides, which double as the quick changes
// die out. The values u obey u' = Qu + a. With R = λ/(λ - Q), and Laguerre's polynomials L,
//
//	exp(sQ)·v = Σ L_k(λs)·R(1 - R)^k·v.
//
// A stride sums the first terms, and what is left over bounds its error. No later stride can enlarge
// that, since exp(sQ) only takes averages. docs/solver.md has the proof.
type implicit struct {
	*task
	*resolvent
	first float64 // the first stride, as a share of the whole time
	cost  float64 // in nanoseconds, roughly

	u, next, d, y []pair
	paid          []float64 // a, or nil
	allowed       float64   // what a series may leave over
}

const (
	// A stride is reach/λ long. From 0 to reach, the integral of |L_k| is below 2·exp(reach/2), which is a little below gain.
	reach, gain = 8, 112
	// A stride is halved if it needs over mostTerms, and the next is doubled if it needs fewTerms.
	mostTerms, fewTerms = 128, 48
)

// laguerre has the values at reach.
var laguerre = sync.OnceValue(func() (values []pair) {
	before, value := new(big.Rat), big.NewRat(1, 1)
	for k := range int64(mostTerms) {
		values = append(values, pairOf(new(big.Float).SetPrec(ample).SetRat(value)))
		next := new(big.Rat).Mul(value, big.NewRat(2*k+1-reach, k+1))
		before, value = value, next.Sub(next, before.Mul(before, big.NewRat(k, k+1)))
	}
	return values
})

// planImplicit returns nil if the chain is too stiff even for pairs, or it would cost more than a budget.
func (t *task) planImplicit(ctx context.Context, budget float64) (*implicit, error) {
	const mostSteps, mostEntries, solvesPerDoubling = 1 << 64, 1 << 28, 100
	if t.meanSteps > mostSteps {
		return nil, nil
	}
	_, doublings := math.Frexp(max(1, t.meanSteps))
	s := &implicit{task: t, resolvent: t.newResolvent(), first: math.Ldexp(1, -doublings)}
	each := budget / float64(doublings)
	var err error
	s.plan, err = ordering.Sparse(ctx, &s.system, ordering.Budget{
		Work: 4 * each, Entries: int(min(mostEntries, each/solvesPerDoubling)), Effort: min(math.MaxInt32, 1e7+30*len(s.system.Target)),
	})
	if errors.Is(err, ordering.ErrBudget) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s.cost = float64(doublings) * (s.factorCost() + solvesPerDoubling*s.solveCost())
	if s.cost > budget {
		return nil, nil
	}
	return s, nil
}

// solve returns nil if it gives up. Its error is a share of the greatest value, so a small
// answer takes a second pass, which is as fine as rounding allows.
func (s *implicit) solve(ctx context.Context, budget float64) ([]wide.Interval, error) {
	const firstShare = 1e-10
	values, err := s.pass(ctx, s.tolerance()*firstShare, budget)
	if err != nil || !slices.ContainsFunc(values, s.tooWide) {
		return values, err
	}
	finer, err := s.pass(ctx, 0, budget)
	return meet(values, finer), err
}

func (s *implicit) begin() {
	n := len(s.states)
	s.u, s.next, s.d, s.y = make([]pair, n), make([]pair, n), make([]pair, n), make([]pair, n)
	s.paid, s.allowed = nil, 0
	for i, state := range s.states {
		if s.summed {
			s.paid = append(s.paid, s.amounts[state]/top)
		} else {
			s.u[i].high = s.amounts[state] / top
		}
	}
}

// pass lets each series leave over a share of the greatest value.
func (s *implicit) pass(ctx context.Context, share, budget float64) ([]wide.Interval, error) {
	const finest = 0x1p-40 // the least stride, beside the time that has passed
	s.begin()
	var total wide.Interval
	// The time that has passed is a multiple of the stride, so it is exact and ends at 1.
	for passed, stride := 0.0, s.first; passed < 1; {
		if s.spent > budget || stride < finest*max(passed, s.first) {
			return nil, nil
		}
		terms, bound, err := s.sumSeries(ctx, stride, share)
		if err != nil {
			return nil, err
		}
		if !(bound < 1) {
			stride /= 2
			continue
		}
		s.u, s.next = s.next, s.u
		passed, total = passed+stride, total.Add(point(bound))
		if terms <= fewTerms && math.Mod(passed, 2*stride) == 0 {
			stride *= 2
		}
	}
	return s.enclose(total), nil
}

// sumSeries sets next to the values after a stride, and bounds the error that this adds. That is infinite if the stride is too long.
func (s *implicit) sumSeries(ctx context.Context, stride, share float64) (terms int, bound float64, err error) {
	if err := s.setLambda(ctx, reach/stride); err != nil {
		return 0, 0, err
	}
	copy(s.d, s.u)
	clear(s.next)
	paid, leftOver, defects := s.paid, norm(s.d), 0.0
	for k, factor := range laguerre() {
		residual, err := s.resolvent.solve(ctx, s.y, s.d, paid, s.allowed)
		if err != nil {
			return 0, 0, err
		}
		size := norm(s.y)
		rounding := 4 * mostTerms * pairUnit * (leftOver + size) // of the next d, and of the sum
		addScaled(s.next, factor, s.y)
		addScaled(s.d, pair{high: -1}, s.y)
		paid, leftOver, defects = nil, norm(s.d), defects+residual+rounding
		if k == 0 { // No series need be finer than the errors that were made before it.
			s.allowed = max(s.allowed, share*size, (residual+rounding)/fewTerms)
		}
		if leftOver <= s.allowed {
			return k + 1, gain * (float64(k+1)*leftOver + defects), nil
		}
	}
	return mostTerms, math.Inf(1), nil
}

func (s *implicit) enclose(margin wide.Interval) []wide.Interval {
	scale := point(top)
	if s.summed {
		scale = scale.Mul(s.length())
	}
	values := make([]wide.Interval, len(s.from))
	for i, state := range s.from {
		place, _ := slices.BinarySearch(s.states, state)
		values[i] = widen(point(max(0, s.u[place].high)).Mul(wide.Roundings(2)), margin).Mul(scale)
	}
	return values
}

// norm returns about the greatest entry, whatever its sign.
func norm(x []pair) (most float64) {
	for _, entry := range x {
		most = max(most, math.Abs(entry.high))
	}
	return most
}
