package number

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/num/rational"
)

// longestText bounds both the digits of a number and its exponent.
const longestText = 19_000

// Parse reads a decimal such as -1.5e-3, or a fraction of two of them. It
// reports false for anything else, and for a number too long to work with.
func Parse(text string) (Real, bool) {
	above, below, isFraction := strings.Cut(text, "/")
	x, _, ok := parseDecimal(above)
	if !ok || !isFraction {
		return x, ok
	}
	y, _, ok := parseDecimal(below)
	return x.Div(y), ok && y.Sign() > 0
}

// parseDecimal also returns the power of ten of the last digit.
func parseDecimal(text string) (x Real, place int, ok bool) {
	if len(text) > longestText {
		return x, 0, false
	}
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		var err error
		if place, err = strconv.Atoi(text[i+1:]); err != nil || place < -longestText || place > longestText {
			return x, 0, false
		}
		text = text[:i]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if strings.ContainsAny(fraction, "+-") {
		return x, 0, false
	}
	place -= len(fraction)
	if n, err := strconv.ParseInt(whole+fraction, 10, 64); err == nil {
		return Int(n).Mul(powerOfTen(place)), place, true
	}
	n, ok := new(big.Int).SetString(whole+fraction, 10)
	if !ok {
		return x, 0, false
	}
	return FromRat(new(big.Rat).SetInt(n)).Mul(powerOfTen(place)), place, true
}

func powerOfTen(exponent int) Real {
	if exponent < 0 {
		return Int(1).Div(powerOfTen(-exponent))
	}
	if exponent > 18 {
		return FromRat(new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil)))
	}
	power := int64(1)
	for range exponent {
		power *= 10
	}
	return Int(power)
}

// Unround returns the simplest fraction that rounds to text, if that is a
// positive decimal with as many digits as a program prints. Otherwise it
// returns what Parse does.
func Unround(text string) Real {
	const fewestDigits, mostDigits = 12, 400
	x, place, ok := parseDecimal(text)
	if !ok {
		x, _ = Parse(text)
		return x
	}
	if place < -mostDigits || place > 0 || x.Cmp(powerOfTen(place+fewestDigits-1)) < 0 {
		return x
	}
	half := powerOfTen(place).Div(Int(2))
	return fraction(rational.SimplestBetween(x.Sub(half).value, x.Add(half).value))
}
