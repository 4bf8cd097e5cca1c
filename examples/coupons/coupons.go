// Package coupons probes random shards until it has met them all, which is the
// coupon collector's problem. How many probes does it take?
package coupons

import "math/rand/v2"

// Collect returns when it has drawn each of n numbers.
func Collect(n int) {
	seen := map[int]bool{}
	for len(seen) < n {
		seen[rand.IntN(n)] = true
	}
}
