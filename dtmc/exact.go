package dtmc

import (
	"context"
	"math/big"

	"github.com/odds/odds/dtmc/internal/linear"
	"github.com/odds/odds/internal/num/bounded"
)

// exactMethod replaces the mass that enters each state of a component by its
// expected visits.
type exactMethod func(ctx context.Context, system *linear.System, fractions, mass []*big.Rat) error

func (n *network) solveExactly(ctx context.Context, method exactMethod) ([]Value, error) {
	f := newFlood[*big.Rat](n, rationals{n.chain.Fractions, method})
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
		if mass == nil {
			values[class].Exact = new(big.Rat)
		} else {
			values[class] = bounded.FromRat(new(big.Rat).Set(mass))
		}
		if n.reached[last] && class != last {
			most := new(big.Rat).Add(values[class].Exact, ended[last])
			low, high := values[class], bounded.FromRat(most)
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

// rationals computes exactly. Its fractions are shared and never changed; nil is 0.
type rationals struct {
	fractions []*big.Rat
	method    exactMethod
}

func (rationals) One() *big.Rat                   { return big.NewRat(1, 1) }
func (r rationals) Fraction(prob uint32) *big.Rat { return r.fractions[prob] }

func (rationals) Mul(x, y *big.Rat) *big.Rat {
	if x == nil || y == nil {
		return nil
	}
	return new(big.Rat).Mul(x, y)
}

func (rationals) Div(x, y *big.Rat) *big.Rat {
	if x == nil {
		return nil
	}
	return new(big.Rat).Quo(x, y)
}

func (rationals) Add(x, y *big.Rat) *big.Rat {
	if x == nil {
		return y
	}
	if y == nil {
		return x
	}
	return new(big.Rat).Add(x, y)
}

func (r rationals) Visits(ctx context.Context, system *linear.System, mass []*big.Rat) error {
	return r.method(ctx, system, r.fractions, mass)
}
