package mbt

import (
	"context"
	"fmt"
	"slices"
)

// scenarioMaxMisses is how often the tester tries for one output of a scenario.
const scenarioMaxMisses = 40

// A pathDriver drives tests along a path of the model. When the system goes another way,
// it steers back to the step that it missed, if need be in a new test.
type pathDriver struct {
	navigator
	waypoints []waypoint
	missed    []Step
	budget    int // steps that the first waypoint may still take
}

// A waypoint is a visible step of a scenario, and the edges that it may be.
type waypoint struct {
	Step
	edges []*edge
}

// waypoints follows the steps through the model.
func (g *graph) waypoints(steps []Step) ([]waypoint, error) {
	var waypoints []waypoint
	nodes := g.roots()
	for i, step := range steps {
		if step.Kind != Hidden {
			var err error
			nodes, err = g.hiddenClosure(nodes)
			if err != nil {
				return nil, fmt.Errorf("step %d: %w", i+1, err)
			}
		}
		if step.Action == Silence {
			nodes = slices.DeleteFunc(nodes, func(n *node) bool { return !g.silent(n) })
		} else {
			edges := g.edgesOf(nodes, step.Event)
			nodes = nil
			if step.Kind != Hidden {
				waypoints = append(waypoints, waypoint{step, edges})
			}
			met := map[*node]bool{}
			for _, e := range edges {
				if !met[e.to] {
					met[e.to], nodes = true, append(nodes, g.open(e.to))
				}
			}
		}
		if len(nodes) == 0 {
			return nil, fmt.Errorf("step %d: the model does not allow %s there", i+1, step.Event)
		}
	}
	return waypoints, nil
}

// hiddenClosure returns the nodes, and those that hidden actions lead to, each once.
func (g *graph) hiddenClosure(nodes []*node) (all []*node, _ error) {
	b := belief{graph: g}
	err := b.close(candidatesAt(nodes), maxCandidates)
	for _, c := range b.candidates {
		all = append(all, c.node)
	}
	return all, err
}

// edgesOf returns the allowed edges of an event of the model, from nodes that differ.
func (g *graph) edgesOf(nodes []*node, event Event) (edges []*edge) {
	for _, action := range g.Actions {
		if action.Name != event.Action {
			continue
		}
		inOrder := Event{Action: action.Name}
		for _, p := range action.Params {
			value, _ := p.In(event)
			inOrder.Params = append(inOrder.Params, Arg{Name: p.Name, Value: value})
		}
		for _, n := range nodes {
			if e, _ := g.find(n, action, inOrder); e != nil && e.Allowed() {
				edges = append(edges, e)
			}
		}
	}
	return edges
}

func newPathDriver(waypoints []waypoint) *pathDriver {
	p := &pathDriver{navigator: navigator{maxMisses: scenarioMaxMisses, policy: alwaysSpeculate}, waypoints: waypoints}
	p.begin()
	return p
}

// begin readies the first waypoint.
func (p *pathDriver) begin() {
	const stepsForEachTry = 50
	p.route, p.arrivals, p.budget = nil, map[*edge]int{}, scenarioMaxMisses*stepsForEachTry
}

func (p *pathDriver) step(ctx context.Context, s *session) bool {
	for len(p.waypoints) > 0 && !s.run.finished && s.run.result.Steps < s.run.Steps {
		waypoint := p.waypoints[0]
		edgesAt := func(n *node) []*edge {
			return slices.DeleteFunc(slices.Clone(waypoint.edges), func(e *edge) bool { return e.from != n })
		}
		p.budget--
		switch {
		case p.budget > 0 && p.follow(ctx, s):
			if len(common(waypoint.edges, s.recent)) > 0 {
				p.waypoints = p.waypoints[1:]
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
			p.missed, p.waypoints = append(p.missed, waypoint.Step), p.waypoints[1:]
			p.begin()
		}
	}
	return false
}
