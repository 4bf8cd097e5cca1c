package expr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/logic/number"
	"github.com/odds/odds/internal/logic/source"
	"github.com/odds/odds/label"
)

// Takes returns the kind that an operator wants of its operands. Float admits an
// Int too, and Absent means any two that are alike.
func (op Op) Takes() label.Kind {
	switch {
	case op.IsConnective():
		return label.Bool
	case op == Equal, op == Unequal, op == Choose:
		return label.Absent
	case op == Mod:
		return label.Int
	}
	return label.Float
}

// Gives returns the kind of an operator's result, given the widest kind of an operand.
func (op Op) Gives(widest label.Kind) label.Kind {
	switch {
	case op.IsComparison():
		return label.Bool
	case op == Floor, op == Ceil, op == Round:
		return label.Int
	case op == Divide, op == Log:
		return label.Float
	}
	return widest
}

// Number returns the kind and the value of a number as it is written.
func Number(text string) (label.Kind, number.Real, error) {
	if n, err := strconv.Atoi(text); err == nil && (text[0] != '0' || text == "0") { // the usual case
		return label.Int, number.Int(int64(n)), nil
	}
	value, ok := number.Parse(text)
	switch {
	case !ok:
		return label.Float, value, fmt.Errorf("the number %s has too many digits", source.Abridge(text))
	case strings.ContainsAny(text, ".eE"), len(text) > 1 && text[0] == '0': // PRISM reads 01 as a double
		return label.Float, value, nil
	}
	return label.Int, value, nil
}

// Accepts reports whether a comparison holds, given the sign of left - right.
func (op Op) Accepts(sign int) bool {
	switch op {
	case Equal, Iff:
		return sign == 0
	case Unequal:
		return sign != 0
	case Less:
		return sign < 0
	case AtMost:
		return sign <= 0
	case AtLeast:
		return sign >= 0
	}
	return sign > 0
}

// Compare applies a comparison. NaN is unequal to everything, and neither less nor greater.
func Compare(op Op, x, y number.Real) bool {
	if x.NaN() || y.NaN() {
		return op == Unequal
	}
	return op.Accepts(x.Cmp(y))
}

var (
	// ErrRounded comes with a double that stands in for a power or a logarithm.
	ErrRounded = errors.New("the result is irrational, or too long as a fraction")
	// ErrTooLong is the cause of refusing a fraction for its size.
	ErrTooLong = errors.New("a fraction of more than")
)

// Calculate applies an arithmetic operator whose result has the given kind. It is
// exact, on fractions of up to maxBits above and below the line. As with doubles,
// 1/0 is infinite and 0/0 is NaN. An Int has no limit of its own.
func Calculate(op Op, kind label.Kind, maxBits int, operands ...number.Real) (number.Real, error) {
	x, y := operands[0], operands[len(operands)-1]
	z, exact := x, true
	switch op {
	case Negate:
		z = x.Neg()
	case Add:
		z = x.Add(y)
	case Subtract:
		z = x.Sub(y)
	case Multiply:
		z = x.Mul(y)
	case Divide:
		z = x.Div(y)
	case Min, Max:
		z = extreme(op, operands)
	case Floor, Ceil, Round:
		return round(op, x)
	case Mod:
		return modulo(x, y)
	case Pow:
		if kind == label.Int && y.Sign() < 0 {
			return z, fmt.Errorf("an int is raised to the negative power %s; write the base as a double", y)
		}
		z, exact = number.Pow(x, y, maxBits)
	case Log:
		z, exact = number.Log(x, y)
	}
	switch {
	case !exact:
		return z, ErrRounded
	case z.BitLen() > maxBits:
		return number.Int(0), fmt.Errorf("the result of %s is %w %d bits", op.Symbol(), ErrTooLong, maxBits)
	}
	return z, nil
}

func extreme(op Op, operands []number.Real) number.Real {
	best, better := operands[0], Less
	if op == Max {
		better = Greater
	}
	for _, x := range operands[1:] {
		if x.NaN() || Compare(better, x, best) {
			best = x
		}
	}
	return best
}

var half = number.Int(1).Div(number.Int(2))

func round(op Op, x number.Real) (number.Real, error) {
	switch {
	case !x.Finite():
		return number.Int(0), fmt.Errorf("the result of %s does not fit in an int, since it is %s", op.Symbol(), x)
	case op == Ceil:
		return x.Neg().Floor().Neg(), nil
	case op == Round: // halves go up
		return x.Add(half).Floor(), nil
	}
	return x.Floor(), nil
}

func modulo(x, y number.Real) (number.Real, error) {
	switch {
	case !x.IsInt() || !y.IsInt():
		return number.Int(0), errors.New("mod takes integers")
	case y.Sign() <= 0:
		return number.Int(0), fmt.Errorf("the divisor of mod is %s, which is not positive", y)
	}
	return x.Sub(y.Mul(x.Div(y).Floor())), nil
}

// RealOf returns a value that is a number.
func RealOf(v label.Value) number.Real {
	if v.Number != nil {
		return number.FromRat(v.Number)
	}
	return number.FromFloat(v.Float)
}

// ValueOf is the reverse of RealOf.
func ValueOf(kind label.Kind, x number.Real) label.Value {
	if x.Finite() {
		return label.Value{Kind: kind, Number: x.Rat()}
	}
	return label.Value{Kind: kind, Float: x.Float()}
}

// CalculateValues is Calculate for values, whose kinds may be wider than was known beforehand.
func CalculateValues(op Op, kind label.Kind, maxBits int, values []label.Value) (label.Value, error) {
	operands := make([]number.Real, 0, 2)
	for _, v := range values {
		operands = append(operands, RealOf(v))
		kind = op.Gives(max(kind, v.Kind))
	}
	z, err := Calculate(op, kind, maxBits, operands...)
	return ValueOf(kind, z), err
}
