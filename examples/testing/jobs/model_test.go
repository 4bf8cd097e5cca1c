package jobs

import (
	"flag"
	"testing"
	"time"

	"github.com/odds/odds/mbt"
)

var seeds = flag.Uint64("seeds", 10, "how many runs to make, each with its own seed")

func TestTheServiceConforms(t *testing.T) {
	for seed := range *seeds {
		Model().Test(t, mbt.Options{Seed: seed + 1, Steps: 150, Horizon: 100, Timeout: time.Minute}, Adapter(""))
	}
}
