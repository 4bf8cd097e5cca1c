// Package examples_test holds each example to an answer from theory: a closed
// form, a recurrence, or a count made in another way.
package examples_test

import (
	"math"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/oddstest"
	"github.com/odds/odds/program"
)

const (
	returnsTrue  = "P=? [ F result=true ]"
	expectedCost = `R=? [ F "end" ]` // of the reward that is given, or else of draws
	finalReward  = "R=? [ S ]"       // an ended program stays in its last state
)

// rounding allows for theory that is worked out in floats.
var rounding = oddstest.Within(1e-10)

// about starts the test of an example.
func about(t *testing.T, folder string) oddstest.Option {
	t.Parallel()
	return oddstest.In("./" + folder)
}

func counting(function string) oddstest.Option { return oddstest.Reward("calls", "call "+function) }

func harmonic(n int) (sum float64) {
	for i := 1; i <= n; i++ {
		sum += 1 / float64(i)
	}
	return sum
}

func power(x float64, n int) float64 { return math.Pow(x, float64(n)) }

func ratio(a, b int) float64 { return float64(a) / float64(b) }

// occupancy returns, for each number of bins, the probability that so many are
// taken once the balls are thrown. A ball lands on a given free bin with probability each.
func occupancy(balls, free int, each float64) []float64 {
	taken := make([]float64, free+1)
	taken[0] = 1
	for range balls {
		for k := free - 1; k >= 0; k-- {
			moved := taken[k] * float64(free-k) * each
			taken[k], taken[k+1] = taken[k]-moved, taken[k+1]+moved
		}
	}
	return taken
}

// simulated is for a call that cannot be checked exactly. The seed is fixed.
func simulated(t *testing.T, folder, call, property string, want float64) {
	t.Helper()
	model, err := odds.Load(t.Context(), program.Config{Target: "./" + folder, Call: call})
	if err != nil {
		t.Fatal(err)
	}
	options := odds.SimulateOptions{Properties: []string{property}, Precision: 0.03, Confidence: 0.9999, Seed: 1}
	simulation, err := model.Simulate(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if got := simulation.Results[0]; !simulation.Answered || want < got.Lower || want > got.Upper {
		t.Errorf("%s of %s is in [%v, %v], want %v", property, call, got.Lower, got.Upper, want)
	}
}
