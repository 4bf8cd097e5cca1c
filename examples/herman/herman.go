// Package herman is Herman's self-stabilising ring, which gets rid of all tokens
// but one. How many steps does it take?
package herman

import "math/rand/v2"

// Stabilise runs a ring of an odd number of bits until it has one token. A
// process holds a token if its bit equals the one before it.
func Stabilise(bits ...int) {
	for tokens(bits) > 1 {
		bits = step(bits)
	}
}

func before(bits []int, i int) int { return bits[(i+len(bits)-1)%len(bits)] }

func tokens(bits []int) (count int) {
	for i, bit := range bits {
		if bit == before(bits, i) {
			count++
		}
	}
	return count
}

// step moves all processes at once: one with a token tosses a coin, and the others copy.
func step(bits []int) []int {
	next := make([]int, len(bits))
	for i, bit := range bits {
		if next[i] = before(bits, i); next[i] == bit {
			next[i] = rand.IntN(2)
		}
	}
	return next
}
