package mdp

import (
	"errors"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/num/interval"
)

var models = flag.Int("models", 100, "the number of random decision processes for each test")

var bothOptima = []Optimum{Least, Greatest}

// modes gives each way to answer the width that it must keep to.
var modes = map[dtmc.Options]float64{{}: 1e-6, {Precision: 1e-11}: 1e-11, {Exact: true}: 0}

// seeds includes those that once showed a fault.
func seeds() []int {
	all := []int{703}
	for seed := range *models {
		all = append(all, seed)
	}
	return all
}

func eachRandomRun(t *testing.T, check func(name string, r Run, random *rand.Rand)) {
	t.Parallel()
	for _, seed := range seeds() {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		r := randomRun(random)
		for _, r.Optimum = range bothOptima {
			check(fmt.Sprintf("seed %d, optimum %d", seed, r.Optimum), r, random)
		}
	}
}

func TestAgreesWithEveryPolicyTried(t *testing.T) {
	eachRandomRun(t, func(name string, r Run, _ *rand.Rand) {
		for _, query := range []Query{LongRun, Total, UntilStopped, Reach} {
			if query == Reach {
				r.Infinite = nil
			}
			checkQuery(t, fmt.Sprintf("%s, query %d", name, query), r, query)
		}
	})
}

func checkQuery(t *testing.T, name string, r Run, query Query) {
	want := r.bruteForce(query)
	for options, precision := range modes {
		got, err := answer(t, r, query, options)
		if errors.Is(err, ErrUndefined) && r.paysBothSignsForEver(query) {
			continue
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for state, value := range want {
			what, width := fmt.Sprintf("%s, %+v, state %d", name, options, state), precision
			if value == nil {
				t.Fatalf("%s: answered, though no policy has a value", what)
			}
			if query == Reach && value.rat.IsInt() {
				width = 0
			}
			checkHolds(t, what, got.At(state), value.interval(), width)
		}
		checkPolicy(t, name, r, query, must(r.Policy(t.Context(), query, options)), want, precision)
	}
	if query == Reach {
		checkSigns(t, name, must(r.Reach(t.Context(), dtmc.Options{Signs: true})), want)
	}
}

func checkSigns(t *testing.T, name string, got dtmc.Vector, want []*extended) {
	for state, value := range want {
		if got.Positive(state) != (value.rat.Sign() > 0) {
			t.Fatalf("%s: the sign of state %d is not that of %v", name, state, value.rat)
		}
	}
}

func (r Run) paysBothSignsForEver(query Query) bool {
	up, down := query == Total && r.Infinite.Count() > 0, false
	for _, rows := range r.policies() {
		reach := r.closure(rows)
		for state := range reach {
			if r.recurs(reach, state) {
				positive, negative := r.signs(rows & r.rowsOf(reach[state]))
				up, down = up || positive, down || negative
			}
		}
	}
	return up && down && (query == Total || query == UntilStopped)
}

func checkPolicy(t *testing.T, name string, r Run, query Query, policy *Policy, want []*extended, precision float64) {
	var rows support
	for state := range want {
		for _, row := range policy.Rows(state) {
			if int(ownerOf(r.Model, row)) != state {
				t.Fatalf("%s: state %d takes row %d", name, state, row)
			}
			rows |= 1 << row
		}
	}
	chain, transitions := policy.Induce(r.Model)
	if err := chain.Validate(); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	for state := range want {
		if got := transitions[chain.RowStart[state]:chain.RowStart[state+1]]; !r.halts(state) && !slices.Equal(got, r.edges(rows, state)) {
			t.Fatalf("%s: the chain gives state %d the transitions %v", name, state, got)
		}
	}
	fairness := r.Fairness
	r.Fairness = nil
	reach := r.closure(rows)
	for state, got := range r.worth(query, rows, nil) {
		if query == UntilStopped && want[state].infinite < 0 {
			continue // no policy attains it
		}
		if got == nil || !got.interval().Hull(want[state].interval()).Within(precision) {
			t.Errorf("%s: from state %d the policy is worth %v, not %v", name, state, got, want[state])
		}
		mustBeFair := fairness != nil && query != LongRun && want[state].infinite == 0
		if mustBeFair && r.recurs(reach, state) && !fairness.(streett).allows(reach[state], rows) {
			t.Errorf("%s: the policy is unfair at state %d", name, state)
		}
	}
}

func TestStepBoundsAgreeWithInduction(t *testing.T) {
	eachRandomRun(t, func(name string, r Run, random *rand.Rand) {
		steps, n := pick(random, 0, 1, 2, 3, 5, 12), r.Model.States()
		if random.IntN(2) == 0 {
			r.From = setOf(r.Model, 0)
		}
		zero, paid, final := make([]*extended, n), make([]*extended, n), make([]*extended, n)
		last := dtmc.Indicator(setOf(r.Model, random.IntN(n), random.IntN(n)))
		for state := range n {
			zero[state], paid[state] = &extended{rat: new(big.Rat)}, &extended{rat: r.amount(r.Reward.State, state)}
			final[state] = &extended{rat: last.At(state).Exact}
		}
		finite := r
		finite.Infinite = nil
		cumulative, instant, after := r.induction(zero, steps, true), r.induction(paid, steps, false), finite.induction(final, steps, false)
		for options, precision := range modes {
			check := func(query string, got Values, want []*extended) {
				for state := range r.From.All() {
					checkHolds(t, fmt.Sprintf("%s, %s, state %d", name, query, state), got.At(state), want[state].interval(), precision)
				}
			}
			check("Cumulative", must(r.Cumulative(t.Context(), int64(steps), options)), cumulative)
			check("Instant", must(r.Instant(t.Context(), int64(steps), options)), instant)
			check("After", must(valuesOf(r.After(t.Context(), int64(steps), last, options))), after)
		}
		checkSigns(t, name, must(r.After(t.Context(), int64(steps), last, dtmc.Options{Signs: true})), after[:r.From.Count()])
	})
}

func TestEndComponentsAreTheLargestFairOnes(t *testing.T) {
	eachRandomRun(t, func(name string, r Run, _ *rand.Rand) {
		if r.Optimum == Least {
			return
		}
		got := must(EndComponents(t.Context(), r.Model, r.Moving, r.Fairness, nil))
		if r.Fairness == nil {
			r.Fairness = streett{}
		}
		gotWith, wantWith := make([]uint64, r.Model.States()), make([]uint64, r.Model.States())
		for _, states := range got {
			for _, state := range states {
				for _, other := range states {
					gotWith[state] |= 1 << other
				}
			}
		}
		for _, rows := range r.fairSupports() {
			states := r.closure(rows)[ownerOf(r.Model, members(uint64(rows))[0])]
			for _, state := range members(states) {
				wantWith[state] |= states
			}
		}
		if !slices.Equal(gotWith, wantWith) {
			t.Fatalf("%s: got %b, want %b", name, gotWith, wantWith)
		}
	})
}

func TestAbsorptionAgreesWithEveryPolicyTried(t *testing.T) {
	const classes = 3
	eachRandomRun(t, func(name string, r Run, _ *rand.Rand) {
		r.Moving, r.Infinite = r.From, nil
		reach := r.closure(^support(0))
		class := func(state int) int { return slices.Index(reach, reach[state]) % classes }
		chance := func(r Run, k int) interval.Interval {
			paid := setOf(r.Model)
			for state := range reach {
				if r.halts(state) && k == classes || !r.halts(state) && class(state) == k {
					paid.Add(state)
				}
			}
			r.Payoff = dtmc.Indicator(paid)
			return r.bruteForce(Reach)[0].interval()
		}
		greatest := r
		greatest.Optimum = Greatest
		open := chance(greatest, classes)
		for k := range classes {
			least := chance(r, k)
			want := least.Hull(least.Add(open)).Meet(interval.Probability)
			for options, precision := range modes {
				values, unexplored, err := Absorption(t.Context(), r.Model, r.Fairness, 0, classes, class, options)
				if err != nil {
					t.Fatal(err)
				}
				checkHolds(t, name+", unexplored", interval.Of(unexplored), open, precision)
				got := interval.Of(values[k].Ends[r.Optimum-Least])
				if !open.IsZero() {
					precision = max(precision, 1e-15)
				}
				checkHolds(t, name+", lower", interval.Interval{Lower: got.Lower, Upper: want.Lower}, interval.Point(want.Lower), precision)
				checkHolds(t, name+", upper", interval.Interval{Lower: want.Upper, Upper: got.Upper}, interval.Point(want.Upper), precision)
			}
		}
	})
}
