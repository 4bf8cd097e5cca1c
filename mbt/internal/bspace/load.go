package bspace

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/b"
	"github.com/odds/odds/internal/b/eval"
	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
	"github.com/odds/odds/program"
)

// choose is the hidden action of a machine that picks one of several states that a call can lead to.
const choose = "choose"

// Options say how a B machine is to be a model. By default each operation is an input.
type Options struct {
	// Constants has a text in B for a constant, for MININT or MAXINT, or for the size of a deferred set.
	Constants map[string]string
	// Outputs are the operations that the system calls. The event has their parameters and their results.
	Outputs []string
	// Hidden are the operations that the system calls unseen.
	Hidden []string
	// Optional are those of Outputs and Hidden that it may put off for ever.
	Optional []string
	// Ignored are the operations that are never called.
	Ignored []string
	// Guards gives operations a further guard: a predicate, which may mention their parameters.
	Guards map[string]string
}

// Load makes d, which must be empty, the model of the machine in a file.
func Load(d *spec.Definition, file string, options Options) error {
	machine, err := model.Load(file, options.Constants)
	if err != nil {
		return err
	}
	if err := options.apply(machine); err != nil {
		return fmt.Errorf("%s: %w", show.Escape(file), err)
	}
	space := &machineSpace{model: d, instance: eval.New(machine), claims: map[string]*eval.Claim{}, thinnings: map[int]*eval.Thinning{}}
	space.instance.MaxSteps = program.DefaultSteps
	d.Name, d.Space = machine.Name, space
	for _, source := range machine.Files {
		d.Sources = append(d.Sources, source.Path)
	}
	for _, op := range machine.Operations {
		space.addOperation(op, options)
	}
	space.choose = space.addAction(choose, event.Hidden, []*model.Symbol{{Name: "way"}})
	invariant := space.instance.Claim(machine.Invariant)
	d.Labels = []spec.Label{{Name: "INVARIANT", Invariant: true, Holds: func(s reflect.Value) bool {
		return space.holds(invariant, spec.StateAs[State](s).bytes)
	}}}
	for _, name := range b.Labels(machine) {
		d.Labels = append(d.Labels, spec.Label{Name: name, Holds: func(s reflect.Value) bool { return spec.StateAs[State](s).meets(name) }})
	}
	return space.start()
}

// AddInvariant gives the model of a machine a further invariant, which is a predicate in B.
func AddInvariant(d *spec.Definition, predicate string) error {
	if _, err := d.Space.(*machineSpace).claim(predicate); err != nil {
		return err
	}
	holds := func(s reflect.Value) bool { return spec.StateAs[State](s).Holds(predicate) }
	d.Labels = slices.DeleteFunc(d.Labels, func(l spec.Label) bool { return l.Name == predicate })
	d.Labels = append(d.Labels, spec.Label{Name: predicate, Invariant: true, Holds: holds})
	return nil
}

// apply checks the names, and changes the operations of a machine that has just been loaded.
func (o Options) apply(machine *model.Machine) error {
	var names []string
	for _, op := range machine.Operations {
		names = append(names, op.Name)
	}
	given := slices.Concat(o.Outputs, o.Hidden, o.Ignored)
	for i, name := range slices.Concat(given, o.Optional, slices.Sorted(maps.Keys(o.Guards))) {
		switch {
		case !slices.Contains(names, name):
			return fmt.Errorf("there is no operation %s%s", show.Escape(name), suggest.Hint(name, names))
		case i < len(given) && slices.Index(given, name) < i:
			return fmt.Errorf("%s is given twice as an output, as hidden or as ignored", name)
		case slices.Contains(o.Optional, name) && o.kindOf(name) == event.Input:
			return fmt.Errorf("%s is optional, so it must be an output or hidden", name)
		}
	}
	machine.Operations = slices.DeleteFunc(machine.Operations, func(op *model.Operation) bool { return slices.Contains(o.Ignored, op.Name) })
	for i, op := range machine.Operations {
		if op.Name == spec.Return || op.Name == choose || op.Name == event.Silence {
			return fmt.Errorf("the tester has its own action called %s, so that operation needs another name", op.Name)
		}
		if guard, given := o.Guards[op.Name]; given {
			restricted, err := machine.Restrict(op, guard)
			if err != nil {
				return fmt.Errorf("the guard of %s: %w", op.Name, err)
			}
			machine.Operations[i] = restricted
		}
	}
	return nil
}

func (o Options) kindOf(operation string) event.Kind {
	switch {
	case slices.Contains(o.Outputs, operation):
		return event.Output
	case slices.Contains(o.Hidden, operation):
		return event.Hidden
	}
	return event.Input
}

func (m *machineSpace) addOperation(source *model.Operation, options Options) {
	op, kind := machineOperation{Operation: source}, options.kindOf(source.Name)
	op.action = m.addAction(op.Name, kind, op.shown(kind))
	op.action.Optional = slices.Contains(options.Optional, op.Name)
	op.action.LeftOut = func() bool {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		return slices.Contains(m.instance.Thinned(), op.Name)
	}
	if kind == event.Input && len(op.Results) > 0 {
		op.reply = m.addAction(spec.Return, event.Output, op.Results)
	}
	m.operations = append(m.operations, op)
}

func (m *machineSpace) addAction(name string, kind event.Kind, params []*model.Symbol) *spec.Action {
	a := &spec.Action{Name: name, Kind: kind, Unlisted: true}
	for _, symbol := range params {
		a.Params = append(a.Params, spec.Param{Name: symbol.Name, Domain: spec.ComputedDomain})
	}
	m.model.Actions = append(m.model.Actions, a)
	m.actions++
	return a
}
