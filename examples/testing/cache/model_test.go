package cache

import (
	"testing"
	"time"

	"github.com/odds/odds/mbt"
)

func TestTheCacheConforms(t *testing.T) {
	for seed := range uint64(100) {
		result := Model().Test(t, mbt.Options{Seed: seed + 1, Steps: 200, Horizon: 100, Timeout: time.Minute}, Adapter(seed, ""))
		if result.ErrorRate == 0 {
			t.Fatal("no frequency was checked")
		}
	}
}
