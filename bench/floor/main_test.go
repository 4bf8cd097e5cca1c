package main

import "testing"

func TestEveryPointHasItsFourNeighbours(t *testing.T) {
	const n = 60 // enough for the table to grow
	g := explore(n)
	if len(g.states) != (n-1)*(n-1)+2 || len(g.edges) != 4*(n-1)*(n-1)+2 {
		t.Fatalf("%d states and %d edges", len(g.states), len(g.edges))
	}
	entering := map[state]int{}
	for _, e := range g.edges {
		entering[g.states[e.target]]++
	}
	for s, want := range map[state]int{leftSide: n, otherSide: 3*(n-1) + 1, {1, 1}: 2, {1, 7}: 3, {9, 7}: 4} {
		if entering[s] != want {
			t.Errorf("%d edges enter %v, want %d", entering[s], s, want)
		}
	}
}
