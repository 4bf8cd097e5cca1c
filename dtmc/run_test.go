package dtmc

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/odds/odds/internal/linear/gth"
)

// backwardMethods answers a request by each way of solving a component.
func backwardMethods(t reporter, r Run, h horizon) map[string]Vector {
	t.Helper()
	ctx, q, vectors := context.Background(), request{horizon: h}, map[string]Vector{}
	var err error
	for name, method := range map[string]boundMethod{
		"dense": eliminating(true, gth.Eliminate), "sparse": eliminating(false, gth.Eliminate),
		"wide": eliminating(false, gth.EliminateWide), "iteration": iterating,
	} {
		if vectors[name], err = answer(ctx, r, q, newIntervals(r.Chain, method), nil); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	for name, method := range map[string]exactMethod{
		"rational": planned(false, gth.VisitsRational), "lifted": planned(false, gth.VisitsLifted),
	} {
		if vectors[name], err = answer(ctx, r, q, newRationals(r.Chain, method), nil); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	return vectors
}

func checkHolds(t reporter, name string, got Value, want *big.Rat, width float64) {
	t.Helper()
	lower, upper := got.Bounds()
	least, _ := lower.Rat(nil)
	most, _ := upper.Rat(nil)
	if least.Cmp(want) > 0 || most.Cmp(want) < 0 || got.Exact != nil && got.Exact.Cmp(want) != 0 {
		t.Fatalf("%s: %+v does not hold %v", name, got, want)
	}
	if width != anyWidth && most.Sub(most, least).Cmp(least.Mul(want, new(big.Rat).SetFloat64(width))) > 0 {
		t.Fatalf("%s: %+v is too wide", name, got)
	}
}

func TestBackwardMethodsOnRandomChains(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := randomChain(t, 9, []int64{0, 0, 0, 3, 30, 400})
		all, goal := everywhere(c), setOf(c.States(), 0)
		vectors := backwardMethods(t, Run{Chain: c, From: all, Moving: goal.Not(), Payoff: Indicator(goal)}, untilStopped)
		reward := Reward{State: make([]uint32, c.States()), Amounts: []*big.Rat{nil, big.NewRat(7, 3)}}
		reward.State[0] = 1
		gains := backwardMethods(t, Run{Chain: c, From: all, Moving: all, Reward: reward}, longRun)
		for state := range c.States() {
			want := plainUntil(c, state, always, goal.Has)
			for name, vector := range vectors {
				width := narrow
				if name == "iteration" {
					width = anyWidth
				}
				checkHolds(t, name, vector.At(state), want, width)
				checkHolds(t, name, gains[name].At(state), gains["rational"].At(state).Exact, width)
			}
		}
	})
}

func TestBackwardMethodsOnClosedForms(t *testing.T) {
	for want, m := range map[*big.Rat]model{
		ruinAnswer(5, 15, 3): cylinder(5, 15, 3, 3), big.NewRat(1, 4): box(8, 2), hypercubeAnswer(5, 2): hypercube(5, 2),
	} {
		run := Run{Chain: m.Chain, From: everywhere(m.Chain), Moving: m.goal.Not(), Payoff: Indicator(m.goal)}
		for name, vector := range backwardMethods(t, run, untilStopped) {
			checkHolds(t, name, vector.At(0), want, narrow)
		}
	}
}

func TestTinyAnswersPrint(t *testing.T) {
	m := heads(2000)
	value, err := m.Globally(t.Context(), 0, m.goal.Not(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkHolds(t, "2000 heads", value, inversePower(2, 2000), narrow)
	if lower, upper := value.Decimals(6); lower != "8.7098e-603" || upper != "8.70981e-603" { // 8.7098098...
		t.Errorf("2^-2000 prints as [%s, %s]", lower, upper)
	}
}

// weather changes from state 0 with probability 1/3, and back with 1/2.
func weather() model {
	return explore(0, func(s int, move func(int, int64)) bool {
		move(1-s, 1)
		move(s, int64(2-s))
		return s == 1
	})
}

func paidIn(m model) Reward {
	reward := Reward{State: make([]uint32, m.States()), Amounts: []*big.Rat{nil, big.NewRat(1, 1)}}
	for state := range m.goal.All() {
		reward.State[state] = 1
	}
	return reward
}

// A step at a time, these would never end.
func TestHugeStepBounds(t *testing.T) {
	const steps = 1e18 + 1
	cycle := explore(0, func(s int, move func(int, int64)) bool {
		move((s+1)%3, 1)
		return s == 2
	})
	// At odd times it is in state 1 or 2, and then in the goal, 1, with probability 1/3.
	swing := explore(0, func(s int, move func(int, int64)) bool {
		if s == 0 || s == 3 {
			move(1, 1)
			move(2, 2)
		} else {
			move(0, int64(s))
			move(3, 4)
		}
		return s == 1
	})
	for _, c := range []struct {
		model            model
		options          Options
		after, collected *big.Rat // to within 1/steps
	}{
		{weather(), Options{}, big.NewRat(2, 5), big.NewRat(4e17, 1)},
		{ruin(5, 10, 1), Options{}, big.NewRat(1, 2), big.NewRat(5e17, 1)},
		{swing, Options{}, big.NewRat(1, 3), big.NewRat(5e17, 3)},
		{cycle, Options{}, big.NewRat(1, 1), big.NewRat(333333333333333333, 1)},
		{cycle, Options{Exact: true}, big.NewRat(1, 1), big.NewRat(333333333333333333, 1)},
		{cycle, Options{Signs: true}, big.NewRat(1, 1), big.NewRat(1, 1)},
	} {
		m := c.model
		run := Run{Chain: m.Chain, From: setOf(m.States(), 0), Moving: everywhere(m.Chain), Reward: paidIn(m)}
		after, err := run.After(t.Context(), steps, Indicator(m.goal), c.options)
		if err != nil {
			t.Fatal(err)
		}
		checkHolds(t, "After", after.At(0), c.after, 1e-6)
		collected, err := run.Cumulative(t.Context(), steps, c.options)
		if err != nil {
			t.Fatal(err)
		}
		checkHolds(t, "Cumulative", collected.At(0), c.collected, 1e-6)
	}
	m := weather()
	run := Run{Chain: m.Chain, From: setOf(2, 0), Moving: everywhere(m.Chain)}
	if _, err := run.After(t.Context(), steps, Indicator(m.goal), Options{Exact: true}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("an exact query gives %v", err)
	}
}

// periodicChain has a slow way into two bottom components, each with a period and two states to a class.
func periodicChain(t *rapid.T) *Chain {
	type place struct{ period, class, side int }
	periods := rapid.SliceOfN(rapid.IntRange(1, 4), 2, 2).Draw(t, "periods")
	weights := rapid.SliceOfN(rapid.Int64Range(1, 30), 4, 4).Draw(t, "weights")
	m := explore(place{}, func(p place, move func(place, int64)) bool {
		if p.period == 0 {
			move(p, weights[3])
			move(place{periods[0], 0, 0}, 1)
			move(place{periods[1], 0, 1}, 1)
			return false
		}
		next := (p.class + 1) % p.period
		move(place{p.period, next, 0}, weights[p.side])
		move(place{p.period, next, 1}, weights[2])
		return false
	})
	return m.Chain
}

// Stopping early must not mistake slow change for none.
func TestStepsThatSeemToHaveConverged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, goal := randomChain(t, 5, []int64{0, 0, 0, 8}), 0
		if rapid.Bool().Draw(t, "periodic") {
			c, goal = periodicChain(t), 1
		}
		m, steps := model{Chain: c, goal: setOf(c.States(), goal)}, rapid.Int64Range(600, 1500).Draw(t, "steps")
		run := Run{Chain: c, From: everywhere(c), Moving: everywhere(c), Reward: paidIn(m)}
		after, err := run.After(context.Background(), steps, Indicator(m.goal), Options{})
		collected, err2 := run.Cumulative(context.Background(), steps, Options{})
		if err != nil || err2 != nil {
			t.Fatal(err, err2)
		}
		// Plain stepping, in 300 bits.
		vector := func() []*big.Float {
			v := make([]*big.Float, c.States())
			for i := range v {
				v[i] = new(big.Float).SetPrec(300)
			}
			return v
		}
		var fractions []*big.Float
		for _, fraction := range c.Fractions {
			fractions = append(fractions, new(big.Float).SetPrec(300).SetRat(fraction))
		}
		x, sum := vector(), vector()
		x[goal].SetInt64(1)
		for range steps {
			next := vector()
			for s := range x {
				for k := c.RowStart[s]; k < c.RowStart[s+1]; k++ {
					next[s].Add(next[s], new(big.Float).Mul(fractions[c.Prob[k]], x[c.Target[k]]))
				}
				sum[s].Add(sum[s], x[s])
			}
			x = next
		}
		for s := range x {
			for want, got := range map[*big.Float]Value{x[s]: after.At(s), sum[s]: collected.At(s)} {
				exact, _ := want.SetPrec(200).Rat(nil)
				checkHolds(t, "stepping", got, exact, 1e-6)
			}
		}
	})
}

func TestLikeliestPathsAgainstEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := randomChain(t, 5, []int64{0, 0, 400})
		goal, stay := setOf(c.States(), c.States()-1), setOf(c.States(), rapid.IntRange(0, c.States()-1).Draw(t, "barred")).Not()
		const k, depth = 4, 5
		paths, err := c.LikeliestPaths(context.Background(), 0, stay, goal, k)
		if err != nil {
			t.Fatal(err)
		}
		for i, path := range paths {
			state, p := 0, big.NewRat(1, 1)
			for _, edge := range path.Edges {
				if goal.Has(state) || !stay.Has(state) || edge < c.RowStart[state] || edge >= c.RowStart[state+1] {
					t.Fatalf("%v is no path", path.Edges)
				}
				state = int(c.Target[edge])
				p.Mul(p, c.Fractions[c.Prob[edge]])
			}
			repeated := slices.ContainsFunc(paths[:i], func(other Path) bool { return slices.Equal(other.Edges, path.Edges) })
			if !goal.Has(state) || repeated || i > 0 && p.Cmp(paths[i-1].Probability.Exact) > 0 {
				t.Fatalf("path %d of %v is out of place", i, paths)
			}
			checkHolds(t, "a path", path.Probability, p, narrow)
		}
		var visit func(state int, edges []int, p *big.Rat)
		visit = func(state int, edges []int, p *big.Rat) {
			if goal.Has(state) {
				listed := slices.ContainsFunc(paths, func(path Path) bool { return slices.Equal(path.Edges, edges) })
				if !listed && (len(paths) < k || new(big.Rat).Mul(p, big.NewRat(1e12-1, 1e12)).Cmp(paths[k-1].Probability.Exact) > 0) {
					t.Fatalf("%v is missing from %v", edges, paths)
				}
				return
			}
			for edge := c.RowStart[state]; edge < c.RowStart[state+1] && len(edges) < depth && stay.Has(state); edge++ {
				visit(int(c.Target[edge]), append(edges, edge), new(big.Rat).Mul(p, c.Fractions[c.Prob[edge]]))
			}
		}
		visit(0, nil, big.NewRat(1, 1))
	})
}

func TestBadRuns(t *testing.T) {
	m := weather()
	all := everywhere(m.Chain)
	for name, run := range map[string]Run{
		"no states":       {Chain: m.Chain, Moving: all},
		"short payoff":    {Chain: m.Chain, From: all, Moving: all, Payoff: Indicator(setOf(1))},
		"short reward":    {Chain: m.Chain, From: all, Moving: all, Reward: Reward{Edge: []uint32{0}, Amounts: []*big.Rat{nil}}},
		"missing amount":  {Chain: m.Chain, From: all, Moving: all, Reward: Reward{State: []uint32{0, 1}, Amounts: []*big.Rat{nil}}},
		"negative amount": {Chain: m.Chain, From: all, Moving: all, Reward: Reward{State: []uint32{0, 0}, Amounts: []*big.Rat{big.NewRat(-1, 1)}}},
	} {
		if _, err := run.Total(t.Context(), Options{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
