// Package greeting is apart from package questions, since os takes long to load.
package greeting

import (
	"math/rand/v2"
	"os"
)

// Greet needs a stub and the environment.
func Greet(limit float64) string {
	if rand.Float64() < limit {
		return os.Getenv("WHO") + fetch()
	}
	return "nobody"
}

func fetch() string { panic("needs a stub") }
