package mbt

import (
	"slices"

	"github.com/odds/odds/internal/digraph"
)

// silent reports whether the system may stay in a node and say nothing: it owes no
// move, or it is caught in a cycle of hidden actions that leads to no output.
//
// The caller must have seen that hidden actions lead from the node to finitely many.
func (g *graph) silent(n *node) bool {
	if g.undecided(n) {
		g.findTraps(n)
	}
	return !n.owes || g.trapped[n]
}

func (g *graph) undecided(n *node) bool {
	_, decided := g.trapped[n]
	return !decided && g.open(n).owes && !n.due
}

// findTraps decides every node that the system owes its way to from start. A trap is a
// component that no owed action leaves.
func (g *graph) findTraps(start *node) {
	nodes, numbers := []*node{start}, map[*node]int32{start: 0}
	owed := digraph.Graph{RowStart: []int{0}}
	for i := 0; i < len(nodes); i++ {
		for _, next := range owedAfter(nodes[i]) {
			if !g.undecided(next) {
				continue
			}
			if _, met := numbers[next]; !met {
				numbers[next], nodes = int32(len(nodes)), append(nodes, next)
			}
			owed.Target = append(owed.Target, numbers[next])
		}
		owed.RowStart = append(owed.RowStart, len(owed.Target))
	}
	owed.AllComponents(func(component []int32) {
		inside := map[*node]bool{}
		for _, member := range component {
			inside[nodes[member]] = true
		}
		leaves := slices.ContainsFunc(component, func(member int32) bool {
			return slices.ContainsFunc(owedAfter(nodes[member]), func(next *node) bool { return !inside[next] })
		})
		for n := range inside {
			g.trapped[n] = !leaves
		}
	})
}

// owedAfter lists where a node's hidden actions that are not optional lead.
func owedAfter(n *node) (next []*node) {
	for _, e := range n.edges {
		if e.Action.Kind == Hidden && !e.Action.Optional {
			next = append(next, e.to)
		}
	}
	return next
}
