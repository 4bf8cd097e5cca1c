package dtmc

import (
	"context"
	"slices"

	"github.com/odds/odds/internal/digraph"
	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/sys/huge"
)

// backwardSolver finds the value of each component from those that it leads to.
type backwardSolver[V any] struct {
	Run
	num     vectorNumbers[V]
	horizon horizon
	pay     func(state int32) V
	values  []V
	local   []int32 // a state's index in the current component, or linear.Exit
	system  linear.System
	mass    []V
}

func solveBackward[V any](ctx context.Context, r Run, h horizon, num vectorNumbers[V], pay func(state int32) V) ([]V, error) {
	n := r.Chain.States()
	if err := huge.Afford(ctx, huge.Bytes[V](n)+8*int64(n)); err != nil {
		return nil, err
	}
	b := &backwardSolver[V]{
		Run: r, num: num, horizon: h, pay: pay,
		values: huge.Make[V](n), local: huge.Repeat[int32](linear.Exit, n),
	}
	err := r.Chain.graph().Components(ctx, r.From.All(), r.stops, func(states []int32) error {
		if r.stops(states[0]) {
			b.values[states[0]] = num.Read(r.Payoff, int(states[0]))
			return nil
		}
		if len(states) == n && h == longRun {
			return b.solveSole(ctx, states)
		}
		if len(states) > 1 {
			digraph.Sort(states)
			if err := huge.Afford(ctx, huge.Bytes[V](len(states)-cap(b.mass))); err != nil {
				return err
			}
			b.mass = slices.Grow(b.mass[:0], len(states))
		}
		for i, state := range states {
			b.local[state] = int32(i)
		}
		err := b.solve(ctx, states)
		for _, state := range states {
			b.local[state] = linear.Exit
		}
		return err
	})
	return b.values, err
}

// solveSole gives the long run of a chain that is one component. It needs no search for exits, nor a value for every state.
func (b *backwardSolver[V]) solveSole(ctx context.Context, states []int32) error {
	digraph.Sort(states)
	copy(b.local, states)
	value, err := b.gain(ctx, states)
	for state := range b.From.All() {
		b.values[state] = value
	}
	return err
}

func (b *backwardSolver[V]) solve(ctx context.Context, states []int32) error {
	var zero, exit V
	leaves, alike := false, true // alike: nothing is paid, and every exit has one value
	b.mass = b.mass[:0]
	for _, state := range states {
		var pay V
		if b.horizon != longRun {
			pay = b.pay(state)
		}
		b.mass, alike = append(b.mass, pay), alike && b.num.Same(pay, zero)
		targets, _ := b.Chain.row(state)
		for _, target := range targets {
			if (alike || !leaves) && b.local[target] == linear.Exit {
				alike = alike && (!leaves || b.num.Same(exit, b.values[target]))
				exit, leaves = b.values[target], true
			}
		}
	}
	var err error
	switch {
	case !leaves && b.horizon == longRun:
		exit, err = b.gain(ctx, states)
	case !leaves:
		exit = b.num.Read(b.Payoff, int(states[0]))
	case !alike:
		return b.eliminate(ctx, states)
	}
	for _, state := range states {
		b.values[state] = exit
	}
	return err
}

func (b *backwardSolver[V]) eliminate(ctx context.Context, states []int32) error {
	for i, state := range states {
		if err := ctx.Err(); err != nil {
			return err
		}
		targets, probs := b.Chain.row(state)
		for k, target := range targets {
			if b.local[target] == linear.Exit {
				b.mass[i] = b.num.Add(b.mass[i], b.num.Mul(b.num.Fraction(probs[k]), b.values[target]))
			}
		}
	}
	if len(states) == 1 {
		b.values[states[0]] = singleVisits(b.Chain, b.num, states[0], b.mass[0])
		return nil
	}
	if err := b.extract(ctx, states, true); err != nil {
		return err
	}
	err := b.num.Visits(ctx, &b.system, b.mass)
	for i, state := range states {
		b.values[state] = b.mass[i]
	}
	return err
}

// gain returns the long-run reward per step of a bottom component: the reward of
// a round trip from one state, over its length. That needs no aperiodicity.
func (b *backwardSolver[V]) gain(ctx context.Context, states []int32) (V, error) {
	first := b.pay(states[0])
	if !slices.ContainsFunc(states[1:], func(state int32) bool { return !b.num.Same(first, b.pay(state)) }) {
		return first, nil
	}
	if quick, ok := b.num.(gainer[V]); ok {
		if value, found, err := quick.Gain(ctx, b.Chain, states, b.pay); found || err != nil {
			return value, err
		}
	}
	var reward, length V
	if err := huge.Afford(ctx, huge.Bytes[V](len(states)-cap(b.mass))); err != nil {
		return reward, err
	}
	b.mass = append(b.mass[:0], make([]V, len(states))...)
	b.local[states[0]] = linear.Exit
	b.mass[0] = b.num.One()
	if err := b.extract(ctx, states, false); err != nil {
		return reward, err
	}
	if err := b.num.Visits(ctx, &b.system, b.mass); err != nil {
		return reward, err
	}
	for i, state := range states {
		reward, length = b.num.Add(reward, b.num.Mul(b.mass[i], b.pay(state))), b.num.Add(length, b.mass[i])
	}
	// Failed iteration can leave a lower bound of 0, which is no divisor. But the first visit takes a step, or a stay.
	if b.Chain.Rates {
		var pace V
		_, rates := b.Chain.row(states[0])
		for _, rate := range rates {
			pace = b.num.Add(pace, b.num.Fraction(rate))
		}
		reward, length = b.num.Mul(reward, pace), b.num.Mul(length, pace)
	}
	return b.num.Div(reward, b.num.AtLeastOne(length)), nil
}

func (b *backwardSolver[V]) extract(ctx context.Context, states []int32, backward bool) error {
	b.system.Backward = backward
	return extract[struct{}](ctx, &b.system, b.Chain, states, b.local, 0) // b.mass has its room already
}
