package main

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"
)

// The nand values are those of the Quantitative Verification Benchmark Set.
func TestTheoryGivesThePublishedValues(t *testing.T) {
	for _, c := range [][2]float64{
		{nandReliability(20, 1), 0.28641904638485044},
		{nandReliability(40, 2), 0.483805479851772},
		{nandReliability(60, 2), 0.5175335545543008},
		{millerRabin(2047).probability, 3600.0 / 261121},
		{quicksort(3).probability, 2.0 / 3},
		{queueFills(2, 3), 0.3*0.3 + 0.7*0.3*0.3 + 0.3*0.35*0.3},
		{queueEmpty(1), 0.35 / 0.65},
		{float64(shuffleStates(3)), 1 + 3 + 6},
	} {
		if math.Abs(c[0]/c[1]-1) > referenceError/20 {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

func TestAnswersAreJudged(t *testing.T) {
	for _, c := range []struct {
		check  func(string) (finding, error)
		output string
		good   bool
	}{
		{holds(0.25), `{"results": [{"lower": 0.24999999, "upper": 0.25000001}]}`, true},
		{holds(0.25), `{"results": [{"lower": 0.25000001, "upper": 0.25000002}]}`, false},
		{holds(0.25), `{"results": [{"lower": 0.2, "upper": 0.3}]}`, false},
		{holds(0.25), `{"results": []}`, false},
		{hasStates(1234), "1,234 states, 9 transitions, complete\n", true},
		{hasStates(1234), "1233 states, 9 transitions, complete\n", false},
		{hasStates(0), "1234 states, 9 transitions, partial\n", false},
		{printsValue(millerRabin(2047)), "4 states, 6 transitions, complete\nP=? [ F x ]  0.0137867\n", true},
		{printsValue(millerRabin(2047)), "4 states, 6 transitions, complete\nP=? [ F x ]  0.0137869\n", false},
		{prismAnswers(0.25), "\nResult: 0.249 (estimated)\n", true},
		{prismAnswers(0.25), "\nResult: NaN\n", false},
		{prismAnswers(0.25), "\nError: it did not converge\n", false},
	} {
		if _, err := c.check(c.output); (err == nil) != c.good {
			t.Errorf("%q gives %v", c.output, err)
		}
	}
}

func TestOnlyABeatenRivalIsStopped(t *testing.T) {
	ours, quick, next := &timing{seconds: []float64{1}}, &timing{seconds: []float64{3}}, &timing{}
	r := result{timings: []*timing{ours, quick, next}}
	if got := r.patience(next, time.Minute); got != 3*time.Second {
		t.Errorf("the second rival gets %v", got)
	}
	if got := r.patience(next, time.Second); got != time.Second {
		t.Errorf("under a limit, it gets %v", got)
	}
	r.share = 0.2
	if r.patience(ours, time.Minute) < time.Hour || r.patience(quick, time.Minute) < time.Hour || r.patience(next, time.Minute) < time.Hour {
		t.Error("an entrant whose memory counts is stopped")
	}
}

func TestTheTable(t *testing.T) {
	timed := func(name string, states int, megabytes float64, seconds ...float64) *timing {
		return &timing{entrant: entrant{name: name}, finding: finding{states: states}, megabytes: megabytes, seconds: seconds}
	}
	wrong := timed("odds", 5, 1, 1)
	wrong.err = errors.New("WRONG")
	stopped := timed("slow", 0, 0, 60)
	stopped.unfinished = true
	report := (&bench{}).report([]result{
		{row{problem: "a", speed: 8, share: 0.2}, []*timing{timed("odds", 1000, 300, 9, 2, 1), timed("best", 0, 50, 20), timed("big", 0, 1000, 30)}},
		{row{problem: "b", speed: 1.0 / 3}, []*timing{timed("odds", 5, 1, 4), timed("floor", 5, 1, 1)}},
		{row{problem: "c", speed: 1 / 1.5, perState: true, leastStates: 99, mostMegabytes: 9}, []*timing{timed("odds", 100, 8, 12), timed("tenth", 10, 1, 1)}},
		{row{problem: "d", speed: 1}, []*timing{wrong, timed("peer", 0, 1, 50)}},
		{row{problem: "e", speed: 2}, []*timing{timed("odds", 5, 1, 4), stopped}},
	})
	for _, want := range []string{
		"| a | 1,000 | 2.00 | 300 | best | 20.0 | 1,000 (big) | 10.0× as fast | ≥ 8: met | 0.300 | ≤ 0.2: **missed** |",
		"| 4.00× its time | ≤ 3: **missed** |",
		"| 1.20× its time a state | ≤ 1.5: met |  | over 99 states in 9 MB: met |",
		"| d |  |  |  | peer | 50.0 | 1 |  |  |  |  |",
		"| slow | over 60.0 |  | over 15.0× as fast | ≥ 2: met |",
		"- d: odds **failed**: `` WRONG ``",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("missing %s in:\n%s", want, report)
		}
	}
}
