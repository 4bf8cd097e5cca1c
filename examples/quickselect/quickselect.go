// Package quickselect is Hoare's algorithm for the kth smallest element. How many
// comparisons does it take?
package quickselect

import (
	"cmp"
	"math/rand/v2"
)

// Select returns the kth smallest of distinct items, counting from 1.
func Select[T cmp.Ordered](items []T, k int) T {
	for {
		at := rand.IntN(len(items))
		var below, above []T
		for i, item := range items {
			switch {
			case i == at:
			case cmp.Less(item, items[at]):
				below = append(below, item)
			default:
				above = append(above, item)
			}
		}
		switch {
		case k <= len(below):
			items = below
		case k == len(below)+1:
			return items[at]
		default:
			items, k = above, k-len(below)-1
		}
	}
}

// Median selects the middle of seven words.
func Median() string {
	return Select([]string{"fig", "apple", "grape", "date", "banana", "elder", "cherry"}, 4)
}
