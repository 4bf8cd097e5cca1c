package mbt

import (
	"reflect"
	"time"

	"github.com/odds/odds/mbt/internal/gospace"
	"github.com/odds/odds/mbt/internal/spec"
)

// A Model is a state of type S and the actions that change it.
//
// S is made of booleans, numbers, strings, and structs, arrays, slices, maps and
// pointers of these. States with equal contents are the same state. Each function
// of a model gets a copy of the state, in which no map is nil, and must give the
// same result for the same arguments.
//
// A mistake in a model is reported when the model is used. Once built, a model may
// be used by several goroutines.
type Model[S any] struct{ definition spec.Definition }

// New returns a model that has no actions yet.
func New[S any](name string, initial S) *Model[S] {
	m := &Model[S]{spec.Definition{Name: name}}
	m.definition.Space = gospace.New(&m.definition, reflect.ValueOf(&initial))
	return m
}

// Name returns the name that the model was given.
func (m *Model[S]) Name() string { return m.definition.Name }

// Input adds an action that the tester chooses.
func (m *Model[S]) Input(name string, params ...Param) Action[S] { return m.add(Input, name, params) }

// Output adds an action that the system chooses, and the tester sees.
func (m *Model[S]) Output(name string, params ...Param) Action[S] { return m.add(Output, name, params) }

// Hidden adds an action that the system takes unseen.
func (m *Model[S]) Hidden(name string, params ...Param) Action[S] { return m.add(Hidden, name, params) }

func (m *Model[S]) add(kind Kind, name string, params []Param) Action[S] {
	a := &spec.Action{Name: name, Kind: kind}
	for _, p := range params {
		a.Params = append(a.Params, p.param)
	}
	m.definition.Actions = append(m.definition.Actions, a)
	return Action[S]{a}
}

// Label names the states where holds is true, for coverage, goals and properties.
func (m *Model[S]) Label(name string, holds func(S) bool) {
	m.definition.Labels = append(m.definition.Labels, spec.Label{Name: name, Holds: func(state reflect.Value) bool { return holds(*spec.StateAs[S](state)) }})
}

// Invariant is a label that must hold in every state.
func (m *Model[S]) Invariant(name string, holds func(S) bool) {
	m.Label(name, holds)
	m.definition.Labels[len(m.definition.Labels)-1].Invariant = true
}

// Otherwise names the rule that is broken by a reply, or a [Silence], for which the
// state has no enabled output. The zero Rule leaves the usual one, and so does reading a
// parameter that the reply lacks, or has with another type.
func (m *Model[S]) Otherwise(rule func(s S, reply Event) Rule) {
	m.definition.Otherwise = func(state reflect.Value, reply Event) Rule { return rule(*spec.StateAs[S](state), reply) }
}

// An Action is an action of a model, whose methods say more about it. Several
// actions of one kind may share a name, and then any of them may be the one taken.
type Action[S any] struct{ action *spec.Action }

// When enables the action only where guard is true. Guards add up.
func (a Action[S]) When(guard func(s S, e Event) bool) Action[S] {
	a.action.Guards = append(a.action.Guards, untyped(guard))
	return a
}

// Do says how the action changes the state. Effects run in the order given.
func (a Action[S]) Do(effect func(s *S, e Event)) Action[S] {
	a.action.Effects = append(a.action.Effects, func(state reflect.Value, e Event) { effect(spec.StateAs[S](state), e) })
	return a
}

// Require says that an enabled output breaks the rule unless holds is true. After a
// broken [Should], the output takes effect and the test goes on.
func (a Action[S]) Require(rule Rule, holds func(s S, e Event) bool) Action[S] {
	a.action.Requirements = append(a.action.Requirements, spec.Requirement{Rule: rule, Holds: untyped(holds)})
	return a
}

// Weight makes each event of the action that likely, relative to the others that are
// enabled. It is positive, and 1 by default; 0.1 means 1/10. Where all that the system
// can choose from has a weight, a test checks how often it chooses each.
func (a Action[S]) Weight(weight float64) Action[S] {
	return a.WeightBy(func(S, Event) float64 { return weight })
}

// WeightBy is [Action.Weight] for a weight that depends on the state or the event.
func (a Action[S]) WeightBy(weight func(s S, e Event) float64) Action[S] {
	a.action.Weight = untyped(weight)
	return a
}

// Optional lets the system put off an output or a hidden action for any time.
func (a Action[S]) Optional() Action[S] {
	a.action.Optional = true
	return a
}

// Within gives an output a deadline: it must come at most that long after it became due.
// That takes the place of [Options.Timeout].
func (a Action[S]) Within(limit time.Duration) Action[S] {
	a.action.Within = &limit
	return a
}

// Anytime enables an input even while the system owes a move.
func (a Action[S]) Anytime() Action[S] {
	a.action.Anytime = true
	return a
}

// Combine limits an input to rows that hold every combination of the values of any
// strength parameters. It is for inputs with too many combinations to list, and also
// applies to checks. Each of the rows given, which may be partial, is among them.
func (a Action[S]) Combine(strength int, rows ...Args) Action[S] {
	a.action.Combined, a.action.Strength, a.action.Required = true, strength, rows
	return a
}

func untyped[S, R any](f func(S, Event) R) func(reflect.Value, Event) R {
	return func(state reflect.Value, e Event) R { return f(*spec.StateAs[S](state), e) }
}
