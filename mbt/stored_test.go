package mbt_test

import (
	"testing"

	"github.com/odds/odds/examples/testing/cache"
	"github.com/odds/odds/mbt"
)

// The first release (commit e70ef37) wrote the files of these tests. Never regenerate them.

func TestScenariosOfVersion1OpenWhole(t *testing.T) {
	scenarios, err := cache.Model().ReadScenarios("testdata/scenarios-1.json")
	if err != nil || len(scenarios) != 1 || len(scenarios[0].Steps) != 32 {
		t.Fatalf("got %v, %v; want the file's one scenario of 32 steps", scenarios, err)
	}
	eviction := scenarios[0].Steps[13]
	if eviction.Kind != mbt.Output || eviction.Action != "evicted" || eviction.Text("key") != "a" || len(eviction.Allowed) != 3 {
		t.Errorf("step 14 is %+v, want the eviction of a, as one of three replies", eviction)
	}
	result, err := cache.Model().Run(t.Context(), mbt.Options{Scenarios: scenarios, Seed: 1}, cache.Adapter(1, ""))
	if err != nil || result.Verdict != mbt.Pass {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAFailureOfVersion1KeepsItsParameters(t *testing.T) {
	for fault, want := range map[string]mbt.Verdict{"memo survives update": mbt.Fail, "": mbt.Pass} {
		result, err := cache.Model().Replay(t.Context(), "testdata/failure-1-cache.json", mbt.Options{}, cache.Adapter(1, fault))
		if err != nil || result.Verdict != want {
			t.Errorf("with the fault %q: got %v, %v; want %v", fault, result, err, want)
		}
	}
}
