package explorer

import (
	"errors"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/huge"
)

// Chain returns the graph as a Markov chain with the same state numbers, which
// the caller must not change. Once a breadth-first exploration is over, it
// copies no edges. It is an error for a state to have several actions.
func (g *Graph) Chain() (*dtmc.Chain, error) {
	model := g.Model()
	if !model.IsChain() {
		return nil, errors.New("a state has several actions, so the graph is not a Markov chain")
	}
	return (*dtmc.Chain)(&model.Matrix), nil
}

// Model is [Graph.Chain] for any graph, in the form that this module's solvers share.
// A state has one row for each of its actions.
func (g *Graph) Model() *sparse.Model {
	model := &sparse.Model{Matrix: g.byState()}
	if !g.hasChoice() {
		return model
	}
	stateStart := model.RowStart
	model.RowStart, model.GroupStart = nil, make([]int, g.Len()+1)
	for state := range g.Len() {
		model.RowStart = append(model.RowStart, stateStart[state])
		start, end := g.edgeRange(state)
		for i := g.actionFrom(start + 1); i < g.actions.size && g.actions.at(i).edge < end; i++ {
			model.RowStart = append(model.RowStart, stateStart[state]+g.actions.at(i).edge-start)
		}
		model.GroupStart[state+1] = len(model.RowStart)
	}
	model.RowStart = append(model.RowStart, g.targets.size)
	return model
}

// byState returns a matrix in which all the edges of a state make one row.
func (g *Graph) byState() sparse.Matrix {
	edges := g.targets.size
	matrix := sparse.Matrix{Fractions: g.fractions.values}
	if !g.permuted {
		matrix.Target, matrix.Prob = g.targets.slice(0, edges), g.probs.slice(0, edges)
		if g.starts.size == g.Len()+1 {
			matrix.RowStart = g.starts.slice(0, g.starts.size)
			return matrix
		}
		matrix.RowStart = huge.Make[int](g.Len() + 1)
		g.starts.copyTo(matrix.RowStart, 0, g.starts.size)
		for i := g.starts.size; i <= g.Len(); i++ {
			matrix.RowStart[i] = edges
		}
		return matrix
	}
	matrix.RowStart, matrix.Target, matrix.Prob = huge.Make[int](g.Len()+1), huge.Make[int32](edges), huge.Make[uint32](edges)
	for state := range g.Len() {
		start, end := g.edgeRange(state)
		next := matrix.RowStart[state]
		g.targets.copyTo(matrix.Target[next:], start, end)
		g.probs.copyTo(matrix.Prob[next:], start, end)
		matrix.RowStart[state+1] = next + end - start
	}
	return matrix
}

// hasChoice reports whether some action starts in the middle of a row.
func (r *rows) hasChoice() bool {
	row := 0
	for i := range r.actions.size {
		action := r.actions.at(i)
		for r.starts.at(row) < action.edge {
			row++
		}
		if r.starts.at(row) != action.edge {
			return true
		}
	}
	return false
}
