package spec

import (
	"reflect"
	"slices"

	"github.com/odds/odds/mbt/internal/event"
)

// A DomainKind says where the values of a parameter come from.
type DomainKind uint8

// The kinds of domain.
const (
	FixedDomain    DomainKind = iota // of Values and Range
	ComputedDomain                   // of From and FromEvent
	FreshDomain                      // of Fresh
	KnownDomain                      // of Known
	OpenDomain                       // of Where
)

// A Param is a parameter of an action: a name, and the values that it may take.
type Param struct {
	Name       string
	Domain     DomainKind
	Structured bool
	Mistake    error // reported when the model is used

	Values []event.Value
	Valid  int // the values after these are invalid inputs

	StateType reflect.Type
	YieldsIDs bool
	Dependent bool // Compute reads the earlier parameters
	Result    bool // of Returns: it is computed only where the guards hold, and left out if null
	Compute   func(state reflect.Value, earlier event.Event) []event.Value
	Accepts   func(state reflect.Value, e event.Event) bool
}

// IsFixed reports whether the values are the same in every state.
func (p Param) IsFixed() bool { return p.Domain == FixedDomain }

// IsOpen reports whether the values cannot be listed.
func (p Param) IsOpen() bool { return p.Domain == OpenDomain }

// In returns the parameter's value in an event from outside, as the model would spell it.
func (p *Param) In(e event.Event) (event.Value, bool) {
	value, present := e.Value(p.Name)
	if p.Structured {
		value = event.Canonical(value)
	}
	if p.Result && (!present || value == event.Null) {
		return event.Value{}, true
	}
	return value, present
}

// StateAs takes a pointer to a state.
func StateAs[S any](state reflect.Value) *S { return (*S)(state.UnsafePointer()) }

// Distinct keeps the first of equal values.
func Distinct(values []event.Value) []event.Value {
	seen := make(map[event.Value]bool, len(values))
	return slices.DeleteFunc(slices.Clone(values), func(v event.Value) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
}
