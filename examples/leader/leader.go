// Package leader elects one of some identical processes, as Itai and Rodeh do on
// a synchronous ring. How many rounds does it take, and is it fair?
package leader

import (
	"math/rand/v2"
	"slices"
)

// Elect returns the number of the winner, among n processes that each draw one
// of some names.
func Elect(n, names int) int {
	for {
		if winner, ok := round(n, names); ok {
			return winner
		}
	}
}

// round is won by the highest name that only one process drew, if there is one.
func round(n, names int) (winner int, ok bool) {
	drawn, count := make([]int, n), make([]int, names)
	for i := range drawn {
		drawn[i] = rand.IntN(names)
		count[drawn[i]]++
	}
	for name, holders := range slices.Backward(count) {
		if holders == 1 {
			return slices.Index(drawn, name), true
		}
	}
	return 0, false
}
