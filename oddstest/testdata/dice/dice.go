// Package dice has right and wrong ways to draw.
package dice

import "math/rand/v2"

func fair() int   { return 1 + rand.IntN(6) }
func short() int  { return 1 + rand.IntN(5) }
func folded() int { return 1 + rand.IntN(8)%6 }

func rejecting() int {
	for {
		if n := rand.IntN(8); n < 6 {
			return n + 1
		}
	}
}

func fragile() int {
	if rand.IntN(1_000_000_000) == 0 {
		panic("dropped")
	}
	return fair()
}

func stuck() {
	for n := fair(); n == 6; {
	}
}

func seeded() int { return rand.New(rand.NewPCG(1, 2)).IntN(2) }

// flips has an infinite chain.
func flips() int {
	n := 1
	for rand.IntN(2) == 0 {
		n++
	}
	return n
}

// lopsided makes 29 the rarest of 30 values.
func lopsided() int { return rand.IntN(59) / 2 }

func first() int {
	for key := range map[int]bool{1: true, 2: true} {
		return key
	}
	return 0
}
