package dtmc

import (
	"context"
	"math/big"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/num/bounded"
	"github.com/odds/odds/internal/num/rational"
)

// exactMethod replaces the mass that enters each state of a component by its
// expected visits.
type exactMethod func(ctx context.Context, system *linear.System, fractions, mass []rational.Number) error

func (n *network) solveExactly(ctx context.Context, method exactMethod) ([]Value, error) {
	f := newForwardSolver[rational.Number](n, newRationals(n.chain, method))
	if err := f.run(ctx); err != nil {
		return nil, err
	}
	ended := f.ended
	values := make([]Value, len(ended))
	last := len(ended) - 1
	for class, mass := range ended {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if mass.IsZero() {
			values[class].Exact = new(big.Rat)
		} else {
			values[class] = bounded.FromRat(mass.CopyRat())
		}
		if n.reached[last] && class != last {
			low, high := values[class], bounded.FromRat(mass.Add(ended[last]).Rat())
			values[class] = Value{Interval: Interval{Lower: low.Lower, Upper: high.Upper}}
			if low.Wide != nil || high.Wide != nil {
				lower, _ := low.Bounds()
				_, upper := high.Bounds()
				values[class].Wide = &WideInterval{Lower: lower, Upper: upper}
			}
		}
	}
	return values, nil
}

// rationals computes exactly.
type rationals struct {
	fractions []rational.Number
	method    exactMethod
}

func newRationals(c *Chain, method exactMethod) rationals {
	num := rationals{make([]rational.Number, len(c.Fractions)), method}
	for i, fraction := range c.Fractions {
		num.fractions[i] = rational.FromRat(fraction)
	}
	return num
}

func (rationals) One() rational.Number                     { return rational.Int(1) }
func (r rationals) Fraction(prob uint32) rational.Number   { return r.fractions[prob] }
func (rationals) Add(x, y rational.Number) rational.Number { return x.Add(y) }
func (rationals) Mul(x, y rational.Number) rational.Number { return x.Mul(y) }
func (rationals) Div(x, y rational.Number) rational.Number { return x.Quo(y) }

func (r rationals) Visits(ctx context.Context, system *linear.System, mass []rational.Number) error {
	return r.method(ctx, system, r.fractions, mass)
}
