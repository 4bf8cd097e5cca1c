package number

import (
	"math"
	"math/big"

	"github.com/odds/odds/internal/num/rational"
)

// Floor returns the greatest integer that is at most x, if that fits in 32 bits.
func (x Real) Floor() (int64, bool) {
	floor, _, small := x.value.Floor().Words()
	return floor, x.finite && small && floor == int64(int32(floor))
}

// Ceil is like Floor, upwards.
func (x Real) Ceil() (int64, bool) {
	floor, ok := x.Neg().Sub(Int(1)).Floor() // -1-n maps the 32-bit integers onto themselves
	return -1 - floor, ok
}

// Round is like Floor, to the nearest integer, with ties going up.
func (x Real) Round() (int64, bool) { return x.Add(fraction(rational.FromLowestTerms(1, 2))).Floor() }

// Pow returns x to the power y. Where that is irrational or Huge, it returns a
// double close to it, and false.
func Pow(x, y Real) (Real, bool) {
	if power, ok := exactPow(x, y); ok {
		return power, true
	}
	power := fromFloat(math.Pow(x.Float(), y.Float()))
	return power, !x.Finite() || !y.Finite() || x.Sign() == 0 || power.NaN()
}

func exactPow(x, y Real) (Real, bool) {
	if x == Int(1) && y.Finite() {
		return x, true
	}
	const longestRooted = 1024 // bits; a root of a high degree is slow to find
	times, degree, small := y.value.Words()
	if !x.Finite() || !y.Finite() || !small || x.Sign() == 0 || x.Sign() < 0 && degree != 1 {
		return Real{}, false
	}
	times = max(times, -times)
	if times > MaxBits || int(times)*(x.BitLen()-1) > MaxBits || degree > 2 && x.BitLen() > longestRooted {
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
	return power, !power.Huge()
}

// Log returns the logarithm of x to a base. Unless that is a simple fraction,
// it returns a double close to it, and false.
func Log(x, base Real) (Real, bool) {
	const largestDenominator, near = 16, 1e-9
	if base.Sign() <= 0 || !base.Finite() || base == Int(1) {
		return Real{}, true
	}
	if x.Sign() <= 0 || !x.Finite() {
		return fromFloat(math.Log(x.signOnly()) * float64(base.Cmp(Int(1)))), true
	}
	estimate := x.naturalLog() / base.naturalLog()
	for den := 1.0; den <= largestDenominator && math.Abs(estimate) <= MaxBits; den++ {
		if num := math.Round(estimate * den); math.Abs(estimate*den-num) < near {
			guess := Int(int64(num)).Div(Int(int64(den)))
			if power, ok := exactPow(base, guess); ok && power.Cmp(x) == 0 {
				return guess, true
			}
			break
		}
	}
	return fromFloat(estimate), false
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
