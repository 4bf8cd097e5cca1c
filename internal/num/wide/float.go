// Package wide provides non-negative floating-point numbers, and intervals of
// them, that have the precision of a float64 but neither underflow nor overflow.
package wide

import (
	"math"
	"math/big"
	"slices"
)

// The exponent moves in steps of 256 bits, so most operations are one float64
// operation and a range check.
const (
	stepBits    = 256
	stepUp      = 0x1p256
	stepDown    = 0x1p-256
	minMantissa = 0x1p-128
	maxMantissa = 0x1p128
)

// Float is a non-negative number. Operations round to the nearest number with
// 53 significant bits. The zero value is 0.
type Float struct {
	mantissa float64 // 0, or in [minMantissa, maxMantissa)
	steps    int64
}

// New returns x, which must be finite and not negative.
func New(x float64) Float {
	if x == 0 {
		return Float{}
	}
	f := Float{mantissa: x}
	for range 4 {
		f = normalize(f.mantissa, f.steps)
	}
	return f
}

// FromRat returns the Float nearest to r, which must not be negative.
func FromRat(r *big.Rat) Float {
	num, denom := r.Num(), r.Denom()
	if num.BitLen() <= 53 && denom.BitLen() <= 53 {
		return New(float64(num.Int64()) / float64(denom.Int64()))
	}
	f := new(big.Float).SetPrec(53).SetRat(r)
	steps := f.MantExp(nil) / stepBits
	mantissa, _ := f.SetMantExp(f, -steps*stepBits).Float64()
	return normalize(mantissa, int64(steps))
}

// AppendRats appends the Float nearest to each fraction.
func AppendRats(floats []Float, fractions []*big.Rat) []Float {
	floats = slices.Grow(floats, len(fractions))
	for _, r := range fractions {
		floats = append(floats, FromRat(r))
	}
	return floats
}

// normalize takes a positive mantissa at most one step out of range.
func normalize(mantissa float64, steps int64) Float {
	if mantissa < minMantissa {
		return Float{mantissa * stepUp, steps - 1}
	}
	if mantissa >= maxMantissa {
		return Float{mantissa * stepDown, steps + 1}
	}
	return Float{mantissa, steps}
}

// IsZero reports whether x is 0.
func (x Float) IsZero() bool { return x.mantissa == 0 }

// Less reports whether x < y.
func (x Float) Less(y Float) bool {
	if x.steps == y.steps || x.IsZero() || y.IsZero() {
		return x.mantissa < y.mantissa
	}
	return x.steps < y.steps
}

// Add returns x + y.
func (x Float) Add(y Float) Float {
	if x.IsZero() {
		return y
	}
	if y.IsZero() {
		return x
	}
	if x.steps < y.steps {
		x, y = y, x
	}
	switch x.steps - y.steps {
	case 0:
		return normalize(x.mantissa+y.mantissa, x.steps)
	case 1:
		return normalize(x.mantissa+y.mantissa*stepDown, x.steps)
	}
	return x
}

// Mul returns x · y.
func (x Float) Mul(y Float) Float {
	product := float64(x.mantissa * y.mantissa) // The conversion forbids fusing.
	if product == 0 {
		return Float{}
	}
	return normalize(product, x.steps+y.steps)
}

// Div returns x / y for positive y.
func (x Float) Div(y Float) Float {
	if x.IsZero() {
		return Float{}
	}
	return normalize(x.mantissa/y.mantissa, x.steps-y.steps)
}

// Sum adds terms with the error of an Accumulator: two roundings in all.
func Sum(terms []Float) Float {
	var largest Float
	for _, x := range terms {
		if largest.Less(x) {
			largest = x
		}
	}
	if largest.IsZero() {
		return largest
	}
	var total Accumulator
	for _, x := range terms {
		switch largest.steps - x.steps {
		case 0:
			total.Add(x.mantissa)
		case 1:
			total.Add(x.mantissa * stepDown)
		}
	}
	return normalize(total.Sum(), largest.steps)
}

// Float64 returns the float64 nearest to x, which may be 0 or infinite.
func (x Float) Float64() float64 {
	if x.steps == 0 {
		return x.mantissa
	}
	return math.Ldexp(x.mantissa, int(max(-8, min(8, x.steps)))*stepBits)
}

// previous returns the Float below x. Zero is never the result of rounding, so it stays.
func (x Float) previous() Float {
	if x.IsZero() {
		return x
	}
	return normalize(math.Float64frombits(math.Float64bits(x.mantissa)-1), x.steps)
}

// next returns the Float above x, or 0 for 0.
func (x Float) next() Float {
	if x.IsZero() {
		return x
	}
	return normalize(math.Float64frombits(math.Float64bits(x.mantissa)+1), x.steps)
}
