package scenario

import (
	"context"
	"slices"
	"sort"
)

// Goals are numbered from 0. InState or OnEdge may be nil, and may reuse its slice.
type Goals struct {
	Count   int
	InState func(state int) []int
	OnEdge  func(edge int) []int
	// Is, if set, says which of the numbers are goals.
	Is   func(goal int) bool
	Name func(goal int) string
}

// StateGoals are the states.
func (g *Graph) StateGoals(name func(state int) string) Goals {
	return Goals{Count: g.States(), InState: each(g.Known), Is: g.Known, Name: name}
}

// EdgeGoals are the edges out of the states for which wanted is true.
func (g *Graph) EdgeGoals(wanted func(state int) bool, name func(source, edge int) string) Goals {
	goals := make([]bool, len(g.Target))
	for state := range g.States() {
		for edge, ok := g.RowStart[state], wanted(state); ok && edge < g.RowStart[state+1]; edge++ {
			goals[edge] = g.Known(int(g.Target[edge]))
		}
	}
	is := func(edge int) bool { return goals[edge] }
	return Goals{Count: len(goals), OnEdge: each(is), Is: is, Name: func(edge int) string {
		return name(sort.SearchInts(g.RowStart, edge+1)-1, edge)
	}}
}

// LabelGoals are met in any state that has the label.
func (g *Graph) LabelGoals(labels []string, holds func(label string, state int) bool) Goals {
	byState := make([][]int, g.States())
	for state := range byState {
		for goal, name := range labels {
			if holds(name, state) {
				byState[state] = append(byState[state], goal)
			}
		}
	}
	return Goals{Count: len(labels), InState: func(state int) []int { return byState[state] }, Name: func(goal int) string { return labels[goal] }}
}

// each makes a goal of every index for which wanted is true.
func each(wanted func(int) bool) func(int) []int {
	goal := make([]int, 1)
	return func(i int) []int {
		goal[0] = i
		if wanted(i) {
			return goal
		}
		return nil
	}
}

// A coverer is greedy. A path goes to the goal that is nearest to the start, and
// then from each goal to the nearest that is left. The fewest paths are NP-hard
// to find once a goal may be met in several places.
type coverer struct {
	*Graph
	Goals
	met     []bool
	detours *tree
	barren  []bool // no goal is left beyond the state
}

// cover reports false if the paths had to stop at MostSteps.
func (t *Task) cover(ctx context.Context, g *Graph, goals Goals) (paths []Path, whole bool, err error) {
	c := &coverer{g, goals, make([]bool, goals.Count), g.newTree(), make([]bool, g.States())}
	shortest, steps := g.spanningTree(), 0
	add := func(p Path) {
		c.extend(ctx, &p, len(p.Edges)+max(t.Length, len(p.Edges)))
		if t.Finish {
			g.finish(&p)
		}
		c.visit(p, c.meet)
		paths, steps = append(paths, p), steps+len(p.Edges)
	}
	for _, state := range shortest.order {
		if shortest.edge[state] == none && c.anyLeft(c.InState, int(state)) {
			add(Path{Start: int(state)})
		}
		for edge := g.RowStart[state]; edge < g.RowStart[state+1]; edge++ {
			if !c.useful(edge) {
				continue
			}
			if steps > MostSteps || ctx.Err() != nil {
				return c.prune(paths), false, ctx.Err()
			}
			p := shortest.pathTo(state)
			p.Edges = append(p.Edges, edge)
			add(p)
		}
	}
	return c.prune(paths), true, nil
}

func (c *coverer) meet(goal int) { c.met[goal] = true }

func (c *coverer) anyLeft(goals func(int) []int, i int) bool {
	return goals != nil && slices.ContainsFunc(goals(i), func(goal int) bool { return !c.met[goal] })
}

func (c *coverer) useful(edge int) bool {
	target := int(c.Target[edge])
	return (c.anyLeft(c.OnEdge, edge) || c.anyLeft(c.InState, target)) && c.Known(target)
}

// visit calls f with each goal on a path, as often as it is met.
func (c *coverer) visit(p Path, f func(goal int)) {
	each := func(goals func(int) []int, i int) {
		if goals != nil {
			for _, goal := range goals(i) {
				f(goal)
			}
		}
	}
	each(c.InState, p.Start)
	for _, edge := range p.Edges {
		each(c.OnEdge, edge)
		each(c.InState, int(c.Target[edge]))
	}
}

// extend goes on to further goals while the path stays within a length.
func (c *coverer) extend(ctx context.Context, p *Path, length int) {
	for way := *p; ctx.Err() == nil; {
		c.visit(way, c.meet)
		var found bool
		way, found = c.nearest(c.Last(*p), length-len(p.Edges))
		if !found {
			return
		}
		p.Edges = append(p.Edges, way.Edges...)
	}
}

// nearest finds a way of at most that many edges whose last is useful. Of equals
// it prefers one that does not end the run, since more may follow it.
func (c *coverer) nearest(from, most int) (Path, bool) {
	t := c.detours
	t.plant(from)
	for next := 0; next < len(t.order); most-- {
		if most <= 0 {
			return Path{}, false
		}
		source, best := int32(none), none
	level:
		for end := len(t.order); next < end; next++ {
			state := t.order[next]
			for edge := c.RowStart[state]; edge < c.RowStart[state+1]; edge++ {
				if target := int(c.Target[edge]); !c.useful(edge) {
					if !c.barren[target] {
						t.branch(state, edge)
					}
				} else if goesOn := !c.barren[target] && (target == int(state) || !c.Rests(target)); goesOn || best == none {
					source, best = state, edge
					if goesOn {
						break level
					}
				}
			}
		}
		if best != none {
			way := t.pathTo(source)
			way.Edges = append(way.Edges, best)
			return way, true
		}
	}
	for _, state := range t.order {
		c.barren[state] = true
	}
	return Path{}, false
}

// prune drops each path whose goals the others all meet, and sets Met.
func (c *coverer) prune(paths []Path) []Path {
	times := make([]int32, c.Count)
	for _, p := range paths {
		c.visit(p, func(goal int) { times[goal]++ })
	}
	paths = slices.DeleteFunc(paths, func(p Path) bool {
		needed := false
		c.visit(p, func(goal int) {
			times[goal]--
			needed = needed || times[goal] == 0
		})
		if needed {
			c.visit(p, func(goal int) { times[goal]++ })
		}
		return !needed
	})
	clear(c.met)
	for i := range paths {
		c.visit(paths[i], func(goal int) {
			if !c.met[goal] {
				c.met[goal], paths[i].Met = true, append(paths[i].Met, goal)
			}
		})
	}
	return paths
}
