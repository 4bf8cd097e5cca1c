package mbt

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/odds/odds/explorer"
)

// A lookahead is the graph as a System that starts from a belief, and that stops
// growing at the first edge which is wanted.
type lookahead struct {
	*graph
	from     []*node
	wanted   func(*node) *edge
	passable func(*edge) bool
	random   *rand.Rand // varies the order of edges; may be nil

	found *edge
	cut   bool            // the graph had no room for a node
	via   map[*node]*edge // the edge by which a node was first met
}

// search returns a shortest route to a wanted edge, if the explorer comes to one
// within horizon states, and whether it saw every state.
func (l *lookahead) search(horizon int) (route []*edge, whole bool) {
	l.via = map[*node]*edge{}
	for _, n := range l.from {
		l.via[n] = nil
	}
	explored, err := explorer.Explore(context.Background(), l, explorer.Options{MaxStates: horizon + len(l.from)})
	if err != nil {
		panic(modelFault{err})
	}
	for e := l.found; e != nil; e = l.via[e.from] {
		route = append(route, e)
	}
	slices.Reverse(route)
	return route, explored.Stopped() == nil && !l.cut
}

func (l *lookahead) Initial(out *explorer.Successors) error {
	for _, n := range l.from {
		out.Add([]byte(n.key), 1, 1)
	}
	return nil
}

func (l *lookahead) Expand(state []byte, out *explorer.Successors) error {
	out.Add(state, 1, 1) // a row cannot be empty
	if l.found != nil {
		return nil
	}
	n := l.nodes[string(state)]
	if !n.opened && l.size > maxEdges/2 { // the rest is for the states that tests come to
		l.cut = true
		return nil
	}
	l.found = l.wanted(l.open(n))
	if l.found != nil {
		return nil
	}
	for e := range rotated(n.edges, l.random) {
		if _, met := l.via[e.to]; !met && l.passable(e) {
			l.via[e.to] = e
			out.Action("")
			out.Add([]byte(e.to.key), 1, 1)
		}
	}
	return nil
}

// rotated yields the edges from a random one on.
func rotated(edges []*edge, random *rand.Rand) func(func(*edge) bool) {
	return func(yield func(*edge) bool) {
		first := 0
		if random != nil && len(edges) > 1 {
			first = random.IntN(len(edges))
		}
		for i := range edges {
			if !yield(edges[(first+i)%len(edges)]) {
				return
			}
		}
	}
}
