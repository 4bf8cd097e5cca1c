package dtmc

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/num/bounded"
	"github.com/odds/odds/internal/num/wide"
)

// boundMethod replaces the mass that enters each state of a component by bounds
// on its expected visits. The weights are the chain's fractions, rounded to nearest.
type boundMethod func(ctx context.Context, system *linear.System, weights []wide.Float, mass []wide.Interval) error

// solveInIntervals returns true bounds with the error of a context that ends.
func (n *network) solveInIntervals(ctx context.Context, method boundMethod) ([]Value, error) {
	f := newForwardSolver[wide.Interval](n, newIntervals(n.chain, method))
	err := f.run(ctx)
	if err == nil {
		return n.bound(f.ended), nil
	}
	if !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	f.salvage(ctx)
	for class, reached := range n.reached {
		if reached {
			f.ended[class].Upper = wide.New(1)
		}
	}
	return n.bound(f.ended), err
}

// bound turns the mass that has ended in each class into its value.
func (n *network) bound(ended []wide.Interval) []Value {
	values := make([]Value, len(ended))
	last := len(ended) - 1
	var found wide.Interval
	for _, mass := range ended {
		found = found.Add(mass)
	}
	// What the lower bounds leave of 1 limits every class, even if iteration gave up.
	least, _ := found.Float64()
	missing := roundUp(1 - least)
	for class, mass := range ended {
		value := &values[class]
		lower, _ := mass.Float64()
		if most := wide.New(min(roundUp(roundUp(lower)+missing), 1)); most.Less(mass.Upper) {
			ended[class].Upper = most
		}
		*value = bounded.FromWide(ended[class])
	}
	for class := range values {
		value := &values[class]
		if n.reached[last] && class != last {
			*value = bounded.FromWide(wide.Interval{Lower: ended[class].Lower, Upper: ended[class].Add(ended[last]).Upper})
			value.Upper = min(value.Upper, 1)
		} else if !n.reached[class] {
			value.Exact = new(big.Rat)
		}
	}
	return values
}

func roundUp(x float64) float64 { return math.Nextafter(x, math.Inf(1)) }

// intervals computes with outward rounding. Nothing is subtracted, so relative
// widths add up along a path instead of multiplying.
type intervals struct {
	weights []wide.Float
	method  boundMethod
	options *Options // nil rules out the short cut of Gain
}

func newIntervals(c *Chain, method boundMethod) *intervals {
	return &intervals{weights: wide.AppendRats(nil, c.Fractions), method: method}
}

func (*intervals) One() wide.Interval                   { return wide.Point(wide.New(1)) }
func (i *intervals) Fraction(prob uint32) wide.Interval { return wide.Around(i.weights[prob]) }
func (*intervals) Add(x, y wide.Interval) wide.Interval { return x.Add(y) }
func (*intervals) Mul(x, y wide.Interval) wide.Interval { return x.Mul(y) }
func (*intervals) Div(x, y wide.Interval) wide.Interval { return x.Div(y) }

func (i *intervals) Visits(ctx context.Context, system *linear.System, mass []wide.Interval) error {
	return i.method(ctx, system, i.weights, mass)
}
