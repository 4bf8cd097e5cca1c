package dtmc

import (
	"errors"
	"fmt"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/odds/odds/dtmc/internal/lump"
	"github.com/odds/odds/label"
)

const copies = 4

// unfold makes copies of each state, and splits each transition among those of
// its target. State s is like s/copies of the original. Its rewards follow the original too.
func unfold(t *rapid.T, c *Chain) (*Chain, Reward) {
	many, reward := &Chain{RowStart: []int{0}}, Reward{Amounts: []*big.Rat{nil, big.NewRat(1, 1), big.NewRat(7, 3)}}
	amounts := rapid.SliceOfN(rapid.Uint32Range(0, 2), c.States()+len(c.Target), c.States()+len(c.Target)).Draw(t, "amounts")
	indices := map[string]uint32{}
	for state := range c.States() * copies {
		original := state / copies
		for k := c.RowStart[original]; k < c.RowStart[original+1]; k++ {
			for left := int64(3); left > 0; {
				thirds := rapid.Int64Range(1, left).Draw(t, "thirds")
				left -= thirds
				share := new(big.Rat).Mul(c.Fractions[c.Prob[k]], big.NewRat(thirds, 3))
				if _, known := indices[share.String()]; !known {
					indices[share.String()], many.Fractions = uint32(len(many.Fractions)), append(many.Fractions, share)
				}
				many.Target = append(many.Target, c.Target[k]*copies+rapid.Int32Range(0, copies-1).Draw(t, "copy"))
				many.Prob, reward.Edge = append(many.Prob, indices[share.String()]), append(reward.Edge, amounts[c.States()+k])
			}
		}
		many.RowStart, reward.State = append(many.RowStart, len(many.Target)), append(reward.State, amounts[original])
	}
	return many, reward
}

func copiesOf(c *Chain, original int) *label.Set {
	set := label.NewSet(c.States())
	for i := range copies {
		set.Add(original*copies + i)
	}
	return set
}

func TestLumpedNetworks(t *testing.T) {
	lumped := 0
	rapid.Check(t, func(t *rapid.T) {
		c := randomChain(t, 9, []int64{0, 30})
		many, _ := unfold(t, c)
		least := plainUntil(c, c.States()-1, always, func(s int) bool { return s == 0 })
		most := plainUntil(c, c.States()-1, always, func(s int) bool { return s == 0 || c.unexplored(int32(s)) })
		n, err := many.analyzeUntil(t.Context(), many.States()-1, everywhere(many), copiesOf(many, 0))
		if err != nil || len(n.open) == 0 {
			return
		}
		small, err := n.lumped(t.Context(), mostRounds, 1)
		if errors.Is(err, lump.ErrNoGain) && len(n.open) < 2*c.States() {
			return // too few of the copies are in reach
		}
		if err != nil || len(small.open) > c.States() {
			t.Fatalf("%d open states of %d kinds were not lumped: %v", len(n.open), c.States(), err)
		}
		lumped++
		for _, exact := range []bool{false, true} {
			values, err := small.solveWhole(t.Context(), verdicts, Options{Exact: exact}, nil)
			if err != nil {
				t.Fatal(err)
			}
			checkBounds(t, values[success].Interval, least, most, narrow)
			if got := values[success].Exact; exact && least.Cmp(most) == 0 && got.Cmp(least) != 0 {
				t.Fatalf("exact value %v, want %v", got, least)
			}
		}
	})
	if lumped < 20 && !testing.Short() { // which draws too few
		t.Errorf("only %d chains were lumped", lumped)
	}
}

// The unlumped answers are in fractions, and other tests hold them to the oracle.
func TestLumpedRuns(t *testing.T) {
	lumped := map[horizon]int{}
	rapid.Check(t, func(t *rapid.T) {
		c, reward := unfold(t, randomChain(t, 7, []int64{0, 3}))
		if rapid.Bool().Draw(t, "one copy is paid otherwise") {
			reward.Edge[len(reward.Edge)-1] = (reward.Edge[len(reward.Edge)-1] + 1) % 3
		}
		moving := copiesOf(c, 0).Not()
		if rapid.Bool().Draw(t, "both ends stop") {
			moving = moving.And(copiesOf(c, 1).Not())
		}
		r := Run{Chain: c, From: everywhere(c), Moving: moving, Reward: reward, Payoff: Indicator(copiesOf(c, 0))}
		for _, q := range []request{{horizon: untilStopped}, {horizon: longRun}, {afterSteps, 3, Indicator(copiesOf(c, 3))}, {horizon: overSteps, steps: 3}} {
			small, err := r.lumped(t.Context(), q, mostRounds, 1)
			if errors.Is(err, lump.ErrNoGain) {
				continue
			}
			if err != nil {
				t.Fatal(err)
			}
			lumped[q.horizon]++
			want, err := r.solveWhole(t.Context(), q, Options{Exact: true}, nil)
			if err != nil {
				t.Fatal(err)
			}
			for _, exact := range []bool{false, true} {
				got, err := small.solve(t.Context(), Options{Exact: exact})
				if err != nil {
					t.Fatal(err)
				}
				for state := range c.States() {
					checkHolds(t, fmt.Sprint("horizon ", q.horizon, ", state ", state), got.At(state), want.At(state).Exact, narrow)
				}
			}
		}
	})
	for h := untilStopped; h <= overSteps; h++ {
		if lumped[h] < 20 && !testing.Short() {
			t.Errorf("horizon %d: only %d runs were lumped", h, lumped[h])
		}
	}
}

// Only lumping brings these within reach of fractions, or of so narrow an interval.
func TestQueriesLumpUnasked(t *testing.T) {
	const bits, width = 13, 1e-12
	m, want := hypercube(bits, 2), hypercubeAnswer(bits, 2)
	all := everywhere(m.Chain)
	for _, options := range []Options{{}, {Exact: true}} {
		value, err := m.Until(t.Context(), 0, all, m.goal, options)
		if err != nil {
			t.Fatal(err)
		}
		checkHolds(t, "Until", value, want, width)
		vector, err := Run{Chain: m.Chain, From: all, Moving: m.goal.Not(), Payoff: Indicator(m.goal)}.Total(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		checkHolds(t, "Total", vector.At(0), want, width)
	}
}
