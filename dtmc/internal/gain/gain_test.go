package gain_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/dtmc/internal/gain"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/label"
)

// component has whole rates. Its row function calls add for each transition.
func component(states int, row func(state int, add func(target int, rate uint32))) gain.Component {
	c := gain.Component{Chain: &sparse.Matrix{RowStart: []int{0}, Rates: true}}
	m := c.Chain
	for rate := range int64(100) {
		m.Fractions, c.Weights = append(m.Fractions, big.NewRat(rate+1, 1)), append(c.Weights, float64(rate+1))
	}
	for state := range states {
		row(state, func(target int, rate uint32) {
			m.Target, m.Prob = append(m.Target, int32(target)), append(m.Prob, rate-1)
		})
		m.RowStart, c.States = append(m.RowStart, len(m.Target)), append(c.States, int32(state))
	}
	return c
}

func exactly(pay []float64) func(int32) (lower, upper float64) {
	return func(state int32) (lower, upper float64) { return pay[state], pay[state] }
}

func TestRandomComponentsAgreeWithFractions(t *testing.T) {
	const trials, precision = 100, 1e-7
	random, solved := rand.New(rand.NewPCG(24, 2)), 0
	for trial := range trials {
		n := 2 + random.IntN(40)
		c := component(n, func(state int, add func(int, uint32)) {
			add((state+1)%n, 1+random.Uint32N(100))
			for range []int{0, 1, 3, 40}[random.IntN(4)] {
				add(random.IntN(n), 1+random.Uint32N(100))
			}
		})
		reward, pay := dtmc.Reward{Amounts: c.Chain.Fractions}, []float64{}
		for range n {
			amount := random.Uint32N(100)
			reward.State, pay = append(reward.State, amount), append(pay, c.Weights[amount])
		}
		all := label.NewSet(n).Not()
		exact, err := dtmc.Run{Chain: (*dtmc.Chain)(c.Chain), From: all, Moving: all, Reward: reward}.LongRun(t.Context(), dtmc.Options{Exact: true})
		if err != nil {
			t.Fatal(err)
		}
		lower, upper, ok := gain.NewSolver(c).Enclose(t.Context(), exactly(pay), precision)
		if !ok {
			continue
		}
		solved++
		if want := exact.At(0).Exact; new(big.Rat).SetFloat64(lower).Cmp(want) > 0 || new(big.Rat).SetFloat64(upper).Cmp(want) < 0 || upper-lower > precision*lower {
			t.Errorf("trial %d gives [%v, %v], want %s", trial, lower, upper, want.FloatString(15))
		}
	}
	if solved < trials*9/10 {
		t.Errorf("only %d of %d were solved", solved, trials)
	}
}

// Each bit is set at rate 1 and cleared at rate 2, so all are clear for (2/3)^bits of the time.
func TestWorkersShareLargeLevels(t *testing.T) {
	const bits = 15
	c := component(1<<bits, func(state int, add func(int, uint32)) {
		for bit := range bits {
			add(state^1<<bit, uint32(1+state>>bit&1))
		}
	})
	var results [][2]float64
	for _, c.Workers = range []int{1, 3} {
		pay := make([]float64, 1<<bits)
		pay[0] = 1
		lower, upper, ok := gain.NewSolver(c).Enclose(t.Context(), exactly(pay), 1e-7)
		if want := math.Pow(2.0/3, bits); !ok || lower > want*(1+1e-14) || upper < want*(1-1e-14) {
			t.Errorf("got [%v, %v] and %v, want %v", lower, upper, ok, want)
		}
		results = append(results, [2]float64{lower, upper})
	}
	if results[0] != results[1] {
		t.Errorf("the workers change the result: %v", results)
	}
}
