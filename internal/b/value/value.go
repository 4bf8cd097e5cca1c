// Package value has the values of B, and the operators on them.
//
// A value does not know its type: a boolean, and an element of a given set, are small integers. A
// record is a tuple of its fields in order of name, and a sequence is a set of pairs. A set is a
// sorted list, or else is [Lazy], and is then listed only if that is needed. So a value must not be
// shared between goroutines.
//
// An operator that has no result panics with a [*Fault].
package value

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// A Value never changes. If two are ==, they are equal; otherwise ask [Equal].
type Value struct {
	n      int64
	object *object // nil for an integer that fits n
}

type kind uint8

const (
	packedKind kind = iota // a pair of 32-bit integers, both in n
	tupleKind
	setKind
	lazyKind // becomes setKind once it is listed
	stringKind
	bigKind
	unsetKind
)

type object struct {
	kind  kind
	whole bool // the set is all of its type
	items []Value
	*rare
}

// rare keeps the common objects small.
type rare struct {
	text  string
	big   *big.Int
	lazy  Lazy
	meter Meter // of a lazy set, or nil
}

var packed = &object{kind: packedKind}

// Unset is what a variable holds before it is given a value. No operator takes it.
var Unset = Value{object: &object{kind: unsetKind}}

// A Cause says why a value could not be had.
type Cause uint8

// The causes.
const (
	Undefined Cause = iota // B gives the expression no meaning
	Unbounded              // it needs all of a set that is infinite or too large
	TooLarge               // it is past another limit
)

// A Fault is the panic of an operator.
type Fault struct {
	Cause   Cause
	Message string
}

func (f *Fault) Error() string { return f.Message }

// Fail panics with a Fault.
func Fail(cause Cause, format string, arguments ...any) {
	panic(&Fault{cause, fmt.Sprintf(format, arguments...)})
}

// Int returns an integer, or the element of a given set with that index.
func Int(n int64) Value { return Value{n: n} }

// Bool returns TRUE or FALSE.
func Bool(b bool) Value {
	if b {
		return Value{n: 1}
	}
	return Value{}
}

// Small returns an integer, and reports whether it fits 64 bits.
func (v Value) Small() (int64, bool) { return v.n, v.object == nil }

// String returns a string.
func String(text string) Value {
	return Value{object: &object{kind: stringKind, rare: &rare{text: text}}}
}

// Text returns what a string holds.
func (v Value) Text() string { return v.object.text }

const packingBias = 1 << 31 // so that packed pairs are ordered as n is

// Pair returns a |-> b.
func Pair(a, b Value) Value {
	if a.object == nil && b.object == nil && a.n == int64(int32(a.n)) && b.n == int64(int32(b.n)) {
		return Value{a.n<<32 | (b.n + packingBias), packed}
	}
	return largePair(a, b)
}

func largePair(a, b Value) Value {
	both := &struct {
		object
		pair [2]Value
	}{pair: [2]Value{a, b}}
	both.object = object{kind: tupleKind, items: both.pair[:]}
	return Value{object: &both.object}
}

// Plain reports whether a value is made of listed sets alone, so that nothing can fail in comparing it.
func Plain(v Value) bool {
	return v.object == nil || v.object.kind != lazyKind && !slices.ContainsFunc(v.object.items, func(part Value) bool { return !Plain(part) })
}

// Left returns the first part of a pair.
func (v Value) Left() Value {
	if v.object == packed {
		return Value{n: v.n >> 32}
	}
	return v.object.items[0]
}

// Right returns the second part of a pair.
func (v Value) Right() Value {
	if v.object == packed {
		return Value{n: int64(uint32(v.n)) - packingBias}
	}
	return v.object.items[1]
}

// Tuple returns a record or a pair. It keeps the slice.
func Tuple(fields []Value) Value {
	if len(fields) == 2 {
		return Pair(fields[0], fields[1])
	}
	return Value{object: &object{kind: tupleKind, items: fields}}
}

// Field returns a part of a tuple.
func (v Value) Field(i int) Value {
	switch i {
	case 0:
		return v.Left()
	case 1:
		return v.Right()
	}
	return v.object.items[i]
}

func (v Value) fields() int {
	if v.object == packed {
		return 2
	}
	return len(v.object.items)
}

// With returns a tuple with one part replaced.
func (v Value) With(i int, part Value) Value {
	fields := make([]Value, v.fields())
	for j := range fields {
		fields[j] = v.Field(j)
	}
	fields[i] = part
	return Tuple(fields)
}

// Compare orders two values of one type. Pairs go by their first parts, and sets by their sizes.
func Compare(a, b Value) int {
	if a.object == b.object {
		return cmp.Compare(a.n, b.n)
	}
	if a.object == nil || b.object == nil {
		return a.Big().Cmp(b.Big())
	}
	switch a.object.kind {
	case bigKind:
		return a.Big().Cmp(b.Big())
	case stringKind:
		return strings.Compare(a.object.text, b.object.text)
	case setKind, lazyKind:
		return compareSets(a, b)
	}
	for i := range a.fields() {
		if order := Compare(a.Field(i), b.Field(i)); order != 0 {
			return order
		}
	}
	return 0
}

func compareSets(a, b Value) int {
	if order, decided := compareInfinite(a, b); decided {
		return order
	}
	x, y := a.Items(), b.Items()
	if len(x) != len(y) {
		return cmp.Compare(len(x), len(y))
	}
	for i := range x {
		if order := Compare(x[i], y[i]); order != 0 {
			return order
		}
	}
	return 0
}

// compareInfinite puts an infinite set after every finite one, and orders infinite ranges.
func compareInfinite(a, b Value) (order int, decided bool) {
	switch x, y := a.Infinite(), b.Infinite(); {
	case x && b.Finite():
		return 1, true
	case y && a.Finite():
		return -1, true
	case x && y:
		r, s := RangesOf(a), RangesOf(b)
		return slices.CompareFunc(r, s, compareRanges), r != nil && s != nil
	}
	return 0, false
}

// Equal reports whether two values of one type are equal.
func Equal(a, b Value) bool {
	if a.object == b.object {
		return a.n == b.n
	}
	return equalObjects(a, b)
}

func equalObjects(a, b Value) bool {
	switch {
	case a.object == nil || b.object == nil || a.object == packed || b.object == packed:
		return false
	case a.object.kind == lazyKind || b.object.kind == lazyKind:
		return equalLazily(a, b)
	case a.object.kind == tupleKind:
		for i, field := range a.object.items {
			if !Equal(field, b.object.items[i]) {
				return false
			}
		}
		return true
	}
	return Compare(a, b) == 0
}

func equalLazily(a, b Value) bool {
	if a.Listed() {
		a, b = b, a
	}
	if b.Listed() && len(b.Items()) == 0 {
		return a.IsEmpty()
	}
	return Subset(b, a) && Subset(a, b)
}
