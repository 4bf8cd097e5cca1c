package machine

import (
	"errors"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
)

// fail stops an instruction that the algebra cannot answer yet, or at all.
func (m *Machine) fail(err error) {
	if split, ok := errors.AsType[*lazy.Split](err); ok {
		panic(split)
	}
	refusal, refused := errors.AsType[*lazy.Refusal](err)
	switch {
	case errors.Is(err, lazy.ErrDivideByZero):
		m.panicDivide()
	case !refused:
		panic(err)
	case refusal.Kind == lazy.Opaque:
		m.refuse("the result depends on an address, which Go does not define", "")
	case refusal.Kind == lazy.Unknown:
		m.refuseUnknown(refusal.Name)
	case refusal.Kind == lazy.TooWide:
		m.refuse(refusal.Cause, "raise the limit with --max-width, or "+adviseSimulate)
	}
	m.refuse(refusal.Cause, adviseSimulate)
}

func (m *Machine) must(v lazy.Value, err error) lazy.Value {
	if err != nil {
		m.fail(err)
	}
	return v
}

func (m *Machine) decided(truth bool, err error) bool {
	if err != nil {
		m.fail(err)
	}
	return truth
}

func (m *Machine) pin(v lazy.Value) lazy.Number {
	n, err := m.space.Pin(v)
	if err != nil {
		m.fail(err)
	}
	return n
}

func constantOf(word uint64, signed bool) lazy.Value {
	if signed {
		return lazy.Int(int64(word))
	}
	return lazy.Uint(word)
}

// bytesOfValue returns the unsigned number in some of the bytes of v.
func (m *Machine) bytesOfValue(v lazy.Value, first, count int) lazy.Value {
	if first > 0 {
		v = m.must(m.space.FloorDiv(v, lazy.Uint(1<<(8*first))))
	} else if count == code.Word {
		return v // pinning it needs no wrapping, and reading it wraps anyway
	}
	return m.must(m.space.Wrap(v, 8*count, false))
}

// integer returns the integer in the 1, 2, 4 or 8 bytes of v.
func (m *Machine) integer(v view, signed bool) lazy.Value {
	if !m.tagged(v) {
		return constantOf(numberIn(v.bytes, signed), signed)
	}
	value, ok := m.whole(v)
	if !ok || value.floatSize != 0 {
		value.Value = m.assemble(v)
	}
	return m.must(m.space.Wrap(value.Value, 8*len(v.bytes), signed))
}

// assemble adds up bytes that belong to different values.
func (m *Machine) assemble(v view) lazy.Value {
	tags := m.tagsOf(v)
	for i, t := range tags {
		if t != 0 && m.values[t.index()].floatSize != 0 {
			m.concrete(v.part(i, len(tags)-i))
		}
	}
	sum := lazy.Uint(numberIn(v.bytes, false))
	for i := 0; i < len(tags); i++ {
		if tags[i] != 0 {
			length := runLength(tags[i:])
			part := m.bytesOfValue(m.values[tags[i].index()].Value, tags[i].byte(), length)
			sum = m.must(m.space.Add(sum, m.must(m.space.Mul(part, lazy.Uint(1<<(8*i))))))
			i += length - 1
		}
	}
	return sum
}

// lazyLess compares two numbers of type t, as they lie in memory.
func (m *Machine) lazyLess(t *code.Type, a, b view) bool {
	if t.Float() {
		return m.realLess(m.real(a, 8*t.Size), m.real(b, 8*t.Size))
	}
	return m.decided(m.space.Less(m.integer(a, t.Signed()), m.integer(b, t.Signed())))
}

func (m *Machine) lazyEqual(t *code.Type, a, b view) bool {
	if t.Float() {
		return m.realEqual(m.real(a, 8*t.Size), m.real(b, 8*t.Size))
	}
	return m.decided(m.space.Equal(m.integer(a, t.Signed()), m.integer(b, t.Signed())))
}

// number returns the lazy number of type t in v.
func (m *Machine) number(t *code.Type, v view) lazy.Value {
	if t.Float() {
		return m.space.Exact(m.real(v, 8*t.Size).Operand)
	}
	return m.integer(v, t.Signed())
}

func (c call) integer(i int) lazy.Value {
	return c.Machine.integer(c.value(i), c.Args[i].Type.Signed())
}
func (c call) real(i int) realOperand { return c.Machine.real(c.value(i), 8*c.Args[i].Type.Size) }

// giveLazy sets a result that is one number.
func (c call) giveLazy(v lazy.Value) {
	value := lazyValue{Value: v}
	if c.Result.Type.Float() {
		value.floatSize = byte(c.Result.Type.Size)
	}
	c.setLazy(c.result(), value)
}
