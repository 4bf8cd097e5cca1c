package machine

import (
	"math/big"
	"reflect"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
)

// lazyStep looks at an instruction while the state holds lazy values. It
// reports whether it has carried it out; if not, exec can, on concrete words.
func (m *Machine) lazyStep(in *code.Instr) bool {
	word := func(at int32) view { return m.register(at, code.Word) }
	switch op, shape := in.Op, in.Op.Shape(); {
	case op == code.Zero, op == code.Move, op == code.MoveN, op >= code.Load:
		m.step(in)
		return true
	case code.ExtendS8 <= op && op <= code.ExtendU32:
		size, signed := op.Narrow()
		m.extend(word(in.A), m.register(in.B, size), signed)
	case (op == code.SliceAddr || op == code.ArrayAddr) && m.tagged(word(in.C)) && m.lookUp(in):
		m.top().pc++
	case op == code.CheckIndex && m.tagged(word(in.B)) && m.inRange(m.integer(word(in.B), code.Signed(in.Kind())), int(in.K)):
	case op == code.SliceAddr:
		m.checkLazyIndex(word(in.C), in.Kind(), intIn(m.concrete(m.register(in.B, 2*code.Word)), 1))
		m.concrete(word(in.C))
		m.untag(word(in.A))
		return false
	case op == code.FieldAddr, op == code.ArrayAddr, op == code.CheckIndex, op == code.CheckShift:
		m.concrete(word(in.B))
		if op == code.ArrayAddr {
			m.concrete(word(in.C))
		}
		if shape != code.Test {
			m.untag(word(in.A))
		}
		return false
	case !m.readsLazy(in):
		if !op.Jumps() {
			m.untag(word(in.A))
		}
		return false
	case op.Jumps():
		if m.lazyComparison(in) {
			m.top().pc = int(in.A)
			return true
		}
	case code.Eq <= op && op <= code.LeU:
		m.setWords(word(in.A), truth(m.lazyComparison(in)))
	case op == code.Convert:
		m.lazyConvert(word(in.A), word(in.B), in.Kind(), kindOf(in.K))
	case op >= code.FAdd:
		m.lazyFloat(in)
	default:
		m.setLazy(word(in.A), lazyValue{Value: m.lazyInteger(in)})
	}
	m.top().pc++
	return true
}

func (m *Machine) readsLazy(in *code.Instr) bool {
	switch in.Op.Shape() {
	case code.Unary, code.BranchOne:
		return m.tagged(m.register(in.B, code.Word))
	case code.Binary, code.BranchBoth:
		return m.tagged(m.register(in.B, code.Word)) || m.tagged(m.register(in.C, code.Word))
	}
	return false
}

// checkLazyIndex parts the indices that panic from those that do not, so that a
// wide index costs only the values in range.
func (m *Machine) checkLazyIndex(index view, kind reflect.Kind, length int) {
	if m.tagged(index) {
		m.inRange(m.integer(index, code.Signed(kind)), length)
	}
}

func (m *Machine) inRange(index lazy.Value, length int) bool {
	return !m.decided(m.space.Less(index, lazy.Int(0))) && m.decided(m.space.Less(index, lazy.Int(int64(length))))
}

// integers returns the operands of an integer instruction. Narrow ones are in
// range as signed words.
func (m *Machine) integers(in *code.Instr) (x, y lazy.Value, signed bool) {
	signed = code.Signed(in.Kind()) || code.Bits(in.Kind()) < 64
	x = m.integer(m.register(in.B, code.Word), signed)
	if shape := in.Op.Shape(); shape == code.Unary || shape == code.BranchOne {
		// Adding -1 and adding 2^64-1 wrap alike, and the first stays in range.
		return x, constantOf(uint64(in.K), signed || in.Op == code.AddK || in.Op == code.MulK), signed
	}
	return x, m.integer(m.register(in.C, code.Word), signed), signed
}

func (m *Machine) lazyComparison(in *code.Instr) bool {
	x, y, _ := m.integers(in)
	m.noteDifference(x, y)
	switch in.Op {
	case code.Eq, code.JumpEq, code.JumpEqK:
		return m.decided(m.space.Equal(x, y))
	case code.Ne, code.JumpNe, code.JumpNeK:
		return !m.decided(m.space.Equal(x, y))
	case code.LtS, code.LtU, code.JumpLtS, code.JumpLtU, code.JumpLtK:
		return m.decided(m.space.Less(x, y))
	case code.JumpGeK:
		return !m.decided(m.space.Less(x, y))
	}
	return !m.decided(m.space.Less(y, x))
}

func powerOfTwo(exponent uint64) lazy.Value {
	if exponent < 64 {
		return lazy.Uint(1 << exponent)
	}
	return lazy.BigInt(new(big.Int).Lsh(big.NewInt(1), 64))
}

func (m *Machine) lazyInteger(in *code.Instr) lazy.Value {
	s := m.space
	x, y, signed := m.integers(in)
	var result lazy.Value
	switch in.Op {
	case code.Add, code.AddK:
		result = m.must(s.Add(x, y))
	case code.Sub:
		m.noteDifference(x, y)
		result = m.must(s.Sub(x, y))
	case code.Mul, code.MulK:
		result = m.must(s.Mul(x, y))
	case code.DivS, code.DivU, code.DivK:
		result = m.must(s.Div(x, y))
	case code.RemS, code.RemU, code.RemK:
		result = m.must(s.Rem(x, y))
	case code.And, code.AndK:
		result = m.must(s.And(x, y))
	case code.Or:
		result = m.must(s.Or(x, y))
	case code.Xor, code.XorK:
		result = m.must(s.Xor(x, y))
	case code.AndNot:
		result = m.must(s.AndNot(x, y))
	case code.Shl:
		result = m.must(s.Mul(x, powerOfTwo(m.pin(y).Uint64())))
	default:
		result = m.must(s.FloorDiv(x, powerOfTwo(m.pin(y).Uint64())))
	}
	return m.must(s.Wrap(result, 64, signed))
}
