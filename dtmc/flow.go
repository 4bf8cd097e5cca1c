package dtmc

import (
	"context"
	"math"
	"slices"

	"github.com/odds/odds/dtmc/internal/linear"
	"github.com/odds/odds/internal/sys/huge"
)

// numbers is a way to compute with probability mass. The zero V is 0.
type numbers[V any] interface {
	One() V
	Fraction(prob uint32) V
	Add(x, y V) V
	Mul(x, y V) V
	Div(x, y V) V
	// Visits replaces the mass that enters each state by its expected visits.
	Visits(ctx context.Context, system *linear.System, mass []V) error
}

// A flood is a unit of mass on its way from the start of a network, through the
// components in order.
type flood[V any] struct {
	*network
	num     numbers[V]
	ended   []V      // by class
	waiting paged[V] // by place
	next    int32    // the first place that is not passed
	ahead   []stretch
	system  linear.System
	visits  []V
}

func newFlood[V any](n *network, num numbers[V]) *flood[V] {
	f := &flood[V]{network: n, num: num, ended: make([]V, len(n.reached)), waiting: newPaged[V](len(n.open)), ahead: n.cycles}
	f.deliver(n.place[n.from], num.One())
	return f
}

// run goes on until all the mass has ended. An error may lose that of one component.
func (f *flood[V]) run(ctx context.Context) error {
	for int(f.next) < len(f.open) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.pass(ctx, math.MaxInt32); err != nil {
			return err
		}
	}
	return nil
}

// salvage follows an interrupted run for a moment, through what is cheap.
func (f *flood[V]) salvage(ctx context.Context) {
	const mostTransitions = 1 << 21
	ctx = context.WithoutCancel(ctx)
	for followed := 0; int(f.next) < len(f.open) && followed < mostTransitions; {
		first := f.next
		_ = f.pass(ctx, denseStates) // what is lost is only missing from lower bounds
		followed += int(f.next-first) * len(f.chain.targets(f.open[first]))
	}
}

// pass takes the next component. It drops the mass of one with too many states.
func (f *flood[V]) pass(ctx context.Context, mostStates int) error {
	if len(f.ahead) == 0 || f.ahead[0].first != f.next {
		f.passLone(f.next)
		f.next++
		return nil
	}
	cycle := f.ahead[0]
	states := f.open[cycle.first:cycle.end]
	f.next, f.ahead = cycle.end, f.ahead[1:]
	if len(states) > mostStates {
		f.waiting.drop(cycle.first, cycle.end)
		return nil
	}
	if err := makeRoom[V](ctx, &f.system, f.chain, states); err != nil {
		f.waiting.drop(cycle.first, cycle.end)
		return err
	}
	f.visits = slices.Grow(f.visits[:0], len(states))
	for place := cycle.first; place < cycle.end; place++ {
		f.visits = append(f.visits, f.waiting.take(place))
	}
	return f.passCycle(ctx, cycle)
}

func (f *flood[V]) deliver(place int32, amount V) {
	var total *V
	if place < 0 {
		total = &f.ended[^place]
	} else {
		total = f.waiting.at(place)
	}
	*total = f.num.Add(*total, amount)
}

func (f *flood[V]) passLone(place int32) {
	state, mass := f.open[place], f.waiting.take(place)
	if targets := f.chain.targets(state); len(targets) == 1 {
		f.deliver(f.place[targets[0]], mass)
	} else {
		f.leave(state, loneVisits(f.chain, f.num, state, mass), place+1)
	}
}

func (f *flood[V]) passCycle(ctx context.Context, cycle stretch) error {
	f.extract(&f.system, cycle.first, cycle.end)
	if err := f.num.Visits(ctx, &f.system, f.visits); err != nil {
		return err
	}
	for i, state := range f.open[cycle.first:cycle.end] {
		if err := ctx.Err(); err != nil {
			return err
		}
		f.leave(state, f.visits[i], cycle.end)
	}
	clear(f.visits) // lets go of fractions
	return nil
}

// leave delivers what the visits to a state send out of its component, which
// comes just before the place end.
func (f *flood[V]) leave(state int32, visits V, end int32) {
	targets, probs := f.chain.row(state)
	var share V
	shareOf := int64(-1) // a row often repeats one probability
	for k, target := range targets {
		if place := f.place[target]; place < 0 || place >= end {
			if prob := probs[k]; int64(prob) != shareOf {
				share, shareOf = f.num.Mul(visits, f.num.Fraction(prob)), int64(prob)
			}
			f.deliver(place, share)
		}
	}
}

// loneVisits is Visits for a component of one state.
func loneVisits[V any](c *Chain, num numbers[V], state int32, mass V) V {
	targets, probs := c.row(state)
	if !slices.Contains(targets, state) {
		return mass
	}
	var leaving V
	for k, target := range targets {
		if target != state {
			leaving = num.Add(leaving, num.Fraction(probs[k]))
		}
	}
	return num.Div(mass, leaving)
}

// makeRoom empties system for a component, if memory allows for that and for a V
// in each state.
func makeRoom[V any](ctx context.Context, system *linear.System, c *Chain, states []int32) error {
	transitions := 0
	for _, state := range states {
		transitions += c.RowStart[state+1] - c.RowStart[state]
	}
	if transitions > cap(system.Target) {
		if err := huge.Afford(ctx, huge.Bytes[V](len(states))+8*int64(len(states)+transitions)); err != nil {
			return err
		}
	}
	system.Reset(len(states), transitions)
	return nil
}

// extract fills an empty system with the component open[first:end].
func (n *network) extract(system *linear.System, first, end int32) {
	for _, state := range n.open[first:end] {
		targets, probs := n.chain.row(state)
		for k, target := range targets {
			if target == state {
				continue
			}
			local := int32(linear.Exit)
			if place := n.place[target]; first <= place && place < end {
				local = place - first
			}
			system.Target, system.Prob = append(system.Target, local), append(system.Prob, probs[k])
		}
		system.RowStart = append(system.RowStart, len(system.Target))
	}
}
