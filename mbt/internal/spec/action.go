package spec

import (
	"reflect"
	"slices"
	"time"

	"github.com/odds/odds/covering"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/rows"
)

// MaxCombinations is the most events of one action that are listed in one state.
const MaxCombinations = rows.Max

// DefaultStrength is how many parameters of an input are combined in every way, unless an option says.
const DefaultStrength = 2

// Return is the output that carries the result of a call, or the results of an operation in B.
const Return = "return"

// An Action is an input, an output or a hidden action of a model.
type Action struct {
	Name         string
	Kind         event.Kind
	Params       []Param
	Guards       []func(reflect.Value, event.Event) bool
	Effects      []func(reflect.Value, event.Event)
	Requirements []Requirement
	Weight       func(reflect.Value, event.Event) float64

	Optional, Anytime, Combined bool
	Strength                    int
	Required                    []event.Args

	// Unlisted and LeftOut are for the action of a machine. Its state may allow events that Moves does
	// not list, and LeftOut, unless nil, reports whether a covering array has left some out.
	Unlisted bool
	LeftOut  func() bool

	IsCall bool
	Call   *Action // that this output answers
	IsWait bool
	// Within is how long the output may take once it is due, or nil for Options.Timeout.
	Within *time.Duration

	arrays rows.Cache
}

// A Requirement is a rule that an output must or should keep.
type Requirement struct {
	Rule  event.Rule
	Holds func(reflect.Value, event.Event) bool
}

// StrengthOr returns the strength that Combine gave the action, or else the usual one.
func (a *Action) StrengthOr(usual int) int {
	if a.Combined {
		return a.Strength
	}
	return usual
}

// IsOpen reports whether the action has a parameter of Where.
func (a *Action) IsOpen() bool { return slices.ContainsFunc(a.Params, Param.IsOpen) }

// Returns reports whether the action is the reply of Returns.
func (a *Action) Returns() bool { return len(a.Params) > 0 && a.Params[0].Result }

// Titled tells an event, or a name, of a reply from those of the replies to other calls.
func (a *Action) Titled(text string) string {
	if a.Call != nil {
		return a.Call.Name + ": " + text
	}
	return text
}

// Rows returns the combinations of the action's parameters, whose domains have those sizes.
func (a *Action) Rows(size func(param int) int, enabled func(row []int) bool) rows.Set {
	set := rows.Set{Enabled: enabled, Cache: &a.arrays}
	for i, p := range a.Params {
		set.Params = append(set.Params, rows.Param{Name: p.Name, Size: size(i), Invalid: len(p.Values) - p.Valid})
	}
	for _, required := range a.Required {
		row := slices.Repeat([]int{covering.Any}, len(a.Params))
		for _, arg := range required {
			i := a.ParamIndex(arg.Name)
			row[i] = slices.Index(a.Params[i].Values, arg.Value)
		}
		set.Required = append(set.Required, row)
	}
	return set
}

// Project returns an event of the action with only the parameters that keep accepts.
func (a *Action) Project(e event.Event, keep func(Param) bool) event.Event {
	e.Params = slices.DeleteFunc(slices.Clone(e.Params), func(arg event.Arg) bool { return !keep(a.Params[a.ParamIndex(arg.Name)]) })
	return e
}

// Thinned reports whether a state's moves, at that strength, may leave out events of the action.
func (a *Action) Thinned(strength int) bool {
	if a.Unlisted {
		return a.LeftOut != nil && a.LeftOut()
	}
	strength = a.StrengthOr(strength)
	return a.Kind == event.Input && strength > 0 && strength < len(a.Params)
}

// ParamIndex returns the index of a parameter, or -1.
func (a *Action) ParamIndex(name string) int {
	return slices.IndexFunc(a.Params, func(p Param) bool { return p.Name == name })
}

// IsConditional reports whether the action is an input that some state may not enable.
func (a *Action) IsConditional() bool {
	return a.Kind == event.Input && !a.IsWait && (len(a.Guards) > 0 || slices.ContainsFunc(a.Params, func(p Param) bool { return !p.IsFixed() }))
}
