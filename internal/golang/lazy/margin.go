package lazy

import (
	"math"

	"github.com/odds/odds/internal/num/rational"
)

// Rounding moves the point at which a comparison cuts a draw. Where it moves it
// so little that no probability changes by 1e-9 of itself, or else by 1e-15, the
// draw is cut at the ideal point. Each part then has a margin at that end, in
// which Go may really take the other side. What happens only there is left out.
const (
	relativeTolerance = 1e-9
	absoluteTolerance = 1e-15
)

// margins count the values, or the floats, at the ends of a draw's domain.
type margins struct {
	low, high int64
	// negligible is how many of them had a probability of absoluteTolerance at first.
	negligible int64
}

func freshMargins(size Number) margins {
	if n, _, small := size.Words(); small && n < 1/absoluteTolerance {
		return margins{}
	}
	n := int64(min(size.Approx()*absoluteTolerance, 1<<62))
	return margins{n, n, n}
}

// core returns the bounds of a variable without its margins.
func (x *variable) core() (lo, hi Number) {
	switch {
	case x.kind == realDraw:
		// The ends themselves have no probability, and are often where a rounding jumps.
		end := func(margin int64) Number {
			return rational.Min(rational.Max(rational.Int(margin), leastMargin).Quo(x.size), quarter)
		}
		return end(x.margins.low), one.Sub(end(x.margins.high))
	case x.kind == integerDraw && x.margins != (margins{}) && !x.isMostlyMargin():
		return rational.Int(x.margins.low), x.hi.Sub(rational.Int(x.margins.high))
	}
	return x.lo, x.hi
}

var leastMargin, quarter = rational.PowerOfTwo(24).Inv(), half.Mul(half)

// isMostlyMargin reports whether a draw is little but its margins.
func (x *variable) isMostlyMargin() bool {
	return x.kind <= realDraw && max(x.margins.low, x.margins.high) > 0 && x.size.Approx() < 4*float64(max(x.margins.low, x.margins.high))
}

// A question is the comparison that draws are being cut for.
type question struct {
	form  Value   // as Go computes it
	ideal Value   // what is asked about in its place
	error float64 // beyond that of the form
	exact bool    // the rounding itself is followed, so cuts have no margin
}

// cutError returns by how many of a draw's values rounding may move its cut.
func (s *Space) cutError(id variableID) float64 {
	var most float64
	consider := func(ideal Value, distance float64) {
		for _, t := range s.resolve(ideal).terms {
			if t.id == id && distance > 0 {
				most = max(most, distance/math.Abs(t.coefficient.Approx()))
			}
		}
	}
	form := s.resolve(s.question.form)
	consider(s.question.ideal, s.question.error+s.errorOf(form))
	for _, inner := range s.dependencies(form) {
		if x := s.variables[inner]; x.kind == stepAtom && x.step.kind != floorStep {
			consider(x.step.ideal, x.step.error)
		}
	}
	if x := s.variables[id]; x.kind == realDraw {
		most *= x.size.Approx()
	}
	return most
}

// RareAllowance is what the rare cuts of one run may cost together; see [Split.Cost].
const RareAllowance = 1000

// marginFor returns the margin for new ends of a draw, where the smallest part
// has the given number of values. A part that is too small for the relative
// tolerance may draw on the absolute one, at a cost, if it is alone.
func (s *Space) marginFor(id variableID, smallest float64, alone bool) (margin int64, cost int) {
	negligible := s.variables[id].margins.negligible
	if s.question.exact {
		return 0, 0
	}
	var cutError float64
	if !s.question.ideal.isConstant() || !s.question.form.isConstant() {
		cutError = s.cutError(id)
	}
	needed, tolerable := math.Ceil(cutError*1.25), smallest*relativeTolerance/2
	switch {
	case needed <= tolerable:
		return int64(min(max(needed, min(float64(negligible), tolerable)), 1<<62)), 0
	case !alone || cutError > float64(negligible):
		return 0, 0
	}
	cost = int(math.Ceil(RareAllowance * cutError / float64(negligible)))
	if s.Spent != nil && s.Spent()+cost > RareAllowance {
		return 0, 0
	}
	return negligible, cost
}

// setMargin fills in the margin of a partition of a draw.
func (s *Space) setMargin(p *partition) {
	x := s.variables[p.draw]
	if p.rounding == eachValue || x.margins.negligible == 0 && !s.rounds {
		return
	}
	// Of many equal parts, the first and the last may be cut short by the domain's ends.
	smallest := p.step.Approx()
	if p.parts <= 3 {
		smallest = min(p.cut(1).Approx(), p.extent.Sub(p.cut(p.parts-1)).Approx())
		if p.parts == 3 {
			smallest = min(smallest, p.step.Approx())
		}
	}
	if x.kind == realDraw {
		smallest *= x.size.Approx()
	}
	p.margin, p.cost = s.marginFor(p.draw, smallest, p.parts <= 3)
}
