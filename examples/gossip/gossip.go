// Package gossip spreads a rumour by pushing it to random peers. How many rounds
// pass until all have heard?
package gossip

import (
	"math/rand/v2"
	"slices"
)

// Spread starts a rumour at one of n nodes, and returns when all know it.
func Spread(n int) {
	knows := make([]bool, n)
	knows[0] = true
	for slices.Contains(knows, false) {
		knows = round(knows)
	}
}

// round has each node that knows the rumour tell one of the others.
func round(knows []bool) []bool {
	after := slices.Clone(knows)
	for node, tells := range knows {
		if tells {
			after[(node+1+rand.IntN(len(knows)-1))%len(knows)] = true
		}
	}
	return after
}
