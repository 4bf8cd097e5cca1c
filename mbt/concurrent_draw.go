package mbt

import (
	"slices"
	"strings"

	"github.com/odds/odds/mbt/internal/spec"
)

const (
	// maxCalls is the most calls of one caller. A race seldom needs more, and the check is exponential.
	maxCalls = 8
	// maxCallers is the most that Options.Callers may be.
	maxCallers = 64
	// maxInterleaved is how many points of the callers' progress are looked at before an input is left out.
	maxInterleaved = 2000
)

// drawCallers returns inputs for the callers.
func (s *session) drawCallers(state *stateSet) (script []Step) {
	lanes := make([][]Event, s.run.Callers)
	for range 1 + s.run.random.IntN(maxCalls) {
		for i := range lanes {
			if input, ok := s.drawCall(state, lanes, i); ok {
				lanes[i] = append(lanes[i], input)
				script = append(script, Step{Kind: Input, Event: input, Caller: i + 1})
			}
		}
	}
	return script
}

// drawCall draws, by weight, a further input for a lane. Whatever the order of the calls, each must stay enabled.
func (s *session) drawCall(state *stateSet, lanes [][]Event, lane int) (Event, bool) {
	if len(state.candidates) == 0 {
		return Event{}, false
	}
	b := belief{graph: s.graph, candidates: state.candidates}
	inputs := slices.DeleteFunc(b.choices(), func(c choice) bool { return c.Action.IsWait })
	const tries = 4
	for try := 0; try < tries && len(inputs) > 0; try++ {
		i := drawChoice(inputs, s.run.random.Float64()*weightOf(inputs))
		longer := slices.Clone(lanes)
		longer[lane] = append(slices.Clip(lanes[lane]), inputs[i].Event)
		if !slices.ContainsFunc(s.Actions, (*spec.Action).IsConditional) || s.alwaysEnabled(state, longer) {
			return inputs[i].Event, true
		}
		inputs = slices.Delete(inputs, i, i+1)
	}
	return Event{}, false
}

// alwaysEnabled follows every interleaving of the lanes, with every move of the system's.
func (g *graph) alwaysEnabled(state *stateSet, lanes [][]Event) bool {
	type point struct {
		node *node
		made string // a byte for each lane: how many of its calls
	}
	var points []point
	met := map[point]bool{}
	meet := func(p point) {
		if !met[p] {
			met[p], points = true, append(points, p)
		}
	}
	for _, c := range state.candidates {
		meet(point{c.node, strings.Repeat("\x00", len(lanes))})
	}
	for i := 0; i < len(points) && len(points) <= maxInterleaved; i++ {
		p := points[i]
		for _, e := range g.open(p.node).edges {
			if e.Action.Kind != Input && !e.Unknown {
				meet(point{e.to, p.made})
			}
		}
		for lane, inputs := range lanes {
			if p.node.owes || int(p.made[lane]) == len(inputs) {
				continue
			}
			edges := g.edgesOf([]*node{p.node}, inputs[p.made[lane]])
			if len(edges) == 0 {
				return false
			}
			made := []byte(p.made)
			made[lane]++
			for _, e := range edges {
				meet(point{e.to, string(made)})
			}
		}
	}
	return len(points) <= maxInterleaved
}
