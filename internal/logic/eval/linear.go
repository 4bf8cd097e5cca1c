package eval

import "github.com/odds/odds/internal/logic/expr"

// A linear is a constant plus a multiple of a variable's bits. It covers the
// operands of most sums, products and comparisons, which then need no call.
type linear struct {
	word         int
	shift        uint8
	mask         uint64
	factor, base int64
}

func (l *linear) value(f *Frame) int64 {
	return int64(f.Words[l.word]>>(l.shift&63)&l.mask)*l.factor + l.base
}

// shifted returns sign*l + offset, or nil if that could overflow.
func (l linear) shifted(sign, offset int64) *linear {
	l.factor, l.base = sign*l.factor, sign*l.base+offset
	if !fits(l.base) || !fits(int64(l.mask)*l.factor+l.base) {
		return nil
	}
	return &l
}

// compileDirect returns nil unless n is a sum or a product of two linear operands.
func (n *Node) compileDirect() func(*Frame) int64 {
	if n.folded || len(n.operands) != 2 || n.operands[0].linear == nil || n.operands[1].linear == nil {
		return nil
	}
	x, y := *n.operands[0].linear, *n.operands[1].linear
	switch {
	case n.op == expr.Add && x.mask == 0:
		n.linear = y.shifted(1, x.base)
	case n.op == expr.Subtract && x.mask == 0:
		n.linear = y.shifted(-1, x.base)
	case n.op == expr.Add && y.mask == 0:
		n.linear = x.shifted(1, y.base)
	case n.op == expr.Subtract && y.mask == 0:
		n.linear = x.shifted(1, -y.base)
	}
	if n.linear != nil {
		return n.linear.value
	}
	switch n.op {
	case expr.Add:
		return func(f *Frame) int64 { return n.checked(f, x.value(f)+y.value(f)) }
	case expr.Subtract:
		return func(f *Frame) int64 { return n.checked(f, x.value(f)-y.value(f)) }
	case expr.Multiply:
		return func(f *Frame) int64 { return n.checked(f, x.value(f)*y.value(f)) }
	}
	return nil
}

// compareLinear is compareInts without calls.
func compareLinear(op expr.Op, x, y linear) func(*Frame) bool {
	verdict := [...]bool{op.Accepts(-1), op.Accepts(0), op.Accepts(1)}
	return func(f *Frame) bool {
		difference := x.value(f) - y.value(f)
		return verdict[1+difference>>63+int64(uint64(-difference)>>63)]
	}
}
