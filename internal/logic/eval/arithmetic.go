package eval

import (
	"errors"

	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/internal/logic/number"
	"github.com/odds/odds/label"
)

func fits(value int64) bool { return value == int64(int32(value)) }

// checked makes overflow an error, as it is in PRISM.
func (n *Node) checked(f *Frame, value int64) int64 {
	if fits(value) {
		return value
	}
	return n.overflow(f)
}

func (n *Node) overflow(f *Frame) int64 {
	f.Fail(n.Line, "the result of %s does not fit in a 32-bit int", n.op.Symbol())
	return 0
}

func (n *Node) compileInt() func(*Frame) int64 {
	if direct := n.compileDirect(); direct != nil {
		return direct
	}
	x, y := n.operands[0].Int, n.operands[len(n.operands)-1].Int
	switch n.op {
	case expr.Add:
		return func(f *Frame) int64 { return n.checked(f, x(f)+y(f)) }
	case expr.Subtract:
		return func(f *Frame) int64 { return n.checked(f, x(f)-y(f)) }
	case expr.Multiply:
		return func(f *Frame) int64 { return n.checked(f, x(f)*y(f)) }
	case expr.Pow:
		return func(f *Frame) int64 { return n.power(f, x(f), y(f)) }
	case expr.Mod:
		return func(f *Frame) int64 { return n.modulo(f, x(f), y(f)) }
	case expr.Choose:
		return choose(n.operands[0].Bool, n.operands[1].Int, y)
	case expr.Min, expr.Max:
		rest, greatest := n.operands[1:], n.op == expr.Max
		return func(f *Frame) int64 {
			best := x(f)
			for _, operand := range rest {
				if value := operand.Int(f); value > best == greatest {
					best = value
				}
			}
			return best
		}
	}
	operand := n.operands[0].Real
	return func(f *Frame) int64 { return n.calculateInt(f, operand(f)) }
}

// calculate is the way without short cuts.
func (n *Node) calculate(f *Frame, operands ...number.Real) number.Real {
	value, err := expr.Calculate(n.op, label.Kind(n.Type), number.MaxBits, operands...)
	switch {
	case err == nil:
	case !errors.Is(err, expr.ErrRounded):
		f.Fail(n.Line, "%w", err)
	case n.op == expr.Log:
		f.Rounded.Add(n.Line, "a logarithm is rounded to a double, as in PRISM")
	default:
		f.Rounded.Add(n.Line, "a power that is irrational, or too long as a fraction, is rounded to a double, as in PRISM")
	}
	return value
}

func (n *Node) calculateInt(f *Frame, operands ...number.Real) int64 {
	if value, fits := n.calculate(f, operands...).Int32(); fits {
		return value
	}
	return n.overflow(f)
}

func choose[T int64 | number.Real](condition func(*Frame) bool, then, otherwise func(*Frame) T) func(*Frame) T {
	return func(f *Frame) T {
		if condition(f) {
			return then(f)
		}
		return otherwise(f)
	}
}

func (n *Node) power(f *Frame, base, exponent int64) int64 {
	if exponent < 0 {
		return n.calculateInt(f, number.Int(base), number.Int(exponent))
	}
	if exponent > 2 && -1 <= base && base <= 1 {
		exponent = 2 - exponent%2
	}
	result := int64(1)
	for ; exponent > 0 && fits(result); exponent-- {
		result *= base
	}
	return n.checked(f, result)
}

func (n *Node) modulo(f *Frame, dividend, divisor int64) int64 {
	if divisor <= 0 {
		return n.calculateInt(f, number.Int(dividend), number.Int(divisor))
	}
	rest := dividend % divisor
	if rest < 0 {
		rest += divisor
	}
	return rest
}

func (n *Node) compileDouble() func(*Frame) number.Real {
	x, y := n.operands[0].Real, n.operands[len(n.operands)-1].Real
	switch {
	case n.op == expr.Choose:
		return choose(n.operands[0].Bool, n.operands[1].Real, y)
	case len(n.operands) == 2:
		return func(f *Frame) number.Real { return n.calculate(f, x(f), y(f)) }
	}
	return func(f *Frame) number.Real { // min or max
		best := x(f)
		for _, operand := range n.operands[1:] {
			best = n.calculate(f, best, operand.Real(f))
		}
		return best
	}
}
