package logic

import (
	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/label"
)

// predicate returns a test of one formula that is quick to call in every state.
// Where the formula is unknown, the test gives lenient.
func (e *evaluator) predicate(t *term, lenient bool) func() bool {
	switch t.op {
	case expr.Label:
		return func() bool {
			return e.model.holds(t.value.Text, e.state, e.bytes) || lenient && !e.model.inScope(t.value.Text, e.bytes)
		}
	case expr.Not:
		a := e.predicate(t.operands[0], !lenient)
		return func() bool { return !a() }
	case expr.And:
		a, b := e.predicate(t.operands[0], lenient), e.predicate(t.operands[1], lenient)
		return func() bool { return a() && b() }
	case expr.Or:
		a, b := e.predicate(t.operands[0], lenient), e.predicate(t.operands[1], lenient)
		return func() bool { return a() || b() }
	case expr.Implies:
		a, b := e.predicate(t.operands[0], !lenient), e.predicate(t.operands[1], lenient)
		return func() bool { return !a() || b() }
	}
	if t.op.IsComparison() && t.operands[0].op == expr.Variable && t.operands[1].op == expr.Constant {
		if constant := t.operands[1].value; constant.Kind == label.Int && constant.Number.IsInt() {
			return e.againstInteger(t, lenient)
		}
	}
	return func() bool { return e.test(t).settled(lenient) }
}

func (e *evaluator) againstInteger(t *term, lenient bool) func() bool {
	observer, name, constant := e.model.Observer, t.operands[0].text, t.operands[1].value.Number.Num()
	return func() bool {
		value := observer.Value(name, e.bytes)
		if value.Kind == label.Int && value.Number.IsInt() {
			return t.op.Accepts(value.Number.Num().Cmp(constant))
		}
		return e.compare(t, value, t.operands[1].value).settled(lenient)
	}
}
