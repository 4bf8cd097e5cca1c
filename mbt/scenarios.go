package mbt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/planner"
	"github.com/odds/odds/mbt/internal/spec"
)

// SuiteOptions say how much of a model [Model.Scenarios] chooses from.
//
//	Strength             how many parameters of an input are combined in every way, 2 by default
//	MaxStates            where the exploration ends, at 100,000 states by default
//	MaxTime, MaxMemory   if positive, as in odds.Options
type SuiteOptions = planner.Options

// A Suite has the Scenarios that [Model.Scenarios] chose, and embeds the odds.Coverage that they give.
// WriteText writes it for a reader. WriteJSON and MarshalJSON write a file for [Model.ReadScenarios],
// where each scenario also has its probability in a random test.
type Suite = planner.Suite

// Scenarios chooses paths of the model, for [Options.Scenarios]. The outcomes of a model
// are its inputs and outputs, told apart by their parameters of [Values] and [Range].
// A likely run has at most criterion.MaxLength steps, by default 10, unless it has a goal.
//
// When a limit or ctx ends the exploration, it chooses from what it has; see Answered.
func (m *Model[S]) Scenarios(ctx context.Context, criterion scenario.Criterion, options SuiteOptions) (*Suite, error) {
	options.Strength = cmp.Or(options.Strength, spec.DefaultStrength)
	return planner.Choose(ctx, &m.definition, criterion, options, newGraph(&m.definition, options.Strength).rehearse)
}

// ReadScenarios reads the JSON of a [Suite], or any object of the form
//
//	{"scenarios": [{"name": "optional", "steps": [{"action": "put", "params": {"n": 1}}]}]}
func (m *Model[S]) ReadScenarios(file string) ([]Scenario, error) {
	return planner.Read(&m.definition, file)
}

// rehearse is a [planner.Rehearsal].
func (g *graph) rehearse(ctx context.Context, start string, picks []int) ([]Step, error) {
	r, err := newDryRun(g, start)
	if err != nil {
		return nil, err
	}
	for _, pick := range picks {
		allowed := slices.DeleteFunc(slices.Clone(r.actual.node.edges), func(e *edge) bool { return !e.Allowed() })
		if len(allowed) == 0 {
			break
		}
		if err := cmp.Or(r.take(allowed[pick]), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return r.steps, nil
}

// A dryRun follows a path as a tester would, who sees no hidden step. The replies that
// it lists are thus all that the steps so far allow, and not only those of the path's state.
type dryRun struct {
	belief
	actual   *candidate
	steps    []Step
	invented int
}

func newDryRun(g *graph, start string) (*dryRun, error) {
	r := &dryRun{belief: belief{graph: g}, actual: &candidate{node: g.open(g.node(start))}, steps: []Step{}}
	return r, r.close(candidatesAt(g.roots()), maxCandidates)
}

func (r *dryRun) take(e *edge) error {
	step := Step{Kind: e.Action.Kind, Event: e.Event, Early: e.Action.Kind == Input && e.from.owes}
	if step.Kind != Input {
		step.Allowed = r.allowed()
	}
	event, bound := r.concrete(e)
	r.actual = r.along(r.actual, e, bound)
	if step.Kind != Hidden {
		seeds := []*candidate{r.actual}
		for _, c := range r.candidates {
			readings, _ := r.read(c, step.Kind, event)
			for _, reading := range readings {
				if reading.edge.Allowed() {
					seeds = append(seeds, r.along(c, reading.edge, reading.bound))
				}
			}
		}
		if err := r.close(seeds, maxCandidates); err != nil {
			return err
		}
	}
	if step.Kind == Input {
		step.Allowed = r.allowed()
	}
	r.steps = append(r.steps, step)
	return nil
}

// concrete makes up a value for each fresh ID of an edge, and returns the bindings that then hold.
func (r *dryRun) concrete(e *edge) (Event, []Value) {
	with := candidate{bound: slices.Clone(r.actual.bound)}
	for i, p := range e.Action.Params {
		if id, _ := event.IDOf(e.Event.Params[i].Value); p.Domain == spec.FreshDomain {
			r.invented++
			with.bound = append(with.bound, make([]Value, max(0, id-len(with.bound)))...)
			with.bound[id-1] = event.Structured(fmt.Sprint(r.invented))
		}
	}
	event, _ := with.concrete(e.Event)
	return event, with.bound
}
