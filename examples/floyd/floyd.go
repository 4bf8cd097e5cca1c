// Package floyd is Floyd's way to choose k of n numbers in exactly k draws. Is
// every subset equally likely?
package floyd

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// Sample returns k different numbers below n, in order.
func Sample(n, k int) []int {
	chosen := map[int]bool{}
	for top := n - k; top < n; top++ {
		pick := rand.IntN(top + 1)
		if chosen[pick] {
			pick = top
		}
		chosen[pick] = true
	}
	return slices.Sorted(maps.Keys(chosen))
}
