package property

import "github.com/odds/odds/label"

// predicate returns holds for one formula, in a form that is quick to call in
// every state.
func (e *evaluator) predicate(t *term) func() bool {
	switch t.op {
	case opLabel:
		return func() bool { return e.model.holds(t.value.Text, e.state, e.bytes) }
	case opNot:
		a := e.predicate(t.operands[0])
		return func() bool { return !a() }
	case opAnd:
		a, b := e.predicate(t.operands[0]), e.predicate(t.operands[1])
		return func() bool { return a() && b() }
	case opOr:
		a, b := e.predicate(t.operands[0]), e.predicate(t.operands[1])
		return func() bool { return a() || b() }
	}
	if t.op.compares() && t.operands[0].op == opVariable && t.operands[1].op == opConstant {
		if constant := t.operands[1].value; constant.Kind == label.Int && constant.Number.IsInt() {
			return e.againstInteger(t)
		}
	}
	return func() bool { return e.holds(t) }
}

func (e *evaluator) againstInteger(t *term) func() bool {
	observer, name, constant := e.model.Observer, t.operands[0].text, t.operands[1].value.Number.Num()
	return func() bool {
		value := observer.Value(name, e.bytes)
		if value.Kind == label.Int && value.Number.IsInt() {
			return t.op.accepts(value.Number.Num().Cmp(constant))
		}
		return e.relate(t, value, t.operands[1].value)
	}
}
