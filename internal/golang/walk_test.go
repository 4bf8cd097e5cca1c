package golang_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/odds/odds/internal/target"
)

// Each walk's mean must lie within five standard errors of the value from theory.
func TestWalkersSampleTheChain(t *testing.T) {
	t.Parallel()
	const runs = 20_000
	p := loadObserved(t, "Annotated()")
	for _, chainSteps := range []bool{false, true} {
		t.Run("chainSteps="+strconv.FormatBool(chainSteps), func(t *testing.T) {
			t.Parallel()
			w, err := p.Walker(t.Context(), target.View{Labels: []string{"again"}, Rewards: []string{"price", "draws"}}, chainSteps)
			if err != nil {
				t.Fatal(err)
			}
			var events, ends float64
			totals, random := make([]float64, 2), rand.New(rand.NewPCG(1, 2))
			for range runs {
				if err := w.Walk(random, func(state []byte, paid []*big.Rat) bool {
					for i, amount := range paid {
						if amount != nil {
							f, _ := amount.Float64()
							totals[i] += f
						}
					}
					if w.Holds("again", state) {
						events++
					}
					if w.Final(state) {
						ends++
					}
					return true
				}); err != nil {
					t.Fatal(err)
				}
			}
			// The turns of the loop are geometric, with mean 1/3 and deviation 2/3.
			if math.Abs(events/runs-1.0/3) > 5*(2.0/3)/math.Sqrt(runs) {
				t.Errorf("%v events a run, want 1/3", events/runs)
			}
			if ends != runs || totals[0] != runs/2+3*events || totals[1] != runs+events {
				t.Errorf("%v ends, and %v events paid %v", ends, events, totals)
			}
		})
	}
}
