package gth

import (
	"context"
	"errors"
	"slices"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/num/wide"
)

// An Elimination solves one system, in either direction and for any mass, with
// bounds on the error. It is the same for any number of workers.
type Elimination struct {
	// Just one is set.
	plain *factors[float64]
	wide  *factors[wide.Float]
}

// Eliminate works in float64 and, if that might underflow, starts again with
// EliminateWide. Each weight is a probability rounded to nearest.
func Eliminate(ctx context.Context, system *linear.System, plan *ordering.Plan, weights []wide.Float, workers int) (*Elimination, error) {
	if !slices.ContainsFunc(system.Prob, func(prob uint32) bool { return weights[prob].Float64() < smallestFactor }) {
		if f, err := factorize(ctx, float64s(weights), system, plan, workers); !errors.Is(err, errRange) {
			return &Elimination{plain: f}, err
		}
	}
	return EliminateWide(ctx, system, plan, weights, workers)
}

// EliminateWide is Eliminate in slower numbers that cannot underflow.
func EliminateWide(ctx context.Context, system *linear.System, plan *ordering.Plan, weights []wide.Float, workers int) (*Elimination, error) {
	f, err := factorize(ctx, wideFloats(weights), system, plan, workers)
	return &Elimination{wide: f}, err
}

// Entries returns the number of entries in the factors.
func (e *Elimination) Entries() int {
	if e.wide != nil {
		return len(e.wide.entries)
	}
	return len(e.plain.entries)
}

// Visits replaces the mass that enters each state by bounds on its expected
// visits, or else solves backward, as linear.System has it.
func (e *Elimination) Visits(ctx context.Context, backward bool, mass []wide.Interval) error {
	if e.wide != nil {
		return enclose(ctx, e.wide, intervals[wide.Float]{wide.New(1), func(x wide.Float) wide.Float { return x }}, backward, mass)
	}
	if err := encloseInPairs(ctx, e.plain, backward, mass); !errors.Is(err, errRange) {
		return err
	}
	return enclose(ctx, e.plain, intervals[float64]{1, wide.New}, backward, mass)
}

// enclose substitutes in intervals.
func enclose[T any](ctx context.Context, f *factors[T], numbers intervals[T], backward bool, mass []wide.Interval) error {
	if err := visits(ctx, f, numbers, backward, mass); err != nil {
		return err
	}
	margin := wide.Roundings(f.roundings)
	for i := range mass {
		mass[i] = mass[i].Mul(margin)
	}
	return nil
}

// intervals is substitution in intervals, against factors of any floating-point kind.
type intervals[T any] struct {
	one   T
	widen func(T) wide.Float
}

func (n intervals[T]) One() T { return n.one }

func (n intervals[T]) Scatter(vector []wide.Interval, at []int32, x wide.Interval, weights []T) {
	if x.IsZero() {
		return
	}
	for i, w := range weights {
		vector[at[i]] = vector[at[i]].Add(x.Mul(wide.Point(n.widen(w))))
	}
}

func (n intervals[T]) Gather(vector []wide.Interval, at []int32, x wide.Interval, weights []T, pivot T) wide.Interval {
	for i, entry := range weights {
		if w := n.widen(entry); !w.IsZero() {
			x = x.Add(vector[at[i]].Mul(wide.Point(w)))
		}
	}
	return x.Div(wide.Point(n.widen(pivot)))
}
