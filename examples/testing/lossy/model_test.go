package lossy

import (
	"flag"
	"os/exec"
	"testing"
	"time"

	"github.com/odds/odds/mbt"
)

var seeds = flag.Uint64("seeds", 10, "how many runs to make, each with its own seed")

func TestTheReceiverConforms(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the receiver needs python3:", err)
	}
	for seed := range *seeds {
		Model().Test(t, mbt.Options{Seed: seed + 1, Steps: 150, Horizon: 100, Timeout: time.Minute}, Adapter(seed, ""))
	}
}
