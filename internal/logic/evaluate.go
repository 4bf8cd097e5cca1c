package logic

import (
	"cmp"
	"math"
	"math/big"

	"github.com/odds/odds/label"
)

// An evaluator gives the value of a bound state formula in one state, and keeps
// the first error. The zero evaluator serves for constants.
type evaluator struct {
	model *Model
	state int
	bytes []byte
	err   error
}

func boolean(b bool) label.Value { return label.Value{Kind: label.Bool, Bool: b} }

func (e *evaluator) fail(t *term, format string, arguments ...any) label.Value {
	if e.err == nil {
		e.err = t.fault(format, arguments...)
	}
	return label.Value{}
}

// test evaluates a formula in Kleene's logic. Undecided means that it depends on
// something that is out of scope.
func (e *evaluator) test(t *term) Verdict {
	switch t.op {
	case opLabel:
		if !e.model.inScope(t.value.Text, e.bytes) {
			return Undecided
		}
		return verdict(e.model.holds(t.value.Text, e.state, e.bytes))
	case opNot:
		return e.test(t.operands[0]).not()
	case opAnd, opOr, opImplies, opIff:
		return e.connect(t)
	}
	if t.op.compares() {
		return e.compare(t, e.value(t.operands[0]), e.value(t.operands[1]))
	}
	value := e.value(t)
	switch value.Kind {
	case label.Absent:
		return Undecided
	case label.Bool, label.Other:
	default:
		e.fail(t, "%s is %s on some path, but a boolean is needed here", t.describe(), kindName(value.Kind))
	}
	return verdict(value.Bool)
}

// connect evaluates the second operand only if it matters, so a guard prevents an error.
func (e *evaluator) connect(t *term) Verdict {
	first := e.test(t.operands[0])
	if t.op == opImplies {
		first = first.not()
	}
	switch {
	case t.op == opIff:
		second := e.test(t.operands[1])
		return first.and(second).or(first.not().and(second.not()))
	case first == verdict(t.op != opAnd):
		return first
	case t.op == opAnd:
		return first.and(e.test(t.operands[1]))
	}
	return first.or(e.test(t.operands[1]))
}

func (e *evaluator) value(t *term) label.Value {
	switch {
	case t.op == opConstant:
		return t.value
	case t.op == opVariable:
		return e.model.Observer.Value(t.text, e.bytes)
	case t.op == opChoose:
		switch e.test(t.operands[0]) {
		case Holds:
			return e.value(t.operands[1])
		case Fails:
			return e.value(t.operands[2])
		}
	case t.op >= opNegate:
		return e.calculate(t)
	default:
		if v := e.test(t); v != Undecided {
			return boolean(v == Holds)
		}
	}
	return label.Value{}
}

// compare applies a comparison to the values of its operands.
func (e *evaluator) compare(t *term, a, b label.Value) Verdict {
	if a.Kind == label.Absent || b.Kind == label.Absent {
		return Undecided
	}
	return verdict(e.relate(t, a, b))
}

// relate is compare for values that are in scope.
func (e *evaluator) relate(t *term, a, b label.Value) bool {
	left, right := t.operands[0], t.operands[1]
	ordering := t.op != opEqual && t.op != opUnequal
	switch {
	case a.Kind == label.Other && b.Kind == label.Other && !ordering:
		e.fail(t, "on some path neither side of %s is a boolean, a number or a string; compare them in a label", t.text)
		return false
	case a.Kind == label.Other || b.Kind == label.Other:
		return t.op == opUnequal
	case ordering && (!compatible(a.Kind, b.Kind) || a.Kind == label.Bool):
		e.fail(t, "%s meets %s and %s on some path", t.text, kindName(a.Kind), kindName(b.Kind))
		return false
	case !compatible(a.Kind, b.Kind): // an interface that holds another type
		return t.op == opUnequal
	case a.Kind == label.Bool:
		return (a.Bool == b.Bool) == (t.op == opEqual)
	case a.Kind == label.String:
		return t.op.accepts(cmp.Compare(a.Text, b.Text))
	}
	if left.op == opVariable && a.Number == nil && right.op == opConstant {
		b = nearestFloat(b, left.bits)
	} else if right.op == opVariable && b.Number == nil && left.op == opConstant {
		a = nearestFloat(a, right.bits)
	}
	if isNaN(a) || isNaN(b) {
		return t.op == opUnequal
	}
	return t.op.accepts(compareNumbers(a, b))
}

// accepts reports whether a comparison holds, given the sign of left - right.
func (op operator) accepts(sign int) bool {
	switch op {
	case opEqual:
		return sign == 0
	case opUnequal:
		return sign != 0
	case opLess:
		return sign < 0
	case opAtMost:
		return sign <= 0
	case opAtLeast:
		return sign >= 0
	}
	return sign > 0
}

// nearestFloat rounds a constant as Go would beside a float of that size.
func nearestFloat(constant label.Value, bits int) label.Value {
	var rounded float64
	if bits == 32 {
		single, _ := constant.Number.Float32()
		rounded = float64(single)
	} else {
		rounded, _ = constant.Number.Float64()
	}
	if math.IsInf(rounded, 0) {
		return constant
	}
	return label.Value{Kind: label.Float, Float: rounded}
}

func isNaN(v label.Value) bool { return v.Number == nil && math.IsNaN(v.Float) }

// exactly returns a number as a fraction, or nil if it is NaN or infinite.
func exactly(v label.Value) *big.Rat {
	if v.Number != nil {
		return v.Number
	}
	return new(big.Rat).SetFloat64(v.Float)
}

// compareNumbers orders two numbers, neither of them NaN.
func compareNumbers(a, b label.Value) int {
	if a.Number == nil && b.Number == nil {
		return cmp.Compare(a.Float, b.Float)
	}
	x, y := exactly(a), exactly(b)
	switch {
	case x == nil || y == nil:
		return cmp.Compare(besideInfinity(a), besideInfinity(b))
	case x.IsInt() && y.IsInt(): // Rat.Cmp allocates
		return x.Num().Cmp(y.Num())
	}
	return x.Cmp(y)
}

// besideInfinity returns all that matters of a number when the other operand is
// not finite: its sign, unless it is not finite either.
func besideInfinity(v label.Value) float64 {
	if x := exactly(v); x != nil {
		return float64(x.Sign())
	}
	return v.Float
}

// guess evaluates t, in Kleene's logic, in a state of which only the labels that
// come from the graph are known.
func (e *evaluator) guess(t *term) Verdict {
	switch t.op {
	case opConstant:
		return verdict(t.value.Bool)
	case opLabel:
		if name := t.value.Text; name == label.Init || name == label.Unexplored && !e.model.OwnUnexplored {
			return verdict(e.model.holds(name, e.state, nil))
		}
	case opNot:
		return e.guess(t.operands[0]).not()
	case opOr:
		return e.guess(t.operands[0]).or(e.guess(t.operands[1]))
	case opAnd:
		return e.guess(t.operands[0]).and(e.guess(t.operands[1]))
	case opImplies:
		return e.guess(t.operands[0]).not().or(e.guess(t.operands[1]))
	}
	return Undecided
}
