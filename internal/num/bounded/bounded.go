// Package bounded holds the form in which every answer is given: bounds that
// enclose the true value, and the exact fraction where that is known.
package bounded

import (
	"math"
	"math/big"

	"github.com/odds/odds/internal/num/wide"
)

// Interval holds a true value: Lower ≤ truth ≤ Upper. A positive value too small
// for a float64 has a Lower of 0 and a positive Upper. An end that nothing bounds
// is infinite; if both are the same infinity, that is the value.
type Interval struct{ Lower, Upper float64 }

// Value returns the point of the interval with the least possible error: its middle.
// If an end is infinite, it returns the point nearest to 0.
func (i Interval) Value() float64 {
	if i.Lower == i.Upper {
		return i.Lower
	}
	if math.IsInf(i.Upper-i.Lower, 0) {
		return max(i.Lower, min(0, i.Upper))
	}
	return i.Lower + (i.Upper-i.Lower)/2
}

// Value is the answer to a query.
type Value struct {
	Interval
	// Exact is set when the query asks for it, or when the graph alone shows
	// the answer to be 0 or 1. It is nil if unexplored states can affect the answer.
	Exact *big.Rat
	// Wide is the same interval without the limits of a float64. It is set only
	// where those limits lose precision, as for 1e-400.
	Wide *WideInterval
}

// WideInterval is an Interval whose ends neither underflow nor overflow.
type WideInterval struct{ Lower, Upper *big.Float }

// Bounds returns the narrowest known ends, which the caller must not change.
func (v Value) Bounds() (lower, upper *big.Float) {
	if v.Wide != nil {
		return v.Wide.Lower, v.Wide.Upper
	}
	return big.NewFloat(v.Lower), big.NewFloat(v.Upper)
}

// Decimals returns the ends in the form 1.25e-400, rounded outwards to a number
// of significant digits. An end may also be 0, inf or -inf.
func (v Value) Decimals(digits int) (lower, upper string) {
	low, high := v.Bounds()
	return wide.Decimal(low, digits, big.ToNegativeInf), wide.Decimal(high, digits, big.ToPositiveInf)
}

// FromWide returns the value that lies in x.
func FromWide(x wide.Interval) Value {
	var value Value
	value.Lower, value.Upper = x.Float64()
	if !x.Lower.FitsFloat64() || !x.Upper.FitsFloat64() {
		value.Wide = &WideInterval{x.Lower.Big(big.ToNegativeInf), x.Upper.Big(big.ToPositiveInf)}
	}
	return value
}

// FromRat takes over r, and puts it in the narrowest interval.
func FromRat(r *big.Rat) Value {
	nearest := wide.FromRat(r)
	bounds := wide.Around(nearest)
	exact, _ := nearest.Big(big.ToNearestEven).Rat(nil)
	sign := exact.Cmp(r)
	if sign <= 0 {
		bounds.Lower = nearest
	}
	if sign >= 0 {
		bounds.Upper = nearest
	}
	value := FromWide(bounds)
	value.Exact = r
	return value
}
