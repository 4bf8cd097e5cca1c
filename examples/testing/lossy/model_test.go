package lossy

import (
	"os/exec"
	"testing"
	"time"

	"github.com/odds/odds/mbt"
)

func TestTheReceiverConforms(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the receiver needs python3:", err)
	}
	for seed := range uint64(100) {
		Model().Test(t, mbt.Options{Seed: seed + 1, Steps: 150, Horizon: 100, Timeout: time.Minute}, Adapter(seed, ""))
	}
}
