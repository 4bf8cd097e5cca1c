// Package endless has loops that never branch or end.
package endless

import (
	"math/rand/v2"
	"os"

	"github.com/odds/odds/choice"
)

var stuck bool

// Rent returns, or else pays each of the amounts on every turn.
func Rent(amounts ...float64) {
	if rand.IntN(2) == 0 {
		return
	}
	stuck = true
	choice.Label("entered")
	for {
		choice.Label("turn")
		choice.Cost("turns", 1)
		for _, amount := range amounts {
			choice.Cost("rent", amount)
		}
	}
}

// Settles pays n times, and then spins for free.
func Settles(n int) {
	for range n {
		choice.Cost("rent", 1)
	}
	for {
		choice.Cost("rent", 0)
	}
}

// Discards draws for ever, and never looks.
func Discards() {
	for {
		rand.IntN(6)
	}
}

// Escapes pays, does what cannot be modelled, and pays again.
func Escapes() {
	if rand.IntN(2) == 0 {
		choice.Cost("rent", 1)
		_, _ = os.ReadFile("ledger")
		choice.Cost("rent", 10)
	}
}
