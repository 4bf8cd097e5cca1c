package mbt

import (
	"flag"
	"fmt"
	"os"
	"testing"
)

// TestMain keeps the package's tests the same from run to run.
func TestMain(m *testing.M) {
	testSeed = new(uint64(0))
	os.Exit(m.Run())
}

func TestASeedIsDrawnAndCanBeGivenBack(t *testing.T) {
	defer func(old *uint64) { testSeed = old }(testSeed)
	m := New("dial", 0)
	m.Input("dial", Range("n", 1, 1000))
	run := func(options Options) (seed uint64, steps string) {
		options.Steps, options.OnTest = 20, func(made []Step) { steps += fmt.Sprint(made) }
		result, err := m.Run(t.Context(), options, Func(func() func(Event) []Event { return func(Event) []Event { return nil } }))
		if err != nil {
			t.Fatal(err)
		}
		return result.Seed, steps
	}
	testSeed = nil
	seed, steps := run(Options{})
	// Two draws are equal once in 2^31.
	if other, otherSteps := run(Options{}); other == seed || otherSteps == steps {
		t.Errorf("two runs have the seeds %d and %d, and the steps %s and %s", seed, other, steps, otherSteps)
	}
	if _, again := run(Options{Seed: seed}); again != steps {
		t.Errorf("Options.Seed gives %s for %s", again, steps)
	}
	if err := flag.Set("mbt.seed", fmt.Sprint(seed)); err != nil {
		t.Fatal(err)
	}
	if _, again := run(Options{}); again != steps {
		t.Errorf("the flag gives %s for %s", again, steps)
	}
	if own, _ := run(Options{Seed: seed + 1}); own != seed+1 {
		t.Errorf("the flag replaces a seed of the options by %d", own)
	}
}
