package main

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/odds/odds/mbt"
)

func TestEveryFaultIsCaught(t *testing.T) {
	for _, f := range faults() {
		t.Run(f.name, func(t *testing.T) {
			if _, err := exec.LookPath("python3"); err != nil && strings.HasPrefix(f.name, "lossy") {
				t.Skip("the receiver needs python3:", err)
			}
			var s sample
			if err := f.hunt(mbt.Options{Seed: 1, Steps: 50_000, ShrinkTime: -1, Timeout: time.Minute}, &s); err != nil || s.missed > 0 {
				t.Errorf("it is not caught in %v steps: %v", s.steps, err)
			}
			t.Log(s.steps, "steps")
		})
	}
}
