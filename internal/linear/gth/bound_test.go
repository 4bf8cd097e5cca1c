package gth

import (
	"math"
	"testing"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/num/wide"
)

// fairWalk moves left by weight 0 and right by weight 1, and leaves at both ends.
func fairWalk(states int32) *linear.System {
	system := &linear.System{RowStart: []int{0}}
	for state := range states {
		system.Target, system.Prob = append(system.Target, state-1, state+1), append(system.Prob, 0, 1)
		system.RowStart = append(system.RowStart, len(system.Target))
	}
	system.Target[0], system.Target[len(system.Target)-1] = linear.Exit, linear.Exit
	return system
}

// coarse is a rounding error that dwarfs those of float64.
const coarse = 1e-9

// leaning rounds coarsely, always in favor of moving right, so that errors add up.
type leaning struct{ float64s }

func (leaning) Weight(prob uint32) float64 { return 0.5 * (1 + coarse*(2*float64(prob)-1)) }

func (l leaning) Normalize(row []float64) float64 {
	sum := l.float64s.Normalize(row)
	row[0] *= 1 + 3*coarse
	row[len(row)-1] *= 1 - coarse
	return sum
}

// Real rounding errors mostly cancel, so they cannot show that the bound is enough.
func TestBoundCoversErrorsThatAddUp(t *testing.T) {
	const n = 200
	f, err := factorize[float64](t.Context(), leaning{}, fairWalk(n), ordering.Dense(n), 1)
	if err != nil {
		t.Fatal(err)
	}
	mass := make([]wide.Interval, n)
	mass[0] = wide.Point(wide.New(1))
	if err := visits(t.Context(), f, intervals[float64]{1, wide.New}, false, mass); err != nil {
		t.Fatal(err)
	}
	got, _ := mass[n-1].Float64()
	roundings := math.Abs(math.Log(got/(2.0/(n+1)))) / coarse
	if roundings < n || roundings > float64(f.roundings) {
		t.Errorf("an error of %.0f roundings, want between %d and the bound of %d", roundings, n, f.roundings)
	}
}

// Every row of the input was rounded, and each may cost the answer two roundings.
func TestVisitsCarryTheBound(t *testing.T) {
	const n = 2000
	system := fairWalk(n)
	plan, err := ordering.Sparse(t.Context(), system, ordering.Budget{Work: 1e9, Entries: 1e9, Effort: 1e9})
	if err != nil {
		t.Fatal(err)
	}
	// Substitution alone is nearly exact at the state that is eliminated last.
	last, mass := plan.Order[n-1], make([]wide.Interval, n)
	mass[last] = wide.Point(wide.New(1))
	e, err := Eliminate(t.Context(), system, plan, []wide.Float{wide.New(0.5), wide.New(0.5)}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if err := e.Visits(t.Context(), false, mass); err != nil {
		t.Fatal(err)
	}
	want, margin := 2*float64(last+1)*float64(n-last)/(n+1), 2*n*0x1p-53
	if lower, upper := mass[last].Float64(); lower > want*(1-margin) || upper < want*(1+margin) {
		t.Errorf("[%v, %v] leaves no room around %v", lower, upper, want)
	}
}
