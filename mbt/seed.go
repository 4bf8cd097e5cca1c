package mbt

import (
	"flag"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

// testSeed is the value of -mbt.seed, or nil.
var testSeed *uint64

// Only a test binary gets the flag, so that other programs keep their command lines.
func init() {
	if !testing.Testing() {
		return
	}
	flag.Func("mbt.seed", "the `seed` of each run of package mbt whose options have none (default: drawn at random)", func(text string) error {
		seed, err := strconv.ParseUint(text, 10, 64)
		testSeed = &seed
		return err
	})
}

// hasSeed reports whether the options fix the tester's choices.
func (o Options) hasSeed() bool { return o.Seed != 0 || o.seeded }

// withSeed takes a missing seed from -mbt.seed, or else draws one that any reader of JSON can hold.
func (o Options) withSeed() Options {
	switch {
	case o.hasSeed():
	case testSeed != nil:
		o.Seed = *testSeed
	default:
		o.Seed = 1 + rand.Uint64N(math.MaxInt32)
	}
	o.seeded = true
	return o
}
