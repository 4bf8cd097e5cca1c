package explorer

import (
	"errors"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/sys/huge"
)

// Chain returns the graph as a Markov chain with the same state numbers, which
// the caller must not change. Once a breadth-first exploration is over, it
// copies no edges. It is an error for a state to have several actions.
func (g *Graph) Chain() (*dtmc.Chain, error) {
	if g.branching() {
		return nil, errors.New("a state has several actions, so the graph is not a Markov chain")
	}
	edges := g.targets.size
	chain := &dtmc.Chain{Fractions: g.fractions.values}
	if !g.permuted {
		chain.Target, chain.Prob = g.targets.slice(0, edges), g.weights.slice(0, edges)
		if g.starts.size == g.Len()+1 {
			chain.RowStart = g.starts.slice(0, g.starts.size)
			return chain, nil
		}
		chain.RowStart = huge.Make[int](g.Len() + 1)
		g.starts.copyTo(chain.RowStart, 0, g.starts.size)
		for i := g.starts.size; i <= g.Len(); i++ {
			chain.RowStart[i] = edges
		}
		return chain, nil
	}
	chain.RowStart, chain.Target, chain.Prob = huge.Make[int](g.Len()+1), huge.Make[int32](edges), huge.Make[uint32](edges)
	for state := range g.Len() {
		start, end := g.span(state)
		next := chain.RowStart[state]
		g.targets.copyTo(chain.Target[next:], start, end)
		g.weights.copyTo(chain.Prob[next:], start, end)
		chain.RowStart[state+1] = next + end - start
	}
	return chain, nil
}

// branching reports whether some action starts in the middle of a row.
func (r *rows) branching() bool {
	row := 0
	for _, action := range r.actions {
		for r.starts.at(row) < action.edge {
			row++
		}
		if r.starts.at(row) != action.edge {
			return true
		}
	}
	return false
}
