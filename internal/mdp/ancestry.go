package mdp

import (
	"context"
	"slices"

	"github.com/odds/odds/internal/digraph"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/huge"
)

// fanTransitions is the least number of transitions of a fan: a state on no cycle, with so
// many that reading them all for each class would take quadratic time.
const fanTransitions = 32

// An ancestry finds the components of a plan that can reach some states, in time that
// depends on those alone.
type ancestry struct {
	model     *sparse.Model
	order     *plan
	component []int32 // of each state
	fan       []bool  // by component
	// The transitions into component c from others are arcs[start[c]:start[c+1]].
	start []int
	arcs  []arc
}

// Ancestors are the components that can reach some states.
type ancestors struct {
	*ancestry
	seen   []bool
	traced []int32         // those of the latest trace, in the plan's order
	useful map[int32][]int // for each fan among them, its transitions that lead to them
}

// An arc is a transition of a component. For a fan, offset says which.
type arc struct{ component, offset int32 }

func newAncestry(ctx context.Context, model *sparse.Model, p *plan) (*ancestry, error) {
	if err := huge.Afford(ctx, 18*int64(model.States())+huge.Bytes[arc](len(model.Target))); err != nil {
		return nil, err
	}
	n := p.components()
	a := &ancestry{model: model, order: p, component: huge.Make[int32](model.States()), fan: make([]bool, n)}
	for c := range n {
		states := p.component(c)
		for _, state := range states {
			a.component[state] = int32(c)
		}
		targets := successors(model, states[0])
		a.fan[c] = len(states) == 1 && len(targets) >= fanTransitions && !slices.Contains(targets, states[0])
	}
	a.start = huge.Make[int](n + 2)
	a.eachArc(func(_ arc, to int32) { a.start[to+2]++ })
	for c := range n + 1 {
		a.start[c+1] += a.start[c]
	}
	a.arcs = huge.Make[arc](a.start[n+1])
	a.eachArc(func(from arc, to int32) {
		a.arcs[a.start[to+1]] = from
		a.start[to+1]++
	})
	return a, ctx.Err()
}

func (a *ancestry) eachArc(visit func(from arc, to int32)) {
	for _, state := range a.order.states {
		for offset, target := range successors(a.model, state) {
			if from, to := a.component[state], a.component[target]; from != to {
				visit(arc{from, int32(offset)}, to)
			}
		}
	}
}

func (a *ancestry) newAncestors() *ancestors {
	return &ancestors{ancestry: a, seen: make([]bool, len(a.fan))}
}

func (a *ancestors) trace(states []int32) {
	a.traced, a.useful = a.traced[:0], map[int32][]int{}
	reach := func(component int32) {
		if !a.seen[component] {
			a.seen[component], a.traced = true, append(a.traced, component)
		}
	}
	for _, state := range states {
		reach(a.component[state])
	}
	for i := 0; i < len(a.traced); i++ {
		for _, from := range a.arcs[a.start[a.traced[i]]:a.start[a.traced[i]+1]] {
			reach(from.component)
			if a.fan[from.component] {
				state := a.order.component(int(from.component))[0]
				first, _ := a.model.Rows(int(state))
				a.useful[state] = append(a.useful[state], a.model.RowStart[first]+int(from.offset))
			}
		}
	}
	for _, component := range a.traced {
		a.seen[component] = false
	}
	for _, transitions := range a.useful {
		slices.Sort(transitions)
	}
	if len(a.traced) > 0 {
		digraph.Sort(a.traced)
	}
}
