package eval

import "github.com/odds/odds/internal/logic/expr"

// A bitTest holds when some bits of one word have given values. Most guards are
// made of these, and those on one word merge.
type bitTest struct {
	word       int
	mask, bits uint64
}

// never has a bit outside its mask, which merging keeps.
var never = bitTest{bits: 1}

func equals(v *Variable, value int64) bitTest {
	if value < v.Low || value > v.High {
		return never
	}
	return bitTest{v.Word, v.Mask << v.Shift, uint64(value-v.Low) << v.Shift}
}

func (t bitTest) and(u bitTest) bitTest {
	if t == never || u == never || (t.bits^u.bits)&t.mask&u.mask != 0 {
		return never
	}
	return bitTest{t.word, t.mask | u.mask, t.bits | u.bits}
}

func (n *Node) setTest(t bitTest) {
	n.test, n.needs = &t, &t
	word, mask, bits := t.word, t.mask, t.bits
	n.Bool = func(f *Frame) bool { return f.Words[word]&mask == bits }
}

func (n *Node) compileBool() {
	a, b := n.operands[0], n.operands[len(n.operands)-1]
	p, q := a.Bool, b.Bool
	switch {
	case n.op == expr.And:
		n.compileAnd()
	case n.op == expr.Or:
		n.Bool = anyOf(n.operands)
	case n.op == expr.Not && a.variable != nil:
		n.setTest(equals(a.variable, 0))
	case n.op == expr.Not:
		n.Bool = func(f *Frame) bool { return !p(f) }
	case n.op == expr.Implies:
		n.Bool = func(f *Frame) bool { return !p(f) || q(f) }
	case n.op == expr.Choose:
		then := n.operands[1].Bool
		n.Bool = func(f *Frame) bool {
			if p(f) {
				return then(f)
			}
			return q(f)
		}
	case a.Type == Double || b.Type == Double:
		op, x, y := n.op, a.Real, b.Real
		n.Bool = func(f *Frame) bool { return expr.Compare(op, x(f), y(f)) }
	case n.op == expr.Equal && a.variable != nil && b.folded:
		n.setTest(equals(a.variable, b.Int(nil)))
	default:
		n.Bool = compareInts(n.op, a, b)
	}
}

// compileAnd merges neighbouring bit tests. It keeps the order of the rest,
// since one operand may guard another from failing.
func (n *Node) compileAnd() {
	var parts []*Node
	for _, operand := range n.operands {
		if n.needs == nil {
			n.needs = operand.needs
		} else if operand.needs != nil && operand.needs.word == n.needs.word {
			n.needs = new(n.needs.and(*operand.needs))
		}
		if last := len(parts) - 1; last >= 0 && operand.test != nil && parts[last].test != nil && parts[last].test.word == operand.test.word {
			merged := &Node{}
			merged.setTest(parts[last].test.and(*operand.test))
			parts[last] = merged
		} else {
			parts = append(parts, operand)
		}
	}
	switch p, q := parts[0].Bool, parts[len(parts)-1].Bool; len(parts) {
	case 1:
		n.Bool, n.test = p, parts[0].test
	case 2:
		n.Bool = func(f *Frame) bool { return p(f) && q(f) }
	default:
		n.Bool = func(f *Frame) bool {
			for _, part := range parts {
				if !part.Bool(f) {
					return false
				}
			}
			return true
		}
	}
}

// anyOf looks bit tests up first, which is safe since they cannot fail.
func anyOf(operands []*Node) func(*Frame) bool {
	tests := make([]*Node, len(operands))
	for i, operand := range operands {
		if operand.test != nil {
			tests[i] = operand
		}
	}
	sieve, rest := NewSieve(tests)
	parts := Pick(operands, rest)
	return func(f *Frame) bool {
		if sieve.hasCandidate(f) {
			return true
		}
		for _, part := range parts {
			if part.Bool(f) {
				return true
			}
		}
		return false
	}
}

func compareInts(op expr.Op, a, b *Node) func(*Frame) bool {
	x, y := a.Int, b.Int
	if a.linear != nil && b.linear != nil && (!a.folded || !b.folded) {
		return compareLinear(op, *a.linear, *b.linear)
	}
	switch op {
	case expr.Equal, expr.Iff:
		return func(f *Frame) bool { return x(f) == y(f) }
	case expr.Unequal:
		return func(f *Frame) bool { return x(f) != y(f) }
	case expr.Less:
		return func(f *Frame) bool { return x(f) < y(f) }
	case expr.AtMost:
		return func(f *Frame) bool { return x(f) <= y(f) }
	case expr.Greater:
		return func(f *Frame) bool { return x(f) > y(f) }
	}
	return func(f *Frame) bool { return x(f) >= y(f) }
}
