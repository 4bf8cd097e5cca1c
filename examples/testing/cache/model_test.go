package cache

import (
	"flag"
	"testing"
	"time"

	"github.com/odds/odds/mbt"
)

var seeds = flag.Uint64("seeds", 10, "how many runs to make, each with its own seed")

func TestTheCacheConforms(t *testing.T) {
	for seed := range *seeds {
		result := Model().Test(t, mbt.Options{Seed: seed + 1, Steps: 200, Horizon: 100, Timeout: time.Minute}, Adapter(seed, ""))
		if result.ErrorRate == 0 {
			t.Fatal("no frequency was checked")
		}
	}
}
