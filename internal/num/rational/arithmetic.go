package rational

import (
	"math"
	"math/big"
	"math/bits"
)

func magnitude(n int64) uint64 {
	if n < 0 {
		return uint64(-n)
	}
	return uint64(n)
}

// GCD returns the greatest common divisor of x and y. That of x and 0 is x.
func GCD(x, y uint64) uint64 {
	if x != 0 && y != 0 && (x&(x-1) == 0 || y&(y-1) == 0) { // as with the denominator of a float
		return 1 << min(bits.TrailingZeros64(x), bits.TrailingZeros64(y))
	}
	for y > 1 {
		x, y = y, x%y
	}
	if y == 1 {
		return 1
	}
	return x
}

func gcd64(a, b int64) int64 { return int64(GCD(magnitude(a), magnitude(b))) }

func add64(a, b int64) (sum int64, ok bool) {
	sum = a + b
	return sum, (sum > a) == (b > 0) && sum != math.MinInt64
}

func mul64(a, b int64) (product int64, ok bool) {
	hi, lo := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, hi == 0 && lo <= math.MaxInt64
}

// onIntegers applies a big.Int method to two integers, sparing big.Rat's reduction.
func onIntegers(op func(z, x, y *big.Int) *big.Int, x, y Number) Number {
	z := new(big.Rat)
	op(z.Num(), x.Num(), y.Num())
	return FromRat(z)
}

// Add returns x + y.
func (x Number) Add(y Number) Number {
	if x.large == nil && y.large == nil {
		if x.denLessOne|y.denLessOne == 0 {
			if sum, ok := add64(x.num, y.num); ok {
				return Number{num: sum}
			}
		} else if sum, ok := addFractions(x, y); ok {
			return sum
		}
	}
	switch {
	case x.IsZero():
		return y
	case y.IsZero():
		return x
	case x.IsInt() && y.IsInt():
		return onIntegers((*big.Int).Add, x, y)
	}
	return FromRat(new(big.Rat).Add(x.Rat(), y.Rat()))
}

func addFractions(x, y Number) (Number, bool) {
	g := gcd64(x.den(), y.den())
	left, leftOK := mul64(x.num, y.den()/g)
	right, rightOK := mul64(y.num, x.den()/g)
	den, denOK := mul64(x.den()/g, y.den())
	num, numOK := add64(left, right)
	switch {
	case !leftOK || !rightOK || !denOK || !numOK:
		return zero, false
	case g == 1:
		return Number{num: num, denLessOne: den - 1}, true
	}
	return lowestTerms(num, den), true
}

// Sub returns x - y.
func (x Number) Sub(y Number) Number {
	if y.large != nil && x.IsInt() && y.IsInt() {
		return onIntegers((*big.Int).Sub, x, y)
	}
	return x.Add(y.Neg())
}

// Neg returns -x.
func (x Number) Neg() Number {
	if x.large != nil {
		return Number{large: new(big.Rat).Neg(x.large)}
	}
	return Number{num: -x.num, denLessOne: x.denLessOne}
}

// Abs returns the absolute value of x.
func (x Number) Abs() Number {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// Mul returns x · y.
func (x Number) Mul(y Number) Number {
	switch {
	case x == one || y.IsZero():
		return y
	case y == one || x.IsZero():
		return x
	case x.large != nil || y.large != nil:
	case x.denLessOne|y.denLessOne == 0:
		if product, ok := mul64(x.num, y.num); ok {
			return Number{num: product}
		}
	default:
		g, h := gcd64(x.num, y.den()), gcd64(y.num, x.den())
		num, numOK := mul64(x.num/g, y.num/h)
		den, denOK := mul64(x.den()/h, y.den()/g)
		if numOK && denOK {
			return Number{num: num, denLessOne: den - 1}
		}
	}
	if x.IsInt() && y.IsInt() {
		return onIntegers((*big.Int).Mul, x, y)
	}
	return FromRat(new(big.Rat).Mul(x.Rat(), y.Rat()))
}

// Inv returns 1/x, for nonzero x.
func (x Number) Inv() Number {
	switch {
	case x.large != nil:
		return Number{large: new(big.Rat).Inv(x.large)}
	case x.num < 0:
		return Number{num: -x.den(), denLessOne: -x.num - 1}
	}
	return Number{num: x.den(), denLessOne: x.num - 1}
}

// Quo returns x / y, for nonzero y.
func (x Number) Quo(y Number) Number { return x.Mul(y.Inv()) }

// Floor returns the greatest integer that is at most x.
func (x Number) Floor() Number {
	switch {
	case x.IsInt():
		return x
	case x.large != nil:
		return FromBigInt(new(big.Int).Div(x.large.Num(), x.large.Denom()))
	case x.num < 0:
		return Number{num: x.num/x.den() - 1}
	}
	return Number{num: x.num / x.den()}
}

// Ceil returns the least integer that is at least x.
func (x Number) Ceil() Number {
	if x.IsInt() {
		return x
	}
	return x.IntAbove()
}

// IntAbove returns the least integer greater than x.
func (x Number) IntAbove() Number { return x.Floor().Add(one) }

// Mod returns the integer x modulo the positive integer m, in [0,m).
func (x Number) Mod(m Number) Number {
	if x.large == nil && m.large == nil {
		r := x.num % m.num
		if r < 0 {
			r += m.num
		}
		return Number{num: r}
	}
	if x.large == nil && x.num >= 0 {
		return x
	}
	return onIntegers((*big.Int).Mod, x, m)
}

// Denom returns the denominator of x.
func (x Number) Denom() Number {
	switch {
	case x.IsInt():
		return one
	case x.large != nil:
		return FromBigInt(x.large.Denom())
	}
	return Number{num: x.den()}
}

// GCD returns the greatest rational of which x and y are both integer multiples.
func (x Number) GCD(y Number) Number {
	switch {
	case x.IsZero():
		return y.Abs()
	case y.IsZero():
		return x.Abs()
	}
	return y.Quo(x.Quo(y).Denom()).Abs()
}

// Min returns the lesser of x and y.
func Min(x, y Number) Number {
	if y.Less(x) {
		return y
	}
	return x
}

// Max returns the greater of x and y.
func Max(x, y Number) Number {
	if x.Less(y) {
		return y
	}
	return x
}

// Clamp returns the number in [lo,hi] that is nearest to x.
func Clamp(x, lo, hi Number) Number {
	if x.Less(lo) {
		return lo
	}
	return Min(x, hi)
}

// Root returns the integer whose nth power is x, or nil. It takes a positive n, and a
// negative x only if n is 1. The result may be x itself.
func Root(x, n *big.Int) *big.Int {
	if x.BitLen() <= 1 || n.BitLen() == 1 {
		return x
	}
	if n.Cmp(big.NewInt(int64(x.BitLen()))) > 0 {
		return nil
	}
	// Newton's method, from above.
	less := new(big.Int).Sub(n, big.NewInt(1))
	guess := new(big.Int).Lsh(big.NewInt(1), uint((int64(x.BitLen())+less.Int64())/n.Int64()))
	for {
		next := new(big.Int).Quo(x, new(big.Int).Exp(guess, less, nil))
		next.Quo(next.Add(next, new(big.Int).Mul(guess, less)), n)
		if next.Cmp(guess) >= 0 {
			break
		}
		guess = next
	}
	if new(big.Int).Exp(guess, n, nil).Cmp(x) != 0 {
		return nil
	}
	return guess
}
