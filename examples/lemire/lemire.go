// Package lemire turns 32 random bits into a number below n by a multiplication,
// as Lemire does. Does its rare second draw remove all of the bias?
package lemire

import "math/rand/v2"

// Below returns a uniform number from 0 to n-1.
func Below(n uint32) uint32 {
	product := uint64(rand.Uint32()) * uint64(n)
	if uint32(product) < n {
		for surplus := -n % n; uint32(product) < surplus; {
			product = uint64(rand.Uint32()) * uint64(n)
		}
	}
	return uint32(product >> 32)
}
