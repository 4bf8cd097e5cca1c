package dtmc

import (
	"context"
	"iter"
	"slices"

	"github.com/odds/odds/internal/digraph"
)

// checkEvery is the number of cheap steps between checks of a context.
const checkEvery = 1 << 12

func (c *Chain) graph() digraph.Graph { return digraph.Graph{RowStart: c.RowStart, Target: c.Target} }

func only(state int) iter.Seq[int] { return slices.Values([]int{state}) }

// BottomComponents lists the strongly connected components that can be reached
// from the given states and never left, each in ascending order. Unexplored states are
// in none of them.
func (c *Chain) BottomComponents(ctx context.Context, from ...int) ([][]int, error) {
	for _, state := range from {
		if state < 0 || state >= c.States() {
			return nil, c.checkStart(state)
		}
	}
	if err := c.model().CheckShape(); err != nil {
		return nil, err
	}
	var bottoms [][]int
	earlier := make([]bool, c.States())
	leaves := func(state int32) bool {
		targets, _ := c.row(state)
		return len(targets) == 0 || slices.ContainsFunc(targets, func(t int32) bool { return earlier[t] })
	}
	err := c.graph().Components(ctx, slices.Values(from), digraph.Never, func(states []int32) error {
		if !slices.ContainsFunc(states, leaves) {
			bottom := make([]int, len(states))
			for i, state := range states {
				bottom[i] = int(state)
			}
			slices.Sort(bottom)
			bottoms = append(bottoms, bottom)
		}
		for _, state := range states {
			earlier[state] = true
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return bottoms, nil
}
