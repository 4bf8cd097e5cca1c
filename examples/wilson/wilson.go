// Package wilson is Wilson's algorithm, which draws a spanning tree, or a maze,
// by random walks with their loops erased. Is every tree equally likely?
package wilson

import "math/rand/v2"

// Grid lists the neighbours of each cell, in two rows of three.
var Grid = [][]int{{1, 3}, {0, 2, 4}, {1, 5}, {0, 4}, {1, 3, 5}, {2, 4}}

// Tree returns the parent of each vertex of a connected graph. The root is 0.
func Tree(neighbours [][]int) []int {
	parent, inTree := make([]int, len(neighbours)), make([]bool, len(neighbours))
	inTree[0] = true
	for start := range neighbours {
		// Only the last way out of a vertex is kept, which erases the loops.
		for v := start; !inTree[v]; v = parent[v] {
			parent[v] = neighbours[v][rand.IntN(len(neighbours[v]))]
		}
		for v := start; !inTree[v]; v = parent[v] {
			inTree[v] = true
		}
	}
	return parent
}
