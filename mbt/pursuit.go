package mbt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/internal/suggest"
)

// scenarioPatience is how often the tester tries for one output of a scenario.
const scenarioPatience = 40

// A pursuit drives tests along a path of the model. When the system goes another way,
// it steers back to the step that it missed, if need be in a new test.
type pursuit struct {
	navigator
	legs   []leg
	missed []Step
	budget int // steps that the first leg may still take
}

// A leg is a visible step of a scenario, and the edges that it may be.
type leg struct {
	Step
	edges []*edge
}

// resolve gives each step of a scenario its kind, and says what is wrong with any.
func (d *definition) resolve(steps []Step) ([]Step, error) {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if step.Action == Silence {
			steps[i].Kind = Output
			continue
		}
		steps[i].Kind = d.kindOf(step.Action)
		if steps[i].Kind == "" {
			return nil, fmt.Errorf("step %d: the model has no action %q%s", i+1, step.Action, suggest.Hint(step.Action, d.actionNames()))
		}
		if err := d.checkParams(step.Event); err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return steps, nil
}

// checkParams finds a mistyped parameter, which a run would only report as a step not made.
func (d *definition) checkParams(e Event) error {
	var names []string
	for _, a := range d.actions {
		if a.name != e.Action {
			continue
		}
		names = nil
		fits := len(a.params) == len(e.Params)
		for _, p := range a.params {
			_, given := e.Value(p.name)
			names, fits = append(names, p.name), fits && given
		}
		if fits {
			return nil
		}
	}
	return fmt.Errorf("%s does not have the model's parameters, which are [%s]", e, strings.Join(names, ", "))
}

// legs follows the steps through the model.
func (a *atlas) legs(steps []Step) ([]leg, error) {
	var legs []leg
	nodes := a.roots()
	for i, step := range steps {
		if step.Kind != Hidden {
			var err error
			nodes, err = a.unseenFrom(nodes)
			if err != nil {
				return nil, fmt.Errorf("step %d: %w", i+1, err)
			}
		}
		if step.Action == Silence {
			nodes = slices.DeleteFunc(nodes, func(n *node) bool { return !a.silent(n) })
		} else {
			edges := a.edgesOf(nodes, step.Event)
			if nodes = nil; step.Kind != Hidden {
				legs = append(legs, leg{step, edges})
			}
			met := map[*node]bool{}
			for _, e := range edges {
				if !met[e.to] {
					met[e.to], nodes = true, append(nodes, a.open(e.to))
				}
			}
		}
		if len(nodes) == 0 {
			return nil, fmt.Errorf("step %d: the model does not allow %s there", i+1, step.Event)
		}
	}
	return legs, nil
}

// unseenFrom returns the nodes, and those that hidden actions lead to, each once.
func (a *atlas) unseenFrom(nodes []*node) (all []*node, _ error) {
	b := belief{atlas: a}
	err := b.close(candidatesAt(nodes), maxCandidates)
	for _, c := range b.candidates {
		all = append(all, c.node)
	}
	return all, err
}

// edgesOf returns the allowed edges of an event of the model, from nodes that differ.
func (a *atlas) edgesOf(nodes []*node, event Event) (edges []*edge) {
	for _, action := range a.actions {
		if action.name != event.Action {
			continue
		}
		inOrder := Event{Action: action.name}
		for _, p := range action.params {
			value, _ := event.Value(p.name)
			inOrder.Params = append(inOrder.Params, Arg{p.name, value})
		}
		for _, n := range nodes {
			if e, _ := a.find(n, action, inOrder); e != nil && e.allowed() {
				edges = append(edges, e)
			}
		}
	}
	return edges
}

func newPursuit(legs []leg) *pursuit {
	p := &pursuit{navigator: navigator{patience: scenarioPatience, dares: dareAll}, legs: legs}
	p.begin()
	return p
}

// begin readies the first leg.
func (p *pursuit) begin() {
	const stepsForEachTry = 50
	p.route, p.arrivals, p.budget = nil, map[*edge]int{}, scenarioPatience*stepsForEachTry
}

func (p *pursuit) step(ctx context.Context, s *session) bool {
	for len(p.legs) > 0 && !s.run.finished && s.run.result.Steps < s.run.Steps {
		leg := p.legs[0]
		edgesAt := func(n *node) []*edge {
			return slices.DeleteFunc(slices.Clone(leg.edges), func(e *edge) bool { return e.from != n })
		}
		p.budget--
		switch {
		case p.budget > 0 && p.follow(ctx, s):
			if len(common(leg.edges, s.recent)) > 0 {
				p.legs = p.legs[1:]
				p.begin()
			}
			return true
		case p.budget > 0 && p.plan(s, s.run.Horizon, edgesAt, func(*edge) bool { return true }):
		case p.budget > 0 && s.mustListen() && s.streak < maxStreak:
			s.listen(ctx)
			return true
		case p.budget > 0 && len(s.steps) > 0:
			return false
		default:
			p.missed, p.legs = append(p.missed, leg.Step), p.legs[1:]
			p.begin()
		}
	}
	return false
}
