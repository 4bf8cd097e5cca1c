// Package heavy has small states, but takes much memory to run.
package heavy

import "math/rand/v2"

// Race reports whether heads come n times before tails do.
func Race(n int) bool {
	table := make([]int, 2<<20)
	for table[0] < n && table[1] < n {
		table[rand.IntN(2)]++
	}
	return table[0] == n
}
