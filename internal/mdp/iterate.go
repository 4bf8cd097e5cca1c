package mdp

import (
	"context"
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/floats"
)

// An iteration encloses the values of a problem between two vectors.
//
// To find the upper one, it solves the problem in which every step is pushed up by a tiny
// share of its value. Bellman's operator lowers that solution at every node, whichever of
// several tied rows is taken, and so the true values lie below it. A sweep proves as much once it
// changes no node by half the push. It does not matter how the vector was found, so any guess
// may speed the search. The lower vector is pushed down in the same way.
type iteration struct {
	*bellman
	num       *floats
	limits    span
	tolerance float64
	aim       float64
	history   extrapolator
}

func (f *floats) newIteration(p problem[span]) *iteration {
	return &iteration{bellman: f.newBellman(p), num: f, limits: p.limits, tolerance: p.tolerance, aim: aimFor(p)}
}

// aimFor returns less than the tolerance for a small problem, where more digits cost little.
func aimFor(p problem[span]) float64 {
	const small = 1 << 16
	return p.tolerance * min(1, float64(len(p.target))/small)
}

func (it *iteration) enclose(ctx context.Context, wantChoice bool) (values []span, choice []int32, err error) {
	const usualSweeps = 1024 // that a run lasts, to judge the first push by
	given := 0.0             // the relative width of the pay
	for _, pay := range it.pay {
		if pay.size() > 0x1p-800 {
			given = max(given, (pay.upper-pay.lower)/pay.size())
		}
	}
	values = slices.Repeat([]span{everything}, len(it.states))
	lower, upper := make([]float64, it.nodes()), make([]float64, it.nodes())
	leastPush := 2*it.rounding + 8*unit
	push := max(leastPush, min(it.aim, 1e-3)/usualSweeps)
	for {
		proved, err := it.converge(ctx, lower, -push)
		if err != nil {
			return nil, nil, err
		}
		if wantChoice && (proved || choice == nil) {
			choice = it.greedy(lower)
		}
		if !proved {
			return values, choice, nil
		}
		for node, x := range lower {
			values[node].lower = max(values[node].lower, x)
		}
		copy(upper, lower)
		proved, err = it.converge(ctx, upper, push)
		if err != nil {
			return nil, nil, err
		}
		if proved {
			lowerTo(values, upper)
		}
		added := it.width(values) - given
		if added <= it.tolerance {
			return values, choice, nil
		}
		if push == leastPush || !proved {
			break
		}
		push = max(leastPush, push*it.tolerance/added/4)
	}
	if it.raise(ctx, lower, push) {
		lowerTo(values, lower)
	}
	return values, choice, ctx.Err()
}

func lowerTo(values []span, upper []float64) {
	for node, x := range upper {
		values[node].upper = min(values[node].upper, x)
	}
}

// width returns the greatest relative width, but for values that cancel or underflow.
func (it *iteration) width(values []span) (width float64) {
	var hull span
	for _, x := range values {
		hull = hull.Hull(x)
	}
	floor := it.floor([]float64{hull.lower, hull.upper})
	if math.IsInf(floor, 0) {
		return floor
	}
	for _, x := range values {
		width = max(width, (x.upper-x.lower)/(x.size()+floor))
	}
	return width
}

// converge changes x until it is proved to bound the values on the side of the push.
//
// Where sweeps stall, it evaluates the best choice so far, as policy iteration does. That puts x
// below the solution. It then extrapolates no more, since from above a choice that dawdles looks best.
func (it *iteration) converge(ctx context.Context, x []float64, push float64) (proved bool, err error) {
	it.usePay(push)
	var tried trials
	for wait := patience; !it.iterate(ctx, x, push, newPace(wait), tried.last == nil); wait = afterEvaluation {
		floor := it.floor(x)
		if ctx.Err() != nil || math.IsInf(floor, 0) {
			return false, ctx.Err()
		}
		choice := it.greedy(x)
		score := 0.0 // A push up can raise x for ever, so that shows no progress.
		if push < 0 {
			score = gonum.Sum(x)
		}
		if !tried.admits(choice, score) {
			return false, nil
		}
		if err := it.evaluate(ctx, x, choice, push, floor); err != nil {
			return false, err
		}
	}
	return true, nil
}

// iterate sweeps until x is proved, or the pace is too slow.
func (it *iteration) iterate(ctx context.Context, x []float64, push float64, pace *pace, extrapolate bool) (proved bool) {
	it.history.reset()
	for floor := it.floor(x); !math.IsInf(floor, 0) && ctx.Err() == nil; {
		change := it.sweep(x, push, floor)
		if change <= math.Abs(push)/2 && it.floor(x) <= 1.5*floor {
			return true
		}
		if pace.stalled(change) {
			break
		}
		if extrapolate {
			it.history.observe(x, floor, it.payHull)
		}
		if change <= math.Abs(push)/2 || pace.calls%stride == 0 {
			floor = it.floor(x)
		}
	}
	return false
}

// evaluate replaces x by what a choice is paid, with the pushes. If runs take a great many
// steps to leave, those outweigh the values. So it cuts what is far below every value.
func (it *iteration) evaluate(ctx context.Context, x []float64, choice []int32, push, floor float64) error {
	values, err := it.num.induce(it.region, choice, none, false).estimate(ctx, func(node int) float64 {
		row := choice[node]
		return (it.heads[row].pay + push*(math.Abs(x[node])+floor)) * it.leaving[row]
	})
	for node, value := range values {
		x[node] = max(value, it.limits.lower-math.Abs(it.limits.lower)/2-floor)
	}
	return err
}
