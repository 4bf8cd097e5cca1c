package machine

import (
	"math"
	"math/big"
	"reflect"

	"github.com/odds/odds/internal/code"
	"github.com/odds/odds/internal/lazy"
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

func (m *Machine) lazyFloat(in *code.Instr) {
	s, dst, bits := m.space, m.register(in.A, code.Word), code.Bits(in.Kind())
	x := m.real(m.register(in.B, code.Word), bits)
	if in.Op == code.FNeg {
		if x.lazy {
			negated := m.must(s.Neg(x.Value))
			m.setSigned(dst, negated, m.isZeroOfFew(negated))
		} else {
			m.setWords(dst, math.Float64bits(-x.float))
		}
		return
	}
	y := m.real(m.register(in.C, code.Word), bits)
	if in.Op != code.FEq && in.Op != code.FLt && in.Op != code.FLe && m.rounds(in.Op, x, y, bits) {
		m.concrete(m.register(in.B, code.Word))
		m.concrete(m.register(in.C, code.Word))
		x, y = m.real(m.register(in.B, code.Word), bits), m.real(m.register(in.C, code.Word), bits)
	}
	switch {
	case in.Op == code.FEq:
		m.setWords(dst, truth(m.realEqual(x, y)))
	case in.Op == code.FLt:
		m.setWords(dst, truth(m.realLess(x, y)))
	case in.Op == code.FLe:
		m.setWords(dst, truth(!x.isNaN() && !y.isNaN() && !m.realLess(y, x)))
	case !x.finite || !y.finite || in.Op == code.FDiv && m.decided(s.Equal(y.Value, lazy.Int(0))) || !x.lazy && !y.lazy:
		signMatters := in.Op == code.FMul || in.Op == code.FDiv
		m.setWords(dst, math.Float64bits(floatOperation(in.Op, m.standIn(x, signMatters), m.standIn(y, signMatters))))
	case in.Op == code.FAdd:
		m.setFloat(dst, m.must(s.Add(x.Value, y.Value)))
	case in.Op == code.FSub:
		m.setFloat(dst, m.must(s.Sub(x.Value, y.Value)))
	case in.Op == code.FMul:
		m.setProduct(dst, m.must(s.Mul(x.Value, y.Value)), x, y)
	default:
		m.setProduct(dst, m.must(s.Quo(x.Value, y.Value)), x, y)
	}
}

func (m *Machine) setFloat(dst view, v lazy.Value) { m.setLazy(dst, lazyValue{v, code.Word}) }

func floatOperation(op code.Op, x, y float64) float64 {
	switch op {
	case code.FAdd:
		return x + y
	case code.FSub:
		return x - y
	case code.FMul:
		return x * y
	}
	return x / y
}

// fewValues is how many values an integer draw may have and still be
// enumerated when it becomes a float, which keeps its arithmetic IEEE's.
const fewValues = 1 << 16

func (m *Machine) lazyConvert(dst, src view, from, to reflect.Kind) {
	s := m.space
	var x lazy.Value
	if isFloat(from) {
		operand := m.real(src.part(0, code.Bits(from)/8), code.Bits(from))
		if !operand.lazy {
			m.setWords(dst, convertNumber(le.Uint64(src.bytes), from, to))
			return
		}
		x = operand.Value
	} else if x = s.Observed(m.integer(src, code.Signed(from))); s.Count(x) <= fewValues && !s.IsUnknown(x) || s.HasAddress(x) {
		x = m.pin(x).Value()
	}
	if isFloat(to) {
		m.setLazy(dst, lazyValue{x, byte(code.Bits(to) / 8)})
		return
	}
	if !m.fitsInteger(x, to) {
		m.refuse("a random float is converted to an integer type that cannot hold it, and Go leaves the result to the processor", "")
	}
	m.setLazy(dst, lazyValue{Value: m.must(s.Trunc(x))})
}

// fitsInteger tests the bounds on the float, so that the integer can stay deferred.
func (m *Machine) fitsInteger(x lazy.Value, kind reflect.Kind) bool {
	s, bits := m.space, uint64(code.Bits(kind))
	// The bounds of 64 bits are big numbers, which cost allocations.
	if lo, hi, _ := s.Range(x); bits == 64 && lo.Sign() >= 0 && hi.Float64() < 1<<62 {
		return true
	}
	below, above := lazy.Int(-1), powerOfTwo(bits)
	if code.Signed(kind) {
		above = powerOfTwo(bits - 1)
		below = m.must(s.Sub(below, above))
	}
	return m.decided(s.Less(below, x)) && m.decided(s.Less(x, above))
}
