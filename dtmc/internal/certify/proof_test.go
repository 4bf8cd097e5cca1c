package certify

import (
	"math"
	"testing"
)

func TestOnlyTrueBoundsAreInductive(t *testing.T) {
	// v0 = 1 + v1/2 and v1 = v0, so both are 2.
	j := &jumps{start: []int{0, 1, 2}, source: []int32{1, 0}, prob: []float64{0.5, 1}}
	mass := []float64{1, 0}
	below, above := []float64{1.99, 1.985}, []float64{2.01, 2.015}
	for _, c := range []struct {
		name         string
		lower, upper []float64
		want         bool
	}{
		{"true", below, above, true},
		{"from zero", []float64{0, 0}, above, true},
		{"lower too high", []float64{2.001, 2}, above, false},
		{"upper too low", below, []float64{1.999, 2}, false},
		{"no room for rounding", []float64{2, 2}, []float64{2, 2}, false},
		{"infinite", below, []float64{math.Inf(1), math.Inf(1)}, false},
		{"NaN lower", []float64{math.NaN(), 1}, above, false},
		{"NaN upper", below, []float64{3, math.NaN()}, false},
	} {
		if got := j.inductive(mass, mass, c.lower, c.upper); got != c.want {
			t.Errorf("%s: inductive is %v", c.name, got)
		}
	}
}
