package machine

import (
	"hash/crc32"
	"math"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
)

// A lazyStepper looks at each instruction first, while the state holds lazy values.
type lazyStepper struct{ *Machine }

// lazyStep reports whether it has carried an instruction out; if not, dispatch can, on concrete words.
func (m lazyStepper) lazyStep(in *code.Instr) bool {
	word := func(at int32) View { return m.register(at, code.Word) }
	switch op, shape := in.Op, in.Op.Shape(); {
	case op == code.Zero, op == code.Move, op == code.MoveN, op >= code.Load:
		m.step(in)
		return true
	case code.ExtendS8 <= op && op <= code.ExtendU32:
		size, signed := op.Narrow()
		m.extend(word(in.A), m.register(in.B, size), signed)
	case (op == code.SliceAddr || op == code.ArrayAddr) && m.Tagged(word(in.C)) && m.lookUp(in):
		m.top().PC++
	case op == code.CheckIndex && m.Tagged(word(in.B)) && arith.InRange(m.space, m.integer(word(in.B), code.Signed(in.Kind())), int(in.K)):
	case op == code.SliceAddr:
		length := intIn(m.Concrete(m.register(in.B, 2*code.Word)), 1)
		if m.Tagged(word(in.C)) { // split off what panics, so that a wide index costs only the values in range
			arith.InRange(m.space, m.integer(word(in.C), code.Signed(in.Kind())), length)
		}
		m.Concrete(word(in.C))
		m.untag(word(in.A))
		return false
	case op == code.FieldAddr, op == code.ArrayAddr, op == code.CheckIndex, op == code.CheckShift:
		m.Concrete(word(in.B))
		if op == code.ArrayAddr {
			m.Concrete(word(in.C))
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
			m.top().PC = int(in.A)
			return true
		}
	case code.Eq <= op && op <= code.LeU:
		m.SetWords(word(in.A), arith.Truth(m.lazyComparison(in)))
	case op == code.Convert:
		m.setResult(word(in.A), m.lazyConvert(word(in.B), in.Kind(), reflect.Kind(in.K)))
	case op >= code.FAdd:
		m.setResult(word(in.A), m.lazyFloat(in))
	default:
		m.setResult(word(in.A), m.lazyInteger(in))
	}
	m.top().PC++
	return true
}

func (m lazyStepper) readsLazy(in *code.Instr) bool {
	switch in.Op.Shape() {
	case code.Unary, code.BranchOne:
		return m.Tagged(m.register(in.B, code.Word))
	case code.Binary, code.BranchBoth:
		return m.Tagged(m.register(in.B, code.Word)) || m.Tagged(m.register(in.C, code.Word))
	}
	return false
}

// integers returns the operands of an integer instruction. Narrow ones are in
// range as signed words.
func (m lazyStepper) integers(in *code.Instr) (x, y lazy.Value, signed bool) {
	signed = code.Signed(in.Kind()) || code.Bits(in.Kind()) < 64
	x = m.integer(m.register(in.B, code.Word), signed)
	if shape := in.Op.Shape(); shape == code.Unary || shape == code.BranchOne {
		// Adding -1 and adding 2^64-1 wrap alike, and the first stays in range.
		return x, arith.Constant(uint64(in.K), signed || in.Op == code.AddK || in.Op == code.MulK), signed
	}
	return x, m.integer(m.register(in.C, code.Word), signed), signed
}

func (m lazyStepper) lazyComparison(in *code.Instr) bool {
	x, y, _ := m.integers(in)
	m.clock.noteDifference(m.space, x, y)
	if in.Op == code.Eq || in.Op == code.Ne || in.Op == code.JumpEq || in.Op == code.JumpNe {
		refuseEqualReadings(m.space, x, y)
	}
	return arith.CompareIntegers(m.space, in.Op, x, y)
}

func (m lazyStepper) lazyInteger(in *code.Instr) arith.Result {
	x, y, signed := m.integers(in)
	if in.Op == code.Sub {
		m.clock.noteDifference(m.space, x, y)
	}
	return arith.Integer(arith.IntegerOp(m.space, in.Op, x, y, signed))
}

func (m lazyStepper) lazyFloat(in *code.Instr) arith.Result {
	bits := code.Bits(in.Kind())
	x := m.float(m.register(in.B, code.Word), bits)
	switch {
	case in.Op != code.FNeg:
		return arith.FloatOp(m.space, in.Op, x, m.float(m.register(in.C, code.Word), bits), bits)
	case x.Lazy:
		return arith.Negate(m.space, x.Exact(m.space))
	}
	return arith.Word(math.Float64bits(-x.Float))
}

func (m lazyStepper) lazyConvert(src View, from, to reflect.Kind) arith.Result {
	s := m.space
	var x arith.Float
	if arith.IsFloat(from) {
		x = m.float(src.Part(0, code.Bits(from)/8), code.Bits(from))
	} else {
		x.Value = s.Observed(m.integer(src, code.Signed(from)))
		x.Lazy = (s.Count(x.Value) > arith.FewValues || s.IsUnknown(x.Value)) && !s.HasAddress(x.Value)
	}
	if x.Lazy {
		return arith.ConvertLazy(s, x, from, to)
	}
	return arith.Word(arith.Convert(le.Uint64(m.Concrete(src)), from, to))
}

// lookUp reads a table of bytes at a lazy index, if it can without choosing the
// index. It carries out both the address and the load after it.
func (m lazyStepper) lookUp(in *code.Instr) bool {
	top := m.top()
	load := &top.Fn.Code[top.PC+1]
	if load.Op != code.LoadU8 || load.B != in.A || load.K != 0 || in.K != 1 || m.image.site(&Frame{Fn: top.Fn, PC: top.PC + 1}, true).Holds(in.A) {
		return false
	}
	table := PointerIn(m.Concrete(m.register(in.B, code.Word)))
	index := m.integer(m.register(in.C, code.Word), in.Op == code.ArrayAddr || code.Signed(in.Kind()))
	length := 0
	if in.Op == code.SliceAddr {
		length = intIn(m.Concrete(m.register(in.B, 2*code.Word)), 1)
	}
	var entry lazy.Value
	var ok bool
	switch {
	case m.space.IsUnknown(index):
		ok = table != 0 && (in.Op == code.ArrayAddr || arith.InRange(m.space, index, length))
		if ok {
			entry = m.lookUpUnknown(table, index)
		}
	case in.Op == code.SliceAddr && length <= 256 && arith.InRange(m.space, index, length):
		if entries := m.Read(table, length); !m.Tagged(entries) {
			entry, ok = arith.LookUp(m.space, entries.Bytes, index)
		}
	}
	if ok {
		m.setLazy(m.register(load.A, code.Word), arith.Number{Value: entry})
	}
	return ok
}

// lookUpUnknown knows no more of an entry than its range. That serves code that formats a number.
func (m lazyStepper) lookUpUnknown(table Pointer, index lazy.Value) lazy.Value {
	first, last, _ := m.space.Range(index)
	entries := m.Concrete(m.Read(table.Add(int(first.Uint64())), int(last.Uint64()-first.Uint64())+1))
	return m.space.Derived(crc32.ChecksumIEEE(entries), index, int64(slices.Min(entries)), int64(slices.Max(entries)))
}
