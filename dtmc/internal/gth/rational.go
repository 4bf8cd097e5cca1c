package gth

import (
	"context"
	"math/big"

	"github.com/odds/odds/dtmc/internal/linear"
	"github.com/odds/odds/dtmc/internal/ordering"
)

// VisitsRational replaces the mass that enters each state by its exact expected
// visits. A nil mass is 0, and no fraction is changed in place.
func VisitsRational(ctx context.Context, system *linear.System, plan *ordering.Plan, fractions []*big.Rat, mass []*big.Rat) error {
	f, err := factorize(ctx, rationals(fractions), system, plan, 1)
	if err != nil {
		return err
	}
	return visits(ctx, f, rationals(fractions), system.Backward, mass)
}

// rationals is exact arithmetic over a table of fractions, with nil for 0.
type rationals []*big.Rat

func (r rationals) Weight(prob uint32) *big.Rat { return r[prob] }

func (rationals) One() *big.Rat { return big.NewRat(1, 1) }

func (rationals) Add(x, y *big.Rat) *big.Rat {
	if x == nil {
		return y
	}
	if y == nil {
		return x
	}
	return new(big.Rat).Add(x, y)
}

func (r rationals) mulAdd(sum, x, y *big.Rat) *big.Rat {
	if x == nil || y == nil {
		return sum
	}
	return r.Add(sum, new(big.Rat).Mul(x, y))
}

func (r rationals) Normalize(row []*big.Rat) *big.Rat {
	var sum *big.Rat
	for _, x := range row {
		sum = r.Add(sum, x)
	}
	for i, x := range row {
		if x != nil {
			row[i] = new(big.Rat).Quo(x, sum)
		}
	}
	return sum
}

func (r rationals) addScaled(dst []*big.Rat, factor *big.Rat, src []*big.Rat) {
	for i, x := range src {
		dst[i] = r.mulAdd(dst[i], factor, x)
	}
}

func (r rationals) AddAt(dst []*big.Rat, at []int32, src []*big.Rat) {
	for i, x := range src {
		dst[at[i]] = r.Add(dst[at[i]], x)
	}
}

func (r rationals) AddProduct(m *matrix[*big.Rat], rows, pivots, cols run) {
	addProductByRows(m, rows, pivots, cols, r.addScaled)
}

func (rationals) InRange([]*big.Rat) bool { return true }

func (r rationals) Scatter(vector []*big.Rat, at []int32, x *big.Rat, weights []*big.Rat) {
	for i, w := range weights {
		vector[at[i]] = r.mulAdd(vector[at[i]], x, w)
	}
}

func (r rationals) Gather(vector []*big.Rat, at []int32, x *big.Rat, weights []*big.Rat, pivot *big.Rat) *big.Rat {
	for i, w := range weights {
		x = r.mulAdd(x, vector[at[i]], w)
	}
	if x == nil {
		return nil
	}
	return new(big.Rat).Quo(x, pivot)
}
