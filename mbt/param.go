package mbt

import (
	"reflect"
	"slices"
)

type domainKind uint8

const (
	fixedDomain domainKind = iota
	computedDomain
	freshDomain
	knownDomain
)

// A Param is a parameter of an action: a name, and the values that it may take.
// List the plainest value first, since a failure is shrunk towards that.
type Param struct {
	name      string
	domain    domainKind
	values    []Value
	valid     int // the values after these are invalid inputs
	stateType reflect.Type
	yieldsIDs bool
	compute   func(state reflect.Value) []Value
}

// Values returns a parameter that takes one of the values.
func Values[T Scalar](name string, values ...T) Param {
	return Param{name: name, values: valuesOf(values), valid: len(values)}
}

// Range returns a parameter that takes the integers from first to last.
func Range(name string, first, last int) Param {
	var values []int
	for n := first; n <= last && len(values) <= maxCombinations; n++ {
		values = append(values, n)
	}
	return Values(name, values...)
}

// Invalid returns a parameter of [Values] or [Range] with further values, which are
// wrong on purpose. An input has at most one, so that none can mask another.
func Invalid[T Scalar](p Param, values ...T) Param {
	p.values = slices.Concat(p.values, valuesOf(values))
	return p
}

// From returns a parameter whose values depend on the model's state.
func From[S any, T Scalar](name string, values func(S) []T) Param {
	return Param{
		name: name, domain: computedDomain, stateType: reflect.TypeFor[S](), yieldsIDs: reflect.TypeFor[T]() == idType,
		compute: func(state reflect.Value) []Value { return valuesOf(values(*stateAs[S](state))) },
	}
}

// Fresh returns a parameter of an output whose value the system invents. That must
// differ from those that the state still holds, and the model sees it as a new [ID].
func Fresh(name string) Param { return Param{name: name, domain: freshDomain} }

// Known returns a parameter that takes each [ID] that the state holds.
func Known(name string) Param { return Param{name: name, domain: knownDomain} }

func (p Param) isFixed() bool { return p.domain == fixedDomain }

// invalid reports whether the value at an index of the domain is wrong on purpose.
func (p *Param) invalid(index int) bool { return p.domain == fixedDomain && index >= p.valid }

// stateAs takes a pointer to a state.
func stateAs[S any](state reflect.Value) *S { return (*S)(state.UnsafePointer()) }
