package machine

import (
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
)

// integer returns the integer in the 1, 2, 4 or 8 bytes of v.
func (m *Memory) integer(v View, signed bool) lazy.Value {
	if !m.Tagged(v) {
		return arith.Constant(arith.NumberIn(v.Bytes, signed), signed)
	}
	value, ok := m.whole(v)
	if !ok || value.FloatSize != 0 {
		value.Value = m.assemble(v)
	}
	return arith.Must(m.space.Wrap(value.Value, 8*len(v.Bytes), signed))
}

// assemble adds up bytes that belong to different values.
func (m *Memory) assemble(v View) lazy.Value {
	tags := m.tagsOf(v)
	for i, t := range tags {
		if t != 0 && m.values[t.index()].FloatSize != 0 {
			m.Concrete(v.Part(i, len(tags)-i))
		}
	}
	sum := lazy.Uint(arith.NumberIn(v.Bytes, false))
	for i := 0; i < len(tags); i++ {
		if tags[i] != 0 {
			length := runLength(tags[i:])
			part := arith.BytesOf(m.space, m.values[tags[i].index()].Value, tags[i].byte(), length)
			sum = arith.Must(m.space.Add(sum, arith.Must(m.space.Mul(part, lazy.Uint(1<<(8*i))))))
			i += length - 1
		}
	}
	return sum
}

// LazyLess compares two numbers of type t, as they lie in memory.
func (m *Memory) LazyLess(t *code.Type, a, b View) bool {
	if t.Float() {
		return arith.FloatLess(m.space, m.float(a, 8*t.Size), m.float(b, 8*t.Size))
	}
	return arith.Must(m.space.Less(m.integer(a, t.Signed()), m.integer(b, t.Signed())))
}

func (m *Memory) lazyEqual(t *code.Type, a, b View) bool {
	if t.Float() {
		return arith.FloatEqual(m.space, m.float(a, 8*t.Size), m.float(b, 8*t.Size))
	}
	return arith.Must(m.space.Equal(m.integer(a, t.Signed()), m.integer(b, t.Signed())))
}

// number returns the lazy number of type t in v.
func (m *Memory) number(t *code.Type, v View) lazy.Value {
	if t.Float() {
		return m.space.Exact(m.float(v, 8*t.Size).Operand)
	}
	return m.integer(v, t.Signed())
}

// float returns the float in v. A concrete one has the meaning of a float of the
// given bits, which may have been widened since.
func (m *Memory) float(v View, bits int) arith.Float {
	if value, ok := m.whole(v); ok && value.FloatSize != 0 {
		return value.Float()
	}
	return arith.ConcreteFloat(arith.FloatIn(m.Concrete(v)), bits)
}

func (m *Memory) setResult(register View, result arith.Result) {
	if result.Concrete {
		m.SetWords(register, result.Word)
	} else {
		m.setLazy(register, result.Number)
	}
}

// An unknown describes a number that differs between real runs, and is not random.
type unknown struct{ what, advice string }

// The clock's start is one unknown for each of its groups of digits, so that the
// unknowns cancel where a program takes differences or rounds a time down.
const (
	StartSeconds lazy.Name = iota + 1
	StartMillis
	StartMicros
	StartNanos
	firstOtherUnknown
)

var clockStart = unknown{
	"the time at which the program starts",
	"to ask about one start, give it, as in --clock 2030-01-01T00:00:00Z",
}

func (im *Image) unknown(name lazy.Name) unknown {
	if name < firstOtherUnknown {
		return clockStart
	}
	return im.unknowns[name-firstOtherUnknown]
}

// Unknown returns a named integer in [0,size). If it is known, it is value.
func (m *Memory) Unknown(name lazy.Name, size uint64, known bool, value uint64) lazy.Value {
	if m.writesImage {
		Refuse("it reads a number that differs from run to run", "")
	}
	if known {
		return m.space.Sampled(name, size, value)
	}
	return m.space.Unknown(name, size)
}

// NameUnknown returns the name of a number that differs between runs, and says what it is.
func (im *Image) NameUnknown(what, advice string) lazy.Name {
	u := unknown{what, advice}
	if !slices.Contains(im.unknowns, u) {
		im.Grow()
		im.unknowns = append(im.unknowns, u)
	}
	return firstOtherUnknown + lazy.Name(slices.Index(im.unknowns, u))
}
