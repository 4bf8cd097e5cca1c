package mdp

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"testing"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/huge"
)

func exactly(text string) interval.Interval { return point(rat(text)) }

var infinite = interval.Point(interval.Infinity)

// checkRange holds a query to its least and greatest values, from the first state of From.
func checkRange(t *testing.T, r Run, query Query, options dtmc.Options, least, greatest interval.Interval) {
	t.Helper()
	for i, want := range []interval.Interval{least, greatest} {
		r.Optimum = bothOptima[i]
		for from := range r.From.All() {
			checkHolds(t, fmt.Sprintf("optimum %d", r.Optimum), must(answer(t, r, query, options)).At(from), want, modes[options])
		}
	}
}

// slow is left only by n-1 heads in a row, so iterates stand still long before they are right.
// It starts at n, and ends at 0 or 2n.
func slow(n int) *sparse.Model {
	return build(2*n+1, func(x int) []action {
		switch {
		case x == 0 || x == 2*n:
			return []action{to(x)}
		case x > n:
			return []action{toss("1/2", x+1, n)}
		case x < n:
			return []action{toss("1/2", x-1, n)}
		}
		return []action{toss("0.7", n+1, n-1), toss("0.4", n+1, n-1)}
	})
}

func TestTraps(t *testing.T) {
	t.Parallel()
	nearTie := listed(
		[]action{{{2, "5e-13"}, {3, "5e-13"}, {to: 1}}, {{2, "6e-13"}, {3, "4e-13"}, {to: 1}}},
		[]action{to(0)}, []action{to(2)}, []action{to(3)})
	twoExits := listed([]action{to(1), toss("0.3", 2, 3)}, []action{to(0), toss("0.6", 2, 3)}, []action{to(2)}, []action{to(3)})
	fairExits := reaching(twoExits, Least, 0, 2)
	fairExits.Fairness = sparse.FairChoices(twoExits)
	freeLoop := reaching(listed([]action{to(1), to(2)}, []action{to(0), to(2)}, []action{to(2)}), Least, 0, 2)
	freeLoop.Payoff, freeLoop.Reward = dtmc.Vector{}, dtmc.Reward{Edge: []uint32{0, 1, 0, 2, 0}, Amounts: []*big.Rat{nil, rat("5"), rat("8")}}
	fairLoop := freeLoop
	fairLoop.Fairness = sparse.FairChoices(freeLoop.Model)
	careers := reaching(listed([]action{to(1), toss("1/2", 1, 2)}, []action{to(1)}, []action{to(2), to(3)}, []action{to(2)}), Least, 0)
	careers.Reward = inStates("0", "2", "0", "10")
	for options := range modes {
		checkRange(t, reaching(slow(100), Least, 100, 200), Reach, options, exactly("2/5"), exactly("7/10"))
		checkRange(t, reaching(nearTie, Least, 0, 2), Reach, options, exactly("1/2"), exactly("3/5"))
		checkRange(t, reaching(twoExits, Least, 0, 2), Reach, options, exactly("0"), exactly("3/5"))
		checkRange(t, fairExits, Reach, options, exactly("3/10"), exactly("3/5"))
		checkRange(t, freeLoop, UntilStopped, options, exactly("5"), infinite)
		checkRange(t, freeLoop, Total, options, exactly("0"), exactly("8"))
		checkRange(t, fairLoop, UntilStopped, options, exactly("5"), exactly("8"))
		checkRange(t, careers, LongRun, options, exactly("1"), exactly("7/2"))
	}
}

// ruin is a gambler's fortune from 0 to n, where each action wins a coin with some probability.
func ruin(n int, probs ...string) *sparse.Model {
	return build(n+1, func(x int) (actions []action) {
		if x == 0 || x == n {
			return []action{to(x)}
		}
		for _, prob := range probs {
			actions = append(actions, toss(prob, x+1, x-1))
		}
		return actions
	})
}

// fromOne is the chance of rising from 1 to n, when losing is odds times as likely as winning.
func fromOne(odds, n int64) interval.Interval {
	power := new(big.Int).Exp(big.NewInt(odds), big.NewInt(n), nil)
	return point(new(big.Rat).SetFrac(big.NewInt(odds-1), power.Sub(power, big.NewInt(1))))
}

func TestTinyAnswersKeepTheirPrecision(t *testing.T) {
	t.Parallel()
	const n = 1400 // about 1e-421 and 1e-668
	checkRange(t, reaching(ruin(n, "1/3", "1/4"), Least, 1, n), Reach, dtmc.Options{}, fromOne(3, n), fromOne(2, n))
	checkRange(t, reaching(ruin(n, "1/3", "1/3"), Least, 1, n), Reach, dtmc.Options{}, fromOne(2, n), fromOne(2, n))

	heads := reaching(build(402, func(x int) []action {
		if x >= 400 {
			return []action{to(x)}
		}
		return []action{toss("1/10", x+1, 401), toss("1/100", x+1, 401)}
	}), Greatest, 0, 400)
	checkRange(t, heads, Reach, dtmc.Options{}, exactly("1e-800"), exactly("1e-400"))
	checkHolds(t, "bounded", must(valuesOf(heads.After(t.Context(), 1e18, heads.Payoff, dtmc.Options{}))).At(0), exactly("1e-400"), 1e-6)
}

// In a fair game every stake has the same chance, so all actions are tied. Iteration is slow on it.
func TestTiesInADeepComponent(t *testing.T) {
	t.Parallel()
	const n = 3000
	m := build(n+1, func(x int) []action {
		actions := []action{to(x)}
		for stake := 1; stake <= min(2, x, n-x); stake++ {
			actions = append(actions, toss("1/2", x+stake, x-stake))
		}
		return actions
	})
	r := reaching(m, Least, n/3, n)
	checkRange(t, r, Reach, dtmc.Options{}, exactly("0"), exactly("1/3"))
	r.Fairness = sparse.FairChoices(m)
	checkRange(t, r, Reach, dtmc.Options{}, exactly("1/3"), exactly("1/3"))

	// A stake of s adds s² to the variance, which is x(n-x) in the end.
	r = reaching(m, Least, n/3, 0, n)
	r.Fairness, r.Payoff = sparse.FairChoices(m), dtmc.Vector{}
	r.Reward = dtmc.Reward{Amounts: []*big.Rat{nil, rat("1"), rat("4")}}
	for row := range len(m.RowStart) - 1 {
		targets, _ := transitions(m, row)
		for range targets {
			r.Reward.Edge = append(r.Reward.Edge, uint32(targets[0]-ownerOf(m, row)))
		}
	}
	checkRange(t, r, UntilStopped, dtmc.Options{}, interval.Int(n/3*(n-n/3)), interval.Int(n/3*(n-n/3)))
}

// Each fortune has a loop of two states to wait in. Dropping one loop a pass would take quadratic time.
func TestEndComponentsInARow(t *testing.T) {
	t.Parallel()
	const n = 5000
	m := build(2*n+2, func(state int) []action {
		if state%2 == 1 || state == 0 || state == 2*n {
			return []action{to(state ^ 1)}
		}
		return []action{to(state ^ 1), toss("1/2", state+2, state-2)}
	})
	r := reaching(m, Least, n, 2*n)
	checkRange(t, r, Reach, dtmc.Options{}, exactly("0"), exactly("1/2"))
	r.Reward = dtmc.Reward{State: make([]uint32, m.States()), Amounts: []*big.Rat{rat("1")}}
	checkRange(t, r, UntilStopped, dtmc.Options{}, infinite, infinite)
}

// room is a grid in which a robot slips a quarter of the time. Only a corner leads out: to a
// bridge that it crosses with probability 0.7, or else to a detour that comes back or fails.
func room(side int) (m *sparse.Model, goal int) {
	bridge, detour, goal, failed := side*side, side*side+1, side*side+2, side*side+3
	return build(failed+1, func(cell int) (actions []action) {
		switch cell {
		case 0:
			return []action{to(bridge), to(detour)}
		case bridge:
			return []action{toss("0.7", goal, failed)}
		case detour:
			return []action{{{goal, "0.1"}, {failed, "0.4"}, {to: 1}}}
		case goal, failed:
			return []action{to(cell)}
		}
		x, y := cell%side, cell/side
		near := []int{cell - min(x, 1), cell - side*min(y, 1), cell + min(side-1-x, 1), cell + side*min(side-1-y, 1)}
		for _, aim := range near {
			actions = append(actions, action{{near[0], "1/16"}, {near[1], "1/16"}, {near[2], "1/16"}, {near[3], "1/16"}, {to: aim}})
		}
		return actions
	}), goal
}

// A scheduler can keep the robot from the corner for some 1e100 steps, without changing the answer.
func TestPlateau(t *testing.T) {
	t.Parallel()
	const side = 40
	m, goal := room(side)
	r := reaching(m, Least, side*side-1, goal)
	for i, want := range []string{"1/5", "7/10"} {
		r.Optimum = bothOptima[i]
		q := must(r.ask(t.Context(), request{query: Reach}, dtmc.Options{}))
		quick := must(attempt(t.Context(), q, newFloats(m, q.options))) // A larger room is too large for fractions.
		checkHolds(t, "plateau", quick.At(side*side-1), exactly(want), 1e-6)
	}
}

// The stationary distribution of a walk between two walls is geometric.
func TestLongRunOfARareState(t *testing.T) {
	t.Parallel()
	const n = 200
	r := reaching(build(n, func(x int) []action {
		return []action{toss("1/3", min(x+1, n-1), max(x-1, 0)), toss("1/2", min(x+1, n-1), max(x-1, 0))}
	}), Least, 0)
	r.Reward = dtmc.Reward{State: make([]uint32, n), Amounts: []*big.Rat{nil, rat("1")}}
	r.Reward.State[n-1] = 1
	for options := range modes {
		checkRange(t, r, LongRun, options, fromOne(2, n), exactly("1/200"))
	}
}

func TestHugeStepBounds(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	check := func(what string, got Values, want string, precision float64) {
		t.Helper()
		checkHolds(t, what, got.At(0), exactly(want), precision)
	}
	// Each of these is within 1e-100 of its limit.
	retry := reaching(listed([]action{toss("1/2", 0, 1), {{0, "0.9"}, {1, "0.03"}, {to: 2}}}, []action{to(1)}, []action{to(2)}), Least, 0, 1)
	check("least F", must(valuesOf(retry.After(ctx, 1e18, retry.Payoff, dtmc.Options{}))), "3/10", 1e-6)
	retry.Payoff, retry.Reward = dtmc.Vector{}, inStates("1", "0", "0")
	check("least C", must(retry.Cumulative(ctx, 1e18, dtmc.Options{})), "2", 1e-6)
	retry.Optimum = Greatest
	check("greatest C", must(retry.Cumulative(ctx, 1e9, dtmc.Options{})), "10", 1e-6)

	// A run goes round 1, 2, 3 or stays in 4.
	rounds := reaching(listed([]action{to(1), to(4)}, []action{to(2)}, []action{to(3)}, []action{to(1)}, []action{to(4)}), Greatest, 0)
	rounds.Reward = inStates("0", "9", "0", "0", "-2")
	for options, precision := range modes {
		rounds.Optimum = Greatest
		check("periodic C", must(rounds.Cumulative(ctx, 3e17+1, options)), "9e17", precision)
		check("periodic I", must(rounds.Instant(ctx, 3e17+1, options)), "9", 0)
		check("periodic I", must(rounds.Instant(ctx, 3e17+2, options)), "0", 0)
		rounds.Optimum = Least
		check("steady C", must(rounds.Cumulative(ctx, 3e17+1, options)), "-6e17", precision)
	}

	// After the first step, a run is in 1 with the probability that was chosen.
	coin := []action{toss("1/3", 1, 0), toss("1/5", 1, 0)}
	mixing := reaching(listed(coin, coin), Least, 0)
	mixing.Reward = inStates("0", "1")
	check("mixing C", must(mixing.Cumulative(ctx, 1e18+1, dtmc.Options{})), "2e17", 1e-6)
	check("mixing I", must(mixing.Instant(ctx, 1e18, dtmc.Options{})), "1/5", 1e-6)

	retry.Payoff = dtmc.Indicator(retry.Moving.Not())
	if _, err := retry.After(ctx, 1e9, retry.Payoff, dtmc.Options{Exact: true}); !errors.Is(err, dtmc.ErrTooLarge) {
		t.Errorf("a fraction of a billion bits gave %v", err)
	}
}

// Only the last state pays, and a run moves towards it with probability 1/2 or 1/4.
func TestWorkersShareTheStepsOfALargeModel(t *testing.T) {
	t.Parallel()
	const n = 40_000
	line := reaching(build(n, func(x int) []action {
		if x == n-1 {
			return []action{to(x)}
		}
		return []action{toss("1/2", x+1, x), toss("1/4", x+1, x)}
	}), Greatest, 0)
	line.From, line.Reward = line.Moving, inStates("0", "1")
	line.Reward.State = append(make([]uint32, n-1), line.Reward.State[1])
	got := must(line.Cumulative(t.Context(), 3, dtmc.Options{Workers: 2}))
	for state, want := range map[int]string{0: "0", n - 3: "1/4", n - 2: "5/4", n - 1: "3"} {
		checkHolds(t, fmt.Sprint("state ", state), got.At(state), exactly(want), 1e-6)
	}
}

// Runs take a billion steps to stop, so the values would take far too many to settle.
func TestStepBoundFarBeyondARareExit(t *testing.T) {
	t.Parallel()
	m := listed([]action{{{2, "1e-9"}, {3, "1e-9"}, {to: 1}}, {{2, "3e-9"}, {3, "1e-9"}, {to: 1}}}, []action{to(0)}, []action{to(2)}, []action{to(3)})
	for i, want := range []string{"1/2", "3/4"} {
		r := reaching(m, bothOptima[i], 0, 2)
		checkHolds(t, "F", must(valuesOf(r.After(t.Context(), 1e18, r.Payoff, dtmc.Options{}))).At(0), exactly(want), 1e-6)
		r.Payoff = dtmc.Indicator(r.Moving)
		r.Optimum = bothOptima[1-i]
		checkHolds(t, "G", must(valuesOf(r.After(t.Context(), 1e18, r.Payoff, dtmc.Options{}))).At(0), exactly("1").Sub(exactly(want)), 1e-6)
	}
}

func TestUndefinedTotals(t *testing.T) {
	t.Parallel()
	for name, m := range map[string]*sparse.Model{
		"one loop":  listed([]action{to(1)}, []action{to(2)}, []action{to(1)}),
		"two loops": listed([]action{toss("1/2", 1, 2)}, []action{to(1)}, []action{to(2)}),
	} {
		for _, optimum := range bothOptima {
			r := reaching(m, optimum, 0)
			r.Reward = inStates("0", "1", "-1")
			if _, err := r.Total(t.Context(), dtmc.Options{}); !errors.Is(err, ErrUndefined) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

// A product has two copies of state 0. Its run is fair if the copies take both actions between them.
func TestFairnessIsToldTheOrigin(t *testing.T) {
	t.Parallel()
	model := listed([]action{to(0), to(0)})
	product := listed([]action{to(1), to(2)}, []action{to(2), to(0)}, []action{to(2)})
	within, fairness := setOf(product, 0, 1), sparse.FairChoices(model)
	if got := must(EndComponents(t.Context(), product, within, fairness, []int32{0, 0, none})); fmt.Sprint(got) != "[[0 1]]" {
		t.Errorf("got %v", got)
	}
	product = listed([]action{to(1), to(2)}, []action{to(0), to(2)}, []action{to(2)})
	if got := must(EndComponents(t.Context(), product, within, fairness, []int32{0, 0, none})); got != nil {
		t.Errorf("got %v, where no copy takes the second action", got)
	}
}

func TestManyOutcomes(t *testing.T) {
	t.Parallel()
	const outcomes = 20_000
	spread := func(n int) (a action) {
		for i := range n {
			a = append(a, branch{1 + i, fmt.Sprint("1/", n)})
		}
		return a
	}
	m := build(1+outcomes, func(state int) []action {
		if state == 0 {
			return []action{spread(outcomes), spread(outcomes / 2)}
		}
		return []action{to(state)}
	})
	for options, precision := range modes {
		options.Workers = 2
		values, _, err := Absorption(t.Context(), m, nil, 0, outcomes, func(state int) int { return state - 1 }, options)
		if err != nil {
			t.Fatal(err)
		}
		for class, want := range map[int][2]string{0: {"1/20000", "1/10000"}, outcomes - 1: {"0", "1/20000"}} {
			checkHolds(t, "least", interval.Of(values[class].Ends[0]), exactly(want[0]), precision)
			checkHolds(t, "greatest", interval.Of(values[class].Ends[1]), exactly(want[1]), precision)
		}
	}
}

func TestAbsorptionFindsTheChoiceThatMatters(t *testing.T) {
	t.Parallel()
	// Both actions of state 0 come to state 3, which decides between the first two classes. No choice bears on the third.
	m := build(7, func(state int) []action {
		switch state {
		case 0:
			return []action{to(1), to(2)}
		case 1, 2:
			return []action{toss("1/2", 3, 6)}
		case 3:
			return []action{to(4), to(5)}
		}
		return []action{to(state)}
	})
	for options := range modes {
		chances, _, err := Absorption(t.Context(), m, nil, 0, 3, func(state int) int { return state - 4 }, options)
		if err != nil {
			t.Fatal(err)
		}
		for class, want := range []int{3, 3, -1} {
			if got := chances[class].Decisive; got != want {
				t.Errorf("with %+v, class %d is decided in state %d, want %d", options, class, got, want)
			}
		}
	}
}

func TestStopsWhenMemoryIsRefused(t *testing.T) {
	t.Parallel()
	r := reaching(ruin(50_000, "1/2", "1/3"), Greatest, 1, 50_000)
	for allowed := range 3 { // the plan, the values, the component
		ctx, cancel := context.WithCancel(t.Context())
		ctx = huge.WithGuard(ctx, func(int64) {
			if allowed == 0 {
				cancel()
			}
			allowed--
		})
		if _, err := r.Reach(ctx, dtmc.Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		cancel()
	}
}
