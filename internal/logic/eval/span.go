package eval

import (
	"math"

	"github.com/odds/odds/internal/logic/expr"
)

// A Span holds every value that an int or a bool can take. For a double it says
// only whether the value is fixed.
type Span struct{ Low, High int64 }

var (
	undecided = Span{0, 1}
	anyInt    = Span{math.MinInt32, math.MaxInt32}
)

// Fixed reports whether the span holds one value.
func (s Span) Fixed() bool { return s.Low == s.High }

func (s Span) not() Span { return Span{1 - s.High, 1 - s.Low} }

// Over bounds n over a box, which has a span for each variable. The frame must
// hold some state in the box.
func (n *Node) Over(box []Span, f *Frame) Span {
	switch {
	case n.variable != nil:
		return box[n.variable.Index]
	case n.folded:
		return n.at(f)
	case n.op == expr.And || n.op == expr.Or || n.Type == Int && (n.op == expr.Min || n.op == expr.Max):
		return n.extremeOver(box, f)
	}
	var spans [3]Span
	fixed, whole := true, n.Type != Double
	for i, operand := range n.operands {
		span := operand.Over(box, f)
		spans[min(i, 2)] = span
		fixed, whole = fixed && span.Fixed(), whole && operand.Type != Double
	}
	if whole {
		if span, ok := combine(n.op, spans[0], spans[1], spans[2]); ok && fits(span.Low) && fits(span.High) {
			return span
		}
	}
	if fixed {
		if span := n.at(f); f.Err == nil {
			return span
		}
		f.Err = nil
	}
	if n.Type == Int {
		return anyInt
	}
	return undecided
}

func (n *Node) at(f *Frame) Span {
	if n.Type == Double {
		return Span{}
	}
	value := n.Int(f)
	return Span{value, value}
}

func (n *Node) extremeOver(box []Span, f *Frame) Span {
	result := n.operands[0].Over(box, f)
	for _, operand := range n.operands[1:] {
		if n.op == expr.And && result.High == 0 || n.op == expr.Or && result.Low == 1 {
			break
		}
		if span := operand.Over(box, f); n.op == expr.And || n.op == expr.Min {
			result = Span{min(result.Low, span.Low), min(result.High, span.High)}
		} else {
			result = Span{max(result.Low, span.Low), max(result.High, span.High)}
		}
	}
	return result
}

func combine(op expr.Op, a, b, c Span) (Span, bool) {
	switch op {
	case expr.Not:
		return a.not(), true
	case expr.Implies:
		return Span{max(1-a.High, b.Low), max(1-a.Low, b.High)}, true
	case expr.Add:
		return Span{a.Low + b.Low, a.High + b.High}, true
	case expr.Subtract:
		return Span{a.Low - b.High, a.High - b.Low}, true
	case expr.Multiply:
		w, x, y, z := a.Low*b.Low, a.Low*b.High, a.High*b.Low, a.High*b.High
		return Span{min(w, x, y, z), max(w, x, y, z)}, true
	case expr.Choose:
		if a.Low == 1 {
			return b, true
		} else if a.High == 0 {
			return c, true
		}
		return Span{min(b.Low, c.Low), max(b.High, c.High)}, true
	case expr.Less:
		return less(a, b), true
	case expr.Greater:
		return less(b, a), true
	case expr.AtMost:
		return less(b, a).not(), true
	case expr.AtLeast:
		return less(a, b).not(), true
	case expr.Equal, expr.Iff:
		return differ(a, b).not(), true
	case expr.Unequal:
		return differ(a, b), true
	}
	return Span{}, false
}

func less(a, b Span) Span {
	if a.High < b.Low {
		return Span{1, 1}
	} else if a.Low >= b.High {
		return Span{}
	}
	return undecided
}

func differ(a, b Span) Span {
	below, above := less(a, b), less(b, a)
	return Span{max(below.Low, above.Low), max(below.High, above.High)}
}
