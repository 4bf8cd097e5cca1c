package number

import (
	"math"
	"math/big"
)

// Floor returns the greatest integer that is at most x, if that fits in 32 bits.
func (x Real) Floor() (int64, bool) {
	var floor int64
	switch {
	case x.den == 0:
		return 0, false
	case x.large != nil:
		quotient := new(big.Int).Div(x.large.Num(), x.large.Denom())
		if !quotient.IsInt64() {
			return 0, false
		}
		floor = quotient.Int64()
	default:
		floor = x.num / x.den
		if x.num%x.den < 0 {
			floor--
		}
	}
	return floor, floor == int64(int32(floor))
}

// Ceil is like Floor, upwards.
func (x Real) Ceil() (int64, bool) {
	floor, ok := x.Neg().Sub(Int(1)).Floor() // -1-n maps the 32-bit integers onto themselves
	return -1 - floor, ok
}

// Round is like Floor, to the nearest integer, with ties going up.
func (x Real) Round() (int64, bool) { return x.Add(Real{num: 1, den: 2}).Floor() }

// Pow returns x to the power y. Where that is irrational or Huge, it returns a
// double close to it, and false.
func Pow(x, y Real) (Real, bool) {
	if power, ok := exactPow(x, y); ok {
		return power, true
	}
	power := fromFloat(math.Pow(x.Float(), y.Float()))
	return power, !x.Finite() || !y.Finite() || x.num == 0 || power.NaN()
}

func exactPow(x, y Real) (Real, bool) {
	if x == Int(1) && y.Finite() {
		return x, true
	}
	if !x.Finite() || !y.Finite() || y.large != nil || x.num == 0 || x.num < 0 && y.den != 1 {
		return Real{}, false
	}
	if magnitude(y.num) > MaxBits || int(magnitude(y.num))*(x.BitLen()-1) > MaxBits {
		return Real{}, false
	}
	base := x.Rat()
	num, den := root(base.Num(), y.den), root(base.Denom(), y.den)
	if num == nil || den == nil {
		return Real{}, false
	}
	if y.num < 0 {
		num, den = den, num
	}
	exponent := new(big.Int).SetUint64(magnitude(y.num))
	power := FromRat(new(big.Rat).SetFrac(new(big.Int).Exp(num, exponent, nil), new(big.Int).Exp(den, exponent, nil)))
	return power, !power.Huge()
}

// root returns the integer whose given power is n, or nil.
func root(n *big.Int, degree int64) *big.Int {
	const longestSearched = 1024
	length := int64(n.BitLen())
	if degree == 1 || length == 1 {
		return n
	}
	found, power, exponent := new(big.Int), new(big.Int), big.NewInt(degree)
	switch {
	case degree == 2:
		found.Sqrt(n)
	case degree >= length || length > longestSearched:
		return nil
	default:
		for bit := int(length / degree); bit >= 0; bit-- {
			if power.Exp(found.SetBit(found, bit, 1), exponent, nil).Cmp(n) > 0 {
				found.SetBit(found, bit, 0)
			}
		}
	}
	if power.Exp(found, exponent, nil).Cmp(n) != 0 {
		return nil
	}
	return found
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
