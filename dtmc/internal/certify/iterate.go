// Package certify solves a linear.System by methods that promise nothing, and then
// proves bounds around their answer. [Direct] takes that answer from gonum's dense LU
// factorization. [Iterate] is for a system that is too tangled to eliminate.
package certify

import (
	"context"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sys/huge"
)

// Iterate replaces the mass that enters each state by bounds on its expected
// visits. Each weight is a probability or a rate, rounded to nearest. The bounds are true
// even if iteration fails, but then they are very wide.
//
// A system that is hard to leave is ill-conditioned, so it is cut at a busy
// state. The first arrival there and one excursion from there are solved apart,
// and the number of excursions follows without subtraction.
func Iterate(ctx context.Context, system *linear.System, weights []wide.Float, mass []wide.Interval, workers int) error {
	if err := huge.Afford(ctx, system.Bytes(250, 12)); err != nil {
		return err
	}
	leaving := rowSums(system, weights)
	j := newJumps(system, weights, leaving)
	if system.Backward {
		return collect(ctx, system, weights, leaving, j.busyState(ctx, make([]wide.Interval, len(mass))), mass, workers)
	}
	cut := j.busyState(ctx, mass)
	j.stopAt(cut)

	afterCut := make([]wide.Interval, len(mass))
	targets, probs := system.Row(cut)
	for k, target := range targets {
		if target != linear.Exit {
			afterCut[target] = afterCut[target].Add(jump(weights[probs[k]], leaving[cut]))
		}
	}
	var arrivals []wide.Interval
	if solved := j.encloseEach(ctx, cut, workers, mass, afterCut); solved != nil {
		first, excursion := solved[0], solved[1]
		excursion[cut] = wide.Point(wide.New(1))
		arrivals = renew(first, excursion, cut, escape(system, weights, leaving, excursion))
	}
	if arrivals == nil && ctx.Err() == nil {
		arrivals = newJumps(system, weights, leaving).fromBelow(ctx, mass, leastEscape(system, weights, leaving))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	copy(mass, arrivals)
	perVisit(mass, leaving)
	return nil
}

// perVisit divides by the chance of leaving each state, which puts its self-loop back.
func perVisit(mass []wide.Interval, leaving []wide.Float) {
	for state := range mass {
		mass[state] = mass[state].Div(wide.Point(leaving[state]).Mul(rowSumError))
	}
}

// rowSumError covers the rounding of the weights, and of their compensated sum.
var rowSumError = wide.Roundings(3)

func rowSums(system *linear.System, weights []wide.Float) []wide.Float {
	sums := make([]wide.Float, system.States())
	var row []wide.Float
	for state := range sums {
		_, probs := system.Row(state)
		row = row[:0]
		for _, prob := range probs {
			row = append(row, weights[prob])
		}
		sums[state] = wide.Sum(row)
	}
	return sums
}

// jump returns the probability of a transition, given that its state is left.
func jump(weight, rowSum wide.Float) wide.Interval {
	return wide.Around(weight).Div(wide.Point(rowSum).Mul(rowSumError))
}

// escape returns the mass that these arrivals send out of the system.
func escape(system *linear.System, weights, leaving []wide.Float, arrivals []wide.Interval) wide.Interval {
	var total wide.Interval
	for state, count := range arrivals {
		targets, probs := system.Row(state)
		for k, target := range targets {
			if target == linear.Exit {
				total = total.Add(count.Mul(jump(weights[probs[k]], leaving[state])))
			}
		}
	}
	return total
}

// renew adds to first the arrivals of all the excursions from cut. It returns
// nil if their number has no bound.
func renew(first, excursion []wide.Interval, cut int, escape wide.Interval) []wide.Interval {
	if escape.Lower.IsZero() {
		return nil
	}
	excursions := first[cut].Div(escape)
	first[cut] = wide.Interval{}
	for state := range first {
		first[state] = first[state].Add(excursions.Mul(excursion[state]))
	}
	return first
}

// leastEscape is below the probability of any path that repeats no state. From
// every state such a path leads out, so its inverse bounds the returns.
func leastEscape(system *linear.System, weights, leaving []wide.Float) wide.Interval {
	product := wide.Point(wide.New(1))
	for state := range system.States() {
		_, probs := system.Row(state)
		least := probs[0]
		for _, prob := range probs {
			if weights[prob].Less(weights[least]) {
				least = prob
			}
		}
		product = product.Mul(jump(weights[least], leaving[state]))
	}
	return product
}
