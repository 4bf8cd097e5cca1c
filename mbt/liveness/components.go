package liveness

import (
	"slices"

	"github.com/odds/odds/internal/digraph"
)

// components are the strongly connected components of a graph. No edge leads to
// a component with a higher number.
type components struct {
	graph *graph
	count int
	of    []int32 // by state
	order []int32 // the states, by ascending component
}

func (g *graph) components() components {
	c := components{graph: g, of: make([]int32, g.len())}
	plain := digraph.Graph{RowStart: g.starts, Target: make([]int32, len(g.edges))}
	for i, e := range g.edges {
		plain.Target[i] = e.to
	}
	plain.AllComponents(func(members []int32) {
		for _, state := range members {
			c.of[state] = int32(c.count)
		}
		c.order = append(c.order, members...)
		c.count++
	})
	return c
}

// reaching says of each state whether it is a goal or leads to one.
func (c components) reaching(goal func(state int32) bool) []bool {
	reaches := make([]bool, c.count)
	for _, state := range c.order {
		reaches[c.of[state]] = reaches[c.of[state]] || goal(state) ||
			slices.ContainsFunc(c.graph.row(state), func(e edge) bool { return reaches[c.of[e.to]] })
	}
	byState := make([]bool, len(c.of))
	for state, component := range c.of {
		byState[state] = reaches[component]
	}
	return byState
}

func (c components) onCycle(state int32) bool {
	return slices.ContainsFunc(c.graph.row(state), func(e edge) bool { return c.of[e.to] == c.of[state] })
}

// bottoms returns the lowest state of each component that cannot be left, in order.
func (c components) bottoms() []int32 {
	skip := make([]bool, c.count)
	for state, component := range c.of {
		for _, e := range c.graph.row(int32(state)) {
			skip[component] = skip[component] || c.of[e.to] != component
		}
	}
	var states []int32
	for state, component := range c.of {
		if !skip[component] {
			skip[component], states = true, append(states, int32(state))
		}
	}
	return states
}
