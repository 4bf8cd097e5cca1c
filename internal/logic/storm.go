package logic

import (
	"context"

	"github.com/odds/odds/label"
)

// RewriteForStorm is [Query.Rewrite] for Storm and a model without variables.
//
// Storm's formulas (see its FormulaParserGrammar) join labels and thresholds with
// !, & and | alone. They have no arithmetic on results, no W or R, and no bound on G.
func (q *Query) RewriteForStorm(ctx context.Context, names Namer) ([]string, error) {
	return q.rewrite(ctx, names, true)
}

// stormFilters gives Storm's name for each filter that it can answer.
var stormFilters = map[string]string{
	"min": "min", "max": "max", "sum": "sum", "+": "sum", "avg": "avg", "count": "count",
	"forall": "forall", "&": "forall", "exists": "exists", "|": "exists", "state": "values", "printall": "values",
}

// mirrored gives the relation that holds with its operands swapped.
var mirrored = map[operator]operator{
	opLess: opGreater, opAtMost: opAtLeast, opAtLeast: opAtMost, opGreater: opLess, opEqual: opEqual, opUnequal: opUnequal,
}

// maxDoublings limits the nesting of operators that are spelled with an operand twice.
const maxDoublings = 10

// A stormWriter spells a rewritten term with the operators that Storm has.
type stormWriter struct {
	*rewriter
	doublings int
}

func negation(t *term) *term {
	if t.op == opNot {
		return t.operands[0]
	}
	return join(opNot, t)
}

func (w stormWriter) property(t *term) *term {
	if t.op != opFilter {
		return w.value(t)
	}
	filter := t.with(w.value(t.operands[0]), w.formula(t.operands[1]))
	filter.text = stormFilters[t.text]
	if filter.text == "" {
		return w.refuse(t, "Storm cannot answer the filter "+t.text)
	}
	return filter
}

func (w stormWriter) value(t *term) *term {
	if t.op.measures() {
		return w.measure(t)
	}
	return w.formula(t)
}

func (w stormWriter) measure(t *term) *term {
	t = t.with(w.formulas(t.operands)...)
	if t.op == opProbability && needsAutomaton(t.operands[0]) {
		t.operands[0] = join(opNot, join(opNot, t.operands[0]))
	}
	return t
}

// needsAutomaton reports a path that Storm answers only as part of an LTL formula.
// Alone, its bounds need an upper end, and it does not stop an until that fails early.
func needsAutomaton(path *term) bool {
	if !path.op.temporal() || path.limits == nil || path.limits.window.Lower == nil {
		return false
	}
	return path.op == opUntil || path.limits.window.Upper == nil
}

func (w stormWriter) formulas(terms []*term) []*term {
	spelled := make([]*term, len(terms))
	for i, t := range terms {
		spelled[i] = w.formula(t)
	}
	return spelled
}

// formula spells what is true or false, of a state or of a run.
func (w stormWriter) formula(t *term) *term {
	switch {
	case w.unfit != nil, t.op == opLabel, t.op == opConstant && t.value.Kind == label.Bool:
		return t
	case t.op == opThreshold:
		return t.with(w.measure(t.operands[0]), t.operands[1])
	case t.op.compares() && t.operands[0].op == opConstant && t.operands[1].op.measures():
		return w.comparison(mirrored[t.op], t.operands[1], t.operands[0])
	case t.op.compares() && t.operands[0].op.measures() && t.operands[1].op == opConstant:
		return w.comparison(t.op, t.operands[0], t.operands[1])
	case t.op == opFilter:
		return w.refuse(t, "Storm has no filter inside a formula")
	case t.op.temporal():
		return w.temporal(t)
	case t.op == opNot, t.op == opAnd, t.op == opOr:
		return t.with(w.formulas(t.operands)...)
	case t.op == opImplies:
		return join(opOr, negation(w.formula(t.operands[0])), w.formula(t.operands[1]))
	case t.op == opIff, t.op == opEqual:
		both := w.twice(t)
		return choice(both[0], both[1], negation(both[1]))
	case t.op == opUnequal:
		both := w.twice(t)
		return choice(both[0], negation(both[1]), both[1])
	case t.op == opChoose:
		parts := w.twice(t)
		return choice(parts[0], parts[1], parts[2])
	}
	return w.refuse(t, "it takes arithmetic on results, which Storm lacks")
}

func choice(condition, then, otherwise *term) *term {
	return join(opOr, join(opAnd, condition, then), join(opAnd, negation(condition), otherwise))
}

// twice spells the operands of an operator whose own spelling repeats them.
func (w stormWriter) twice(t *term) []*term {
	w.doublings++
	if w.doublings > maxDoublings {
		w.refuse(t, "it is too long in the operators that Storm has")
	}
	return w.formulas(t.operands)
}

func (w stormWriter) comparison(relation operator, measure, bound *term) *term {
	threshold := func(relation operator) *term {
		return &term{op: opThreshold, relation: relation, operands: []*term{measure, bound}}
	}
	switch relation {
	case opEqual:
		return join(opAnd, w.twice(join(opAnd, threshold(opAtLeast), threshold(opAtMost)))...)
	case opUnequal:
		return join(opOr, w.twice(join(opOr, threshold(opLess), threshold(opGreater)))...)
	}
	return w.formula(threshold(relation))
}

func (w stormWriter) temporal(t *term) *term {
	bounded := func(op operator, operands ...*term) *term {
		if t.limits != nil && t.limits.window.UpperOpen && t.limits.window.Upper.Sign() == 0 {
			return truth(false) // no step is looked at, which is an error in Storm
		}
		return &term{op: op, limits: t.limits, operands: operands}
	}
	if t.op == opWeakUntil {
		both := w.twice(t)
		a, b := both[0], both[1]
		return negation(bounded(opUntil, join(opAnd, a, negation(b)), join(opAnd, negation(a), negation(b))))
	}
	operands := w.formulas(t.operands)
	switch {
	case t.op == opRelease:
		return negation(bounded(opUntil, negation(operands[0]), negation(operands[1])))
	case t.op == opAlways && t.limits != nil:
		return negation(bounded(opEventually, negation(operands[0])))
	}
	return bounded(t.op, operands...)
}

// stormConditional rewrites P with a condition, which Storm has only in the form F a || F b.
func (r *rewriter) stormConditional(t *term, s side) *term {
	if s != same {
		return r.refuse(t, "its bounds on a partial chain take a quotient, which Storm lacks")
	}
	for _, path := range t.operands {
		if path.op != opEventually || path.limits != nil || path.operands[0].path {
			return r.refuse(t, "Storm has conditions only in the form F a || F b")
		}
	}
	return t.with(r.run(nil, t.operands[0], s), r.run(nil, t.operands[1], s))
}
