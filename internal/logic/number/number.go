// Package number is the exact arithmetic behind PRISM's type double, and the
// distributions that are made of it.
package number

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

const (
	// smallBits leaves room to add two small parts without overflow.
	smallBits = 62
	// MaxBits is the size past which a number is Huge.
	MaxBits = 1 << 16
)

// A Real is an immutable fraction, an infinity or NaN. The zero Real is NaN.
// Fractions of machine words cost no allocation.
type Real struct {
	num, den int64    // in lowest terms; den 0 is an infinity of num's sign, or NaN
	large    *big.Rat // set only if the parts are not small; num is then the sign and den 1
}

// Int returns n, which must fit in 62 bits.
func Int(n int64) Real { return Real{num: n, den: 1} }

// FromRat returns r, and keeps it.
func FromRat(r *big.Rat) Real {
	if r.Num().BitLen() <= smallBits && r.Denom().BitLen() <= smallBits {
		return Real{num: r.Num().Int64(), den: r.Denom().Int64()}
	}
	return Real{int64(r.Sign()), 1, r}
}

func fromFloat(f float64) Real {
	switch {
	case math.IsNaN(f):
		return Real{}
	case math.IsInf(f, 0):
		return Real{num: int64(math.Copysign(1, f))}
	}
	return FromRat(new(big.Rat).SetFloat64(f))
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func reduced(num, den int64) (Real, bool) {
	if den != 1 {
		common := int64(gcd(magnitude(num), uint64(den)))
		num, den = num/common, den/common
	}
	return Real{num: num, den: den}, magnitude(num)>>smallBits == 0
}

func product(a, b int64) (int64, bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high|low>>smallBits == 0
}

// Finite reports whether x is a fraction.
func (x Real) Finite() bool { return x.den != 0 }

// NaN reports whether x is not a number.
func (x Real) NaN() bool { return x.den == 0 && x.num == 0 }

// Sign returns -1, 0 or 1; for NaN, 0.
func (x Real) Sign() int { return cmp.Compare(x.num, 0) }

// Huge reports whether x has more than MaxBits above or below the line.
func (x Real) Huge() bool { return x.large != nil && x.BitLen() > MaxBits }

// BitLen returns the length of the longer of its two parts.
func (x Real) BitLen() int {
	if x.large != nil {
		return max(x.large.Num().BitLen(), x.large.Denom().BitLen())
	}
	return bits.Len64(magnitude(x.num) | uint64(x.den))
}

// Rat returns a finite x. The caller must not change the result.
func (x Real) Rat() *big.Rat {
	if x.large != nil {
		return x.large
	}
	return big.NewRat(x.num, x.den)
}

// Float returns the double nearest to x.
func (x Real) Float() float64 {
	if x.den == 0 || x.BitLen() <= 53 {
		return float64(x.num) / float64(x.den)
	}
	f, _ := x.Rat().Float64()
	return f
}

// String is for messages, and may round.
func (x Real) String() string { return strconv.FormatFloat(x.Float(), 'g', -1, 64) }

// signOnly stands in for x beside an infinity, where only its sign counts.
func (x Real) signOnly() float64 { return float64(x.Sign()) / float64(min(x.den, 1)) }

// Neg returns -x.
func (x Real) Neg() Real {
	x.num = -x.num
	if x.large != nil {
		x.large = new(big.Rat).Neg(x.large)
	}
	return x
}

// Add returns x+y.
func (x Real) Add(y Real) Real {
	if x.den == 0 || y.den == 0 {
		return fromFloat(x.signOnly() + y.signOnly())
	}
	if x.large == nil && y.large == nil {
		common := int64(gcd(uint64(x.den), uint64(y.den)))
		left, ok1 := product(x.num, y.den/common)
		right, ok2 := product(y.num, x.den/common)
		den, ok3 := product(x.den, y.den/common)
		if ok1 && ok2 && ok3 {
			if sum, ok := reduced(left+right, den); ok {
				return sum
			}
		}
	}
	return FromRat(new(big.Rat).Add(x.Rat(), y.Rat()))
}

// Sub returns x-y.
func (x Real) Sub(y Real) Real { return x.Add(y.Neg()) }

// Mul returns x*y.
func (x Real) Mul(y Real) Real {
	if x.den == 0 || y.den == 0 {
		return fromFloat(x.signOnly() * y.signOnly())
	}
	if x.large == nil && y.large == nil {
		num, ok1 := product(x.num, y.num)
		den, ok2 := product(x.den, y.den)
		if ok1 && ok2 {
			result, _ := reduced(num, den)
			return result
		}
	}
	return FromRat(new(big.Rat).Mul(x.Rat(), y.Rat()))
}

// Div returns x/y. As with doubles, 1/0 is infinite and 0/0 is NaN.
func (x Real) Div(y Real) Real {
	switch {
	case x.den == 0 || y.den == 0 || y.num == 0:
		return fromFloat(x.signOnly() / y.signOnly())
	case y.large != nil:
		return FromRat(new(big.Rat).Quo(x.Rat(), y.large))
	}
	return x.Mul(Real{num: y.den * int64(y.Sign()), den: int64(magnitude(y.num))})
}

// Cmp returns the sign of x-y. Neither may be NaN.
func (x Real) Cmp(y Real) int {
	switch {
	case x.den == 0 || y.den == 0:
		return cmp.Compare(x.signOnly(), y.signOnly())
	case x.Sign() != y.Sign():
		return cmp.Compare(x.Sign(), y.Sign())
	case x.large != nil || y.large != nil:
		return x.Rat().Cmp(y.Rat())
	}
	leftHigh, leftLow := bits.Mul64(magnitude(x.num), uint64(y.den))
	rightHigh, rightLow := bits.Mul64(magnitude(y.num), uint64(x.den))
	return x.Sign() * cmp.Or(cmp.Compare(leftHigh, rightHigh), cmp.Compare(leftLow, rightLow))
}

// A RatCache converts numbers to big.Rat, mostly without allocating.
type RatCache struct {
	known map[Real]*big.Rat
}

// Rat returns a finite x. The caller must not change the result.
func (c *RatCache) Rat(x Real) *big.Rat {
	const capacity = 1 << 16
	if x.large != nil {
		return x.large
	}
	r, ok := c.known[x]
	if !ok {
		if c.known == nil || len(c.known) == capacity {
			c.known = map[Real]*big.Rat{}
		}
		r = x.Rat()
		c.known[x] = r
	}
	return r
}
