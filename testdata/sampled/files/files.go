// Package files is apart from package sampled, since os takes long to load.
package files

import (
	"math/rand/v2"
	"os"
)

// Reads opens a file one time in ten.
func Reads() bool {
	if rand.IntN(10) > 0 {
		return false
	}
	_, err := os.ReadFile("settings")
	return err == nil
}
