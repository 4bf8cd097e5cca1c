package job

import (
	"errors"
	"slices"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/search"
)

// errWorthPruning ends an exploration that is better begun again.
var errWorthPruning = errors.New("many states cannot affect an answer")

// decided returns a test for the states that decide every property, or nil.
func (g *Group) decided(observer label.Observer) func(state []byte) bool {
	var tests []func([]byte) bool
	for _, p := range g.Asked {
		test := p.Decided(observer)
		if test == nil {
			return nil
		}
		tests = append(tests, test)
	}
	return func(state []byte) bool {
		return !slices.ContainsFunc(tests, func(test func([]byte) bool) bool { return !test(state) })
	}
}

// considerPruning makes the exploration of a large model end with
// errWorthPruning if a quarter of its states lie beyond those that decide every
// property. A small model is always explored whole, which finds all its errors.
//
// Under --max-states the bounds would depend on the other properties, and a
// custom label may not be fit for several goroutines.
func (g *Group) considerPruning(s target.System, options *explorer.Options) {
	if !g.Names.Absorbs || !g.Answering || len(g.Asked) == 0 || g.EveryState ||
		g.MaxStates > 0 || len(g.Labels) > 0 || options.FirstCheckpoint != (explorer.Due{}) {
		return
	}
	decided := g.decided(s)
	if decided == nil {
		return
	}
	first := true
	options.FirstCheckpoint = explorer.Due{States: search.Large}
	options.Checkpoint = func(c *explorer.Checkpoint) (explorer.Due, error) {
		if graph := c.Graph(); (first || oftenGoesOn(graph, decided)) && countNeeded(graph, decided) <= c.States/4*3 {
			return explorer.Due{}, errWorthPruning
		}
		first = false
		return explorer.Due{States: 4 * c.States}, nil
	}
}

// oftenGoesOn reports whether a fair share of a sample of the states are decided,
// and yet lead elsewhere.
func oftenGoesOn(graph *explorer.Graph, decided func([]byte) bool) bool {
	const sampled = 2000
	count := 0
	for state := 0; state < graph.Len(); state += graph.Len()/sampled | 1 {
		if bytes, ok := graph.State(state); ok && decided(bytes) {
			for edge := range graph.Edges(state) {
				if edge.Target != state {
					count++
					break
				}
			}
		}
	}
	return count >= sampled/16
}

// countNeeded counts the states that are reached without leaving a decided one.
func countNeeded(graph *explorer.Graph, decided func([]byte) bool) int {
	seen := label.NewSet(graph.Len())
	for state := range graph.Initial() {
		seen.Add(state)
	}
	var passed []int // found after the sweep went by
	for sweep := range graph.Len() {
		if seen.Has(sweep) {
			passed = append(passed, sweep)
		}
		for len(passed) > 0 {
			state := passed[len(passed)-1]
			passed = passed[:len(passed)-1]
			if bytes, ok := graph.State(state); !ok || decided(bytes) {
				continue
			}
			for edge := range graph.Edges(state) {
				if edge.Target < sweep && !seen.Has(edge.Target) {
					passed = append(passed, edge.Target)
				}
				seen.Add(edge.Target)
			}
		}
	}
	return seen.Count()
}
