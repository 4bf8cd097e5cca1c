package mbt

import (
	"math/rand/v2"
	"slices"
)

// A lookahead searches the graph, breadth first, from the nodes of a belief.
type lookahead struct {
	*graph
	from     []*node
	wanted   func(*node) *edge
	passable func(*edge) bool
	random   *rand.Rand // varies the order of edges; may be nil
	// mayOpen, if set, says whether there is time for the edges of another node.
	mayOpen func() bool

	met []*node // in order
	cut bool    // it has left out a node
}

// search returns a shortest route to a wanted edge, if there is one within horizon states.
func (l *lookahead) search(horizon int) (route []*edge) {
	l.searches++
	for _, n := range l.from {
		l.meet(n, nil)
	}
	limit := len(l.met) + horizon
	for i := 0; i < len(l.met); i++ {
		n := l.met[i]
		// Half of the graph's room is for the states that tests come to.
		if !n.opened && (l.size > maxEdges/2 || l.mayOpen != nil && !l.mayOpen()) {
			l.cut = true
			continue
		}
		l.work += 1 + len(l.open(n).edges)
		for e := l.wanted(n); e != nil; e = e.from.via {
			route = append(route, e)
		}
		if route != nil {
			slices.Reverse(route)
			return route
		}
		for e := range rotated(n.edges, l.random) {
			l.cut = l.cut || e.Unknown
			if e.to.search != l.searches && l.passable(e) {
				l.meet(e.to, e)
			}
		}
		if len(l.met) > limit && i >= len(l.from)-1 {
			l.cut = true
			break
		}
	}
	return nil
}

func (l *lookahead) meet(n *node, via *edge) {
	if n.search != l.searches {
		n.search, n.via, l.met = l.searches, via, append(l.met, n)
	}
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
