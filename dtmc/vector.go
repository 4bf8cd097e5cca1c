package dtmc

import (
	"context"
	"math/big"
	"slices"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/num/rational"
	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/vector"
	"github.com/odds/odds/label"
)

// A Vector gives each state a number that is not negative. The zero Vector is 0
// everywhere. It has two methods:
//
//   - At(state int) Value returns a state's number.
//   - Positive(state int) bool reports whether that is above 0.
type Vector = vector.Vector

// Indicator returns the vector that is 1 in a set, and 0 elsewhere.
func Indicator(set *label.Set) Vector { return vector.Indicator(set) }

// vectorNumbers is a kind of number that vectors are computed in.
type vectorNumbers[V any] interface {
	numbers[V]
	// Amount converts a fraction that is not negative; nil is 0.
	Amount(r *big.Rat) V
	Read(v Vector, state int) V
	Vector(values []V) Vector
	// Same reports whether x and y are known to be equal.
	Same(x, y V) bool
	// AtLeastOne narrows a number that is known to be 1 or more.
	AtLeastOne(x V) V
}

func (*intervals) Amount(r *big.Rat) wide.Interval        { return wide.OfRat(r) }
func (*intervals) Read(v Vector, state int) wide.Interval { return vector.Interval(v, state) }
func (*intervals) Vector(values []wide.Interval) Vector   { return vector.OfBounds(values) }
func (*intervals) Same(x, y wide.Interval) bool           { return x == y && x.Lower == x.Upper }

func (i *intervals) AtLeastOne(x wide.Interval) wide.Interval {
	if least := wide.New(1); x.Lower.Less(least) {
		x.Lower = least
	}
	return x
}

func (rationals) AtLeastOne(x rational.Number) rational.Number { return x }
func (rationals) Vector(values []rational.Number) Vector       { return vector.OfFractions(values) }
func (rationals) Same(x, y rational.Number) bool               { return x.Equal(y) }

func (rationals) Amount(r *big.Rat) rational.Number {
	if r == nil {
		return rational.Number{}
	}
	return rational.FromRat(r)
}

func (r rationals) Read(v Vector, state int) rational.Number {
	switch {
	case !v.Positive(state):
		return rational.Number{}
	case vector.Fractions(v) != nil:
		return vector.Fractions(v)[state]
	}
	return r.One()
}

// signs knows of a number only whether it is positive.
type signs struct{}

func (signs) One() bool                     { return true }
func (signs) Fraction(uint32) bool          { return true }
func (signs) Add(x, y bool) bool            { return x || y }
func (signs) Mul(x, y bool) bool            { return x && y }
func (signs) Div(x, _ bool) bool            { return x }
func (signs) Amount(r *big.Rat) bool        { return r != nil && r.Sign() > 0 }
func (signs) Read(v Vector, state int) bool { return v.Positive(state) }
func (signs) AtLeastOne(x bool) bool        { return x }
func (signs) Same(x, y bool) bool           { return x == y }

func (signs) Visits(_ context.Context, _ *linear.System, mass []bool) error {
	positive := slices.Contains(mass, true)
	for i := range mass {
		mass[i] = positive
	}
	return nil
}

func (signs) Vector(values []bool) Vector {
	set := label.NewSet(len(values))
	for state, positive := range values {
		if positive {
			set.Add(state)
		}
	}
	return Indicator(set)
}
