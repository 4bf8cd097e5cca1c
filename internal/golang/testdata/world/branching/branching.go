// Package branching draws in an initialiser, before one that is skipped.
package branching

import (
	"math/rand/v2"
	"os"
)

var sides, copied = 2, 0

func init() {
	if rand.IntN(2) == 0 {
		copied = 10
	}
	copied += sides
}

func init() {
	_, _ = os.ReadFile("settings.json")
	sides = 6
}

func Copied() int { return copied }
func Sides() int  { return sides }
