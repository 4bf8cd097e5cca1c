// Package freivalds checks a product of matrices without computing it. How often
// does it accept a wrong one?
package freivalds

import (
	"math/rand/v2"
	"slices"
)

// A Matrix is a square of numbers, by rows.
type Matrix [][]int

func (m Matrix) times(v []int) []int {
	product := make([]int, len(m))
	for i, row := range m {
		for j, x := range row {
			product[i] += x * v[j]
		}
	}
	return product
}

// Verify reports whether ab and c agree on some random vectors of bits.
func Verify(a, b, c Matrix, rounds int) bool {
	for range rounds {
		v := make([]int, len(a))
		for i := range v {
			v[i] = rand.IntN(2)
		}
		if !slices.Equal(a.times(b.times(v)), c.times(v)) {
			return false
		}
	}
	return true
}

// Accepts verifies a product in which one entry is out by the given error.
func Accepts(outBy, rounds int) bool {
	a := Matrix{{1, 2, 0}, {0, 1, 3}, {4, 0, 1}}
	b := Matrix{{2, 0, 1}, {1, 1, 0}, {0, 5, 1}}
	c := Matrix{{4, 2, 1}, {1, 16 + outBy, 3}, {8, 5, 5}}
	return Verify(a, b, c, rounds)
}
