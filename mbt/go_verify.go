package mbt

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/label"
	"github.com/odds/odds/mbt/internal/codec"
)

var (
	namePattern   = lazyregexp.New(`^[\pL_][\pL\pN_.-]*$`)
	builtInLabels = []string{label.Init, label.Deadlock, label.Unexplored}
)

func (g *goSpace) verify() error {
	if err := codec.Check(g.stateType()); err != nil {
		return err
	}
	if len(g.model.actions) == 0 {
		return errors.New("it has no actions")
	}
	kinds := map[string]Kind{}
	for _, a := range g.model.actions {
		if kind, ok := kinds[a.name]; ok && kind != a.kind {
			return fmt.Errorf("%s is both %s and %s", a.name, kind, a.kind)
		}
		kinds[a.name] = a.kind
		if err := cmp.Or(a.verify(g.stateType()), g.model.verifyRole(a)); err != nil {
			return fmt.Errorf("%s %q: %w", a.kind, a.titled(a.name), err)
		}
	}
	return g.model.verifyLabels()
}

// verifyRole checks a call, a reply to one, or the wait.
func (d *definition) verifyRole(a *action) error {
	first := d.named(a.name)
	switch {
	case first != a && (a.isWait || first.isWait):
		return errors.New("Wait adds an input of that name, and a model has only one")
	case first != a && (a.isCall || first.isCall):
		return errors.New("a call cannot share its name; give the one Call several replies")
	case a.isCall && !slices.ContainsFunc(d.actions, func(reply *action) bool { return reply.call == a }):
		return errors.New("a call needs a reply: add Do, Returns or Reply")
	case a.call == nil:
		return nil
	case a.optional:
		return errors.New("the reply to a call cannot be Optional")
	}
	for _, p := range a.params {
		if a.call.param(p.name) >= 0 {
			return fmt.Errorf("the call has a parameter called %s too", p.name)
		}
	}
	return nil
}

func (d *definition) verifyLabels() error {
	taken := slices.Clone(builtInLabels)
	for _, l := range d.labels {
		if l.name == "" || slices.Contains(taken, l.name) {
			return fmt.Errorf("the label %q is empty, built in or defined twice", l.name)
		}
		taken = append(taken, l.name)
	}
	return nil
}

func (a *action) verify(stateType reflect.Type) error {
	switch {
	case !namePattern().MatchString(a.name):
		return errors.New("a name is a letter, and then letters, digits and _ . -")
	case a.name == Silence:
		return errors.New("that name is built in; silence is allowed wherever the system owes no move")
	case a.kind == Input && a.optional:
		return errors.New("only the system's actions can be Optional")
	case a.kind != Input && (a.anytime || a.combined):
		return errors.New("Anytime and Combine are for inputs")
	case a.kind != Output && len(a.requirements) > 0:
		return errors.New("only an output can break a rule; use When")
	case a.within != nil && (a.kind != Output || a.optional || *a.within < 0):
		return errors.New("Within is for an output that is not Optional, and must not be negative")
	case a.combined && a.strength < 1:
		return errors.New("the strength of Combine must be at least 1")
	case slices.ContainsFunc(a.requirements, func(r requirement) bool { return r.rule.Name == "" }):
		return errors.New("a rule needs a name")
	}
	for i, p := range a.params {
		if err := p.verify(a, stateType); err != nil {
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

func (p *Param) verify(a *action, stateType reflect.Type) error {
	switch {
	case !namePattern().MatchString(p.name):
		return errors.New("a name is a letter, and then letters, digits and _ . -")
	case p.mistake != nil:
		return p.mistake
	case p.isOpen() && a.kind != Output:
		return errors.New("only an output can have Where; for an input, use FromEvent")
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
	case p.stateType != nil && p.stateType != stateType:
		return fmt.Errorf("its function takes a %s, but the state is a %s", p.stateType, stateType)
	case len(distinct(p.values)) < len(p.values):
		return errors.New("it lists a value twice")
	case p.dependent && slices.ContainsFunc(a.params[:a.param(p.name)], Param.isOpen):
		return errors.New("FromEvent cannot follow Where")
	case slices.ContainsFunc(p.values, func(v Value) bool { return v.kind != p.values[0].kind && !p.structured || v.kind == idValue }):
		return errors.New("its values must have one type, which is not ID")
	}
	return nil
}
