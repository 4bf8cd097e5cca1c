package scenario

import (
	"context"
	"fmt"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/label"
)

// DefaultHorizon is the length of the likeliest runs of a model whose runs do not end.
const DefaultHorizon = 10

// mostUnrolled limits the edges of a graph that has a copy of a state for each depth.
const mostUnrolled = 20_000_000

// horizon returns the number of edges after which a likely run is cut, or 0.
func (t *Task) horizon(g *Graph) int {
	switch start := g.Initial[0]; {
	case t.Likely == 0 || t.Target != nil:
		return 0
	case t.Horizon == 0 && !t.Finish && g.Ends.Has(start) && !g.Rests(start):
		return DefaultHorizon // or the one run would have no steps
	}
	return t.Horizon
}

// Over reports whether a run that has come to a state makes no further step.
func (t *Task) Over(g *Graph, state int) bool {
	return g.Rests(state) && (t.Idle == nil || t.Idle(g, state))
}

// likeliestWithin takes a run to be over after that many edges, too.
func (t *Task) likeliestWithin(ctx context.Context, g *Graph, horizon int) (Plan, error) {
	unrolled := &dtmc.Chain{RowStart: []int{0}, Fractions: g.Fractions}
	states := []int32{int32(g.Initial[0])}
	var edges, ends, unexplored []int
	for depth, next := 0, 0; next < len(states); depth++ {
		if err := ctx.Err(); err != nil {
			return Plan{}, err
		}
		copies := map[int32]int32{}
		for end := len(states); next < end; next++ {
			state := int(states[next])
			switch first, last := g.RowStart[state], g.RowStart[state+1]; {
			case depth == horizon && g.Known(state) || t.Over(g, state):
				ends = append(ends, next)
			case first == last:
				unexplored = append(unexplored, next)
			default:
				for edge := first; edge < last; edge++ {
					if _, made := copies[g.Target[edge]]; !made {
						copies[g.Target[edge]], states = int32(len(states)), append(states, g.Target[edge])
					}
					unrolled.Target, unrolled.Prob = append(unrolled.Target, copies[g.Target[edge]]), append(unrolled.Prob, g.Prob[edge])
					edges = append(edges, edge)
				}
			}
			unrolled.RowStart = append(unrolled.RowStart, len(edges))
			if len(edges) > mostUnrolled {
				return Plan{}, fmt.Errorf("ranking the runs of %d steps takes over %d transitions; give a --max-length of at most %d", horizon, mostUnrolled, depth)
			}
		}
	}
	set := func(members []int) *label.Set {
		set := label.NewSet(len(states))
		for _, member := range members {
			set.Add(member)
		}
		return set
	}
	plan, err := (&Graph{Chain: unrolled, Initial: []int{0}}).likeliest(ctx, set(ends), set(unexplored), t.Likely)
	for i, p := range plan.Paths {
		plan.Paths[i] = Path{Start: g.Initial[0], Edges: make([]int, len(p.Edges))}
		for j, edge := range p.Edges {
			plan.Paths[i].Edges[j] = edges[edge]
		}
	}
	return plan, err
}
