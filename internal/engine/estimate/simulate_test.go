package estimate

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

type law func(*rand.Rand) Observation

// sourceOf answers each question by its own law.
func sourceOf(laws ...law) Source {
	return func() (Sampler, error) {
		return func(rewind func() *rand.Rand, open []bool, seen []Observation) error {
			random := rewind()
			for i, draw := range laws {
				seen[i] = draw(random)
			}
			return nil
		}, nil
	}
}

func coin(p float64) law {
	return func(r *rand.Rand) Observation {
		if r.Float64() < p {
			return Observation{Status: Yes}
		}
		return Observation{Status: No}
	}
}

// hiding gives some of the runs of one status another.
func hiding(inner law, from, to Status, share float64) law {
	return func(r *rand.Rand) Observation {
		seen := inner(r)
		if seen.Status == from && r.Float64() < share {
			seen.Status = to
		}
		return seen
	}
}

// halving has the outcome k with probability 2^-k.
func halving(r *rand.Rand) Observation {
	k := 1
	for r.IntN(2) == 0 {
		k++
	}
	return Observation{Status: Yes, Outcome: strconv.Itoa(k), Amount: float64(k), Numeric: true}
}

func pareto(r *rand.Rand) Observation { // its mean is 3, and its variance infinite
	return Observation{Status: Yes, Amount: math.Pow(1-r.Float64(), -1/1.5)}
}

func cubed(r *rand.Rand) Observation {
	return Observation{Status: Yes, Amount: math.Pow(r.Float64(), 3)}
}

func (i Interval) holds(truth float64) bool { return i.Lower <= truth && truth <= i.Upper }

func threshold(relation string, num, den int64) Question {
	return Question{Kind: Probability, Relation: relation, Bound: big.NewRat(num, den)}
}

func mustRun(t *testing.T, plan Plan, source Source, workers int) *Result {
	t.Helper()
	result, err := Run(t.Context(), plan, source, workers)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAnswersHoldOverAThousandSeeds(t *testing.T) {
	const seeds, confidence = 1000, 0.9
	near := func(truth float64) func(Estimate) bool { return func(e Estimate) bool { return e.holds(truth) } }
	notDecided := func(wrong bool) func(Estimate) bool {
		return func(e Estimate) bool { return !e.Answered || e.Holds != wrong }
	}
	probability := Question{Kind: Probability}
	for name, c := range map[string]struct {
		Question
		law
		right func(Estimate) bool
	}{
		"1/2":             {probability, coin(0.5), near(0.5)},
		"0.2":             {probability, coin(0.2), near(0.2)},
		"0.01":            {probability, coin(0.01), near(0.01)},
		"0.97":            {probability, coin(0.97), near(0.97)},
		"cut short":       {probability, hiding(coin(0.5), Yes, Unknown, 0.3), near(0.5)},
		"conditional":     {probability, hiding(coin(0.5), No, Excluded, 0.5), near(2.0 / 3)},
		"at the boundary": {threshold(">=", 3, 10), coin(0.3), func(e Estimate) bool { return !e.Answered }},
		"just below":      {threshold("<", 3, 10), coin(0.29), notDecided(false)},
		"just above":      {threshold("<=", 3, 10), coin(0.31), notDecided(true)},
		"bounded mean":    {Question{Kind: Mean, Most: 1}, cubed, near(0.25)},
		"heavy tail":      {Question{Kind: Mean}, pareto, func(e Estimate) bool { return e.holds(3) && e.Lower > 1 }},
		"outcomes": {Question{Kind: Distribution}, halving, func(e Estimate) bool {
			for k := 1; k < 64; k++ {
				interval, listed := e.Outcomes[strconv.Itoa(k)]
				if !listed {
					interval = e.Interval
				}
				if !interval.holds(math.Ldexp(1, -k)) {
					return false
				}
			}
			return true
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			right := 0
			for seed := range uint64(seeds) {
				plan := Plan{Questions: []Question{c.Question}, Seed: seed, Precision: 0.2, Confidence: confidence}
				if c.right(mustRun(t, plan, sourceOf(c.law), 1).Estimates[0]) {
					right++
				}
			}
			t.Logf("right for %d of %d seeds", right, seeds)
			if right < confidence*seeds {
				t.Fail()
			}
		})
	}
}

// The clock is stopped by a run that succeeds, once the estimate is too high.
func TestStoppingAtTheWorstMoment(t *testing.T) {
	const seeds = 1000
	right, stopped := 0, 0
	for seed := range uint64(seeds) {
		ctx, stop := context.WithCancel(t.Context())
		var runs, lead float64
		source := sourceOf(func(r *rand.Rand) Observation {
			seen := coin(0.5)(r)
			runs, lead = runs+1, lead-1
			if seen.Status == Yes {
				lead += 2
			}
			if lead > 1.65*math.Sqrt(runs) {
				stop()
			}
			return seen
		})
		result, err := Run(ctx, Plan{Questions: []Question{{Kind: Probability}}, Seed: seed, Precision: 0.15, Confidence: 0.9}, source, 1)
		stop()
		if err != nil {
			t.Fatal(err)
		}
		if result.Stopped != nil {
			stopped++
		}
		if result.Estimates[0].holds(0.5) {
			right++
		}
	}
	t.Logf("right for %d of %d seeds, of which %d were stopped", right, seeds, stopped)
	if right < 0.9*seeds || stopped < seeds/5 {
		t.Fail()
	}
}

func mixedPlan() (Plan, Source) {
	return Plan{
		Questions: []Question{{Kind: Probability}, threshold(">", 1, 4), {Kind: Mean, Most: 1}, {Kind: Distribution}},
		Seed:      5, Precision: 0.05, Confidence: 0.99,
	}, sourceOf(coin(0.1), coin(0.3), cubed, halving)
}

func TestWorkersChangeNothing(t *testing.T) {
	plan, source := mixedPlan()
	one, four := mustRun(t, plan, source, 1), mustRun(t, plan, source, 4)
	if !reflect.DeepEqual(one, four) {
		t.Errorf("one worker gives %+v, and four %+v", one, four)
	}
	for i, e := range one.Estimates {
		if !e.Answered || i != 1 && e.widest > plan.Precision || e.Holds != (i == 1) {
			t.Errorf("question %d is not answered: %+v", i, e)
		}
	}
	plan.Seed++
	if reflect.DeepEqual(one, mustRun(t, plan, source, 1)) {
		t.Error("the seed changes nothing")
	}
}

func TestTheFirstErrorIsReported(t *testing.T) {
	plan := Plan{Questions: []Question{threshold(">", 1, 2)}, Precision: 0.01, Confidence: 0.99}
	source := func() (Sampler, error) {
		return func(rewind func() *rand.Rand, _ []bool, seen []Observation) error {
			if x := rewind().Float64(); x < 0.002 {
				return fmt.Errorf("drew %v", x)
			}
			seen[0] = coin(0.5)(rewind())
			return nil
		}, nil
	}
	for plan.Seed = range uint64(20) {
		_, one := Run(t.Context(), plan, source, 1)
		if _, four := Run(t.Context(), plan, source, 4); one == nil || four == nil || one.Error() != four.Error() {
			t.Errorf("one worker fails with %v, and four with %v", one, four)
		}
	}
}

func TestWhenSamplingStops(t *testing.T) {
	for name, c := range map[string]struct {
		Question
		law
		answered    bool
		least, most int64
	}{
		// (2·2.576·0.5/0.01)² is 66,358.
		"a fair coin":       {Question{Kind: Probability}, coin(0.5), true, 66_358, 80_000},
		"a rare event":      {Question{Kind: Probability}, coin(1e-9), true, 500, 1500},
		"a clear threshold": {threshold("<", 1, 2), coin(0.1), true, 10, 100},
		"a counterexample":  {threshold(">=", 1, 1), coin(0.5), true, 1, 20},
		"certainty":         {threshold(">=", 1, 1), coin(1), false, 66_358, 80_000},
		"many cut short":    {Question{Kind: Probability}, hiding(coin(0.5), No, Unknown, 0.7), false, 100, 1000},
		"no condition":      {Question{Kind: Probability}, hiding(coin(0), No, Excluded, 1), false, 66_358, 80_000},
		"an infinite mean":  {Question{Kind: Mean}, coin(0.9), true, 1, 100},
	} {
		result := mustRun(t, Plan{Questions: []Question{c.Question}, Precision: 0.01, Confidence: 0.99}, sourceOf(c.law), 1)
		if result.Estimates[0].Answered != c.answered || result.Runs < c.least || result.Runs > c.most {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

func TestManyOutcomesTakeBoundedMemory(t *testing.T) {
	long := strings.Repeat("x", 2*LongestOutcome)
	source := sourceOf(func(r *rand.Rand) Observation {
		if x := r.Float64(); x >= 0.1 {
			return Observation{Status: Yes, Outcome: strconv.FormatFloat(x, 'x', -1, 64)}
		}
		return Observation{Status: Yes, Outcome: long + strconv.Itoa(r.IntN(2))}
	})
	plan := Plan{Questions: []Question{{Kind: Distribution}}, Precision: 1e-4, Confidence: 0.999, MaxRuns: 3 * MostOutcomes}
	e := mustRun(t, plan, source, 2).Estimates[0]
	if !e.Crowded || len(e.Outcomes) != 2 || e.Upper > 1e-3 {
		t.Fatalf("%d outcomes are listed, and the rest are below %v", len(e.Outcomes), e.Upper)
	}
	for outcome, interval := range e.Outcomes {
		if len(outcome) > LongestOutcome || !interval.holds(0.05) {
			t.Errorf("%s has %v, want 0.05", outcome, interval)
		}
	}
}
