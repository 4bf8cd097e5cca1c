package eval

import (
	"github.com/odds/odds/internal/logic/number"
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
	f.Fail(n.Line, "the result of %s does not fit in a 32-bit int", n.op)
	return 0
}

var roundings = map[string]func(number.Real) (int64, bool){
	"floor": number.Real.Floor, "ceil": number.Real.Ceil, "round": number.Real.Round,
}

func (n *Node) compileInt() func(*Frame) int64 {
	if direct := n.compileDirect(); direct != nil {
		return direct
	}
	x, y := n.operands[0].Int, n.operands[len(n.operands)-1].Int
	switch n.op {
	case "+":
		return func(f *Frame) int64 { return n.checked(f, x(f)+y(f)) }
	case "-":
		return func(f *Frame) int64 { return n.checked(f, x(f)-y(f)) }
	case "*":
		return func(f *Frame) int64 { return n.checked(f, x(f)*y(f)) }
	case "pow", "^":
		return func(f *Frame) int64 { return n.power(f, x(f), y(f)) }
	case "mod":
		return func(f *Frame) int64 { return n.modulo(f, x(f), y(f)) }
	case "?":
		return choose(n.operands[0].Bool, n.operands[1].Int, y)
	case "min", "max":
		rest, greatest := n.operands[1:], n.op == "max"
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
	round, operand := roundings[n.op], n.operands[0].Real
	return func(f *Frame) int64 {
		if value, ok := round(operand(f)); ok {
			return value
		}
		return n.overflow(f)
	}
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
		f.Fail(n.Line, "an int is raised to the negative power %d; write the base as a double", exponent)
		return 0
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
		f.Fail(n.Line, "the divisor of mod is %d, which is not positive", divisor)
		return 0
	}
	rest := dividend % divisor
	if rest < 0 {
		rest += divisor
	}
	return rest
}

var arithmetic = map[string]func(x, y number.Real) number.Real{
	"+": number.Real.Add, "-": number.Real.Sub, "*": number.Real.Mul, "/": number.Real.Div,
}

func (n *Node) compileDouble() func(*Frame) number.Real {
	x, y := n.operands[0].Real, n.operands[len(n.operands)-1].Real
	switch n.op {
	case "?":
		return choose(n.operands[0].Bool, n.operands[1].Real, y)
	case "min", "max":
		rest, greatest := n.operands[1:], n.op == "max"
		return func(f *Frame) number.Real {
			best := x(f)
			for _, operand := range rest {
				if value := operand.Real(f); value.NaN() || !best.NaN() && value.Cmp(best) > 0 == greatest {
					best = value
				}
			}
			return best
		}
	case "pow", "^", "log":
		function, remark := number.Pow, "a power that is irrational, or too long as a fraction, is rounded to a double, as in PRISM"
		if n.op == "log" {
			function, remark = number.Log, "a logarithm is rounded to a double, as in PRISM"
		}
		return func(f *Frame) number.Real {
			value, exact := function(x(f), y(f))
			if !exact {
				f.Rounded.Add(n.Line, remark)
			}
			return value
		}
	}
	operation := arithmetic[n.op]
	return func(f *Frame) number.Real {
		value := operation(x(f), y(f))
		if value.Huge() {
			f.Fail(n.Line, "the result of %s is a fraction of more than %d bits", n.op, number.MaxBits)
			return number.Int(0)
		}
		return value
	}
}
