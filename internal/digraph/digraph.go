// Package digraph finds what can be reached in a directed graph, and its strongly
// connected components. It takes a few bytes for each state and does not recurse, so
// it suits graphs of millions of states. For a small graph, gonum's graph/topo will do.
package digraph

import (
	"context"
	"iter"
)

// checkEvery is the number of steps between checks of a context.
const checkEvery = 1 << 12

// A Graph is stored by rows: state s has a transition to each of
// Target[RowStart[s]:RowStart[s+1]].
type Graph struct {
	RowStart []int
	Target   []int32
}

// Len returns the number of states.
func (g Graph) Len() int { return max(0, len(g.RowStart)-1) }

// Never is the stop function that stops at no state.
func Never(int32) bool { return false }

// Reachable finds what some states can reach, if a state where stop holds counts
// as having no transitions. It takes the rows in order wherever it can.
func (g Graph) Reachable(ctx context.Context, from iter.Seq[int], stop func(int32) bool) (Set, error) {
	found := newSet(g.Len())
	for state := range from {
		found.add(int32(state))
	}
	if found.Len() == g.Len() {
		return found, nil
	}
	var passed []int32 // found after the sweep went by
	steps := 0
	for sweep := range int32(g.Len()) {
		if !found.Has(sweep) {
			continue
		}
		for passed = append(passed, sweep); len(passed) > 0; steps++ {
			if steps%checkEvery == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			state := passed[len(passed)-1]
			passed = passed[:len(passed)-1]
			if stop(state) {
				continue
			}
			for _, target := range g.Target[g.RowStart[state]:g.RowStart[state+1]] {
				if found.Has(target) {
					continue
				}
				found.add(target)
				if target < sweep {
					passed = append(passed, target)
				}
			}
		}
	}
	return found, nil
}
