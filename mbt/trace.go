package mbt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/internal/sys/ordered"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
	"github.com/odds/odds/mbt/internal/trace"
)

// A TraceResult is the verdict on a recorded trace.
//
//	Actions   how many were read, up to the failure if there is one
//	Failure   the line of the first action that the model does not allow, and why; empty for a pass
//	Notes     each rule at level Should that was broken
type TraceResult = trace.Result

// CheckTrace says whether the model allows a recorded trace, which is written as for
// package liveness. It looks only at the states that the trace may pass through, so the
// model may have infinitely many. An error means that the trace could not be read or judged.
func (m *Model[S]) CheckTrace(ctx context.Context, name string, file io.Reader) (_ *TraceResult, err error) {
	defer spec.Catch(&err)
	d := &m.definition
	if err := d.Validate(); err != nil {
		return nil, err
	}
	t := &traceCheck{belief: belief{graph: newGraph(d, spec.DefaultStrength), notable: func(*node) bool { return false }}, arguments: map[string]trace.Arguments{}}
	if err := t.close(candidatesAt(t.roots()), maxCandidates); err != nil {
		return nil, err
	}
	err = trace.Read(name, file, func(action string) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		t.result.Actions++
		if err := t.observe(action); err != nil {
			return fmt.Errorf("action %d, %s: %w", t.result.Actions, show.Printable(action), err)
		}
		return nil
	})
	if _, failed := errors.AsType[traceFailure](err); failed {
		t.result.Failure, err = err.Error(), nil
	}
	if err != nil {
		return nil, err
	}
	return new(t.result), nil
}

// A traceCheck follows a trace, in its order, through the model.
type traceCheck struct {
	belief
	result    TraceResult
	arguments map[string]trace.Arguments // by the text of an event
}

// A traceFailure is an action that the model does not allow.
type traceFailure struct{ error }

func (t *traceCheck) observe(action string) error {
	if t.trim() {
		clear(t.arguments)
	}
	t.recent = t.recent[:0]
	name, observed := trace.NameOf(action), trace.ArgumentsOf(action)
	event := eventIn(name, observed)
	switch kind := t.KindOf(name); {
	case name == Silence && t.mayBeSilent():
		seeds, _, _ := t.explain(event, nil)
		return t.moveTo(seeds)
	case name == Silence:
		return t.refuse(spec.RuleReplies)
	case kind == "":
		return traceFailure{errors.New("the model has no such action" + show.Printable(suggest.Hint(name, t.ActionNames())))}
	case kind == Hidden:
		return nil
	case t.IsWait(event):
		return t.wait(event)
	}
	if err := t.checkNames(name, observed); err != nil {
		return err
	}
	var seeds []*candidate
	var broken, should Rule
	kept := false // by some reading, every rule
	for _, c := range t.candidates {
		readings, rule := t.readLoosely(c, event, observed)
		if rule.Name != "" {
			broken = rule
		}
		for _, r := range readings {
			seeds = append(seeds, t.along(c, r.edge, r.bound))
			kept, should = kept || r.edge.Allowed(), r.edge.Broken
		}
	}
	if len(seeds) == 0 {
		return t.refuse(broken)
	}
	if !kept {
		t.result.Notes = ordered.Append(t.result.Notes, "broken "+should.String())
	}
	return t.moveTo(seeds)
}

func (t *traceCheck) moveTo(seeds []*candidate) error {
	if err := t.close(seeds, maxCandidates); err != nil {
		return err
	}
	if rule := t.brokenInvariant(); rule.Name != "" {
		return traceFailure{errors.New("it breaks " + rule.String())}
	}
	return nil
}

// wait stops at each timer on the way, since a hidden action may follow.
func (t *traceCheck) wait(event Event) error {
	left := spec.WaitOf(event)
	if left <= 0 {
		return t.CheckParams(event)
	}
	const maxTimers = 1_000_000
	for range maxTimers {
		span := spec.Sooner(left, t.nearestTimer())
		left, t.recent = left-span, t.recent[:0]
		t.trim()
		if err := t.moveTo(t.elapse(spec.WaitEvent(span))); err != nil || left == 0 {
			return err
		}
	}
	return fmt.Errorf("more than %d timers run out during it", maxTimers)
}

func (t *traceCheck) refuse(broken Rule) error {
	if broken.Name != "" {
		return traceFailure{errors.New("it breaks " + broken.String())}
	}
	var allowed []string
	for _, c := range t.candidates {
		for _, e := range c.node.edges {
			if e.Action.Kind != Hidden && e.Allowed() {
				allowed = append(allowed, e.Text)
			}
		}
	}
	slices.Sort(allowed)
	return traceFailure{fmt.Errorf("the model does not allow this here, only [%s]", event.JoinFew(slices.Compact(allowed)))}
}

// checkNames returns an error if a parameter seems misspelt, or one is left out that the edges cannot stand in for.
func (t *traceCheck) checkNames(name string, observed trace.Arguments) (misnamed error) {
	fits := false
	for _, a := range t.Actions {
		if a.Name != name {
			continue
		}
		var own trace.Arguments
		for _, p := range a.Params {
			own.Parameters = append(own.Parameters, trace.Parameter{Name: p.Name})
		}
		lacking := own.Without(observed)
		switch {
		case own.MisnamedIn(observed):
			misnamed = own.NameError(observed)
		case lacking != nil && a.Thinned(t.strength):
			return fmt.Errorf("it cannot be judged without the parameter %s", lacking[0])
		case lacking != nil && a.IsOpen():
			misnamed = fmt.Errorf("it cannot be judged without the parameter %s", lacking[0])
		default:
			fits = true
		}
	}
	if fits {
		return nil
	}
	return misnamed
}

// readLoosely is read for a line of a trace, which may leave parameters out, or quote them in its own way.
func (t *traceCheck) readLoosely(c *candidate, event Event, observed trace.Arguments) (readings []reading, broken Rule) {
	if observed.Rest == "" {
		readings, broken = t.read(c, t.KindOf(event.Action), event)
	}
	if len(readings) > 0 {
		return readings, Rule{}
	}
	for _, e := range c.node.edges {
		if e.Action.Name != event.Action || e.Action.IsOpen() || e.Action.Returns() {
			continue
		}
		if _, parsed := t.arguments[e.Text]; !parsed {
			t.arguments[e.Text] = trace.ArgumentsOf(e.Text)
		}
		if bound, ok := c.bind(e.Event, event); ok && t.arguments[e.Text].Admits(observed) {
			readings = append(readings, reading{e, bound})
		}
	}
	return readings, broken
}

// bind returns the bindings under which the IDs of a model's event are the values of an observed one.
func (c *candidate) bind(own, observed Event) ([]Value, bool) {
	bound := c.bound
	for _, arg := range own.Params {
		value, given := observed.Value(arg.Name)
		id, isID := event.IDOf(arg.Value)
		if !isID || !given || event.KindOf(value) == event.IDValue || slices.Index(bound, value) == id-1 {
			continue
		}
		bound = slices.Concat(bound, make([]Value, max(0, id-len(bound))))
		if id < 1 || event.KindOf(bound[id-1]) != event.NoValue || slices.Contains(bound, value) {
			return nil, false
		}
		bound[id-1] = value
	}
	return bound, true
}

// eventIn takes a value for a string unless it is an ID, or JSON without quotes.
func eventIn(name string, observed trace.Arguments) Event {
	e := NewEvent(name)
	for _, p := range observed.Parameters {
		var value Value
		if p.ID {
			value = event.ValueOf(ID(0))
		} else if p.Quoted || value.UnmarshalJSON([]byte(p.Value)) != nil {
			value = event.ValueOf(p.Value)
		}
		e.Params = append(e.Params, Arg{Name: p.Name, Value: value})
	}
	return e
}
