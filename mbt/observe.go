package mbt

import (
	"cmp"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/label"
)

// Labels lists "deadlock", and the model's labels and invariants.
func (s *System) Labels() []string {
	names := []string{label.Deadlock}
	for _, l := range s.labels {
		names = append(names, l.name)
	}
	return names
}

// Holds reports whether a state has the label. See [System.Err].
func (s *System) Holds(name string, state []byte) bool {
	defer s.keepFault()
	switch i := slices.IndexFunc(s.labels, func(l stateLabel) bool { return l.name == name }); {
	case i >= 0:
		return s.observed(state).holds(s.labels[i])
	case name == label.Init:
		return string(state) == s.initialKey()
	}
	return name == label.Deadlock && len(s.allowedMoves(state)) == 0
}

// keepFault, when deferred, saves a modelFault for Err.
func (s *System) keepFault() {
	if cause := recover(); cause != nil {
		fault, ok := cause.(modelFault)
		if !ok {
			panic(cause)
		}
		s.err = cmp.Or(s.err, fault.error)
	}
}

// Err returns the first panic of a label. Unless it is nil, Holds may have lied.
func (s *System) Err() error { return s.err }

func (s *System) observed(key []byte) *state {
	if s.last == nil || s.last.key != string(key) {
		s.last = s.state(string(key))
	}
	return s.last
}

// Variables lists what properties may name: the fields of the state that are
// booleans, numbers or strings, or else the state itself, as "state".
func (s *System) Variables() []label.Variable {
	t := s.stateType()
	if kind := variableKind(t); kind != label.Absent {
		return []label.Variable{{Name: "state", Kind: kind}}
	}
	var variables []label.Variable
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if field := t.Field(i); variableKind(field.Type) != label.Absent && field.Name != "_" {
			v := label.Variable{Name: field.Name, Kind: variableKind(field.Type)}
			if field.Type.Kind() == reflect.Float32 {
				v.Bits = 32
			}
			variables = append(variables, v)
		}
	}
	return variables
}

func variableKind(t reflect.Type) label.Kind {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return label.Bool
	case t.Kind() == reflect.String:
		return label.String
	case zero.CanInt(), zero.CanUint():
		return label.Int
	case zero.CanFloat():
		return label.Float
	}
	return label.Absent
}

// Value returns what one of the Variables holds in a state.
func (s *System) Value(variable string, state []byte) label.Value {
	v := s.observed(state).value.Elem()
	if v.Kind() == reflect.Struct {
		v = v.FieldByName(variable)
	}
	if !v.IsValid() {
		return label.Value{}
	}
	value := label.Value{Kind: variableKind(v.Type())}
	switch {
	case value.Kind == label.Bool:
		value.Bool = v.Bool()
	case value.Kind == label.String:
		value.Text = v.String()
	case v.CanInt():
		value.Number = big.NewRat(v.Int(), 1)
	case v.CanUint():
		value.Number = new(big.Rat).SetUint64(v.Uint())
	case v.CanFloat():
		value.Float = v.Float()
	}
	return value
}

// predicate compiles the name of a label, or a condition in the syntax of properties.
// The function reports a mistake by a modelFault.
func (s *System) predicate(text string) (func(state string) bool, error) {
	scope := logic.Scope{Labels: append(s.Labels(), label.Init), Variables: s.Variables()}
	if slices.Contains(scope.Labels, text) {
		text = strconv.Quote(text)
	}
	if p, err := logic.Parse(text, scope); err != nil {
		return nil, err
	} else if !p.HasThreshold() {
		return nil, fmt.Errorf("%s is not true or false", show.Printable(text))
	}
	p, err := logic.Parse("P=? [ F ("+text+") ]", scope)
	if err != nil {
		return nil, err
	}
	monitor, err := p.Monitor(s)
	if err != nil {
		return nil, fmt.Errorf("%s is not a condition on one state: %w", show.Printable(text), err)
	}
	return func(state string) bool {
		monitor.Reset()
		if err := cmp.Or(monitor.See([]byte(state), nil, nil), s.err); err != nil {
			panic(modelFault{err})
		}
		return monitor.Finding().Verdict == logic.Holds
	}, nil
}
