package transient

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/odds/odds/internal/vector"
)

// The two methods share nothing but their pairs, and each has bounds that are true to the last bit.
func TestStridesAgreeWithSquaringOnStiffChains(t *testing.T) {
	random := rand.New(rand.NewPCG(24, 3))
	for trial := range *chains / 10 {
		n := 2 + random.IntN(14)
		chain := chainOf(n, true, func(int) (row []edge) {
			for range 1 + random.IntN(3) {
				scale := []int64{1, 1, 1000, 1e6, 1e12}[random.IntN(5)]
				row = append(row, edge{random.IntN(n), big.NewRat(scale*(1+random.Int64N(20)), 7000)})
			}
			return row
		})
		for i, p := range threeQuestions(chain, big.NewRat(1+random.Int64N(9000), 3)) {
			task, _ := taskOf(t, p)
			if task == nil {
				continue
			}
			got, want := byStrides(t, task), bySquaring(t, task)
			isLarge := isWithin(task.ceiling.Upper, 1e7, want.Lower)
			if got.Upper.Less(want.Lower) || want.Upper.Less(got.Lower) || isLarge && !got.Within(usual.Precision) {
				t.Errorf("trial %d, question %d is %v, want %v", trial, i, got, want)
			}
		}
	}
}

// A slow count goes on beside a walk that is a billion times as quick, so the count is Poisson.
func TestLargeStiffChains(t *testing.T) {
	for _, c := range []struct{ places, counts, mean int }{{40, 40, 30}, {30, 40, 14}, {2, 600, 560}} {
		n := c.places * c.counts
		chain := chainOf(n, true, func(state int) []edge {
			first, quick := state-state%c.places, big.NewRat(1e6, 1)
			return []edge{{max(first, state-1), quick}, {min(first+c.places-1, state+1), quick}, {min(n-1, state+c.places), big.NewRat(1, 1000)}}
		})
		goal := setOf(n)
		for place := range c.places {
			goal.Add(n - 1 - place)
		}
		want := 0.0
		for k := c.counts - 1; k < 3*c.counts; k++ {
			want += poissonChance(float64(k), float64(c.mean))
		}
		p := Problem{Chain: chain, From: setOf(n, 0), Moving: goal.Not(), Time: big.NewRat(1000*int64(c.mean), 1), Payoff: vector.Indicator(goal)}
		wantNear(t, fmt.Sprint(c), solveFor(t, p, usual, 0), want, 1e-11*want)
	}
}
