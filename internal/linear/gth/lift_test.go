package gth

import (
	"math/big"
	"testing"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/num/rational"
)

func TestModulusIsPrime(t *testing.T) {
	if !bigPrime.ProbablyPrime(0) || bigPrime.BitLen() > 63 {
		t.Errorf("%v is not a prime of at most 63 bits", bigPrime)
	}
}

// Two states in a cycle, left with a probability that is 0 modulo the prime.
func TestLiftingSurvivesAnUnluckyPrime(t *testing.T) {
	system := &linear.System{RowStart: []int{0, 1, 3}, Target: []int32{1, 0, linear.Exit}, Prob: []uint32{0, 1, 2}}
	fractions := []rational.Number{rational.Int(1), rational.FromLowestTerms(1, prime+1), rational.FromLowestTerms(prime, prime+1)}
	mass := []rational.Number{rational.Int(1), {}}
	if err := VisitsLifted(t.Context(), system, ordering.Dense(2), fractions, mass); err != nil {
		t.Fatal(err)
	}
	for state, got := range mass {
		if want := big.NewRat(prime+1, prime); got.Rat().Cmp(want) != 0 {
			t.Errorf("state %d has %v visits, want %v", state, got, want)
		}
	}
}
