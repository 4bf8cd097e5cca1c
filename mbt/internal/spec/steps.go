package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/mbt/internal/event"
)

// Resolve gives each step of a scenario its kind, and says what is wrong with any.
func (d *Definition) Resolve(steps []event.Step) ([]event.Step, error) {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if step.Action == event.Silence {
			steps[i].Kind = event.Output
			continue
		}
		steps[i].Kind = d.KindOf(step.Action)
		if steps[i].Kind == "" {
			return nil, fmt.Errorf("step %d: the model has no action %q%s", i+1, step.Action, suggest.Hint(step.Action, d.ActionNames()))
		}
		if err := d.CheckParams(step.Event); err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		if step.Caller != 0 {
			return nil, fmt.Errorf("step %d: a scenario cannot have callers", i+1)
		}
	}
	return steps, nil
}

// CheckParams finds a mistyped parameter, which a run would only report as a step not made.
func (d *Definition) CheckParams(e event.Event) error {
	if d.IsWait(e) && WaitOf(e) <= 0 {
		return fmt.Errorf(`%s needs a time above 0, as in wait(for="1.5s")`, e)
	}
	var names []string
	for _, a := range d.Actions {
		if a.Name != e.Action {
			continue
		}
		names = nil
		fits := !slices.ContainsFunc(e.Params, func(arg event.Arg) bool { return a.ParamIndex(arg.Name) < 0 }) && len(e.Params) <= len(a.Params)
		for _, p := range a.Params {
			_, given := p.In(e)
			names, fits = append(names, p.Name), fits && given
		}
		if fits {
			return nil
		}
	}
	return fmt.Errorf("%s does not have the model's parameters, which are [%s]", e, strings.Join(names, ", "))
}
