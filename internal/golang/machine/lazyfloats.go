package machine

import (
	"errors"
	"math"
	"reflect"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
)

// Package lazy rounds as IEEE does, but has only finite numbers and one zero.
// The functions here add the infinities, NaN and the negative zero.

// A realOperand is a float that is lazy, or meets one that is.
type realOperand struct {
	lazy.Operand
	finite bool
}

// real reads the float in v. A concrete one has the meaning of a float of the
// given bits, which may have been widened since.
func (m *Machine) real(v view, bits int) realOperand {
	if value, ok := m.whole(v); ok && value.floatSize != 0 {
		return realOperand{lazy.Operand{Value: value.Value, Lazy: true, Grid: value.grid}, true}
	}
	return concreteReal(floatIn(m.concrete(v)), bits)
}

func concreteReal(f float64, bits int) realOperand {
	meaning, finite := lazy.Float(f, bits)
	return realOperand{lazy.Operand{Value: meaning, Float: f, Bits: bits}, finite}
}

func (m *Machine) exact(x realOperand) lazy.Value { return m.space.Exact(x.Operand) }

func (m *Machine) pinReal(x realOperand, bits int) realOperand {
	if !x.Lazy {
		return x
	}
	return concreteReal(m.pin(m.exact(x)).Float64(), bits)
}

func (m *Machine) lazyFloat(in *code.Instr) {
	dst, bits := m.register(in.A, code.Word), code.Bits(in.Kind())
	x := m.real(m.register(in.B, code.Word), bits)
	if in.Op == code.FNeg {
		if x.Lazy {
			negated := m.must(m.space.Neg(m.exact(x)))
			m.setSigned(dst, negated, m.isZero(negated))
		} else {
			m.setWords(dst, math.Float64bits(-x.Float))
		}
		return
	}
	y := m.real(m.register(in.C, code.Word), bits)
	switch in.Op {
	case code.FEq:
		m.setWords(dst, truth(m.realEqual(x, y)))
	case code.FLt:
		m.setWords(dst, truth(m.realLess(x, y)))
	case code.FLe:
		m.setWords(dst, truth(!x.isNaN() && !y.isNaN() && !m.realLess(y, x)))
	default:
		m.floatArithmetic(dst, in.Op, x, y, bits)
	}
}

func (m *Machine) floatArithmetic(dst view, op code.Op, x, y realOperand, bits int) {
	s, scales := m.space, op == code.FMul || op == code.FDiv
	if op == code.FMul && (!x.Lazy || y.Lazy && s.Count(m.exact(x)) < s.Count(m.exact(y))) {
		x, y = y, x
	}
	if scales && x.finite {
		if op == code.FMul && y.Lazy && s.Count(m.exact(y)) == math.MaxUint64 {
			m.refuse("two continuous random floats are multiplied", adviseSimulate)
		}
		y = m.pinReal(y, bits)
	}
	var result lazy.Value
	var err error
	switch {
	case !x.finite || !y.finite || op == code.FDiv && y.Float == 0 || !x.Lazy && !y.Lazy:
		m.setWords(dst, math.Float64bits(floatOperation(op, m.standIn(x, scales), m.standIn(y, scales))))
		return
	case op == code.FAdd:
		result, err = s.FloatAdd(x.Operand, y.Operand)
	case op == code.FSub:
		result, err = s.FloatSub(x.Operand, y.Operand)
	case op == code.FMul:
		result, err = s.FloatMul(x.Operand, y.Operand)
	default:
		result, err = s.FloatQuo(x.Operand, y.Operand)
	}
	if sign, ok := errors.AsType[lazy.Overflow](err); ok {
		m.setWords(dst, math.Float64bits(math.Inf(int(sign))))
		return
	}
	m.must(result, err)
	m.setSigned(dst, result, scales && (m.mayBeNegative(x) || m.mayBeNegative(y)) && m.isZero(result) && m.signbit(x) != m.signbit(y))
}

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

// standIn returns a float that behaves as x does next to an infinity, a NaN or,
// if its sign matters, a zero divisor.
func (m *Machine) standIn(x realOperand, signMatters bool) float64 {
	switch {
	case !x.Lazy:
		return x.Float
	case !signMatters || m.decided(m.space.Equal(m.exact(x), lazy.Int(0))):
		return 0
	case m.signbit(x):
		return -1
	}
	return 1
}

func (m *Machine) realLess(x, y realOperand) bool {
	if !x.finite || !y.finite || !x.Lazy && !y.Lazy {
		return m.standIn(x, false) < m.standIn(y, false)
	}
	return m.decided(m.space.FloatLess(x.Operand, y.Operand))
}

func (m *Machine) realEqual(x, y realOperand) bool {
	if !x.Lazy && !y.Lazy {
		return x.Float == y.Float
	}
	return x.finite && y.finite && m.decided(m.space.FloatEqual(x.Operand, y.Operand))
}

func (x realOperand) isNaN() bool { return !x.Lazy && math.IsNaN(x.Float) }

// setSigned stores v, unless it stands for the negative zero.
func (m *Machine) setSigned(dst view, v lazy.Value, negativeZero bool) {
	if negativeZero {
		m.setWords(dst, 1<<63)
	} else {
		m.setLazy(dst, lazyValue{Value: v, floatSize: code.Word})
	}
}

// vanishesFromBelow reports whether v, which has the sign of x, is a negative zero.
func (m *Machine) vanishesFromBelow(v lazy.Value, x realOperand) bool {
	return m.mayBeNegative(x) && m.isZero(v) && m.signbit(x)
}

// isZero splits zero off from v, for the sake of its sign. A zero that cannot be
// split off is taken to be positive, unless v has few values.
func (m *Machine) isZero(v lazy.Value) bool {
	zero, err := m.space.Equal(v, lazy.Int(0))
	if _, refused := errors.AsType[*lazy.Refusal](err); refused && m.space.Count(v) > fewValues {
		return false
	}
	return m.decided(zero, err)
}

func (m *Machine) mayBeNegative(x realOperand) bool {
	if !x.Lazy {
		return math.Signbit(x.Float)
	}
	low, _, _ := m.space.Range(x.Value)
	return low.Sign() < 0
}

func (m *Machine) signbit(x realOperand) bool {
	if !x.Lazy {
		return math.Signbit(x.Float)
	}
	return m.decided(m.space.Less(x.Value, lazy.Int(0)))
}

// fewValues is how many values an integer draw may have and be enumerated when
// it becomes a float, which is quicker than to follow its rounding.
const fewValues = 1 << 16

func (m *Machine) lazyConvert(dst, src view, from, to reflect.Kind) {
	s := m.space
	var x realOperand
	if isFloat(from) {
		x = m.real(src.part(0, code.Bits(from)/8), code.Bits(from))
	} else {
		x.Value = s.Observed(m.integer(src, code.Signed(from)))
		x.Lazy = (s.Count(x.Value) > fewValues || s.IsUnknown(x.Value)) && !s.HasAddress(x.Value)
	}
	switch {
	case !x.Lazy:
		m.setWords(dst, convertNumber(le.Uint64(m.concrete(src)), from, to))
	case !isFloat(to):
		v := m.exact(x)
		if !m.fitsInteger(v, to) {
			m.refuse("a random float is converted to an integer type that cannot hold it, and Go leaves the result to the processor", "")
		}
		m.setLazy(dst, lazyValue{Value: m.must(s.Trunc(v))})
	case to == reflect.Float32:
		m.narrow(dst, x, isFloat(from))
	case isFloat(from):
		m.setLazy(dst, lazyValue{x.Value, code.Word, x.Grid})
	default:
		m.setSigned(dst, m.must(s.Round64(x.Value)), false)
	}
}

// narrow stores x as a float32.
func (m *Machine) narrow(dst view, x realOperand, mayUnderflow bool) {
	if x.Grid == lazy.Grid32 || x.Grid == lazy.OldGrid32 {
		m.setLazy(dst, lazyValue{x.Value, 4, x.Grid})
		return
	}
	v, err := m.space.Round32(m.exact(x))
	if sign, ok := errors.AsType[lazy.Overflow](err); ok {
		m.setWords(dst, floatWord(math.Inf(int(sign)), reflect.Float32))
		return
	}
	m.must(v, err)
	low, high, _ := m.space.Range(v)
	if tiny := max(-low.Float64(), high.Float64()) < 0x1p-90; mayUnderflow && tiny && m.vanishesFromBelow(v, x) {
		m.setWords(dst, 1<<31)
		return
	}
	m.setLazy(dst, lazyValue{Value: v, floatSize: 4})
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

// spent returns the cell in which the state counts what its splits have cost.
func (m *Machine) spent() pointer {
	return pointer(m.image.Global(m.image.pkg(intrinsics).Var("spent")))
}
