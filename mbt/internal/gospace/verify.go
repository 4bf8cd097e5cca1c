package gospace

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/mbt/internal/codec"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

var namePattern = lazyregexp.New(`^[\pL_][\pL\pN_.-]*$`)

func (g *goSpace) Verify() error {
	if err := codec.Check(g.stateType()); err != nil {
		return err
	}
	if len(g.model.Actions) == 0 {
		return errors.New("it has no actions")
	}
	kinds := map[string]event.Kind{}
	for _, a := range g.model.Actions {
		if kind, ok := kinds[a.Name]; ok && kind != a.Kind {
			return fmt.Errorf("%s is both %s and %s", a.Name, kind, a.Kind)
		}
		kinds[a.Name] = a.Kind
		if err := cmp.Or(verifyAction(a, g.stateType()), verifyRole(g.model, a)); err != nil {
			return fmt.Errorf("%s %q: %w", a.Kind, a.Titled(a.Name), err)
		}
	}
	return g.model.VerifyLabels()
}

// verifyRole checks a call, a reply to one, or the wait.
func verifyRole(d *spec.Definition, a *spec.Action) error {
	first := d.Named(a.Name)
	switch {
	case first != a && (a.IsWait || first.IsWait):
		return errors.New("a model has only one Wait, which adds an input of that name")
	case first != a && (a.IsCall || first.IsCall):
		return errors.New("a call cannot share its name; give the one Call several replies")
	case a.IsCall && !slices.ContainsFunc(d.Actions, func(reply *spec.Action) bool { return reply.Call == a }):
		return errors.New("a call needs a reply: add Do, Returns or Reply")
	case a.Call == nil:
		return nil
	case a.Optional:
		return errors.New("the reply to a call cannot be Optional")
	}
	for _, p := range a.Params {
		if a.Call.ParamIndex(p.Name) >= 0 {
			return fmt.Errorf("the call has a parameter called %s too", p.Name)
		}
	}
	return nil
}

func verifyAction(a *spec.Action, stateType reflect.Type) error {
	switch {
	case !namePattern().MatchString(a.Name):
		return errors.New("a name is a letter, and then letters, digits and _ . -")
	case a.Name == event.Silence:
		return errors.New("that name is built in; silence is allowed wherever the system owes no move")
	case a.Kind == event.Input && a.Optional:
		return errors.New("only the system's actions can be Optional")
	case a.Kind != event.Input && (a.Anytime || a.Combined):
		return errors.New("only an input can have Anytime or Combine")
	case a.Kind != event.Output && len(a.Requirements) > 0:
		return errors.New("only an output can break a rule; use When")
	case a.Within != nil && (a.Kind != event.Output || a.Optional || *a.Within < 0):
		return errors.New("only an output that is not Optional can have Within, which must not be negative")
	case a.Combined && a.Strength < 1:
		return errors.New("the strength of Combine must be at least 1")
	case slices.ContainsFunc(a.Requirements, func(r spec.Requirement) bool { return r.Rule.Name == "" }):
		return errors.New("a rule needs a name")
	}
	for i, p := range a.Params {
		if err := verifyParam(p, a, stateType); err != nil {
			return fmt.Errorf("parameter %q: %w", p.Name, err)
		}
		if a.ParamIndex(p.Name) != i {
			return fmt.Errorf("it has two parameters called %s", p.Name)
		}
	}
	for _, arg := range slices.Concat(a.Required...) {
		if i := a.ParamIndex(arg.Name); i < 0 || a.Params[i].Domain != spec.FixedDomain || !slices.Contains(a.Params[i].Values, arg.Value) {
			return fmt.Errorf("a row of Combine has %s=%s, which is not among the Values of a parameter", arg.Name, arg.Value)
		}
	}
	return nil
}

func verifyParam(p spec.Param, a *spec.Action, stateType reflect.Type) error {
	switch {
	case !namePattern().MatchString(p.Name):
		return errors.New("a name is a letter, and then letters, digits and _ . -")
	case p.Mistake != nil:
		return p.Mistake
	case p.IsOpen() && a.Kind != event.Output:
		return errors.New("only an output can have Where; for an input, use FromEvent")
	case p.Domain == spec.FixedDomain && p.Valid == 0:
		return errors.New("it has no values")
	case len(p.Values) > spec.MaxCombinations:
		return fmt.Errorf("it has more than %d values; list a few that stand for the rest, or use From", spec.MaxCombinations)
	case p.Domain != spec.FixedDomain && len(p.Values) > 0:
		return errors.New("only a parameter of Values or Range can have Invalid values")
	case len(p.Values) > p.Valid && a.Kind != event.Input:
		return errors.New("only an input can have Invalid values")
	case p.Domain == spec.FreshDomain && a.Kind != event.Output:
		return errors.New("only an output can bind a Fresh value")
	case p.StateType != nil && p.StateType != stateType:
		return fmt.Errorf("its function takes a %s, but the state is a %s", p.StateType, stateType)
	case len(spec.Distinct(p.Values)) < len(p.Values):
		return errors.New("it lists a value twice")
	case p.Dependent && slices.ContainsFunc(a.Params[:a.ParamIndex(p.Name)], spec.Param.IsOpen):
		return errors.New("FromEvent cannot follow Where")
	case slices.ContainsFunc(p.Values, func(v event.Value) bool {
		return event.KindOf(v) != event.KindOf(p.Values[0]) && !p.Structured || event.KindOf(v) == event.IDValue
	}):
		return errors.New("its values must have one type, which is not ID")
	}
	return nil
}
