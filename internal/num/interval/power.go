package interval

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/odds/odds/internal/num/rational"
)

// MaxBits limits a fraction's size, so that a short formula cannot take hours.
const MaxBits = 1 << 18

// ErrSize is the error of a number beyond MaxBits.
var ErrSize = fmt.Errorf("this number has more than %d bits", MaxBits)

// Pow returns x to the power y. A rational root is exact.
func (x Interval) Pow(y Interval) (Interval, error) {
	exponent := y.Exact()
	switch {
	case exponent != nil && exponent.IsInt():
		return x.integerPower(exponent.Num())
	case x.Upper.Sign() < 0 && exponent != nil:
		return Everything, errors.New("pow of a negative number needs an integer exponent")
	case x.Lower.Sign() < 0:
		return Everything, nil
	case x.IsZero() && y.Lower.Sign() > 0:
		return x, nil
	case x.IsZero() && y.Upper.Sign() < 0:
		return Everything, ErrZero
	}
	if base := x.Exact(); base != nil && exponent != nil {
		if a, b := rational.Root(base.Num(), exponent.Denom()), rational.Root(base.Denom(), exponent.Denom()); a != nil && b != nil {
			return Point(Rat(new(big.Rat).SetFrac(a, b))).integerPower(exponent.Num())
		}
	}
	power := x.log2().Mul(y)
	return Interval{exp2(power.Lower, down), exp2(power.Upper, up)}, nil
}

func (x Interval) integerPower(n *big.Int) (Interval, error) {
	if n.Sign() < 0 {
		inverse, err := Int(1).Div(x)
		if err != nil {
			return inverse, err
		}
		return inverse.integerPower(new(big.Int).Neg(n))
	}
	if bits := x.Bits(); n.BitLen() > 128 || bits > 1 && n.Cmp(big.NewInt(int64(MaxBits/bits))) > 0 {
		return Everything, ErrSize
	}
	result := Int(1)
	for i := n.BitLen() - 1; i >= 0; i-- {
		size := result.Max(result.Neg()).Max(Int(0))
		result = size.Mul(size)
		if n.Bit(i) == 1 {
			result = result.Mul(x)
		}
	}
	return result, nil
}

// Log returns the logarithm of x to a base. A simple rational result is exact.
func (x Interval) Log(base Interval) (Interval, error) {
	if x.Upper.Sign() <= 0 || base.Upper.Sign() <= 0 || base.IsPoint() && base.Lower.Cmp(One) == 0 {
		return Everything, errors.New("log needs a positive number, and a positive base other than 1")
	}
	result, err := x.log2().Div(base.log2())
	want := x.Exact()
	if err != nil || want == nil || base.Exact() == nil {
		return result, err
	}
	const denominators = 64
	for q, guess := int64(1), result.Value().Value(); q <= denominators && math.Abs(guess) < MaxBits; q++ {
		candidate := Rat(big.NewRat(int64(math.Round(guess*float64(q))), q))
		if candidate.Cmp(result.Lower) < 0 || candidate.Cmp(result.Upper) > 0 {
			continue
		}
		if power, err := base.Pow(Point(candidate)); err == nil && power.Exact() != nil && power.Exact().Cmp(want) == 0 {
			return Point(candidate), nil
		}
		break
	}
	return result, nil
}

// libraryError is some hundred times the error of math.Log1p and math.Exp2,
// with that of rounding their arguments.
const libraryError = 0x1p-44

func widen(x float64, d direction) End {
	if (x > 0) == (d == up) {
		return Float(big.NewFloat(x * (1 + libraryError)))
	}
	return Float(big.NewFloat(x * (1 - libraryError)))
}

func (x Interval) log2() Interval { return Interval{log2(x.Lower, down), log2(x.Upper, up)} }

func log2(e End, d direction) End {
	switch {
	case e.Sign() <= 0:
		return Infinity.Neg()
	case e.IsInf():
		return e
	}
	mantissa := new(big.Float)
	exponent := e.rounded(d).MantExp(mantissa)
	if mantissa.Cmp(big.NewFloat(0.75)) < 0 {
		mantissa.SetMantExp(mantissa, 1)
		exponent--
	}
	excess, _ := mantissa.Sub(mantissa, big.NewFloat(1)).Float64()
	return add(Int(exponent).Lower, widen(math.Log1p(excess)/math.Ln2, d), d)
}

func exp2(e End, d direction) End {
	const extreme = 1 << 30
	switch {
	case e.Cmp(Int(extreme).Lower) > 0 && d == up:
		return Infinity
	case e.Cmp(Int(-extreme).Lower) < 0 && d == down:
		return Zero
	}
	e = Max(Int(-extreme).Lower, Min(e, Int(extreme).Lower))
	whole := floor(e)
	part, _ := add(e, whole.Neg(), d).rounded(d).Float64()
	return Float(new(big.Float).SetMantExp(widen(math.Exp2(part), d).float, int(whole.rat.Num().Int64())))
}
