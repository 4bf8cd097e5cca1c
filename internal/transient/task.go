package transient

import (
	"context"
	"math"
	"slices"

	"github.com/odds/odds/internal/digraph"
	"github.com/odds/odds/internal/num/wide"
)

const (
	// Vectors are scaled so that their greatest entry is top. Each step adds floor to every
	// entry, so that none becomes subnormal, which is slow.
	top, floor = 0x1p480, 0x1p-720
	// slack, relative to the most that a run can get, covers every floor and underflow, and the
	// counts of steps that are left out for being less likely than 2^-1200.
	slackRoot = 0x1p-550 // slack is its square

	leastRate, greatestRate = 0x1p-400, 0x1p400
	unit                    = 0x1p-53
)

func point(x float64) wide.Interval { return wide.Point(wide.New(x)) }

// atMost returns the interval from 0 to the upper end of x.
func atMost(x wide.Interval) wide.Interval { return wide.Interval{Upper: x.Upper} }

// widen moves both ends of x out by the upper end of margin.
func widen(x, margin wide.Interval) wide.Interval { return x.Add(atMost(margin)).Sub(atMost(margin)) }

// A task is one term, with one number for each state.
type task struct {
	*solver
	summed bool
	// live marks the moving states that From can reach, and that can reach an amount.
	live      []bool
	states    []int32 // those, in order
	from      []int32 // those in From
	amounts   []float64
	ceiling   wide.Interval // the most that a run gets, on the scale of amounts
	slack     wide.Interval
	rates     []pair  // the chain's fractions
	meanSteps float64 // how many a run is expected to take
}

// add adds a term to the values.
func (s *solver) add(ctx context.Context, paid term) error {
	t := &task{solver: s, summed: paid.summed}
	amounts, err := t.findLive(ctx, paid)
	if err != nil || len(t.from) == 0 {
		return err
	}
	if s.Signs {
		for _, state := range t.from {
			s.values[state] = point(1)
		}
		return nil
	}
	if t.rates, err = pairsOf(s.Chain.Fractions); err != nil {
		return err
	}
	scale := t.setScale(amounts, paid.most)
	lower, upper, ratio := t.scaled(amounts, scale)
	t.amounts = upper
	values, err := t.solve(ctx)
	below := values
	if err == nil && ratio < 1-s.Precision/4 {
		t.amounts, ratio = lower, 1
		below, err = t.solve(ctx)
	}
	if err != nil {
		return err
	}
	factor := wide.Point(scale).Mul(wide.Roundings(2))
	for i, state := range t.from {
		value := wide.Interval{Lower: below[i].Mul(point(ratio)).Lower, Upper: values[i].Upper}
		value = widen(value, t.slack).Meet(atMost(t.ceiling))
		s.values[state] = s.values[state].Add(value.Mul(factor))
	}
	return nil
}

// findLive returns the amount of each live state.
func (t *task) findLive(ctx context.Context, paid term) ([]wide.Interval, error) {
	amounts := make([]wide.Interval, len(t.values))
	t.live = make([]bool, len(t.values))
	graph := digraph.Graph{RowStart: t.Chain.RowStart, Target: t.Chain.Target}
	err := graph.Components(ctx, t.From.All(), t.stops, func(states []int32) error {
		if t.stops(states[0]) {
			return nil
		}
		live := false
		for _, state := range states {
			amounts[state] = paid.at(state)
			live = live || !amounts[state].IsZero() || slices.ContainsFunc(t.targets(state), func(target int32) bool { return t.live[target] })
		}
		for _, state := range states {
			t.live[state] = live
		}
		return nil
	})
	for state, live := range t.live {
		if live {
			t.states = append(t.states, int32(state))
		}
		if live && t.From.Has(state) {
			t.from = append(t.from, int32(state))
		}
	}
	return amounts, err
}

func (t *task) targets(state int32) []int32 {
	return t.Chain.Target[t.Chain.RowStart[state]:t.Chain.RowStart[state+1]]
}

// setScale returns what 1 stands for in the task's vectors.
func (t *task) setScale(amounts []wide.Interval, most wide.Float) wide.Float {
	var all wide.Interval
	for _, state := range t.states {
		all = all.Hull(amounts[state])
	}
	scale := all.Upper.Div(wide.New(top))
	t.ceiling = point(top).Mul(wide.Roundings(4))
	if t.summed {
		t.ceiling = t.ceiling.Mul(t.length())
	}
	t.slack = t.ceiling.Mul(point(slackRoot)).Mul(point(slackRoot))
	if limit := wide.Point(most).Div(wide.Point(scale)).Mul(wide.Roundings(4)); !most.IsZero() && limit.Upper.Less(t.ceiling.Upper) {
		t.ceiling = limit
	}
	return scale
}

// scaled returns the two ends of the amounts, each within a rounding, and the least ratio between them.
func (t *task) scaled(amounts []wide.Interval, scale wide.Float) (lower, upper []float64, ratio float64) {
	lower, upper, ratio = make([]float64, len(amounts)), make([]float64, len(amounts)), 1
	for _, state := range t.states {
		if amount := amounts[state]; !amount.IsZero() {
			lower[state], upper[state] = amount.Lower.Div(scale).Float64(), amount.Upper.Div(scale).Float64()
			if upper[state] > floor {
				ratio = min(ratio, lower[state]/upper[state]*(1-4*unit))
			}
		}
	}
	return lower, upper, ratio
}

// solve returns the value of each state of t.from, but for the slack.
func (t *task) solve(ctx context.Context) ([]wide.Interval, error) {
	// Costs are in nanoseconds, roughly.
	const trivial, endless, beforeGivingUp = 2e6, 2e12, 5e9
	const fewSteps = 1 << 20 // no elimination is quicker than these
	transitions := 0
	for _, state := range t.states {
		transitions += 1 + len(t.targets(state))
	}
	rate := t.uniformRate(t.states)
	_, steps := t.length().Mul(point(rate)).Float64()
	t.meanSteps = steps
	stepCost, limit := 100+float64(transitions)/2, math.Inf(1)
	if steps > hugeMean {
		limit = min(hugeMean/2, beforeGivingUp/stepCost)
	} else if steps*stepCost > endless {
		limit = endless / stepCost
	}
	squares := t.planSquaring(rate, transitions)
	budget := min(steps*stepCost, endless) // for any other method
	if squares != nil && squares.cost < trivial {
		return squares.solve(ctx)
	} else if squares != nil {
		limit, budget = min(limit, squares.cost/stepCost), min(budget, squares.cost)
	}
	var strides *implicit
	if t.Chain.Rates && steps > fewSteps {
		var err error
		if strides, err = t.planImplicit(ctx, budget); err != nil {
			return nil, err
		}
	}
	// Stepping comes first, since it often ends early. It may cost a share of what the next method would.
	methods := []method{t.stepping(limit)}
	if strides != nil {
		brief := min(limit, strides.cost/stepCost/4)
		methods = []method{t.stepping(brief), func(ctx context.Context) ([]wide.Interval, error) { return strides.solve(ctx, budget) }}
		if brief < limit {
			methods = append(methods, t.stepping(limit))
		}
	}
	if squares != nil {
		methods = append(methods, squares.solve)
	}
	return t.byFirstThatServes(ctx, methods)
}

// A method returns the value of each state of t.from, or nil if it gives up.
type method func(ctx context.Context) ([]wide.Interval, error)

// stepping takes at most some steps over all the states.
func (t *task) stepping(limit float64) method {
	step := t.backward
	if len(t.from) == 1 && t.meanSteps <= hugeMean {
		step = t.forward
	}
	return func(ctx context.Context) ([]wide.Interval, error) { return step(ctx, int64(min(limit, 2*hugeMean))) }
}

func (t *task) byFirstThatServes(ctx context.Context, methods []method) (values []wide.Interval, err error) {
	for _, solve := range methods {
		found, err := solve(ctx)
		if err != nil {
			return nil, err
		}
		values = meet(values, found)
		if !slices.ContainsFunc(values, t.tooWide) {
			break
		}
	}
	return values, nil
}

// meet returns the narrowest bounds that two sets of them give. Either may be nil.
func meet(values, others []wide.Interval) []wide.Interval {
	if values == nil {
		return others
	}
	for i, other := range others {
		values[i] = values[i].Meet(other)
	}
	return values
}

func (t *task) tooWide(value wide.Interval) bool {
	return !value.Within(t.Precision/2) && t.slack.Upper.Less(value.Upper)
}

// tolerance is the relative width that each short cut may add.
func (t *task) tolerance() float64 { return t.Precision / 16 }

// isWithin reports whether an error is at most a share of a value.
func isWithin(err wide.Float, share float64, value wide.Float) bool {
	return !value.Mul(wide.New(share)).Less(err)
}

func width(x wide.Interval) wide.Float { return x.Sub(x).Upper }

const firstCheck = 16

// nextCheck spaces out the checks for whether the rest of a sum is known.
func nextCheck(steps int64) int64 { return steps + max(firstCheck, steps/32) }
