package number

import (
	"math"
	"math/big"

	"github.com/odds/odds/internal/num/rational"
)

// Floor returns the greatest integer that is at most a finite x.
func (x Real) Floor() Real { return fraction(x.value.Floor()) }

// IsInt reports whether x is an integer.
func (x Real) IsInt() bool { return x.finite && x.value.IsInt() }

// Int32 returns an integer x, and whether it fits in 32 bits.
func (x Real) Int32() (int64, bool) {
	n, _, small := x.value.Words()
	return n, small && n == int64(int32(n))
}

// Pow returns x to the power y. Where that is irrational or has more than maxBits,
// it returns a double close to it, and false.
func Pow(x, y Real, maxBits int) (Real, bool) {
	switch {
	case x == Int(0) && !y.NaN():
		return FromFloat(math.Pow(0, float64(y.Sign()))), true
	case x == Int(-1) && y.IsInt():
		return Int(1 - 2*int64(y.Rat().Num().Bit(0))), true
	}
	if power, ok := exactPow(x, y, maxBits); ok {
		return power, true
	}
	power := FromFloat(math.Pow(x.Float(), y.Float()))
	return power, !x.Finite() || !y.Finite() || power.NaN()
}

// exactPow takes an x that is not 0.
func exactPow(x, y Real, maxBits int) (Real, bool) {
	if x == Int(1) && y.Finite() {
		return x, true
	}
	const longestRooted = 1024 // bits; a root of a high degree is slow to find
	times, degree, small := y.value.Words()
	if !x.Finite() || !y.Finite() || !small || x.Sign() < 0 && degree != 1 {
		return Real{}, false
	}
	times = max(times, -times)
	if times > int64(maxBits) || int(times)*(x.BitLen()-1) > maxBits || degree > 2 && x.BitLen() > longestRooted {
		return Real{}, false
	}
	base := x.Rat()
	num, den := rational.Root(base.Num(), big.NewInt(degree)), rational.Root(base.Denom(), big.NewInt(degree))
	if num == nil || den == nil {
		return Real{}, false
	}
	if y.Sign() < 0 {
		num, den = den, num
	}
	exponent := big.NewInt(times)
	power := FromRat(new(big.Rat).SetFrac(new(big.Int).Exp(num, exponent, nil), new(big.Int).Exp(den, exponent, nil)))
	return power, power.BitLen() <= maxBits
}

// Log returns the logarithm of x to a base. Unless that is a simple fraction,
// it returns a double close to it, and false.
func Log(x, base Real) (Real, bool) {
	const largestDenominator, near = 16, 1e-9
	if base.Sign() <= 0 || !base.Finite() || base == Int(1) {
		return Real{}, true
	}
	if x.Sign() <= 0 || !x.Finite() {
		return FromFloat(math.Log(x.signOnly()) * float64(base.Cmp(Int(1)))), true
	}
	estimate := x.naturalLog() / base.naturalLog()
	for den := 1.0; den <= largestDenominator && math.Abs(estimate) <= MaxBits; den++ {
		if num := math.Round(estimate * den); math.Abs(estimate*den-num) < near {
			guess := Int(int64(num)).Div(Int(int64(den)))
			if power, ok := exactPow(base, guess, MaxBits); ok && power.Cmp(x) == 0 {
				return guess, true
			}
			break
		}
	}
	return FromFloat(estimate), false
}

// naturalLog stays accurate near 1, and beyond the range of a double.
func (x Real) naturalLog() float64 {
	if excess := x.Sub(Int(1)).Float(); math.Abs(excess) < 0.5 {
		return math.Log1p(excess)
	}
	mantissa := new(big.Float)
	exponent := new(big.Float).SetRat(x.Rat()).MantExp(mantissa)
	f, _ := mantissa.Float64()
	return math.Log(f) + float64(exponent)*math.Ln2
}
