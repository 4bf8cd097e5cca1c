package liveness

import "slices"

// components are the strongly connected components of a graph. No edge leads to
// a component with a higher number.
type components struct {
	graph *graph
	count int
	of    []int32 // by state
	order []int32 // the states, by ascending component
}

// components runs Tarjan's algorithm, without recursion.
func (g *graph) components() components {
	const open = -1
	c := components{graph: g, of: slices.Repeat([]int32{open}, g.len())}
	type frame struct{ state, next, low int32 }
	var (
		frames  []frame
		stack   []int32
		visits  int32
		visited = make([]int32, g.len())
	)
	enter := func(state int32) {
		visits++
		visited[state], stack, frames = visits, append(stack, state), append(frames, frame{state, 0, visits})
	}
	for root := range int32(g.len()) {
		if visited[root] == 0 {
			enter(root)
		}
		for len(frames) > 0 {
			f := &frames[len(frames)-1]
			if row := g.row(f.state); int(f.next) < len(row) {
				to := row[f.next].to
				if f.next++; visited[to] == 0 {
					enter(to)
				} else if c.of[to] == open {
					f.low = min(f.low, visited[to])
				}
				continue
			}
			if frames = frames[:len(frames)-1]; f.low < visited[f.state] {
				parent := &frames[len(frames)-1]
				parent.low = min(parent.low, f.low)
				continue
			}
			for c.of[f.state] == open {
				member := stack[len(stack)-1]
				stack, c.of[member], c.order = stack[:len(stack)-1], int32(c.count), append(c.order, member)
			}
			c.count++
		}
	}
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
