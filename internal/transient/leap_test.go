package transient

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/odds/odds/internal/vector"
)

// Cycles and drifts make Chebyshev's vectors grow, so some leaps have a large error, and some fail.
func TestALeapErrsByNoMoreThanItsDoubt(t *testing.T) {
	random, landed := rand.New(rand.NewPCG(24, 4)), 0
	for trial := range *chains {
		n := 2 + random.IntN(30)
		chain := chainOf(n, true, func(state int) (row []edge) {
			for range 1 + random.IntN(3) {
				target := []int{(state + 1) % n, max(0, state-1), random.IntN(n)}[random.IntN(3)]
				row = append(row, edge{target, big.NewRat(1+random.Int64N(20), []int64{1, 30, 1000}[random.IntN(3)])})
			}
			return row
		})
		task, _ := taskOf(t, threeQuestions(chain, big.NewRat(100, 1))[trial%3])
		if task == nil {
			continue
		}
		plain, leaping := task.newTrace(task.states, n, 0), task.newTrace(task.states, n, 0)
		if !newLeap(leaping, 20+random.IntN(300)).try(t.Context(), top/100) {
			continue
		}
		landed++
		allowed := leaping.doubt + top*unit*float64(2*leaping.steps*leaping.stepRoundings())
		for step := range leaping.steps {
			if got, want := leaping.at(step).amount, plain.at(step).amount; math.Abs(got-want) > allowed*top {
				t.Fatalf("trial %d has the amount %g after %d steps, want %g", trial, got, step, want)
			}
		}
		if distance := floats.Distance(leaping.current, plain.current, 1); distance > allowed {
			t.Errorf("trial %d misplaces %g, and allows for %g", trial, distance/top, allowed/top)
		}
	}
	if landed < *chains/3 {
		t.Errorf("only %d of %d leaps landed", landed, *chains)
	}
}

// Independent bits flip at rates far apart. The slowest is set at time t with the chance (1 - exp(-2·rate·t))/2.
func TestLeapsThroughALargeChain(t *testing.T) {
	const bits, n, time, slowest = 12, 1 << 12, 900, 1.0 / (1 << 11)
	chain := chainOf(n, true, func(state int) (row []edge) {
		for bit := range bits {
			row = append(row, edge{state ^ 1<<bit, big.NewRat(1, 1<<bit)})
		}
		return row
	})
	set, paid := setOf(n), Reward{State: make([]uint32, n), Amounts: []*big.Rat{nil, big.NewRat(1, 1)}}
	for state := n / 2; state < n; state++ {
		set.Add(state)
		paid.State[state] = 1
	}
	all, settled := setOf(n).Not(), -math.Expm1(-2*slowest*time)/2
	for i, c := range []struct {
		Problem
		want float64
	}{
		{Problem{Moving: all, Final: vector.Indicator(set)}, settled},
		{Problem{Moving: set.Not(), Payoff: vector.Indicator(set)}, -math.Expm1(-slowest * time)},
		{Problem{Moving: all, Reward: paid}, (time - settled/slowest) / 2},
	} {
		options := usual
		options.Memo = new(Memo)
		c.Chain, c.From, c.Time = chain, setOf(n, 0), big.NewRat(time, 1)
		wantNear(t, fmt.Sprint("question ", i), solveFor(t, c.Problem, options, 0), c.want, 1e-14*c.want)
		if options.Memo.entries[0].trace.doubt == 0 {
			t.Errorf("question %d took no leap", i)
		}
	}
}
