// Package morris is Morris's counter, which counts to n in log log n bits. Is its
// estimate right on average, and how far does it spread?
package morris

import (
	"math"
	"math/rand/v2"
)

// A Counter holds about the logarithm of a count.
type Counter uint8

// Add counts one event.
func (c *Counter) Add() {
	if rand.Float64() < math.Pow(2, -float64(*c)) {
		*c++
	}
}

// Estimate returns about how many events there were.
func (c *Counter) Estimate() int { return 1<<*c - 1 }

// Count returns the estimate after n events.
func Count(n int) int {
	var c Counter
	for range n {
		c.Add()
	}
	return c.Estimate()
}
