// Package secretary must take or leave each candidate on the spot. How often does
// it take the best?
package secretary

import (
	"math/rand/v2"
	"slices"
)

// Choose lets some candidates pass, and takes the first who beats them all, or
// else the last.
func Choose(scores []int, pass int) int {
	bar := slices.Max(scores[:pass])
	for _, score := range scores[pass:] {
		if score > bar {
			return score
		}
	}
	return scores[len(scores)-1]
}

// HiresBest meets n candidates in a random order.
func HiresBest(n, pass int) bool { return Choose(rand.Perm(n), pass) == n-1 }
