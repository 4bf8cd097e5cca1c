// Package scope has variables that do not exist in every state.
package scope

import (
	"errors"
	"math/rand/v2"
)

var (
	early = flip()
	level = rand.IntN(4)
)

func flip() int {
	side := rand.IntN(2)
	return side
}

// Heads is true one time in four.
func Heads() bool { return rand.IntN(4) == 0 }

// Roll is a die that begins at 0.
func Roll() int { return rand.IntN(6) }

// Level returns what the initialisers drew.
func Level() int { return level + early }

// Risky panics one time in three, and otherwise returns 1 or 2.
func Risky() int { return 2 / rand.IntN(3) }

// Outer draws before Count's variable exists.
func Outer() int { return rand.IntN(2) + Count() }

// Count counts the heads in two flips.
func Count() int {
	heads := 0
	for range 2 {
		heads += rand.IntN(2)
	}
	return heads
}

// Mixed returns 1, nil or an error.
func Mixed() any { return []any{1, nil, errors.New("no")}[rand.IntN(3)] }
