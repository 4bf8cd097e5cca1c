package jobs

import (
	"testing"
	"time"

	"github.com/odds/odds/mbt"
)

func TestTheServiceConforms(t *testing.T) {
	for seed := range uint64(100) {
		Model().Test(t, mbt.Options{Seed: seed + 1, Steps: 150, Horizon: 100, Timeout: time.Minute}, Adapter(""))
	}
}
