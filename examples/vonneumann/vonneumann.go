// Package vonneumann makes a fair coin of a bent one. Is it fair, and at what cost?
package vonneumann

import "math/rand/v2"

// Flip tosses a coin with the given bias in pairs, until a pair differs.
func Flip(bias float64) bool {
	for {
		first, second := rand.Float64() < bias, rand.Float64() < bias
		if first != second {
			return first
		}
	}
}
