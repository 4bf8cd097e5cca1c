package certify

import (
	"context"
	"errors"
	"math"

	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sys/parallel"
)

const (
	unit = 0x1p-53
	// stepMargin covers the eight roundings of jumps.step, and those of applying it.
	stepMargin = 12 * unit
	// underflowMargin covers all that underflow can take from or add to one
	// step, whose terms are fewer than 2^32 and whose arrivals are below maxArrivals.
	underflowMargin = 0x1p-940
	maxArrivals     = 0x1p100
	// negligible is the scale below which arrivals have only absolute precision.
	negligible = 0x1p-880
	// closeRatio is how near the ends of a mass must be for one solve to serve both.
	closeRatio = 1 - 1e-8
)

// stepUp and stepDown bound the exact value of step, for v ≥ 0.
func (j *jumps) stepUp(state int, b float64, v []float64) float64 {
	return j.step(state, b, v)*(1+stepMargin) + underflowMargin
}

func (j *jumps) stepDown(state int, b float64, v []float64) float64 {
	return max(0, j.step(state, b, v)*(1-stepMargin)-underflowMargin)
}

var errUnproved = errors.New("iteration proved no bounds")

// encloseEach is enclose for several masses, and returns nil unless all succeed.
func (j *jumps) encloseEach(ctx context.Context, cut, workers int, masses ...[]wide.Interval) [][]wide.Interval {
	solved := make([][]wide.Interval, len(masses))
	err := parallel.Do(workers, len(masses), func(_, i int) error {
		solved[i] = j.enclose(ctx, masses[i], cut)
		if solved[i] == nil {
			return errUnproved
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return solved
}

// enclose returns bounds on the arrivals that a mass causes, or nil if it can
// prove none. No transition leaves the state cut.
//
// The ends of the mass are solved for apart. Counting its width as a residual
// would multiply that width in each component along a path.
func (j *jumps) enclose(ctx context.Context, mass []wide.Interval, cut int) []wide.Interval {
	least, most := make([]wide.Interval, len(mass)), make([]wide.Interval, len(mass))
	ratio := wide.New(1) // least ≥ ratio·most
	for state, m := range mass {
		least[state], most[state] = wide.Point(m.Lower), wide.Point(m.Upper)
		if !m.IsZero() {
			if r := least[state].Div(most[state]).Lower; r.Less(ratio) {
				ratio = r
			}
		}
	}
	arrivals := j.enclosePoint(ctx, most, cut)
	below := arrivals
	if arrivals != nil && ratio.Less(wide.New(closeRatio)) {
		below, ratio = j.enclosePoint(ctx, least, cut), wide.New(1)
	}
	if below == nil {
		return nil
	}
	for state := range arrivals {
		arrivals[state].Lower = below[state].Mul(wide.Point(ratio)).Lower
	}
	return arrivals
}

// enclosePoint is enclose for a mass that is known exactly.
func (j *jumps) enclosePoint(ctx context.Context, mass []wide.Interval, cut int) []wide.Interval {
	n := len(mass)
	arrivals := make([]wide.Interval, n)
	if entersOnly(mass, cut) {
		arrivals[cut] = mass[cut]
		return arrivals
	}
	low, high, scale := rescale(mass)
	v := j.approximate(ctx, high, 4*unit, 0)

	// If r bounds the residual of v, then the solution for r bounds its error.
	slack := make([]float64, n)
	for state := range slack {
		residual := math.Abs(j.step(state, high[state], v) - v[state])
		slack[state] = 2 * (residual + high[state] - low[state] + 16*unit*(v[state]+negligible))
	}
	radius := j.approximate(ctx, slack, 0, 0.25)
	lower, upper := v, radius
	for state := range v {
		lower[state], upper[state] = max(0, v[state]-radius[state]), v[state]+radius[state]
	}
	if !j.inductive(low, high, lower, upper) {
		return nil
	}
	for state := range arrivals {
		arrivals[state] = wide.Interval{Lower: wide.New(lower[state]), Upper: wide.New(upper[state])}.Mul(scale)
	}
	return arrivals
}

// inductive proves that the arrivals lie between lower and upper, for any mass
// between low and high: a step cannot take lower down, nor upper up. Repeated
// steps converge to the solution from anywhere. A NaN fails.
func (j *jumps) inductive(low, high, lower, upper []float64) bool {
	for state := range lower {
		holds := 0 <= lower[state] && lower[state] <= j.stepDown(state, low[state], lower) &&
			j.stepUp(state, high[state], upper) <= upper[state] &&
			lower[state] <= upper[state] && upper[state] < maxArrivals
		if !holds {
			return false
		}
	}
	return true
}

// fromBelow is the last resort: lower bounds by sweeps that round down, and
// upper bounds from the least chance of escaping a state.
func (j *jumps) fromBelow(ctx context.Context, mass []wide.Interval, leastEscape wide.Interval) []wide.Interval {
	const sweeps = 1000
	low, _, scale := rescale(mass)
	lower := make([]float64, len(mass))
	for i := 0; i < sweeps && ctx.Err() == nil; i++ {
		for state := range lower {
			lower[state] = min(j.stepDown(state, low[state], lower), maxArrivals)
		}
	}
	most := scale.Div(leastEscape).Upper
	arrivals := make([]wide.Interval, len(mass))
	for state := range arrivals {
		arrivals[state] = wide.Interval{Lower: wide.Point(wide.New(lower[state])).Mul(scale).Lower, Upper: most}
	}
	return arrivals
}

func entersOnly(mass []wide.Interval, entry int) bool {
	for state := range mass {
		if state != entry && !mass[state].IsZero() {
			return false
		}
	}
	return true
}

// rescale divides a mass by a bound on its total, to bring it into the range of float64.
func rescale(mass []wide.Interval) (low, high []float64, scale wide.Interval) {
	for _, m := range mass {
		scale = scale.Add(m)
	}
	scale = wide.Point(scale.Upper)
	low, high = make([]float64, len(mass)), make([]float64, len(mass))
	for state, m := range mass {
		low[state], high[state] = m.Div(scale).Float64()
	}
	return low, high, scale
}
