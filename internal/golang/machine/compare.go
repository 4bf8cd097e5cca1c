package machine

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"math"
	"reflect"

	"github.com/odds/odds/internal/golang/code"
)

func init() {
	define(map[string]routine{
		"equal": func(c call) { c.giveBool(c.equal(c.Args[0].Type, c.value(0), c.value(1), 0)) },
	})
}

// maxNesting bounds the host's own recursion over values inside interfaces.
const maxNesting = 100_000

func (m *Machine) nest(depth int) int {
	m.fuel--
	if depth > maxNesting {
		m.refuse("a value holds itself, or nests more than 100000 deep", "")
	}
	return depth + 1
}

// members calls visit for each element or named field of an array or a struct,
// until it returns false, and reports whether it never did.
func members(t *code.Type, visit func(member *code.Type, offset int) bool) bool {
	if t.Kind == reflect.Array && (t.Size > 0 || t.Len == 0) {
		for i, elem := 0, t.Elem(); i < t.Len; i++ {
			if !visit(elem, i*elem.Size) {
				return false
			}
		}
	}
	for _, field := range t.Fields {
		if !field.Blank && !visit(field.Type, field.Offset) {
			return false
		}
	}
	return true
}

// equal is Go's ==. It splits a lazy number no further than it must.
func (m *Machine) equal(t *code.Type, a, b view, depth int) bool {
	switch t.Kind {
	case reflect.String:
		x, y := m.concrete(a), m.concrete(b)
		length := intIn(x, 1)
		return length == intIn(y, 1) && m.equalBytes(m.read(pointerIn(x), length), m.read(pointerIn(y), length))
	case reflect.Interface:
		if descriptor := pointerIn(a.bytes); descriptor == 0 || descriptor != pointerIn(b.bytes) {
			return descriptor == pointerIn(b.bytes)
		}
		info, x := m.held(a)
		if !info.Comparable {
			m.panicRuntime("comparing uncomparable type " + info.name)
		}
		_, y := m.held(b)
		return m.equal(info.Type, x, y, m.nest(depth))
	case reflect.Struct, reflect.Array:
		return members(t, func(member *code.Type, at int) bool {
			m.fuel--
			return m.equal(member, a.part(at, member.Size), b.part(at, member.Size), depth)
		})
	case reflect.Complex64, reflect.Complex128:
		return complexIn(m.concrete(a)) == complexIn(m.concrete(b))
	}
	switch {
	case m.tagged(a) || m.tagged(b):
		return m.lazyEqual(t, a, b)
	case t.Float():
		return floatIn(a.bytes) == floatIn(b.bytes)
	}
	return bytes.Equal(a.bytes, b.bytes)
}

func (m *Machine) equalBytes(a, b view) bool {
	m.fuel -= int64(len(a.bytes) / 32)
	if !m.tagged(a) && !m.tagged(b) {
		return bytes.Equal(a.bytes, b.bytes)
	}
	for i := range a.bytes {
		if !m.lazyEqual(m.image.byteType, a.part(i, 1), b.part(i, 1)) {
			return false
		}
	}
	return true
}

var hashSeed = maphash.MakeSeed()

func mix(hash, word uint64) uint64 {
	hash = (hash ^ word) * 0x9E3779B97F4A7C15
	return hash ^ hash>>32
}

// hash folds a map key into hash, and makes all of the key concrete on the way.
func (m *Machine) hash(hash uint64, t *code.Type, key view, depth int) uint64 {
	switch t.Kind {
	case reflect.String:
		text := m.text(m.concrete(key))
		m.fuel -= int64(len(text) / 32)
		return mix(hash, maphash.Bytes(hashSeed, text))
	case reflect.Interface:
		if pointerIn(key.bytes) == 0 {
			return hash
		}
		info, value := m.held(key)
		if !info.Comparable {
			m.panicRuntime("hash of unhashable type " + info.name)
		}
		return m.hash(mix(hash, uint64(info.ID)), info.Type, value, m.nest(depth))
	case reflect.Struct, reflect.Array:
		members(t, func(member *code.Type, at int) bool {
			hash = m.hash(hash, member, key.part(at, member.Size), depth)
			return true
		})
		return hash
	case reflect.Complex64, reflect.Complex128:
		z := complexIn(m.concrete(key))
		return hashFloat(hashFloat(hash, real(z)), imag(z))
	case reflect.Float32, reflect.Float64:
		return hashFloat(hash, floatIn(m.concrete(key)))
	}
	return mix(hash, numberIn(m.concrete(key), false))
}

func hashFloat(hash uint64, f float64) uint64 {
	if f == 0 { // of either sign
		return mix(hash, 0)
	}
	return mix(hash, math.Float64bits(f))
}

// ordered reports whether a key has a place in ascending order: whether it
// holds no address and no NaN.
func (m *Machine) ordered(t *code.Type, key []byte) bool {
	switch t.Kind {
	case reflect.Pointer, reflect.Chan, reflect.UnsafePointer:
		return pointerIn(key) == 0
	case reflect.Float32, reflect.Float64:
		return !math.IsNaN(floatIn(key))
	case reflect.Complex64, reflect.Complex128:
		z := complexIn(key)
		return !math.IsNaN(real(z)) && !math.IsNaN(imag(z))
	case reflect.Interface:
		if pointerIn(key) == 0 {
			return true
		}
		info, value := m.held(hostView(key))
		return m.ordered(info.Type, value.bytes)
	}
	return members(t, func(member *code.Type, at int) bool { return m.ordered(member, key[at:at+member.Size]) })
}

// compare orders two concrete values that are ordered.
func (m *Machine) compare(t *code.Type, a, b []byte) (order int) {
	switch t.Kind {
	case reflect.String:
		return bytes.Compare(m.text(a), m.text(b))
	case reflect.Float32, reflect.Float64:
		return cmp.Compare(floatIn(a), floatIn(b))
	case reflect.Complex64, reflect.Complex128:
		x, y := complexIn(a), complexIn(b)
		return cmp.Or(cmp.Compare(real(x), real(y)), cmp.Compare(imag(x), imag(y)))
	case reflect.Interface:
		if pointerIn(a) == 0 || pointerIn(b) == 0 {
			return cmp.Compare(pointerIn(a), pointerIn(b))
		}
		left, x := m.held(hostView(a))
		right, y := m.held(hostView(b))
		if left != right {
			return cmp.Or(cmp.Compare(left.name, right.name), cmp.Compare(left.ID, right.ID))
		}
		return m.compare(left.Type, x.bytes, y.bytes)
	case reflect.Struct, reflect.Array:
		members(t, func(member *code.Type, at int) bool {
			order = m.compare(member, a[at:at+member.Size], b[at:at+member.Size])
			return order == 0
		})
		return order
	}
	if t.Signed() {
		return cmp.Compare(int64(numberIn(a, true)), int64(numberIn(b, true)))
	}
	return cmp.Compare(numberIn(a, false), numberIn(b, false))
}
