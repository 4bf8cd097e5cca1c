package dtmc

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/odds/odds/dtmc/internal/certify"
	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/num/bounded"
	"github.com/odds/odds/internal/num/rational"
	"github.com/odds/odds/internal/num/wide"
)

// randomComponent is a ring with further random transitions. Each state leaves with probability 1/10.
func randomComponent(states, degree int) (*linear.System, []wide.Float) {
	random := rand.New(rand.NewPCG(1, 2))
	system := new(linear.System)
	system.Reset(states, 0)
	for state := range states {
		for k := range degree {
			target := (state + 1 + min(k, 1)*random.IntN(states-1)) % states
			system.Target, system.Prob = append(system.Target, int32(target)), append(system.Prob, 0)
		}
		system.Target, system.Prob = append(system.Target, linear.Exit), append(system.Prob, 1)
		system.RowStart = append(system.RowStart, len(system.Target))
	}
	return system, []wide.Float{wide.New(0.9 / float64(degree)), wide.New(0.1)}
}

// An elimination leaves its factors in the cache, which shows the path that was taken.
func TestLUIsTheDefaultWhereItsCertificateHolds(t *testing.T) {
	for _, c := range []struct {
		name       string
		model      model
		want       *big.Rat
		precision  float64
		eliminated bool
	}{
		{"dense", complete(100), big.NewRat(1, 3), 0, false},
		{"sparse", box(6, 2), big.NewRat(1, 4), 0, false},
		{"biased", ruin(10, 30, 3), ruinAnswer(10, 30, 3), 0, false},
		{"hard to leave", expander(40, 1e9), big.NewRat(1, 3), 0, true},
		{"singular in float64", expander(40, 1e17), big.NewRat(1, 3), 0, true},
		{"fine precision", box(6, 2), big.NewRat(1, 4), 1e-13, true},
		{"long and thin", ruin(30, 100, 1), big.NewRat(3, 10), 0, true},
	} {
		m, all := c.model, everywhere(c.model.Chain)
		forward, backward := new(Cache), new(Cache)
		value, err := m.Until(t.Context(), 0, all, m.goal, Options{Precision: c.precision, Cache: forward})
		if err != nil {
			t.Fatal(err)
		}
		run := Run{Chain: m.Chain, From: all, Moving: m.goal.Not(), Payoff: Indicator(m.goal)}
		vector, err := run.Total(t.Context(), Options{Precision: c.precision, Cache: backward})
		if err != nil {
			t.Fatal(err)
		}
		checkHolds(t, c.name, value, c.want, 1e-10)
		checkHolds(t, c.name, vector.At(0), c.want, 1e-10)
		for direction, cache := range []*Cache{forward, backward} {
			if eliminated := len(cache.small) > 0 || cache.large != nil; eliminated != c.eliminated {
				t.Errorf("%s, direction %d: eliminated is %v", c.name, direction, eliminated)
			}
		}
	}
}

func TestARepeatedComponentIsEliminated(t *testing.T) {
	system, weights := randomComponent(20, 3)
	c := quickChooser(ruin(1, 20, 1).Chain, Options{}, nil)
	for turn, want := range []bool{true, false} {
		mass := slices.Repeat([]wide.Interval{wide.Point(wide.New(1))}, 20)
		if got := c.solveByLU(system, weights, mass); got != want {
			t.Errorf("turn %d: solved by LU is %v", turn, got)
		}
	}
}

// Any tolerance is allowed here, so that the certificate alone stands between LU and a wrong answer.
func TestLUHoldsTheExactSolutionOrChangesNothing(t *testing.T) {
	proved, failed := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		states := rapid.IntRange(2, 24).Draw(t, "states")
		system, _ := randomComponent(states, rapid.IntRange(1, 5).Draw(t, "degree"))
		system.Backward = rapid.Bool().Draw(t, "backward")
		exit := inversePower(10, rapid.SampledFrom([]int64{1, 3, 8, 12, 14, 15, 16, 20, 400}).Draw(t, "exit"))
		fractions := []rational.Number{rational.FromLowestTerms(1, 7), rational.FromRat(exit)}
		weights := []wide.Float{wide.FromRat(fractions[0].Rat()), wide.FromRat(exit)}

		exact, mass := make([]rational.Number, states), make([]wide.Interval, states)
		for range rapid.IntRange(1, 3).Draw(t, "entries") {
			state := rapid.IntRange(0, states-1).Draw(t, "entry")
			exact[state] = rational.FromRat(inversePower(3, rapid.SampledFrom([]int64{0, 1, 40, 900}).Draw(t, "mass")))
			mass[state] = wide.Around(wide.FromRat(exact[state].Rat()))
		}
		before := slices.Clone(mass)
		if !certify.Direct(system, weights, mass, 1e9) {
			failed++
			if !slices.Equal(mass, before) {
				t.Fatal("a failure changed the mass")
			}
			return
		}
		proved++
		if err := exactVisits(t.Context(), system, fractions, exact); err != nil {
			t.Fatal(err)
		}
		for state, want := range exact {
			low, high := bounded.FromWide(mass[state]).Bounds()
			lower, _ := low.Rat(nil)
			upper, _ := high.Rat(nil)
			if lower.Cmp(want.Rat()) > 0 || upper.Cmp(want.Rat()) < 0 {
				t.Fatalf("state %d: [%v, %v] misses %v", state, low, high, want)
			}
		}
	})
	if proved < 10 || failed < 10 {
		t.Errorf("%d certificates held and %d failed; want some of each", proved, failed)
	}
}
