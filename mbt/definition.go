package mbt

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"sync"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/label"
	"github.com/odds/odds/mbt/internal/codec"
)

// A Kind says who chooses an action.
type Kind string

// The kinds of action.
const (
	Input  Kind = "input"
	Output Kind = "output"
	Hidden Kind = "hidden"
)

// A definition is a model without its type. A state is a pointer in a reflect.Value.
type definition struct {
	name      string
	initial   reflect.Value
	actions   []*action
	labels    []stateLabel
	otherwise func(reflect.Value, Event) Rule
}

type action struct {
	name         string
	kind         Kind
	params       []Param
	guards       []func(reflect.Value, Event) bool
	effects      []func(reflect.Value, Event)
	requirements []requirement
	weight       func(reflect.Value, Event) float64

	optional, anytime, combined bool
	strength                    int
	required                    []Args

	arraysMutex sync.Mutex
	arrays      map[string][][]int // covering arrays, by strength and the sizes of the domains
}

type requirement struct {
	rule  Rule
	holds func(reflect.Value, Event) bool
}

type stateLabel struct {
	name      string
	holds     func(reflect.Value) bool
	invariant bool
}

var (
	namePattern   = regexp.MustCompile(`^[\pL_][\pL\pN_.-]*$`)
	builtInLabels = []string{label.Init, label.Deadlock, label.Unexplored}
)

func (d *definition) stateType() reflect.Type { return d.initial.Type().Elem() }

// validate returns the first mistake that shows without running the model.
func (d *definition) validate() error {
	if err := d.mistake(); err != nil {
		return fmt.Errorf("model %s: %w", show.Printable(d.name), err)
	}
	return nil
}

func (d *definition) mistake() error {
	if err := codec.Check(d.stateType()); err != nil {
		return err
	}
	if len(d.actions) == 0 {
		return errors.New("it has no actions")
	}
	kinds := map[string]Kind{}
	for _, a := range d.actions {
		if kind, ok := kinds[a.name]; ok && kind != a.kind {
			return fmt.Errorf("%s is both %s and %s", a.name, kind, a.kind)
		}
		kinds[a.name] = a.kind
		if err := a.mistake(d.stateType()); err != nil {
			return fmt.Errorf("%s %q: %w", a.kind, a.name, err)
		}
	}
	taken := slices.Clone(builtInLabels)
	for _, l := range d.labels {
		if l.name == "" || slices.Contains(taken, l.name) {
			return fmt.Errorf("the label %q is empty, built in or defined twice", l.name)
		}
		taken = append(taken, l.name)
	}
	return nil
}

func (a *action) mistake(stateType reflect.Type) error {
	switch {
	case !namePattern.MatchString(a.name):
		return errors.New("a name is a letter, and then letters, digits and _ . -")
	case a.name == Silence:
		return errors.New("that name is built in; silence is allowed wherever the system owes no move")
	case a.kind == Input && a.optional:
		return errors.New("only the system's actions can be Optional")
	case a.kind != Input && (a.anytime || a.combined):
		return errors.New("Anytime and Combine are for inputs")
	case a.kind != Output && len(a.requirements) > 0:
		return errors.New("only an output can break a rule; use When")
	case a.combined && a.strength < 1:
		return errors.New("the strength of Combine must be at least 1")
	case slices.ContainsFunc(a.requirements, func(r requirement) bool { return r.rule.Name == "" }):
		return errors.New("a rule needs a name")
	}
	for i, p := range a.params {
		if err := p.mistake(a, stateType); err != nil {
			return fmt.Errorf("parameter %q: %w", p.name, err)
		}
		if a.param(p.name) != i {
			return fmt.Errorf("it has two parameters called %s", p.name)
		}
	}
	for _, arg := range slices.Concat(a.required...) {
		if i := a.param(arg.Name); i < 0 || a.params[i].domain != fixedDomain || !slices.Contains(a.params[i].values, arg.Value) {
			return fmt.Errorf("a row of Combine has %s=%s, which is not among the Values of a parameter", arg.Name, arg.Value)
		}
	}
	return nil
}

// thinned reports whether a state's moves, at that strength, may leave out events of the action.
func (a *action) thinned(strength int) bool {
	if a.combined {
		strength = a.strength
	}
	return a.kind == Input && strength > 0 && strength < len(a.params)
}

// param returns the index of a parameter, or -1.
func (a *action) param(name string) int {
	return slices.IndexFunc(a.params, func(p Param) bool { return p.name == name })
}

func (p *Param) mistake(a *action, stateType reflect.Type) error {
	switch {
	case !namePattern.MatchString(p.name):
		return errors.New("a name is a letter, and then letters, digits and _ . -")
	case p.domain == fixedDomain && p.valid == 0:
		return errors.New("it has no values")
	case len(p.values) > maxCombinations:
		return fmt.Errorf("it has more than %d values; list a few that stand for the rest, or use From", maxCombinations)
	case p.domain != fixedDomain && len(p.values) > 0:
		return errors.New("only a parameter of Values or Range can have Invalid values")
	case len(p.values) > p.valid && a.kind != Input:
		return errors.New("only an input can have Invalid values")
	case p.domain == freshDomain && a.kind != Output:
		return errors.New("only an output can bind a Fresh value")
	case p.domain == computedDomain && p.stateType != stateType:
		return fmt.Errorf("its function takes a %s, but the state is a %s", p.stateType, stateType)
	case len(distinct(p.values)) < len(p.values):
		return errors.New("it lists a value twice")
	case slices.ContainsFunc(p.values, func(v Value) bool { return v.kind != p.values[0].kind || v.kind == idValue }):
		return errors.New("its values must have one type, which is not ID")
	}
	return nil
}

// distinct keeps the first of equal values.
func distinct(values []Value) []Value {
	seen := make(map[Value]bool, len(values))
	return slices.DeleteFunc(slices.Clone(values), func(v Value) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
}

// kindOf returns the kind of the actions of that name, or "" if there are none.
func (d *definition) kindOf(name string) Kind {
	for _, a := range d.actions {
		if a.name == name {
			return a.kind
		}
	}
	return ""
}

// actionNames lists each name once.
func (d *definition) actionNames() []string {
	var names []string
	for _, a := range d.actions {
		if !slices.Contains(names, a.name) {
			names = append(names, a.name)
		}
	}
	return names
}
