package transient

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/gth"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/num/wide"
)

// underflow covers every error of that kind in an entry of a vector that is at most about 1.
const underflow = 0x1p-900

// A resolvent solves λy - Qy = λd + a for y, where Q has the rates among the live
// states, with the task's whole time as the unit. Only the residual of a solution is trusted.
type resolvent struct {
	system  linear.System // each row ends with an exit, at rate λ
	plan    *ordering.Plan
	rates   []pair
	weights []wide.Float // the rates, and then λ
	workers int

	lambda   float64 // a power of two
	factors  gth.Rough
	residual []float64
	spent    float64 // in nanoseconds, roughly
}

// newResolvent still lacks its plan.
func (t *task) newResolvent() *resolvent {
	r := &resolvent{workers: t.Workers, residual: make([]float64, len(t.states))}
	time := pairOf(new(big.Float).SetPrec(ample).SetRat(t.Time))
	for _, rate := range t.rates {
		scaled := rate.mul(time)
		r.rates, r.weights = append(r.rates, scaled), append(r.weights, wide.New(scaled.high))
	}
	r.weights = append(r.weights, wide.Float{})
	place := slices.Repeat([]int32{linear.Exit}, len(t.live))
	for i, state := range t.states {
		place[state] = int32(i)
	}
	s := &r.system
	s.Reset(len(t.states), len(t.states))
	for _, state := range t.states {
		for k := t.Chain.RowStart[state]; k < t.Chain.RowStart[state+1]; k++ {
			if target := t.Chain.Target[k]; target != state {
				s.Target, s.Prob = append(s.Target, place[target]), append(s.Prob, t.Chain.Prob[k])
			}
		}
		s.Target, s.Prob = append(s.Target, linear.Exit), append(s.Prob, uint32(len(r.rates)))
		s.RowStart = append(s.RowStart, len(s.Target))
	}
	return r
}

func (r *resolvent) factorCost() (cost float64) {
	for _, front := range r.plan.Fronts {
		cost += float64(front.Entries()) * (20 + float64(len(front.Members))/10)
	}
	return cost
}

func (r *resolvent) solveCost() float64 {
	return float64(r.plan.Entries() + 20*len(r.system.Target) + 40*len(r.residual))
}

func (r *resolvent) setLambda(ctx context.Context, lambda float64) (err error) {
	if lambda == r.lambda {
		return nil
	}
	r.lambda, r.weights[len(r.rates)], r.factors = lambda, wide.New(lambda), gth.Rough{}
	r.spent += r.factorCost()
	r.factors, err = gth.EliminateRoughly(ctx, &r.system, r.plan, r.weights, r.workers)
	return err
}

// solve refines y until the residual, over λ, is at most allowed or stops falling. It returns
// a bound on that. If a is nil, it is 0.
func (r *resolvent) solve(ctx context.Context, y, d []pair, a []float64, allowed float64) (residual float64, err error) {
	const leastGain = 16
	clear(y)
	for i := range y {
		r.residual[i] = r.lambda * d[i].high
		if a != nil {
			r.residual[i] += a[i]
		}
	}
	for before := math.Inf(1); ; before = residual {
		r.spent += r.solveCost()
		if err := r.factors.Solve(ctx, true, r.residual); err != nil {
			return 0, err
		}
		for i, correction := range r.residual {
			y[i] = y[i].add(pair{high: correction})
		}
		most, margin := r.findResidual(y, d, a)
		residual = (most+margin)/r.lambda + underflow
		if !(residual > allowed && most > margin && leastGain*residual < before) {
			return residual, nil
		}
	}
}

// findResidual returns its greatest entry, and a margin for the rounding of the entries and the rates.
func (r *resolvent) findResidual(y, d []pair, a []float64) (most, margin float64) {
	for i, own := range y {
		sum := d[i].add(own.times(-1)).times(r.lambda)
		size := r.lambda * (math.Abs(d[i].high) + math.Abs(own.high))
		if a != nil {
			sum, size = sum.add(pair{high: a[i]}), size+a[i]
		}
		targets, probs := r.system.Row(i)
		for k, target := range targets[:len(targets)-1] {
			var other pair
			if target != linear.Exit {
				other = y[target]
			}
			rate := r.rates[probs[k]]
			sum = sum.add(rate.mul(other.add(own.times(-1))))
			size += rate.high * (math.Abs(other.high) + math.Abs(own.high))
		}
		r.residual[i] = sum.high
		most, margin = max(most, math.Abs(sum.high)), max(margin, float64(len(targets)+8)*pairUnit*size)
	}
	return most, margin
}
