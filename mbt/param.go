package mbt

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// A Param is a parameter of an action: a name, and the values that it may take.
// List the plainest value first, since a failure is shrunk towards that.
// [Value] says which types they may have.
type Param struct{ param spec.Param }

// Values returns a parameter that takes one of the values.
func Values[T any](name string, values ...T) Param {
	return Invalid(Param{spec.Param{Name: name, Valid: len(values)}}, values...)
}

// Range returns a parameter that takes the integers from first to last.
func Range(name string, first, last int) Param {
	var values []int
	for n := first; n <= last && len(values) <= spec.MaxCombinations; n++ {
		values = append(values, n)
	}
	return Values(name, values...)
}

// Invalid returns a parameter of [Values] or [Range] with further values, which are
// wrong on purpose. An input has at most one, so that none can mask another.
func Invalid[T any](p Param, values ...T) Param {
	more := p.param
	more.Values = slices.Clone(more.Values)
	more.Structured = more.Structured || isStructured[T]()
	for _, x := range values {
		value, err := event.NewValue(x)
		more.Values, more.Mistake = append(more.Values, value), cmp.Or(more.Mistake, err)
	}
	return Param{more}
}

// From returns a parameter whose values depend on the model's state.
func From[S, T any](name string, values func(S) []T) Param {
	p := FromEvent(name, func(s S, _ Event) []T { return values(s) })
	p.param.Dependent = false
	return p
}

// FromEvent is [From] for values that also depend on the parameters before this one, which e holds.
// In a reply to a [Call], e has the call's parameters too.
func FromEvent[S, T any](name string, values func(s S, e Event) []T) Param {
	return Param{spec.Param{
		Name: name, Domain: spec.ComputedDomain, Structured: isStructured[T](), Dependent: true,
		StateType: reflect.TypeFor[S](), YieldsIDs: reflect.TypeFor[T]() == event.IDType,
		Compute: func(state reflect.Value, earlier Event) (domain []Value) {
			for _, x := range values(*spec.StateAs[S](state), earlier) {
				domain = append(domain, event.ValueOf(x))
			}
			return domain
		},
	}}
}

// Where returns a parameter of an output that may take any value which holds accepts. Do and Require
// can read the value. When cannot, since it decides whether the output is due before any has come.
//
// Such values cannot be listed, so a model that has them is only for tests and traces.
func Where[S, T any](name string, holds func(s S, e Event, value T) bool) Param {
	return Param{spec.Param{
		Name: name, Domain: spec.OpenDomain, Structured: true, StateType: reflect.TypeFor[S](),
		Accepts: func(state reflect.Value, e Event) bool {
			var value T
			return e.Decode(name, &value) == nil && holds(*spec.StateAs[S](state), e, value)
		},
	}}
}

// Fresh returns a parameter of an output whose value the system invents. That must
// differ from those that the state still holds, and the model sees it as a new [ID].
func Fresh(name string) Param { return Param{spec.Param{Name: name, Domain: spec.FreshDomain}} }

// Known returns a parameter that takes each [ID] that the state holds.
func Known(name string) Param { return Param{spec.Param{Name: name, Domain: spec.KnownDomain}} }

func isStructured[T any]() bool { return !event.IsScalar(reflect.TypeFor[T]().Kind()) }
