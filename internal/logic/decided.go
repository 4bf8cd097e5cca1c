package logic

import (
	"slices"

	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/label"
)

// Decided returns a test for the states whose transitions cannot matter to the
// answer, such as the goal of an F. It returns nil unless the property is one P
// over F, G or U with no lower bound, or one R over F, with no operator inside.
// The test is not safe for concurrent use.
func (p *Property) Decided(observer label.Observer) func(state []byte) bool {
	deciding := p.path()
	if deciding == nil {
		deciding = p.measure()
	} else if !deciding.op.IsTemporal() || deciding.limits != nil && deciding.limits.window.Lower != nil {
		return nil
	}
	if !slices.Contains([]expr.Op{expr.Eventually, expr.Always, expr.Until, expr.ReachReward}, deciding.op) ||
		slices.ContainsFunc(deciding.operands, func(t *term) bool { return t.path || t.computed }) ||
		slices.ContainsFunc(p.Needs().Labels, fromGraph) {
		return nil
	}
	e := &evaluator{model: &Model{Observer: observer}}
	first, last := e.memoized(deciding.operands[0]), e.memoized(deciding.operands[len(deciding.operands)-1])
	return func(state []byte) bool {
		e.bytes, e.err = state, nil
		decided := last() != (deciding.op == expr.Always) || deciding.op == expr.Until && !first()
		return decided && e.err == nil
	}
}
