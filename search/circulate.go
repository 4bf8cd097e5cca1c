package search

import (
	"context"
	"slices"

	"github.com/odds/odds/internal/digraph"
	"github.com/odds/odds/internal/num/wide"
)

// negligible is the share of the best waiting state's flow below which flow may
// rest at an explored state.
var negligible = wide.New(0x1p-10)

// circulate moves flow from explored states towards waiting ones, while credit
// lasts. States take turns, so that a busy cycle cannot starve the rest.
func (f *flow) circulate() {
	for len(f.chosen)+len(f.waiting.items) > 0 {
		best := f.chosen
		if len(best) == 0 {
			best = f.waiting.items
		}
		wanted := best[0].probability.Mul(negligible)
		if f.threshold.Less(wanted) {
			f.threshold = wanted
		}
		switch {
		case f.credit <= 0:
			if len(f.queue) > 0 && len(f.roles) >= f.nextPrune {
				f.nextPrune = 2 * len(f.roles)
				f.prune()
			}
			return
		case len(f.queue) > 0:
			state := f.queue[0]
			f.queue = f.queue[1:]
			f.credit -= f.passOn(int(state))
		case wanted.Add(wanted).Less(f.threshold):
			f.threshold = wanted
			f.unpark()
		default:
			return
		}
	}
}

// passOn moves what an explored state holds to its successors, and returns the
// number of its edges. A self-loop is summed in closed form.
func (f *flow) passOn(state int) int {
	targets, probabilities := f.graph.Steps(state)
	amount, leaves := withSelfLoop(f.held[state], state, targets, probabilities, f.fractions)
	f.held[state], f.roles[state] = wide.Float{}, drained
	if !leaves {
		f.roles[state] = sink
		return len(targets)
	}
	for i, target := range targets {
		if int(target) != state {
			f.receive(target, amount.Mul(f.fractions[probabilities[i]]))
		}
	}
	return len(targets)
}

// withSelfLoop divides an amount by the probability of leaving a state, unless that is 0.
func withSelfLoop(amount wide.Float, state int, targets []int32, probabilities []uint32, fractions []wide.Float) (_ wide.Float, leaves bool) {
	sum := 0.0
	for i, target := range targets {
		if int(target) != state {
			sum += fractions[probabilities[i]].Float64()
		}
	}
	// Rounding in a sum that is truly 1 would break ties between equal paths.
	if 1-0x1p-40 <= sum && sum <= 1+0x1p-40 {
		return amount, true
	}
	var leaving wide.Float
	for i, target := range targets {
		if int(target) != state {
			leaving = leaving.Add(fractions[probabilities[i]])
		}
	}
	if leaving.IsZero() {
		return leaving, false
	}
	return amount.Div(leaving), true
}

func (f *flow) receive(state int32, amount wide.Float) {
	switch f.roles[state] {
	case refused:
		f.lost = f.lost.Add(amount)
	case waiting:
		f.waiting.raise(int(state), amount)
	case queued, chosen:
		f.held[state] = f.held[state].Add(amount)
	case drained, parked:
		f.held[state] = f.held[state].Add(amount)
		f.queueOrPark(state)
	case sink:
	}
}

// queueOrPark queues or parks a state, by what it holds.
func (f *flow) queueOrPark(state int32) {
	if f.threshold.Less(f.held[state]) {
		f.roles[state] = queued
		f.queue = append(f.queue, state)
		return
	}
	f.roles[state] = parked
	if !f.listed[state] {
		f.listed[state] = true
		f.parked = append(f.parked, state)
	}
}

// unpark files the parked states anew, after the threshold has dropped.
func (f *flow) unpark() {
	f.credit -= len(f.parked)
	states := f.parked
	f.parked = f.parked[:0]
	for _, state := range states {
		f.listed[state] = false
		if f.roles[state] == parked {
			f.queueOrPark(state)
		}
	}
}

// prune makes sinks of the states from which no unexplored one can be reached.
// Flow would otherwise go round a closed cycle for ever.
func (f *flow) prune() {
	unexplored := func(yield func(int) bool) {
		for state, role := range f.roles {
			if (role == waiting || role == chosen || role == refused) && !yield(state) {
				return
			}
		}
	}
	open, _ := f.reversed().Reachable(context.Background(), unexplored, digraph.Never) // fails only with its context
	for state := range f.roles {
		if !open.Has(int32(state)) {
			f.roles[state], f.held[state] = sink, wide.Float{}
		}
	}
	f.queue = slices.DeleteFunc(f.queue, func(state int32) bool { return !open.Has(state) })
}

// reversed returns the graph with each edge turned round.
func (f *flow) reversed() digraph.Graph {
	states := len(f.roles)
	starts := make([]int, states+1)
	for state := range states {
		targets, _ := f.graph.Steps(state)
		for _, target := range targets {
			starts[target]++
		}
	}
	for state := range states {
		starts[state+1] += starts[state]
	}
	sources := make([]int32, starts[states])
	for state := range states {
		targets, _ := f.graph.Steps(state)
		for _, target := range targets {
			starts[target]--
			sources[starts[target]] = int32(state)
		}
	}
	return digraph.Graph{RowStart: starts, Target: sources}
}
