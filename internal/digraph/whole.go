package digraph

import (
	"iter"
	"slices"

	"github.com/odds/odds/internal/sys/huge"
)

func sole(states iter.Seq[int]) (state int32, alone bool) {
	for each := range states {
		if alone {
			return 0, false
		}
		state, alone = int32(each), true
	}
	return state, alone
}

// oneComponent returns the states of a large set if it soon shows that they can all reach the one from which they were found.
//
// Most states lead straight to an earlier one, and so in the end to a root, which leads to none. It is enough that the roots
// are one component. Finding them reads memory in order, and so beats a search several times over.
func (g Graph) oneComponent(found Set, start int32, stop func(int32) bool) []int32 {
	const fewStates, statesPerRoot = 1 << 16, 4
	if found.Len() < fewStates {
		return nil
	}
	// In most other graphs, the last state is an end.
	last := int32(g.Len() - 1)
	for !found.Has(last) {
		last--
	}
	if stop(last) || !slices.ContainsFunc(g.targets(last), func(target int32) bool { return target != last }) {
		return nil
	}
	var roots []int32
	states, rootOf := huge.Make[int32](found.Len())[:0], huge.Make[int32](g.Len())
	mostRoots := cap(states) / statesPerRoot
	for state := range last + 1 {
		if !found.Has(state) {
			continue
		}
		if stop(state) || len(roots) > mostRoots {
			return nil
		}
		states = append(states, state)
		earliest := state
		for _, target := range g.targets(state) {
			earliest = min(earliest, target)
		}
		if earliest < state && state != start {
			rootOf[state] = rootOf[earliest]
		} else {
			rootOf[state], roots = int32(len(roots)), append(roots, state)
		}
	}
	components := 0
	g.among(roots, rootOf).AllComponents(func([]int32) { components++ })
	if components > 1 {
		return nil
	}
	return states
}

// among returns the graph of some roots, in which a transition goes on to the root of its target.
func (g Graph) among(roots, rootOf []int32) Graph {
	small := Graph{RowStart: []int{0}}
	for _, root := range roots {
		for _, target := range g.targets(root) {
			small.Target = append(huge.Grow(small.Target, 1), rootOf[target])
		}
		small.RowStart = append(small.RowStart, len(small.Target))
	}
	return small
}

func (g Graph) targets(state int32) []int32 { return g.Target[g.RowStart[state]:g.RowStart[state+1]] }
