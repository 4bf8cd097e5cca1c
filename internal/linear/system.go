// Package linear describes the linear system that the solvers share: the
// transitions of one strongly connected set of states that can be left.
package linear

import "slices"

// System lists transitions by rows, without self-loops. A target may repeat.
//
// With W the matrix of transitions inside, and D the diagonal of whole row
// sums, exits included, a mass b that enters pays the states x visits, where
// x(D - W) = b.
type System struct {
	RowStart []int
	Target   []int32  // a state, or Exit
	Prob     []uint32 // an index into a table that the caller keeps
	// Backward asks for x in (D - W)x = b instead: what a run from each state
	// collects before it leaves, if a visit pays b.
	Backward bool
}

// Exit is the target of a transition that leaves the system.
const Exit = -1

// States returns the number of states.
func (s *System) States() int { return len(s.RowStart) - 1 }

// Bytes estimates the memory of a method, from what it takes for each state and
// for each transition.
func (s *System) Bytes(perState, perTransition int64) int64 {
	return perState*int64(s.States()) + perTransition*int64(len(s.Target))
}

// Reset empties the system, and makes room for a component.
func (s *System) Reset(states, transitions int) {
	s.RowStart = append(slices.Grow(s.RowStart[:0], states+1), 0)
	s.Target, s.Prob = slices.Grow(s.Target[:0], transitions), slices.Grow(s.Prob[:0], transitions)
}

// Row returns the transitions out of a state.
func (s *System) Row(state int) (targets []int32, probs []uint32) {
	start, end := s.RowStart[state], s.RowStart[state+1]
	return s.Target[start:end], s.Prob[start:end]
}

// Depth returns the most steps that it takes to get from state 0 to another.
func (s *System) Depth() int {
	seen, queue := make([]bool, s.States()), make([]int32, 1, s.States())
	seen[0] = true
	for depth, first := 0, 0; ; depth++ {
		layer := queue[first:]
		first = len(queue)
		for _, state := range layer {
			targets, _ := s.Row(int(state))
			for _, target := range targets {
				if target != Exit && !seen[target] {
					seen[target], queue = true, append(queue, target)
				}
			}
		}
		if first == len(queue) {
			return depth
		}
	}
}
