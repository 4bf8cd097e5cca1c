// Package rational is exact arithmetic on fractions, without allocation while they
// fit in machine words.
//
// A [Number] is for general use. A [Weight] is a probability that is not reduced, for
// the loops that run once for each transition and cannot afford a division.
package rational

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// A Number is an immutable exact rational. The zero Number is 0.
//
// Each rational has one representation: in lowest terms, and in num and den
// whenever both have a magnitude below 2^63.
type Number struct {
	num        int64
	denLessOne int64
	large      *big.Rat
}

var (
	zero = Number{}
	one  = Number{num: 1}
	half = Number{num: 1, denLessOne: 1}

	powersOfTwo = func() (table [129]Number) {
		for i := range table {
			table[i] = FromBigInt(new(big.Int).Lsh(big.NewInt(1), uint(i)))
		}
		return table
	}()
)

// PowerOfTwo returns 2 to an exponent that is not negative.
func PowerOfTwo(exponent int) Number {
	if exponent < len(powersOfTwo) {
		return powersOfTwo[exponent]
	}
	return FromBigInt(new(big.Int).Lsh(big.NewInt(1), uint(exponent)))
}

// Int returns n.
func Int(n int64) Number {
	if n == math.MinInt64 {
		return Number{large: new(big.Rat).SetInt64(n)}
	}
	return Number{num: n}
}

// Uint returns n.
func Uint(n uint64) Number {
	if n > math.MaxInt64 {
		return Number{large: new(big.Rat).SetUint64(n)}
	}
	return Number{num: int64(n)}
}

func fitsSmall(n *big.Int) bool { return n.BitLen() < 64 }

// FromBigInt returns n.
func FromBigInt(n *big.Int) Number {
	if fitsSmall(n) {
		return Number{num: n.Int64()}
	}
	return Number{large: new(big.Rat).SetInt(n)}
}

// FromRat returns r, which must not be modified afterwards.
func FromRat(r *big.Rat) Number {
	switch {
	case !fitsSmall(r.Num()):
	case r.IsInt():
		return Number{num: r.Num().Int64()}
	case fitsSmall(r.Denom()):
		return Number{num: r.Num().Int64(), denLessOne: r.Denom().Int64() - 1}
	}
	return Number{large: r}
}

// FromLowestTerms returns num/den. It is the inverse of [Number.Words], and takes
// only what that returns.
func FromLowestTerms(num, den int64) Number { return Number{num: num, denLessOne: den - 1} }

// Words returns the numerator and the denominator, if both have a magnitude below 2^63.
func (x Number) Words() (num, den int64, ok bool) { return x.num, x.den(), x.large == nil }

// BitLen returns the length of the longer of the numerator and the denominator.
func (x Number) BitLen() int {
	if x.large != nil {
		return max(x.large.Num().BitLen(), x.large.Denom().BitLen())
	}
	return bits.Len64(magnitude(x.num) | uint64(x.den()))
}

func lowestTerms(num, den int64) Number {
	g := gcd64(num, den)
	return Number{num: num / g, denLessOne: den/g - 1}
}

func (x Number) den() int64 { return x.denLessOne + 1 }

// Rat returns x as a big.Rat that must not be modified.
func (x Number) Rat() *big.Rat {
	if x.large != nil {
		return x.large
	}
	r := new(big.Rat).SetInt64(x.num)
	if x.denLessOne != 0 {
		r.Denom().SetInt64(x.den()) // already in lowest terms
	}
	return r
}

// Num returns the numerator, which must not be modified.
func (x Number) Num() *big.Int {
	if x.large != nil {
		return x.large.Num()
	}
	return big.NewInt(x.num)
}

// CopyRat returns x as a new big.Rat.
func (x Number) CopyRat() *big.Rat { return new(big.Rat).Set(x.Rat()) }

// BigInt returns the floor of x as a new big.Int.
func (x Number) BigInt() *big.Int { return new(big.Int).Set(x.Floor().Num()) }

// String formats x as an integer or as "a/b".
func (x Number) String() string { return x.Rat().RatString() }

// Uint64 returns the low 64 bits of the floor of x, in two's complement.
func (x Number) Uint64() uint64 {
	x = x.Floor()
	switch {
	case x.large == nil:
		return uint64(x.num)
	case x.large.Num().IsUint64():
		return x.large.Num().Uint64()
	}
	return x.Mod(PowerOfTwo(64)).Num().Uint64()
}

// Float64 returns the float64 nearest to x.
func (x Number) Float64() float64 {
	const exact = 1 << 53
	if x.large == nil && (x.den()&x.denLessOne == 0 || magnitude(x.num) <= exact && x.den() <= exact) {
		return float64(x.num) / float64(x.den())
	}
	f, _ := x.Rat().Float64()
	return f
}

// Float32 returns the float32 nearest to x.
func (x Number) Float32() float32 {
	f, _ := x.Rat().Float32()
	return f
}

// IsInt reports whether x is an integer.
func (x Number) IsInt() bool {
	if x.large != nil {
		return x.large.IsInt()
	}
	return x.denLessOne == 0
}

// Sign returns -1, 0 or 1.
func (x Number) Sign() int {
	if x.large != nil {
		return x.large.Sign()
	}
	return cmp.Compare(x.num, 0)
}

// Cmp returns -1, 0 or 1 as x is below, equal to or above y.
func (x Number) Cmp(y Number) int {
	switch {
	case x.large == nil && y.large == nil:
		if x.denLessOne == y.denLessOne {
			return cmp.Compare(x.num, y.num)
		}
		if (x.num < 0) != (y.num < 0) {
			return cmp.Compare(x.num, y.num)
		}
		xHi, xLo := bits.Mul64(magnitude(x.num), uint64(y.den()))
		yHi, yLo := bits.Mul64(magnitude(y.num), uint64(x.den()))
		order := cmp.Or(cmp.Compare(xHi, yHi), cmp.Compare(xLo, yLo))
		if x.num < 0 {
			return -order
		}
		return order
	case y.large == nil && x.IsInt():
		return x.Sign()
	case x.large == nil && y.IsInt():
		return -y.Sign()
	case x.IsInt() && y.IsInt():
		return x.large.Num().Cmp(y.large.Num())
	}
	return x.Rat().Cmp(y.Rat())
}

// IsZero reports whether x is 0.
func (x Number) IsZero() bool { return x == zero }

// Less reports whether x is below y.
func (x Number) Less(y Number) bool { return x.Cmp(y) < 0 }

// Equal reports whether x is y. The operator == says the same only of Numbers that fit in words.
func (x Number) Equal(y Number) bool {
	return x == y || x.large != nil && y.large != nil && x.Num().Cmp(y.Num()) == 0 && x.large.Denom().Cmp(y.large.Denom()) == 0
}

// Approx is Float64, to within 1e-15 of itself, and allocates nothing.
func (x Number) Approx() float64 {
	if x.large == nil {
		return float64(x.num) / float64(x.den())
	}
	leading := func(n *big.Int) (f float64, exponent int) {
		words := n.Bits()
		exponent = max(0, len(words)-2)
		for i, word := range words[exponent:] {
			f += math.Ldexp(float64(word), i*bits.UintSize)
		}
		return f, exponent * bits.UintSize
	}
	num, exponent := leading(x.large.Num())
	if !x.large.IsInt() {
		den, below := leading(x.large.Denom())
		num, exponent = num/den, exponent-below
	}
	return math.Ldexp(num, exponent) * float64(x.Sign())
}
