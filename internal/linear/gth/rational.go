package gth

import (
	"context"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/num/rational"
)

// VisitsRational replaces the mass that enters each state by its exact expected
// visits.
func VisitsRational(ctx context.Context, system *linear.System, plan *ordering.Plan, fractions, mass []rational.Number) error {
	f, err := factorize(ctx, rationals(fractions), system, plan, 1)
	if err != nil {
		return err
	}
	return visits(ctx, f, rationals(fractions), system.Backward, mass)
}

// rationals is exact arithmetic over a table of fractions.
type rationals []rational.Number

func (r rationals) Weight(prob uint32) rational.Number { return r[prob] }

func (rationals) One() rational.Number { return rational.Int(1) }

func (rationals) Add(x, y rational.Number) rational.Number { return x.Add(y) }

func (rationals) Normalize(row []rational.Number) (sum rational.Number) {
	for _, x := range row {
		sum = sum.Add(x)
	}
	for i, x := range row {
		row[i] = x.Quo(sum)
	}
	return sum
}

func (rationals) addScaled(dst []rational.Number, factor rational.Number, src []rational.Number) {
	for i, x := range src {
		dst[i] = dst[i].Add(factor.Mul(x))
	}
}

func (rationals) AddAt(dst []rational.Number, at []int32, src []rational.Number) {
	for i, x := range src {
		dst[at[i]] = dst[at[i]].Add(x)
	}
}

func (r rationals) AddProduct(m *matrix[rational.Number], rows, pivots, cols indexRange) {
	addProductByRows(m, rows, pivots, cols, r.addScaled)
}

func (rationals) InRange([]rational.Number) bool { return true }

func (rationals) Scatter(vector []rational.Number, at []int32, x rational.Number, weights []rational.Number) {
	for i, w := range weights {
		vector[at[i]] = vector[at[i]].Add(x.Mul(w))
	}
}

func (rationals) Gather(vector []rational.Number, at []int32, x rational.Number, weights []rational.Number, pivot rational.Number) rational.Number {
	for i, w := range weights {
		x = x.Add(vector[at[i]].Mul(w))
	}
	return x.Quo(pivot)
}
