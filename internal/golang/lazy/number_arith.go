package lazy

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

func gcd64(a, b int64) int64 {
	x, y := magnitude(a), magnitude(b)
	if x != 0 && y != 0 && (x&(x-1) == 0 || y&(y-1) == 0) { // as with the denominator of a float
		return 1 << min(bits.TrailingZeros64(x), bits.TrailingZeros64(y))
	}
	for y > 1 {
		x, y = y, x%y
	}
	if y == 1 {
		return 1
	}
	return int64(x)
}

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
	op(z.Num(), x.bigNum(), y.bigNum())
	return adopt(z)
}

func (x Number) add(y Number) Number {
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
	case x.isZero():
		return y
	case y.isZero():
		return x
	case x.IsInt() && y.IsInt():
		return onIntegers((*big.Int).Add, x, y)
	}
	return adopt(new(big.Rat).Add(x.rat(), y.rat()))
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

func (x Number) sub(y Number) Number {
	if y.large != nil && x.IsInt() && y.IsInt() {
		return onIntegers((*big.Int).Sub, x, y)
	}
	return x.add(y.neg())
}

func (x Number) neg() Number {
	if x.large != nil {
		return Number{large: new(big.Rat).Neg(x.large)}
	}
	return Number{num: -x.num, denLessOne: x.denLessOne}
}

func (x Number) abs() Number {
	if x.Sign() < 0 {
		return x.neg()
	}
	return x
}

func (x Number) mul(y Number) Number {
	switch {
	case x == one || y.isZero():
		return y
	case y == one || x.isZero():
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
	return adopt(new(big.Rat).Mul(x.rat(), y.rat()))
}

// inverse returns 1/x, for nonzero x.
func (x Number) inverse() Number {
	switch {
	case x.large != nil:
		return Number{large: new(big.Rat).Inv(x.large)}
	case x.num < 0:
		return Number{num: -x.den(), denLessOne: -x.num - 1}
	}
	return Number{num: x.den(), denLessOne: x.num - 1}
}

func (x Number) quo(y Number) Number { return x.mul(y.inverse()) }

func (x Number) floor() Number {
	switch {
	case x.IsInt():
		return x
	case x.large != nil:
		return fromBigInt(new(big.Int).Div(x.large.Num(), x.large.Denom()))
	case x.num < 0:
		return Number{num: x.num/x.den() - 1}
	}
	return Number{num: x.num / x.den()}
}

func (x Number) ceil() Number {
	if x.IsInt() {
		return x
	}
	return x.above()
}

// above returns the least integer greater than x.
func (x Number) above() Number { return x.floor().add(one) }

// mod returns the integer x modulo the positive integer m, in [0,m).
func (x Number) mod(m Number) Number {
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

func (x Number) denominator() Number {
	switch {
	case x.IsInt():
		return one
	case x.large != nil:
		return fromBigInt(x.large.Denom())
	}
	return Number{num: x.den()}
}

// gcd returns the greatest rational of which x and y are both integer multiples.
func (x Number) gcd(y Number) Number {
	switch {
	case x.isZero():
		return y.abs()
	case y.isZero():
		return x.abs()
	}
	return y.quo(x.quo(y).denominator()).abs()
}

func least(x, y Number) Number {
	if y.less(x) {
		return y
	}
	return x
}

func greatest(x, y Number) Number {
	if x.less(y) {
		return y
	}
	return x
}

func clamp(x, lo, hi Number) Number {
	if x.less(lo) {
		return lo
	}
	return least(x, hi)
}
