// Package number is the exact arithmetic behind the type double of expressions, and the
// distributions that are made of it.
package number

import (
	"cmp"
	"math"
	"math/big"
	"strconv"

	"github.com/odds/odds/internal/num/rational"
)

// MaxBits is the size past which a number is Huge.
const MaxBits = 1 << 16

// A Real is an immutable fraction, an infinity or NaN. The zero Real is NaN.
// Fractions of machine words cost no allocation.
type Real struct {
	value  rational.Number // of an infinity, its sign; of NaN, 0
	finite bool
}

func fraction(x rational.Number) Real { return Real{x, true} }

// Int returns n.
func Int(n int64) Real { return fraction(rational.Int(n)) }

// FromRat returns r, and keeps it.
func FromRat(r *big.Rat) Real { return fraction(rational.FromRat(r)) }

// FromFloat returns the exact value of f.
func FromFloat(f float64) Real {
	switch {
	case math.IsNaN(f):
		return Real{}
	case math.IsInf(f, 0):
		return Real{value: rational.Int(int64(math.Copysign(1, f)))}
	}
	return fraction(rational.FromFloat(f))
}

// Finite reports whether x is a fraction.
func (x Real) Finite() bool { return x.finite }

// NaN reports whether x is not a number.
func (x Real) NaN() bool { return x == Real{} }

// Sign returns -1, 0 or 1; for NaN, 0.
func (x Real) Sign() int { return x.value.Sign() }

// Huge reports whether x has more than MaxBits above or below the line.
func (x Real) Huge() bool { return x.BitLen() > MaxBits }

// BitLen returns the length of the longer of its two parts.
func (x Real) BitLen() int { return x.value.BitLen() }

// Rat returns a finite x. The caller must not change the result.
func (x Real) Rat() *big.Rat { return x.value.Rat() }

// Float returns the double nearest to x.
func (x Real) Float() float64 {
	if !x.finite {
		return x.signOnly()
	}
	return x.value.Float64()
}

// String is for messages, and may round.
func (x Real) String() string { return strconv.FormatFloat(x.Float(), 'g', -1, 64) }

// signOnly stands in for x beside an infinity, where only its sign counts.
func (x Real) signOnly() float64 {
	if x.finite {
		return float64(x.Sign())
	}
	return float64(x.Sign()) * math.Inf(1)
}

// Neg returns -x.
func (x Real) Neg() Real { return Real{x.value.Neg(), x.finite} }

// Add returns x+y.
func (x Real) Add(y Real) Real {
	if !x.finite || !y.finite {
		return FromFloat(x.signOnly() + y.signOnly())
	}
	return fraction(x.value.Add(y.value))
}

// Sub returns x-y.
func (x Real) Sub(y Real) Real { return x.Add(y.Neg()) }

// Mul returns x*y.
func (x Real) Mul(y Real) Real {
	if !x.finite || !y.finite {
		return FromFloat(x.signOnly() * y.signOnly())
	}
	return fraction(x.value.Mul(y.value))
}

// Div returns x/y. As with doubles, 1/0 is infinite and 0/0 is NaN.
func (x Real) Div(y Real) Real {
	if !x.finite || !y.finite || y.value.IsZero() {
		return FromFloat(x.signOnly() / y.signOnly())
	}
	return fraction(x.value.Quo(y.value))
}

// Cmp returns the sign of x-y. Neither may be NaN.
func (x Real) Cmp(y Real) int {
	if !x.finite || !y.finite {
		return cmp.Compare(x.signOnly(), y.signOnly())
	}
	return x.value.Cmp(y.value)
}

// A RatCache converts numbers to big.Rat, mostly without allocating.
type RatCache struct {
	known map[Real]*big.Rat
}

// Rat returns a finite x. The caller must not change the result.
func (c *RatCache) Rat(x Real) *big.Rat {
	const capacity = 1 << 16
	if _, _, small := x.value.Words(); !small {
		return x.Rat()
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
