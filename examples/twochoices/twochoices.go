// Package twochoices balances load by asking a few random servers and taking the
// least busy. How much does a second choice help?
package twochoices

import (
	"math/rand/v2"
	"slices"
)

// MaxLoad places the jobs one by one, and returns the most that any server got.
func MaxLoad(jobs, servers, choices int) int {
	load := make([]int, servers)
	for range jobs {
		best := rand.IntN(servers)
		for range choices - 1 {
			if other := rand.IntN(servers); load[other] < load[best] {
				best = other
			}
		}
		load[best]++
	}
	return slices.Max(load)
}
