// Package initialisers draws before the call begins.
package initialisers

import "math/rand"

var (
	total  = first + roll(2) // waits for first, though it is declared before it
	first  = roll(3)
	order  []int
	lo, hi = bounds()
	table  = map[int]*int{0: &lo, 1: &hi}
)

func roll(sides int) int {
	order = append(order, sides)
	return rand.Intn(sides)
}

func bounds() (int, int) { return -int(rand.Int31n(2)), total }

func init() { *table[roll(2)] += 10 }
func init() { order = append(order, lo) }

func Report() []any { return []any{total, first, order, lo, hi, roll(2)} }
