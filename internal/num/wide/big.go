package wide

import (
	"fmt"
	"math"
	"math/big"
	"strings"
)

// FitsFloat64 reports whether x is 0 or a normal float64.
func (x Float) FitsFloat64() bool {
	f := x.Float64()
	return x.IsZero() || 0x1p-1022 < f && f <= math.MaxFloat64
}

// Big returns x. It is exact unless x is beyond 2^±(2^30), and then errs in the
// direction of mode.
func (x Float) Big(mode big.RoundingMode) *big.Float {
	const limit = 1 << 30 / stepBits
	switch {
	case x.steps < -limit && mode != big.ToPositiveInf:
		return new(big.Float)
	case x.steps > limit && mode != big.ToNegativeInf:
		return big.NewFloat(math.Inf(1))
	}
	f := big.NewFloat(x.mantissa)
	return f.SetMantExp(f, int(max(-limit, min(limit, x.steps)))*stepBits)
}

// Decimal writes x in exponent form with at most the given significant digits,
// rounding by mode, which is ToNegativeInf or ToPositiveInf. Unlike
// big.Float.Text, it takes no longer for a huge exponent.
func Decimal(x *big.Float, digits int, mode big.RoundingMode) string {
	switch {
	case x.Sign() == 0:
		return "0"
	case x.Sign() < 0:
		return "-" + Decimal(new(big.Float).Neg(x), digits, big.ToNegativeInf+big.ToPositiveInf-mode)
	case x.IsInf():
		return "inf"
	}
	digits = max(digits, 1)
	// Scale to an integer with a few digits too many.
	shift := digits + 2 - int(float64(x.MantExp(nil))*math.Ln2/math.Ln10)
	precision := uint(4*digits + 192)
	scaled := new(big.Float).SetPrec(precision).SetMode(mode)
	if shift >= 0 {
		scaled.Mul(x, powerOfTen(shift, precision, mode))
	} else {
		scaled.Quo(x, powerOfTen(-shift, precision, big.ToNegativeInf+big.ToPositiveInf-mode))
	}
	whole, accuracy := scaled.Int(nil)
	text := whole.String()
	extra := len(text) - digits
	whole.SetString(text[:digits], 10)
	if mode == big.ToPositiveInf && (accuracy != big.Exact || strings.Trim(text[digits:], "0") != "") {
		whole.Add(whole, big.NewInt(1))
	}
	text = whole.String()
	mantissa := strings.TrimSuffix(text[:1]+"."+strings.TrimRight(text[1:], "0"), ".")
	return fmt.Sprintf("%se%+03d", mantissa, len(text)-1+extra-shift)
}

func powerOfTen(n int, precision uint, mode big.RoundingMode) *big.Float {
	result := new(big.Float).SetPrec(precision).SetMode(mode).SetInt64(1)
	square := new(big.Float).SetPrec(precision).SetMode(mode).SetInt64(10)
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			result.Mul(result, square)
		}
		square.Mul(square, square)
	}
	return result
}
