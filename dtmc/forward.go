package dtmc

import (
	"context"
	"math"
	"slices"

	"github.com/odds/odds/internal/linear"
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

// A forwardSolver is a unit of mass on its way from the start of a network, through the
// components in order.
type forwardSolver[V any] struct {
	*network
	num     numbers[V]
	ended   []V      // by class
	waiting paged[V] // by place
	next    int32    // the first place that is not passed
	ahead   []placeRange
	system  linear.System
	visits  []V
}

func newForwardSolver[V any](n *network, num numbers[V]) *forwardSolver[V] {
	f := &forwardSolver[V]{network: n, num: num, ended: make([]V, len(n.reached)), waiting: newPaged[V](len(n.open)), ahead: n.components}
	f.deliver(n.place[n.from], num.One())
	return f
}

// run goes on until all the mass has ended. An error may lose that of one component.
func (f *forwardSolver[V]) run(ctx context.Context) error {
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
func (f *forwardSolver[V]) salvage(ctx context.Context) {
	const mostTransitions = 1 << 21
	ctx = context.WithoutCancel(ctx)
	for followed := 0; int(f.next) < len(f.open) && followed < mostTransitions; {
		first := f.next
		_ = f.pass(ctx, denseStates) // what is lost is only missing from lower bounds
		followed += int(f.next-first) * len(f.chain.targets(f.open[first]))
	}
}

// pass takes the next component. It drops the mass of one with too many states.
func (f *forwardSolver[V]) pass(ctx context.Context, mostStates int) error {
	if len(f.ahead) == 0 || f.ahead[0].first != f.next {
		f.passSingle(f.next)
		f.next++
		return nil
	}
	component := f.ahead[0]
	states := f.open[component.first:component.end]
	f.next, f.ahead = component.end, f.ahead[1:]
	if len(states) > mostStates {
		f.waiting.drop(component.first, component.end)
		return nil
	}
	if err := extract[V](ctx, &f.system, f.chain, states, f.place, component.first); err != nil {
		f.waiting.drop(component.first, component.end)
		return err
	}
	f.visits = slices.Grow(f.visits[:0], len(states))
	for place := component.first; place < component.end; place++ {
		f.visits = append(f.visits, f.waiting.take(place))
	}
	return f.passComponent(ctx, component)
}

func (f *forwardSolver[V]) deliver(place int32, amount V) {
	var total *V
	if place < 0 {
		total = &f.ended[^place]
	} else {
		total = f.waiting.at(place)
	}
	*total = f.num.Add(*total, amount)
}

func (f *forwardSolver[V]) passSingle(place int32) {
	state, mass := f.open[place], f.waiting.take(place)
	if targets := f.chain.targets(state); len(targets) == 1 {
		f.deliver(f.place[targets[0]], mass)
	} else {
		f.leave(state, singleVisits(f.chain, f.num, state, mass), place+1)
	}
}

func (f *forwardSolver[V]) passComponent(ctx context.Context, component placeRange) error {
	if err := f.num.Visits(ctx, &f.system, f.visits); err != nil {
		return err
	}
	for i, state := range f.open[component.first:component.end] {
		if err := ctx.Err(); err != nil {
			return err
		}
		f.leave(state, f.visits[i], component.end)
	}
	clear(f.visits) // lets go of fractions
	return nil
}

// leave delivers what the visits to a state send out of its component, which
// comes just before the place end.
func (f *forwardSolver[V]) leave(state int32, visits V, end int32) {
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

// singleVisits is Visits for a component of one state. With rates, a visit is a unit of time.
func singleVisits[V any](c *Chain, num numbers[V], state int32, mass V) V {
	targets, probs := c.row(state)
	if !c.Rates && !slices.Contains(targets, state) {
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

// extract fills system with the transitions of a component, if memory allows for that
// and for a V in each state. A state's index in the system is place[state]-first, and
// a transition to any state whose index is out of range is an exit.
func extract[V any](ctx context.Context, system *linear.System, c *Chain, states, place []int32, first int32) error {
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
	end := first + int32(len(states))
	for i, state := range states {
		targets, probs := c.row(state)
		for k, target := range targets {
			index := int32(linear.Exit)
			if first <= place[target] && place[target] < end {
				index = place[target] - first
			}
			if int(index) != i {
				system.Target, system.Prob = append(system.Target, index), append(system.Prob, probs[k])
			}
		}
		system.RowStart = append(system.RowStart, len(system.Target))
	}
	return nil
}
