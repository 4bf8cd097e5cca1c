package system

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/logic/formula"
	"github.com/odds/odds/internal/logic/monitor"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/label"
	"github.com/odds/odds/mbt/internal/spec"
)

// Labels lists "deadlock", and the model's labels and invariants.
func (s *System) Labels() []string {
	names := []string{label.Deadlock}
	for _, l := range s.model.Labels {
		names = append(names, l.Name)
	}
	return names
}

// Holds reports whether a state has the label. See [System.Err].
func (s *System) Holds(name string, state []byte) bool {
	defer s.keepFault()
	switch i := slices.IndexFunc(s.model.Labels, func(l spec.Label) bool { return l.Name == name }); {
	case i >= 0:
		return s.observed(state).Holds(i)
	case name == label.Init:
		return slices.Contains(s.model.Initial(), string(state))
	}
	return name == label.Deadlock && len(s.allowedMoves(state)) == 0
}

// keepFault, when deferred, saves a Fault for Err.
func (s *System) keepFault() {
	if cause := recover(); cause != nil {
		fault, ok := cause.(spec.Fault)
		if !ok {
			panic(cause)
		}
		s.err = cmp.Or(s.err, fault.Err)
	}
}

// Err returns the first panic of a label. Unless it is nil, Holds may have lied.
func (s *System) Err() error { return s.err }

func (s *System) observed(key []byte) spec.State {
	if s.last == nil || s.lastKey != string(key) {
		s.last, s.lastKey = s.model.State(string(key)), string(key)
	}
	return s.last
}

// Variables lists what properties may name: the fields of the state that are
// booleans, numbers or strings, or else the state itself, as "state".
func (s *System) Variables() []label.Variable { return s.model.Variables() }

// Value returns what one of the Variables holds in a state.
func (s *System) Value(variable string, state []byte) label.Value {
	return s.observed(state).Variable(variable)
}

// Predicate compiles the name of a label, or a condition in the syntax of properties.
// The function reports a mistake by a Fault.
func Predicate(model *spec.Definition, strength int, text string) (func(state string) bool, error) {
	s := New(model, Options{Strength: strength})
	scope := formula.Scope{Labels: append(s.Labels(), label.Init), Variables: s.Variables()}
	if slices.Contains(scope.Labels, text) {
		text = strconv.Quote(text)
	} else if space, ok := s.model.Space.(spec.LanguageSpace); ok {
		return space.Condition(text)
	}
	p, err := formula.Parse(text, scope)
	if err != nil {
		return nil, err
	}
	if !p.HasThreshold() {
		return nil, fmt.Errorf("%s is not true or false", show.Printable(text))
	}
	p, err = formula.Parse("P=? [ F ("+text+") ]", scope)
	if err != nil {
		return nil, err
	}
	m, err := monitor.New(p, s)
	if err != nil {
		return nil, fmt.Errorf("%s is not a condition on one state: %w", show.Printable(text), err)
	}
	return func(state string) bool {
		m.Reset()
		if err := cmp.Or(m.See([]byte(state), nil, nil), s.err); err != nil {
			panic(spec.Fault{Err: err})
		}
		return m.Finding().Verdict == logic.Holds
	}, nil
}

// Assumptions lists the bounds that a B machine leaves open, and that it was given.
func (s *System) Assumptions() []string { return s.model.Assumed("") }
