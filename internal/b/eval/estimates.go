package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/b/syntax"
	"github.com/odds/odds/internal/b/value"
)

// An estimate holds each value that an expression can have, where it is defined, once a puzzle is solved.
type estimate struct {
	form  form
	value value.Value // the one value, or the set of candidates
	span  interval
	shape *shape
	set   *setBounds
	pair  *[2]estimate
}

// A form says which field of an estimate is set.
type form uint8

const (
	unknownForm   form = iota // it could be anything
	undefinedForm             // it has no value at all
	exactForm
	candidatesForm
	spanForm
	shapeForm
	setForm
	pairForm
)

var undefined = estimate{form: undefinedForm}

func exact(v value.Value) estimate          { return estimate{form: exactForm, value: v} }
func among(candidates value.Value) estimate { return estimate{form: candidatesForm, value: candidates} }
func spanning(r interval) estimate          { return estimate{form: spanForm, span: r} }

type estimation func(*puzzle) estimate

// An estimator compiles the conjuncts of a goal for puzzles.
type estimator struct {
	goal
	estimations map[*model.Expr]estimation
	judges      map[*model.Expr]*judge
	demands     map[*model.Expr]demand
	clauses     map[*model.Expr][]*model.Expr
	binders     map[*model.Expr]*cases
	definitions map[*model.Symbol]*model.Expr
	steps       map[string]*step // by the symbols that a puzzle decides
}

func newEstimator(g goal) *estimator {
	x := &estimator{
		goal: g, estimations: map[*model.Expr]estimation{}, judges: map[*model.Expr]*judge{}, binders: map[*model.Expr]*cases{},
		demands: map[*model.Expr]demand{}, clauses: map[*model.Expr][]*model.Expr{},
		definitions: map[*model.Symbol]*model.Expr{}, steps: map[string]*step{},
	}
	for _, c := range g.pending {
		for side, name := range c.Operands {
			if c.Op == "=" && name.Op == syntax.Identifier && x.definitions[name.Symbol] == nil {
				x.definitions[name.Symbol] = c.Operands[1-side]
			}
		}
	}
	return x
}

// after returns the step that follows once some symbols have values.
func (x *estimator) after(symbols []*model.Symbol) *step {
	key := fmt.Sprint(each(symbols, func(s *model.Symbol) int { return slices.Index(x.unknowns, s) }))
	return cached(x.steps, key, func(string) *step {
		return x.binding(&model.Expr{Operands: each(symbols, func(s *model.Symbol) *model.Expr { return model.Name(s, s.Pos) })}).later()
	})
}

func (p *puzzle) note(cell *shape) {
	if cell.open > 0 && cell.readIn != p.evaluation {
		cell.readIn = p.evaluation
		p.read = append(p.read, cell)
	}
}

// view leaves a set as a shape, so that only the cells that are used count as read.
func (p *puzzle) view(s *shape) estimate {
	if s.isCell && s.open == 0 {
		return exact(s.options[0])
	} else if s.isCell {
		p.note(s)
	}
	return estimate{form: shapeForm, shape: s}
}

// exactly returns the value of an estimate, if it has only one.
func (p *puzzle) exactly(a estimate) (v value.Value, ok bool) {
	switch {
	case a.form == exactForm:
		return a.value, true
	case a.shape != nil && a.shape.open == 0:
		return a.shape.value(), true
	case a.shape != nil:
		a.shape.eachCell(p.note)
	case a.form == spanForm:
		return value.Int(a.span.Low), a.span.Low == a.span.High
	case a.set != nil:
		return a.set.must, a.set.must.Size() >= a.set.most && a.set.must.Listed()
	}
	return v, false
}

// candidatesOf returns a set with each value of an estimate, or Unset.
func (p *puzzle) candidatesOf(a estimate) value.Value {
	if v, ok := p.exactly(a); ok {
		return value.SetOf(v)
	}
	switch {
	case a.shape != nil:
		return a.shape.candidates()
	case a.form == spanForm:
		return a.span.Set()
	case a.form == candidatesForm:
		return a.value
	case a.pair != nil:
		if left, right := p.candidatesOf(a.pair[0]), p.candidatesOf(a.pair[1]); left != value.Unset && right != value.Unset {
			return value.Times(left, right)
		}
	}
	return value.Unset
}

func (p *puzzle) spanOf(a estimate) interval {
	switch {
	case a.form == exactForm:
		return point(a.value)
	case a.form == spanForm:
		return a.span
	case a.shape != nil && a.shape.options != nil:
		return hull(point(a.shape.options[0]), point(a.shape.options[len(a.shape.options)-1]))
	case a.shape != nil:
		return between(a.shape.span.Low, a.shape.span.High)
	case a.form == candidatesForm && a.value.Size() > 0:
		return extent(a.value)
	}
	return value.Integers
}

func (p *puzzle) boundsOf(a estimate) setBounds {
	if v, ok := p.exactly(a); ok {
		return exactly(v)
	}
	switch {
	case a.set != nil:
		return *a.set
	case a.shape != nil && !a.shape.isCell:
		return a.shape.setBounds()
	}
	if sets := p.candidatesOf(a); sets != value.Unset && sets.Size() > 0 && sets.Size() <= mostOptions {
		may := value.UnionOf(sets)
		return setBounds{value.IntersectionOf(sets), may, may.Size()}
	}
	return anySet
}

func boundedBy(b setBounds) estimate {
	if b.may != value.Unset {
		b.most = min(b.most, b.may.Size())
	}
	return estimate{form: setForm, set: &b}
}

// concretely evaluates what has no unknowns left.
func concretely(evaluate expression) estimate {
	v, defined := attempt(value.Undefined, evaluate)
	if !defined {
		return undefined
	}
	return exact(v)
}

func (x *estimator) estimation(e *model.Expr) estimation { return cached(x.estimations, e, x.compile) }

func (x *estimator) compile(e *model.Expr) estimation {
	if x.known(e) {
		get := x.m.expression(e)
		if x.m.plainSlot(e) != nil || e.Op == syntax.Number || e.Op == model.Element {
			return func(*puzzle) estimate { return exact(get()) }
		}
		return func(*puzzle) estimate { return concretely(get) }
	}
	switch e.Op {
	case syntax.Identifier:
		return func(p *puzzle) estimate { return p.name(e.Symbol) }
	case "bool":
		return x.conditional(e.Operands[0], func(*puzzle) estimate { return exact(yesOrNo[1]) }, func(*puzzle) estimate { return exact(yesOrNo[0]) })
	case "IF":
		return x.conditional(e.Operands[0], x.estimation(e.Operands[1]), x.estimation(e.Operands[2]))
	case "+", "-", "*":
		return x.arithmetic(e)
	case syntax.Apply:
		return x.application(e)
	case syntax.SuchThat, "%":
		return x.gathering(e)
	case "SIGMA", "PI":
		return x.total(e)
	case "LET", "UNION", "INTER":
		return func(p *puzzle) estimate { return p.onceBound(e) }
	}
	if e.Op == syntax.Image && e.Operands[0].Op == "~" {
		return x.preimage(e)
	}
	return x.operation(e)
}

func (x *estimator) operation(e *model.Expr) estimation {
	operands, apply := each(e.Operands, x.estimation), x.concreteOperator(e)
	return func(p *puzzle) estimate {
		var few [2]estimate
		parts := few[:0]
		for _, operand := range operands {
			parts = append(parts, operand(p))
			if parts[len(parts)-1].form == undefinedForm {
				return undefined
			}
		}
		switch f := parts[0].shape; {
		case e.Op != "dom" || f == nil || f.images == nil:
		case f.keySet == nil:
			return exact(value.Sorted(f.keys))
		default:
			return p.view(f.keySet)
		}
		return p.operator(e, parts, apply)
	}
}

// onceBound evaluates an expression if its unknowns are decided.
func (p *puzzle) onceBound(e *model.Expr) estimate {
	if p.bind(e) {
		return concretely(p.m.expression(e))
	}
	return estimate{}
}

func (x *estimator) arithmetic(e *model.Expr) estimation {
	left, right, apply := x.estimation(e.Operands[0]), x.estimation(e.Operands[1]), binaryOperators[e.Op]
	return func(p *puzzle) estimate {
		switch a, b := left(p), right(p); {
		case a.form == undefinedForm || b.form == undefinedForm:
			return undefined
		case a.form == exactForm && b.form == exactForm:
			return exact(apply(a.value, b.value))
		default:
			return spanning(arithmetic(e.Op, p.spanOf(a), p.spanOf(b)))
		}
	}
}

// application reads only those images of an unknown function that the argument may stand for.
func (x *estimator) application(e *model.Expr) estimation {
	function, argument, apply := x.estimation(e.Operands[0]), x.estimation(e.Operands[1]), x.concreteOperator(e)
	return func(p *puzzle) estimate {
		f, key := function(p), argument(p)
		if f.form == undefinedForm || key.form == undefinedForm {
			return undefined
		}
		v, isKnown := p.exactly(key)
		switch isFunction := f.shape != nil && f.shape.images != nil; {
		case isFunction && isKnown:
			return p.image(f.shape, v)
		case f.form == exactForm && isKnown:
			return concretely(func() value.Value { return value.Apply(f.value, v) })
		case isFunction && e.Type.Is(model.Integer):
			if keys := p.candidatesOf(key); keys != value.Unset && keys.Size() <= mostOptions {
				return p.imageSpan(f.shape, keys)
			}
		}
		return p.operator(e, []estimate{f, key}, apply)
	}
}

func (p *puzzle) imageSpan(f *shape, keys value.Value) estimate {
	all := undefined
	for _, key := range keys.Items() {
		switch image := p.image(f, key); {
		case image.form == undefinedForm:
		case all.form == undefinedForm:
			all = spanning(p.spanOf(image))
		default:
			all = spanning(hull(all.span, p.spanOf(image)))
		}
	}
	return all
}

func (x *estimator) concreteOperator(e *model.Expr) func([]value.Value) value.Value {
	if f := unaryOperator(e, x.m.count); f != nil {
		return func(operands []value.Value) value.Value { return f(operands[0]) }
	}
	if f := binaryOperator(e, x.m.count); f != nil {
		return func(operands []value.Value) value.Value { return f(operands[0], operands[1]) }
	}
	if e.Op == syntax.Field {
		return func(operands []value.Value) value.Value { return operands[0].Field(e.Index) }
	}
	return listOperator(e)
}

// name reads an unknown from its shape, or else from an equation for it.
func (p *puzzle) name(symbol *model.Symbol) estimate {
	if s := p.shapes[symbol]; s != nil {
		return p.view(s)
	}
	definition := p.definitions[symbol]
	if definition == nil || p.defining[symbol] {
		return estimate{}
	}
	p.defining[symbol] = true
	defer delete(p.defining, symbol)
	return p.estimation(definition)(p)
}

// bind puts the unknowns of an expression into their slots, and reports whether all are decided.
func (p *puzzle) bind(e *model.Expr) bool {
	for _, symbol := range p.m.free(e) {
		if !p.unbound[symbol] {
			continue
		}
		v, ok := p.exactly(p.name(symbol))
		if !ok {
			return false
		}
		*p.m.slot(symbol) = v
	}
	return true
}

func (p *puzzle) image(f *shape, key value.Value) estimate {
	i, found := f.keyIndex(key)
	if !found || f.present != nil && !f.present[i].mayBe(value.Bool(true)) {
		return undefined
	}
	if f.present != nil {
		p.note(f.present[i])
	}
	return p.view(f.images[i])
}

func (x *estimator) conditional(condition *model.Expr, then, otherwise estimation) estimation {
	test := x.judge(condition)
	return func(p *puzzle) estimate {
		switch test.truth(p) {
		case canHold:
			return then(p)
		case canFail:
			return otherwise(p)
		case either:
			if a, b := p.candidatesOf(then(p)), p.candidatesOf(otherwise(p)); a != value.Unset && b != value.Unset {
				return among(value.Union(a, b))
			}
			return estimate{}
		}
		return undefined
	}
}

func (p *puzzle) operator(e *model.Expr, parts []estimate, apply func([]value.Value) value.Value) estimate {
	values, known := make([]value.Value, len(parts)), true
	for i, part := range parts {
		v, ok := p.exactly(part)
		values[i], known = v, known && ok
	}
	if known {
		return concretely(func() value.Value { return apply(values) })
	}
	switch e.Op {
	case "/", "mod", "**":
		return spanning(arithmetic(e.Op, p.spanOf(parts[0]), p.spanOf(parts[1])))
	case syntax.Negate:
		return spanning(negated(p.spanOf(parts[0])))
	case "|->":
		return estimate{form: pairForm, pair: &[2]estimate{parts[0], parts[1]}}
	case "card", "size":
		return spanning(p.boundsOf(parts[0]).sizes())
	case "min", "max":
		return spanning(p.boundsOf(parts[0]).extreme(e.Op == "min"))
	case "..":
		low, high := p.spanOf(parts[0]), p.spanOf(parts[1])
		sure := interval{Low: 1, High: 0}
		if !isInfinite(low.High) && !isInfinite(high.Low) {
			sure = interval{Low: low.High, High: high.Low}
		}
		return boundedBy(setBounds{sure.Set(), interval{Low: low.Low, High: high.High}.Set(), math.Inf(1)})
	case syntax.SetOf:
		var g gatherer
		for _, part := range parts {
			g.add(p, part, true)
		}
		return g.estimate()
	case syntax.Apply:
		if f, keys := p.boundsOf(parts[0]), p.candidatesOf(parts[1]); f.may != value.Unset && keys != value.Unset && f.may.Listed() {
			return p.applied(f, keys)
		}
	}
	if signs := polarities[e.Op]; signs != "" {
		return p.monotone(e, signs, each(parts, p.boundsOf), apply)
	}
	return estimate{}
}

// applied knows that where f(x) is defined, a pair that f surely has is the one.
func (p *puzzle) applied(f setBounds, keys value.Value) estimate {
	images := value.Image(f.may, keys)
	if keys.Size() == 1 && value.InDomain(f.must, keys.Items()[0]) {
		images = value.Image(f.must, keys)
	}
	switch images.Size() {
	case 0:
		return undefined
	case 1:
		return exact(images.Items()[0])
	}
	return among(images)
}

func totalOperator(e *model.Expr) (op syntax.Op, neutral interval) {
	if e.Op == "PI" {
		return "*", between(1, 1)
	}
	return "+", between(0, 0)
}

// total estimates a sum or a product, case by case.
func (x *estimator) total(e *model.Expr) estimation {
	cases := x.cases(e)
	condition, term := x.judge(cases.rest), x.estimation(e.Operands[1])
	op, neutral := totalOperator(e)
	return func(p *puzzle) estimate {
		total := neutral
		if cases.few(p, func() bool {
			total = arithmetic(op, total, p.termSpan(condition.truth(p), term, neutral))
			return true
		}) {
			return spanning(total)
		}
		return p.onceBound(e)
	}
}

// termSpan holds what one case adds to a total.
func (p *puzzle) termSpan(counts truth, term estimation, neutral interval) interval {
	switch counts {
	case canHold:
		return p.spanOf(term(p))
	case either:
		return hull(neutral, p.spanOf(term(p)))
	}
	return neutral
}
