// This command gives the cache's model a command line, for scenarios, checks and online tests.
package main

import (
	"os"

	"github.com/odds/odds/examples/testing/cache"
	"github.com/odds/odds/mbt"
)

// The variable FAULT may name one of cache.Faults to plant.
func main() { mbt.Main(cache.Model(), cache.Adapter(1, os.Getenv("FAULT"))) }
