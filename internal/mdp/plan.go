package mdp

import (
	"context"
	"iter"
	"sort"

	"github.com/odds/odds/internal/digraph"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/huge"
)

// checkEvery is the number of cheap steps between checks of a context.
const checkEvery = 1 << 12

// A plan lists the strongly connected components that a run can reach, each after all
// those that it leads to.
type plan struct {
	states  []int32
	start   []int32   // of each component in states, and one more
	cyclic  int       // the states in components of more than one
	weights []float64 // the fractions, once they are needed
	// collapsed, unless nil, keeps components by their first state, for the solves that follow.
	collapsed map[int32]*collapsed
}

func newPlan(ctx context.Context, model *sparse.Model, from iter.Seq[int], stops func(int32) bool) (*plan, error) {
	n := model.States()
	if err := huge.Afford(ctx, 24*int64(n)); err != nil {
		return nil, err
	}
	graph := digraph.Graph{RowStart: model.ByState().RowStart, Target: model.Target}
	p := &plan{states: huge.Make[int32](n)[:0], start: huge.Make[int32](n + 1)[:1]}
	return p, graph.Components(ctx, from, stops, func(states []int32) error {
		p.states = append(p.states, states...)
		p.start = append(p.start, int32(len(p.states)))
		if len(states) > 1 {
			p.cyclic += len(states)
		}
		return nil
	})
}

func (p *plan) components() int { return len(p.start) - 1 }

func (p *plan) component(i int) []int32 { return p.states[p.start[i]:p.start[i+1]] }

// successors returns the targets of all the rows of a state.
func successors(model *sparse.Model, state int32) []int32 {
	start, end := model.Transitions(int(state))
	return model.Target[start:end]
}

func transitions(model *sparse.Model, row int) (targets []int32, probs []uint32) {
	start, end := model.RowStart[row], model.RowStart[row+1]
	return model.Target[start:end], model.Prob[start:end]
}

// ownerOf returns the state that has a row.
func ownerOf(model *sparse.Model, row int) int32 {
	if model.IsChain() {
		return int32(row)
	}
	return int32(sort.SearchInts(model.GroupStart, row+1) - 1)
}

// onlyTo reports whether every target is the same state.
func onlyTo(targets []int32, state int32) bool {
	for _, target := range targets {
		if target != state {
			return false
		}
	}
	return true
}
