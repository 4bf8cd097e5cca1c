package logic

import (
	"cmp"
	"errors"
	"math"

	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/label"
)

// maxBits limits a fraction in a property.
const maxBits = interval.MaxBits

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
	case expr.Label:
		if !e.model.inScope(t.value.Text, e.bytes) {
			return Undecided
		}
		return verdict(e.model.holds(t.value.Text, e.state, e.bytes))
	case expr.Not:
		return e.test(t.operands[0]).not()
	case expr.And, expr.Or, expr.Implies, expr.Iff:
		return e.connect(t)
	}
	if t.op.IsComparison() {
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
	if t.op == expr.Implies {
		first = first.not()
	}
	switch {
	case t.op == expr.Iff:
		second := e.test(t.operands[1])
		return first.and(second).or(first.not().and(second.not()))
	case first == verdict(t.op != expr.And):
		return first
	case t.op == expr.And:
		return first.and(e.test(t.operands[1]))
	}
	return first.or(e.test(t.operands[1]))
}

func (e *evaluator) value(t *term) label.Value {
	switch {
	case t.op == expr.Constant:
		return t.value
	case t.op == expr.Variable:
		return e.model.Observer.Value(t.text, e.bytes)
	case t.op == expr.Choose:
		switch e.test(t.operands[0]) {
		case Holds:
			return e.value(t.operands[1])
		case Fails:
			return e.value(t.operands[2])
		}
	case t.op.IsArithmetic():
		return e.calculate(t)
	default:
		if v := e.test(t); v != Undecided {
			return boolean(v == Holds)
		}
	}
	return label.Value{}
}

// calculate applies an arithmetic operator, without rounding.
func (e *evaluator) calculate(t *term) label.Value {
	operands, other := make([]label.Value, 0, 2), false
	for _, operand := range t.operands {
		value := e.number(operand)
		if value.Kind == label.Absent {
			return value
		}
		operands, other = append(operands, value), other || value.Kind == label.Other
	}
	if other {
		return label.Value{Kind: label.Other}
	}
	result, err := expr.CalculateValues(t.op, t.kind, maxBits, operands)
	switch {
	case errors.Is(err, expr.ErrRounded):
		return e.fail(t, "this number is irrational, or has more than %d bits", maxBits)
	case err != nil:
		return e.fail(t, "%v", err)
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
	ordering := t.op != expr.Equal && t.op != expr.Unequal
	switch {
	case a.Kind == label.Other && b.Kind == label.Other && !ordering:
		e.fail(t, "on some path neither side of %s is a boolean, a number or a string; compare them in a label", t.text)
		return false
	case a.Kind == label.Other || b.Kind == label.Other:
		return t.op == expr.Unequal
	case ordering && (!compatible(a.Kind, b.Kind) || a.Kind == label.Bool):
		e.fail(t, "%s meets %s and %s on some path", t.text, kindName(a.Kind), kindName(b.Kind))
		return false
	case !compatible(a.Kind, b.Kind): // an interface that holds another type
		return t.op == expr.Unequal
	case a.Kind == label.Bool:
		return (a.Bool == b.Bool) == (t.op == expr.Equal)
	case a.Kind == label.String:
		return t.op.Accepts(cmp.Compare(a.Text, b.Text))
	}
	if left.op == expr.Variable && a.Number == nil && right.isRational() {
		b = nearestFloat(b, left.bits)
	} else if right.op == expr.Variable && b.Number == nil && left.isRational() {
		a = nearestFloat(a, right.bits)
	}
	if a.Number == nil && b.Number == nil && !isNaN(a) && !isNaN(b) { // two floats need no fractions
		return t.op.Accepts(cmp.Compare(a.Float, b.Float))
	}
	return expr.Compare(t.op, expr.RealOf(a), expr.RealOf(b))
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

// guess evaluates t, in Kleene's logic, in a state of which only the labels that
// come from the graph are known.
func (e *evaluator) guess(t *term) Verdict {
	switch t.op {
	case expr.Constant:
		return verdict(t.value.Bool)
	case expr.Label:
		if name := t.value.Text; name == label.Init || name == label.Unexplored && !e.model.OwnUnexplored {
			return verdict(e.model.holds(name, e.state, nil))
		}
	case expr.Not:
		return e.guess(t.operands[0]).not()
	case expr.Or:
		return e.guess(t.operands[0]).or(e.guess(t.operands[1]))
	case expr.And:
		return e.guess(t.operands[0]).and(e.guess(t.operands[1]))
	case expr.Implies:
		return e.guess(t.operands[0]).not().or(e.guess(t.operands[1]))
	}
	return Undecided
}
