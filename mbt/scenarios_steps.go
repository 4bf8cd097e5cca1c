package mbt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/internal/report"
)

func (s *selection) describeAll(ctx context.Context, g *scenario.Graph, plan *scenario.Plan, suite *Suite) error {
	explored := newGraph(s.definition, s.strength)
	return plan.Describe(ctx, func(p scenario.Path) error {
		r, err := newDryRun(explored, string(bytesAt(g, p.Start)))
		for state, j := p.Start, 0; err == nil && j < len(p.Edges); state, j = int(g.Target[p.Edges[j]]), j+1 {
			allowed := slices.DeleteFunc(slices.Clone(r.actual.node.edges), func(e *edge) bool { return !e.allowed() })
			if len(allowed) == 0 { // a random run has come to a deadlock
				p.Edges = p.Edges[:j]
				break
			}
			err = cmp.Or(r.take(allowed[p.Edges[j]-g.RowStart[state]]), ctx.Err())
		}
		if err != nil {
			return err
		}
		annotation := annotation{Probability: (*report.Probability)(g.Probability(p.Edges))}
		annotation.Exact = annotation.Probability.Rat().RatString()
		for _, goal := range p.Met {
			if s.task.Subject == string(scenario.CoverLabels) {
				annotation.Covers = append(annotation.Covers, plan.Goals.Name(goal))
			}
		}
		suite.Scenarios, suite.annotations = append(suite.Scenarios, Scenario{Steps: r.steps}), append(suite.annotations, annotation)
		return nil
	})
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
	step := Step{Kind: e.action.kind, Event: e.event, Early: e.action.kind == Input && e.from.owes}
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
				if reading.edge.allowed() {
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
	for i, p := range e.action.params {
		if id := int(e.event.Params[i].Value.number); p.domain == freshDomain {
			r.invented++
			with.bound = append(with.bound, make([]Value, max(0, id-len(with.bound)))...)
			with.bound[id-1] = Value{kind: jsonValue, text: fmt.Sprint(r.invented)}
		}
	}
	event, _ := with.concrete(e.event)
	return event, with.bound
}
