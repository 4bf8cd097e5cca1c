package logic

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/label"
)

// maxTerms limits a property with its definitions written out.
const maxTerms = 1 << 17

// A binder gives meaning to the terms of one property.
type binder struct {
	Scope
	file      *File
	expanding []string // the definitions being written out
	terms     int
}

var functions = map[string]struct {
	op          operator
	least, most int
}{
	"min": {opMin, 1, math.MaxInt}, "max": {opMax, 1, math.MaxInt},
	"floor": {opFloor, 1, 1}, "ceil": {opCeil, 1, 1}, "round": {opRound, 1, 1},
	"pow": {opPow, 2, 2}, "mod": {opMod, 2, 2}, "log": {opLog, 2, 2},
}

// bindAs binds a term that must have the given kind; Float admits any number.
func (s *binder) bindAs(t *term, want label.Kind) error {
	if err := s.bind(t); err != nil {
		return err
	}
	return t.require(want)
}

func (t *term) require(want label.Kind) error {
	if !compatible(t.kind, want) {
		return t.fault("%s is %s, but %s is needed here", t.describe(), kindName(t.kind), kindName(want))
	}
	return nil
}

// bind resolves the names in a state formula, checks its types, and folds what
// is constant.
func (s *binder) bind(t *term) error {
	if err := s.bindPath(t); err != nil || !t.path {
		return err
	}
	for !t.op.temporal() {
		t = t.operands[slices.IndexFunc(t.operands, func(o *term) bool { return o.path })]
	}
	return t.fault("%s makes a path formula, which belongs directly in P=? [ ... ]", t.text)
}

// bindPath is bind for a formula that may have temporal operators.
func (s *binder) bindPath(t *term) error {
	s.terms++
	if err := s.checkSize(t); err != nil {
		return err
	}
	if expanded, err := s.expand(t); expanded || err != nil {
		return err
	}
	if err := s.resolve(t); err != nil {
		return err
	}
	constant := len(t.operands) > 0 && t.op < opThreshold
	for _, operand := range t.operands {
		constant = constant && (operand.op == opConstant || operand.op == opIrrational)
		t.computed = t.computed || operand.computed
		t.path = t.path || operand.path && t.op != opProbability
	}
	if t.text == "||" && t.path {
		return t.fault("|| between path formulas can be read in two ways; write | for or, and F a || F b, without parentheses, for a condition")
	}
	if !constant {
		return nil
	}
	return fold(t)
}

func (s *binder) checkSize(t *term) error {
	if s.terms > maxTerms {
		return t.fault("with its definitions written out, the property has more than %d terms", maxTerms)
	}
	return nil
}

func fold(t *term) error {
	if !t.computed {
		var constant evaluator
		t.value = constant.value(t)
		if constant.err != nil {
			return constant.err
		}
		t.op, t.operands = opConstant, nil
		return nil
	}
	if t.op < opNegate {
		return nil
	}
	operands := make([]interval.Interval, len(t.operands))
	for i, operand := range t.operands {
		operands[i] = operand.within
		if operand.op == opConstant {
			operands[i] = interval.Point(interval.Rat(operand.value.Number))
		}
	}
	result, err := apply(t.op, operands)
	if err != nil {
		return t.fault("%v", err)
	}
	t.op, t.operands, t.within = opIrrational, nil, result
	if exact := result.Exact(); exact != nil {
		t.op, t.computed, t.value = opConstant, false, label.Value{Kind: t.kind, Number: exact}
	}
	return nil
}

func (s *binder) bindEvents(t *term) error {
	t.kind = label.Bool
	for _, operand := range t.operands {
		if err := s.bindPath(operand); err != nil {
			return err
		}
		if err := operand.require(label.Bool); err != nil {
			return err
		}
	}
	return nil
}

func (s *binder) resolve(t *term) error {
	switch t.op {
	case opConstant:
		t.kind = t.value.Kind
		return nil
	case opQuoted:
		return s.resolveLabel(t)
	case opVariable:
		return s.resolveVariable(t)
	case opNot, opAnd, opOr, opIff, opImplies:
		return s.bindEvents(t)
	case opChoose:
		return s.resolveChoice(t)
	case opThreshold:
		return s.resolveThreshold(t)
	case opFilter:
		return s.resolveFilter(t)
	case opCall:
		if err := resolveFunction(t); err != nil {
			return err
		}
	}
	switch {
	case t.op.compares():
		return s.resolveComparison(t)
	case t.op.measures():
		return s.resolveMeasure(t)
	case t.op.temporal():
		t.path = true
		return cmp.Or(s.resolveLimits(t), s.bindEvents(t))
	}
	return s.resolveArithmetic(t)
}

func (s *binder) bindOperands(t *term, want label.Kind) error {
	for _, operand := range t.operands {
		if err := s.bindAs(operand, want); err != nil {
			return err
		}
	}
	return nil
}

func resolveFunction(t *term) error {
	function, ok := functions[t.text]
	switch {
	case !ok:
		return t.fault("unknown function %s%s", abridge(t.text), suggest.Hint(t.text, slices.Sorted(maps.Keys(functions))))
	case len(t.operands) < function.least || len(t.operands) > function.most:
		return t.fault("%s takes %d arguments, not %d", t.text, function.least, len(t.operands))
	}
	t.op = function.op
	return nil
}

func (s *binder) resolveArithmetic(t *term) error {
	if err := s.bindOperands(t, label.Float); err != nil {
		return err
	}
	t.kind = label.Int
	for _, operand := range t.operands {
		if operand.kind == label.Float {
			if t.op == opMod {
				return operand.fault("mod takes integers")
			}
			t.kind = label.Float
		}
	}
	switch t.op {
	case opDivide:
		t.kind = label.Float
	case opLog:
		t.kind, t.computed = label.Float, true
	case opPow:
		t.computed = t.operands[1].kind != label.Int
	case opFloor, opCeil, opRound:
		t.kind = label.Int
	}
	return nil
}

func (s *binder) resolveChoice(t *term) error {
	then, otherwise := t.operands[1], t.operands[2]
	if err := s.bindAs(t.operands[0], label.Bool); err != nil {
		return err
	}
	if err := s.bindPair(t, then, otherwise); err != nil {
		return err
	}
	t.kind = then.kind
	if t.kind == label.Absent || otherwise.kind == label.Float {
		t.kind = otherwise.kind
	}
	if t.operands[0].computed && (t.kind == label.String || t.kind == label.Absent) {
		return t.fault("a choice that depends on a result must be between numbers or booleans")
	}
	return nil
}

func (s *binder) resolveComparison(t *term) error {
	left, right := t.operands[0], t.operands[1]
	if err := s.bindPair(t, left, right); err != nil {
		return err
	}
	if t.op != opEqual && t.op != opUnequal && (left.kind == label.Bool || right.kind == label.Bool) {
		return t.fault("%s cannot order booleans", t.text)
	}
	t.kind = label.Bool
	return nil
}

// bindPair binds two operands that must be alike. Quotes mean text beside
// something that may be a string, and a label or a property anywhere else.
func (s *binder) bindPair(t, left, right *term) error {
	first, second := left, right
	if first.op == opQuoted {
		first, second = second, first
	}
	if err := s.bind(first); err != nil {
		return err
	}
	if second.op == opQuoted && first.kind != label.Bool && (first.kind == label.String || s.file.titled[second.value.Text] == nil) {
		second.op = opConstant
	}
	if err := s.bind(second); err != nil {
		return err
	}
	if !compatible(left.kind, right.kind) {
		return t.fault("%s has %s on one side and %s on the other", t.text, kindName(left.kind), kindName(right.kind))
	}
	return nil
}

func isNumber(kind label.Kind) bool { return kind == label.Int || kind == label.Float }

func compatible(a, b label.Kind) bool {
	return a == b || a == label.Absent || b == label.Absent || isNumber(a) && isNumber(b)
}

func kindName(kind label.Kind) string {
	switch kind {
	case label.Bool:
		return "a boolean"
	case label.String:
		return "a string"
	}
	return "a number"
}

func (t *term) describe() string {
	if t.op == opVariable || t.op == opLabel {
		return t.text
	}
	return "this"
}
