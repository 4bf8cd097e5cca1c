// Package shuffle has two bugs in the range of a shuffle's draw, and their fix.
package shuffle

import "math/rand/v2"

// ShuffleAnywhere swaps each card with any position. That makes nⁿ equally likely
// runs, which n! orders cannot share evenly.
func ShuffleAnywhere(deck string) string {
	cards := []rune(deck)
	for i := range cards {
		j := rand.IntN(len(cards))
		cards[i], cards[j] = cards[j], cards[i]
	}
	return string(cards)
}

// ShuffleShort draws from one position too few, so the last card never moves.
func ShuffleShort(deck string) string {
	cards := []rune(deck)
	for i := range len(cards) - 1 {
		j := i + rand.IntN(len(cards)-1-i)
		cards[i], cards[j] = cards[j], cards[i]
	}
	return string(cards)
}

// ShuffleFixed swaps each card with itself or any later one.
func ShuffleFixed(deck string) string {
	cards := []rune(deck)
	for i := range len(cards) - 1 {
		j := i + rand.IntN(len(cards)-i)
		cards[i], cards[j] = cards[j], cards[i]
	}
	return string(cards)
}
