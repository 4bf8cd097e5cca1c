package property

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

// holds is where a boolean that is out of scope becomes false.
func (e *evaluator) holds(t *term) bool {
	value := e.value(t)
	if value.Kind != label.Bool && value.Kind != label.Absent {
		e.fail(t, "%s is %s on some path, but a boolean is needed here", t.describe(), kindName(value.Kind))
	}
	return value.Kind == label.Bool && value.Bool
}

func (e *evaluator) value(t *term) label.Value {
	switch t.op {
	case opConstant:
		return t.value
	case opLabel:
		return boolean(e.model.holds(t.value.Text, e.state, e.bytes))
	case opVariable:
		return e.model.Observer.Value(t.text, e.bytes)
	case opNot:
		return boolean(!e.holds(t.operands[0]))
	case opAnd:
		return boolean(e.holds(t.operands[0]) && e.holds(t.operands[1]))
	case opOr:
		return boolean(e.holds(t.operands[0]) || e.holds(t.operands[1]))
	case opIff:
		return boolean(e.holds(t.operands[0]) == e.holds(t.operands[1]))
	case opImplies:
		return boolean(!e.holds(t.operands[0]) || e.holds(t.operands[1]))
	case opChoose:
		if e.holds(t.operands[0]) {
			return e.value(t.operands[1])
		}
		return e.value(t.operands[2])
	}
	if t.op.compares() {
		return boolean(e.compare(t))
	}
	return e.calculate(t)
}

func (e *evaluator) compare(t *term) bool {
	return e.relate(t, e.value(t.operands[0]), e.value(t.operands[1]))
}

// relate is compare, given the values of the operands.
func (e *evaluator) relate(t *term, a, b label.Value) bool {
	left, right := t.operands[0], t.operands[1]
	ordering := t.op != opEqual && t.op != opUnequal
	switch {
	case a.Kind == label.Absent || b.Kind == label.Absent:
		return false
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
		return e.guess(t.operands[0]).not().or(e.guess(t.operands[1]).not()).not()
	case opImplies:
		return e.guess(t.operands[0]).not().or(e.guess(t.operands[1]))
	}
	return Undecided
}
