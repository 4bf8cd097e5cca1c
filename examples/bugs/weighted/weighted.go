// Package weighted has a bug, <= for < in a weighted pick, and its fix.
package weighted

import "math/rand/v2"

// Weighted compares with <=, which moves one unit of weight from the last backend
// that has any to the first. Even a weight of 0 does not drain the first.
func Weighted(weights ...int) int {
	ticket := rand.IntN(sum(weights))
	for i := 0; ; i++ {
		if ticket <= weights[i] {
			return i
		}
		ticket -= weights[i]
	}
}

// WeightedFixed compares with <.
func WeightedFixed(weights ...int) int {
	ticket := rand.IntN(sum(weights))
	for i := 0; ; i++ {
		if ticket < weights[i] {
			return i
		}
		ticket -= weights[i]
	}
}

func sum(weights []int) (total int) {
	for _, w := range weights {
		total += w
	}
	return total
}
