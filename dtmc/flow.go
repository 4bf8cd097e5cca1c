package dtmc

import (
	"context"
	"slices"

	"github.com/odds/odds/dtmc/internal/sparse"
)

// numbers is a way to compute with probability mass. The zero V is 0.
type numbers[V any] interface {
	One() V
	Fraction(prob uint32) V
	Add(x, y V) V
	Mul(x, y V) V
	Div(x, y V) V
	// Visits replaces the mass that enters each state by its expected visits.
	Visits(ctx context.Context, system *sparse.System, mass []V) error
}

// flow pushes a unit of mass from the start through the components in order,
// and returns how much ends in each class. With an error, that is what had
// ended so far.
func flow[V any](ctx context.Context, n *network, num numbers[V]) ([]V, error) {
	f := flood[V]{network: n, num: num, ended: make([]V, len(n.reached)), waiting: newPaged[V](len(n.open))}
	f.deliver(n.place[n.from], num.One())
	cycles := n.cycles
	for next := int32(0); int(next) < len(n.open); {
		if err := ctx.Err(); err != nil {
			return f.ended, err
		}
		if len(cycles) == 0 || cycles[0].first != next {
			f.passLone(next)
			next++
			continue
		}
		if err := f.passCycle(ctx, cycles[0]); err != nil {
			return f.ended, err
		}
		next, cycles = cycles[0].end, cycles[1:]
	}
	return f.ended, nil
}

// A flood is the mass on its way through a network.
type flood[V any] struct {
	*network
	num     numbers[V]
	ended   []V      // by class
	waiting paged[V] // by place
	system  sparse.System
	visits  []V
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
	f.visits = slices.Grow(f.visits[:0], int(cycle.end-cycle.first))
	for place := cycle.first; place < cycle.end; place++ {
		f.visits = append(f.visits, f.waiting.take(place))
	}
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

// extract overwrites system with the component open[first:end].
func (n *network) extract(system *sparse.System, first, end int32) {
	transitions := 0
	for _, state := range n.open[first:end] {
		transitions += n.chain.RowStart[state+1] - n.chain.RowStart[state]
	}
	system.RowStart = append(slices.Grow(system.RowStart[:0], int(end-first)+1), 0)
	system.Target = slices.Grow(system.Target[:0], transitions)
	system.Prob = slices.Grow(system.Prob[:0], transitions)
	for _, state := range n.open[first:end] {
		targets, probs := n.chain.row(state)
		for k, target := range targets {
			if target == state {
				continue
			}
			local := int32(sparse.Exit)
			if place := n.place[target]; first <= place && place < end {
				local = place - first
			}
			system.Target, system.Prob = append(system.Target, local), append(system.Prob, probs[k])
		}
		system.RowStart = append(system.RowStart, len(system.Target))
	}
}
