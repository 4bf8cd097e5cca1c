package dtmc

import (
	"context"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/odds/odds/internal/num/wide"
)

// A fair game from a stake of a to a goal of n is won with probability a/n, and lasts a(n-a)
// steps on average, or (n²-a²)/3 if it is won. Stepping would take billions to settle.
func TestHugeBoundsOnASlowChain(t *testing.T) {
	const a, n, steps = 5, 3000, 1e12
	m := ruin(a, n, 1)
	won := Run{Chain: m.Chain, From: setOf(m.States(), 0), Moving: everywhere(m.Chain), Reward: paidIn(m)}
	playing := won
	playing.Reward.State = make([]uint32, m.States())
	for state := range int32(m.States()) {
		targets, _ := m.row(state)
		playing.Reward.State[state] = uint32(len(targets) - 1)
	}
	after, err := won.After(t.Context(), steps, Indicator(m.goal), Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkHolds(t, "After", after.At(0), big.NewRat(a, n), 1e-6)
	for want, run := range map[*big.Rat]Run{big.NewRat(a*(3*steps-n*n+a*a), 3*n): won, big.NewRat(a*(n-a), 1): playing} {
		collected, err := run.Cumulative(t.Context(), steps, Options{})
		if err != nil {
			t.Fatal(err)
		}
		checkHolds(t, "Cumulative", collected.At(0), want, 1e-6)
	}
}

// The limit must hold the exact answer, however early it is taken.
func TestLimitHoldsTheAnswer(t *testing.T) {
	ctx, taken := context.Background(), 0
	rapid.Check(t, func(t *rapid.T) {
		c := randomChain(t, 5, []int64{0})
		if rapid.Bool().Draw(t, "periodic") {
			c = periodicChain(t)
		}
		state := rapid.IntRange(0, c.States()-1)
		m, stop := model{Chain: c, goal: setOf(c.States(), state.Draw(t, "goal"))}, setOf(c.States(), state.Draw(t, "stop"))
		run := Run{Chain: c, From: everywhere(c), Moving: stop.Not(), Reward: paidIn(m)}
		q := request{rapid.SampledFrom([]horizon{afterSteps, overSteps}).Draw(t, "horizon"), rapid.Int64Range(60, 200).Draw(t, "steps"), Indicator(m.goal)}
		if q.horizon == afterSteps && rapid.Bool().Draw(t, "payoff") {
			run.Payoff = Indicator(stop)
		}
		num := newIntervals(c, quickChooser(m.Chain, Options{}, nil).visits)
		s := newStepper[wide.Interval](run, q, num)
		tail := tail{current: make([]wide.Interval, c.States()), next: make([]wide.Interval, c.States()), depth: make([]int32, c.States())}
		_, _ = s.advance(ctx, 1)
		_ = tail.restart(ctx, s)
		got, err := (&limit{num: num}).enclose(ctx, s, tail.next)
		if err != nil {
			t.Fatal(err)
		}
		if got == nil {
			return
		}
		taken++
		want, err := run.solve(ctx, q, Options{Exact: true})
		if err != nil {
			t.Fatal(err)
		}
		for state := range c.States() {
			checkHolds(t, "limit", num.Vector(got).At(state), want.At(state).Exact, anyWidth)
		}
	})
	if taken == 0 {
		t.Error("no chain settled in time")
	}
}
