// Package karger is Karger's algorithm, which cuts a graph by contracting random
// edges. How often is the cut a least one?
package karger

import (
	"math/rand/v2"
	"slices"
)

// An Edge joins two vertices.
type Edge struct{ U, V int }

// Barbell is two triangles and a bridge, which is the only least cut.
var Barbell = []Edge{{0, 1}, {1, 2}, {0, 2}, {2, 3}, {3, 4}, {4, 5}, {3, 5}}

// Cut contracts a connected graph to two vertices, and counts the edges between them.
func Cut(vertices int, edges []Edge) int {
	edges = slices.Clone(edges)
	for ; vertices > 2; vertices-- {
		merged := edges[rand.IntN(len(edges))]
		for i, e := range edges {
			if e.U == merged.V {
				edges[i].U = merged.U
			}
			if e.V == merged.V {
				edges[i].V = merged.U
			}
		}
		edges = slices.DeleteFunc(edges, func(e Edge) bool { return e.U == e.V })
	}
	return len(edges)
}
