package examples_test

import (
	"math/big"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/internal/golang/oracle"
	"github.com/odds/odds/program"
)

type example struct {
	dir, call string
	depth     int               // for the oracle, if the example can draw for ever
	states    int               // by counting, unless 0
	theory    map[string]string // the probabilities of some outcomes
}

var examples = []example{
	// 2047 has 240 strong liars among the 2044 bases. Each round is a state.
	{dir: "millerrabin", call: "IsPrime(2047, 1)", states: 3, theory: map[string]string{"true": "60/511"}},
	// 91 has 16 among 88.
	{dir: "millerrabin", call: "IsPrime(91, 2)", states: 4, theory: map[string]string{"true": "4/121"}},
	// Seven nodes and six faces.
	{dir: "knuthyao", call: "Roll()", depth: 21, states: 13, theory: map[string]string{"1": "1/6", "4": "1/6", "6": "1/6"}},
	// A tree: 1 + 4 + 4·3 + 4·3·2.
	{dir: "shuffle", call: "FisherYates(4)", states: 41, theory: map[string]string{"[0 1 2 3]": "1/24", "[3 2 1 0]": "1/24"}},
	// One order, then three, then all six twice.
	{dir: "shuffle", call: "Naive(3)", states: 16, theory: map[string]string{"[0 1 2]": "4/27", "[0 2 1]": "5/27"}},
	// The worst case takes an extreme pivot every time: 2^(n-1)/n!.
	{dir: "quicksort", call: "Comparisons(6)", theory: map[string]string{"15": "2/45"}},
	// (1 - r^2)/(1 - r^4) with r = 2. Three stakes and two endings.
	{dir: "walk", call: "Ruin(2, 4, 1, 3)", depth: 12, states: 5, theory: map[string]string{"true": "1/5"}},
	// By symmetry. Nine inner points and two endings.
	{dir: "walk", call: "Grid(4)", depth: 8, states: 11, theory: map[string]string{"true": "1/4"}},
}

// These examples are also run natively, over every sequence of draws.
func TestAgainstOracle(t *testing.T) {
	for _, e := range examples {
		t.Run(e.call, func(t *testing.T) {
			t.Parallel()
			got, states := e.check(t)
			if e.states != 0 && states != e.states {
				t.Errorf("got %d states, want %d", states, e.states)
			}
			for outcome, want := range e.theory {
				if p := got.Outcomes[outcome]; p == nil || p.RatString() != want {
					t.Errorf("%s has probability %v, want %s", outcome, p, want)
				}
			}
			native, err := oracle.Run(t.Context(), oracle.Job{Dir: e.dir, Calls: []string{e.call}, Depth: e.depth, Reentrant: true})
			if err != nil {
				t.Fatal(err)
			}
			if unknown := native[0].Unknown; unknown.Cmp(big.NewRat(1, 8)) > 0 || e.depth == 0 && unknown.Sign() > 0 {
				t.Errorf("the oracle leaves %v unknown, so it shows little", unknown)
			}
			if diff := oracle.Contradiction(got, native[0]); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func (e example) check(t *testing.T) (found oracle.Distribution, states int) {
	t.Helper()
	model, err := odds.Load(t.Context(), program.Config{Target: "./" + e.dir, Call: e.call})
	if err != nil {
		t.Fatal(err)
	}
	report, err := model.Check(t.Context(), odds.Options{Exact: true})
	if err != nil {
		t.Fatal(err)
	}
	found = oracle.NewDistribution()
	for _, outcome := range report.Outcomes {
		if outcome.Exact == nil {
			t.Fatalf("%s has no exact probability", outcome.Outcome)
		}
		found.Add(outcome.Outcome, outcome.Exact)
	}
	return found, report.States
}
