// Package sampled has programs for the tests of simulation.
package sampled

import "math/rand/v2"

var queue int

func arrive() { queue++ }
func serve()  { queue-- }

// Shift has up to four customers, and draws now and then with no effect.
func Shift() int {
	for range 4 {
		if rand.IntN(3) > 0 {
			arrive()
		}
		if rand.IntN(2) == 0 && queue > 0 && rand.IntN(4) > 0 {
			serve()
		}
	}
	return queue
}

// Forever never returns.
func Forever() {
	for {
		queue += rand.IntN(2)
	}
}

// Circle is true with probability π/4.
func Circle() bool {
	x, y := rand.Float64(), rand.Float64()
	return x*x+y*y < 1
}

// Stuck spins for ever, drawing, one time in two.
func Stuck() bool {
	for spins := rand.IntN(2) == 0; spins; {
		rand.IntN(2)
	}
	return true
}

// First depends on the order of a map.
func First() int {
	for key := range map[int]bool{0: true, 1 + rand.IntN(2): true} {
		return key
	}
	return -1
}
