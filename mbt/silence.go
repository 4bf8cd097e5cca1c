package mbt

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// silent reports whether the system may stay in a node and say nothing: it owes no
// move, or it is caught in a cycle of hidden actions that leads to no output.
//
// The caller must have seen that hidden actions lead from the node to finitely many.
func (a *atlas) silent(n *node) bool {
	if a.undecided(n) {
		a.findTraps(n)
	}
	return !n.owes || a.trapped[n]
}

func (a *atlas) undecided(n *node) bool {
	_, decided := a.trapped[n]
	return !decided && a.open(n).owes && !n.due
}

// findTraps decides every node that the system owes its way to from start. A trap is a
// component that no owed action leaves.
func (a *atlas) findTraps(start *node) {
	nodes, numbers := []*node{start}, map[*node]int64{start: 0}
	owed := simple.NewDirectedGraph()
	owed.AddNode(simple.Node(0))
	for i := 0; i < len(nodes); i++ {
		for _, next := range owedAfter(nodes[i]) {
			if next == nodes[i] || !a.undecided(next) {
				continue
			}
			if _, met := numbers[next]; !met {
				numbers[next], nodes = int64(len(nodes)), append(nodes, next)
			}
			owed.SetEdge(simple.Edge{F: simple.Node(i), T: simple.Node(numbers[next])})
		}
	}
	for _, component := range topo.TarjanSCC(owed) {
		inside := map[*node]bool{}
		for _, member := range component {
			inside[nodes[member.ID()]] = true
		}
		leaves := slices.ContainsFunc(component, func(member graph.Node) bool {
			return slices.ContainsFunc(owedAfter(nodes[member.ID()]), func(next *node) bool { return !inside[next] })
		})
		for n := range inside {
			a.trapped[n] = !leaves
		}
	}
}

// owedAfter lists where a node's hidden actions that are not optional lead.
func owedAfter(n *node) (next []*node) {
	for _, e := range n.edges {
		if e.action.kind == Hidden && !e.action.optional {
			next = append(next, e.to)
		}
	}
	return next
}
