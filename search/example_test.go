package search_test

import (
	"context"
	"fmt"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/search"
)

// lookingBack takes the newest and the oldest state by turns.
type lookingBack struct {
	states []int
	newest bool
}

func (f *lookingBack) Push(found search.Discovery) { f.states = append(f.states, found.State) }

func (f *lookingBack) Pop() (state int, ok bool) {
	last := len(f.states) - 1
	if last < 0 {
		return 0, false
	}
	f.newest = !f.newest
	if f.newest {
		state, f.states = f.states[last], f.states[:last]
	} else {
		state, f.states = f.states[0], f.states[1:]
	}
	return state, true
}

func ExampleFrontier() {
	star := chain(func(state int) []step {
		fmt.Print(state, " ")
		return []step{{1, 1}, {2, 1}, {3, 1}, {4, 1}}
	})
	graph, err := explorer.Explore(context.Background(), star, explorer.Options{Frontier: &lookingBack{}})
	fmt.Println("of", graph.Len(), err)
	// Output: 0 1 4 2 3 of 5 <nil>
}
