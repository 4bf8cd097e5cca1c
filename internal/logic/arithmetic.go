package logic

import (
	"math"
	"math/big"

	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/label"
)

const maxBits = interval.MaxBits

// calculate applies an arithmetic operator, without rounding.
func (e *evaluator) calculate(t *term) label.Value {
	result := e.number(t.operands[0])
	if len(t.operands) == 1 && isNumber(result.Kind) {
		return unary(t, result)
	}
	for _, operand := range t.operands[1:] {
		next := e.number(operand)
		switch {
		case result.Kind == label.Absent || next.Kind == label.Absent:
			return label.Value{}
		case result.Kind == label.Other || next.Kind == label.Other:
			result = label.Value{Kind: label.Other}
		default:
			result = e.binary(t, result, next)
		}
	}
	return result
}

func (e *evaluator) number(t *term) label.Value {
	value := e.value(t)
	if value.Kind != label.Other && !compatible(value.Kind, label.Float) {
		return e.fail(t, "%s is %s on some path, but a number is needed here", t.describe(), kindName(value.Kind))
	}
	return value
}

func unary(t *term, a label.Value) label.Value {
	x := exactly(a)
	switch {
	case x == nil && t.op == opNegate:
		return label.Value{Kind: label.Float, Float: -a.Float}
	case x == nil, t.op == opMin, t.op == opMax:
		return a
	}
	z := new(big.Rat)
	switch t.op {
	case opNegate:
		z.Neg(x)
	case opFloor:
		z = floor(x)
	case opCeil:
		z.Neg(floor(z.Neg(x)))
	case opRound: // PRISM rounds halves up
		z = floor(z.Add(x, big.NewRat(1, 2)))
	}
	return label.Value{Kind: t.kind, Number: z}
}

func floor(x *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom()))
}

func (e *evaluator) binary(t *term, a, b label.Value) label.Value {
	if t.op == opMin || t.op == opMax {
		if isNaN(a) || !isNaN(b) && (compareNumbers(a, b) <= 0) == (t.op == opMin) {
			return a
		}
		return b
	}
	x, y := exactly(a), exactly(b)
	if (t.op == opDivide || t.op == opMod) && y != nil && y.Sign() == 0 {
		return e.fail(t, "division by zero")
	}
	if x == nil || y == nil {
		return e.notFinite(t, besideInfinity(a), besideInfinity(b))
	}
	z := new(big.Rat)
	switch t.op {
	case opAdd:
		z.Add(x, y)
	case opSubtract:
		z.Sub(x, y)
	case opMultiply:
		z.Mul(x, y)
	case opDivide:
		z.Quo(x, y)
	case opMod:
		if !x.IsInt() || !y.IsInt() || y.Sign() < 0 {
			return e.fail(t, "mod takes an integer and a positive integer")
		}
		z.SetInt(new(big.Int).Mod(x.Num(), y.Num()))
	case opPow:
		return e.power(t, x, y)
	}
	if size(z) > maxBits {
		return e.fail(t, "this number has more than %d bits", maxBits)
	}
	return label.Value{Kind: t.kind, Number: z}
}

func size(x *big.Rat) int { return max(x.Num().BitLen(), x.Denom().BitLen()) }

func (e *evaluator) notFinite(t *term, a, b float64) label.Value {
	z := math.NaN()
	switch t.op {
	case opAdd:
		z = a + b
	case opSubtract:
		z = a - b
	case opMultiply:
		z = a * b
	case opDivide:
		z = a / b
	default:
		e.fail(t, "%s meets a number that is not finite", t.text)
	}
	return label.Value{Kind: label.Float, Float: z}
}

func (e *evaluator) power(t *term, x, y *big.Rat) label.Value {
	z, err := interval.Point(interval.Rat(x)).Pow(interval.Point(interval.Rat(y)))
	if err != nil {
		return e.fail(t, "%v", err)
	}
	if z.Exact() == nil {
		return e.fail(t, "pow of integers meets an exponent that is a fraction")
	}
	return label.Value{Kind: t.kind, Number: z.Exact()}
}
