package golang_test

import (
	"math/big"
	"slices"
	"strconv"
	"testing"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

// Each function has to try every value of a wide draw, which it holds in several forms.
const wideSource = `package subject

import (
	"math/rand/v2"
	"strconv"
)

var global int64

func forms() int {
	x := rand.IntN(6000)
	held := &struct{ a int16; b uint32; c []int }{int16(x), uint32(3*x + 1), []int{5 - x}}
	global = int64(x) << 40
	n := x * x % 7
	if x > 5000 { // new code, late in the draw
		n += len(strconv.Itoa(x))
	}
	return (n + int(held.a) + int(held.b) + held.c[0]*held.c[0] + int(global>>40)) % 5
}

func costly() int {
	x := rand.IntN(6000)
	for i := 0; x*x == 3000*3000; i++ {
		global += int64(i)
	}
	return x % 2
}
`

func nativeForms(x int) int {
	n := x * x % 7
	if x > 5000 {
		n += len(strconv.Itoa(x))
	}
	return (n + x + 3*x + 1 + (5-x)*(5-x) + x) % 5
}

// exploreWide returns the transcript of a chain that has one branch, and the probability of each outcome.
func exploreWide(t *testing.T, folder, call string, workers int) ([]string, map[string]string) {
	config := program.Config{Target: folder, Call: call, Limits: program.Limits{Steps: 100_000}}
	loaded, err := golang.Load(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	system, err := loaded.System(t.Context(), target.View{})
	if err != nil {
		t.Fatal(err)
	}
	graph, err := explorer.Explore(t.Context(), system, explorer.Options{Workers: workers, CheckRows: true})
	if err != nil {
		t.Fatal(err)
	}
	outcomes := map[string]string{}
	for edge := range graph.Edges(0) {
		outcome := "refused"
		if state, known := graph.State(edge.Target); known {
			outcome = system.Outcome(state)
		}
		outcomes[outcome] = edge.Probability.RatString()
	}
	return transcript(graph, system), outcomes
}

func TestWorkersShareAWideDraw(t *testing.T) {
	t.Parallel()
	counts := map[string]map[string]int64{
		"forms()":  {},
		"costly()": {"0": 1500, "1": 1500, "refused": 3000}, // nothing is tried after the limit
	}
	for x := range 6000 {
		counts["forms()"][strconv.Itoa(nativeForms(x))]++
	}
	folder := writePackage(t, wideSource)
	for call, want := range counts {
		alone, _ := exploreWide(t, folder, call, 1)
		shared, outcomes := exploreWide(t, folder, call, 3)
		if !slices.Equal(alone, shared) || len(outcomes) != len(want) {
			t.Errorf("%s: one worker gives %q, and three %q", call, alone, shared)
		}
		for outcome, count := range want {
			if p := big.NewRat(count, 6000).RatString(); outcomes[outcome] != p {
				t.Errorf("%s: %s has %s, want %s", call, outcome, outcomes[outcome], p)
			}
		}
	}
}
