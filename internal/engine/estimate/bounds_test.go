package estimate

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// summedTail adds up the binomial terms from k on, without the beta function.
func summedTail(k, n int64, p float64) float64 {
	law := distuv.Binomial{N: float64(n), P: p}
	first, sum, term := law.LogProb(float64(k)), 0.0, 1.0
	for i := k; i <= n && term > 1e-17*sum; i++ {
		sum, term = sum+term, term*float64(n-i)/float64(i+1)*p/(1-p)
	}
	return first + math.Log(sum)
}

func TestBoundsLeaveTheStatedTail(t *testing.T) {
	for _, n := range []int64{1, 2, 10, 1000, 1_000_000, MostRuns} {
		for _, k := range []int64{1, 2, n / 1000, n / 3, n - 1, n} {
			for _, logTail := range []float64{math.Log(0.125), math.Log(1e-5), -50, -2000} {
				if k < 1 || k > n {
					continue
				}
				lower := leastShare(k, n, logTail, false)
				if lower == 0 && logTail == -2000 {
					continue
				}
				got := summedTail(k, n, lower)
				if got > logTail || got < logTail-0.1 && lower > 1e-9 && lower < 1-1e-9 && logTail > -2000 {
					t.Errorf("%d of %d: the tail at %v is exp(%v), want just under exp(%v)", k, n, lower, got, logTail)
				}
				if upper := greatestShare(n-k, n, logTail, false); upper < 1-lower-1e-3*(float64(k)/float64(n)-lower)-2e-15 {
					t.Errorf("%d of %d: the upper bound %v does not mirror %v", n-k, n, upper, lower)
				}
			}
		}
	}
}

// The chance of a miss is summed exactly over all counts.
func TestChanceOfAMiss(t *testing.T) {
	const n, risk = 200, 0.05
	for _, scaled := range []bool{false, true} {
		var lower, upper [n + 1]float64
		for k := range int64(n + 1) {
			lower[k], upper[k] = leastShare(k, n, math.Log(risk/2), scaled), greatestShare(k, n, math.Log(risk/2), scaled)
		}
		for p := 1e-6; p < 1; p = min(p*1.1, p+0.003) {
			missed, allowed := 0.0, risk
			if scaled {
				allowed *= p
			}
			for k := range lower {
				if p < lower[k] || p > upper[k] {
					missed += distuv.Binomial{N: n, P: p}.Prob(float64(k))
				}
			}
			if missed > allowed {
				t.Fatalf("scaled %v: %v is missed with a chance of %v, want at most %v", scaled, p, missed, allowed)
			}
		}
	}
}

func TestLooksSpendNoMoreThanTheRisk(t *testing.T) {
	for _, maxRuns := range []int64{0, 1, 2, 5000, 1e9} {
		plan := Plan{Questions: make([]Question, 3), Precision: 0.01, Confidence: 0.9, MaxRuns: maxRuns}
		spent := 0.0
		for _, look := range plan.looks(plan.planned()) {
			spent += 3 * math.Exp(look.logRisk)
		}
		if spent > 0.1*(1+1e-12) || spent < 0.049 {
			t.Errorf("with at most %d runs, the looks spend %v of 0.1", maxRuns, spent)
		}
	}
}

func TestPlannedRunsSufficeForAnyCount(t *testing.T) {
	for _, kind := range []Kind{Probability, Distribution} {
		plan := Plan{Questions: []Question{{Kind: kind}}, Precision: 0.02, Confidence: 0.99}
		n := plan.planned()
		for k := int64(0); k <= n; k += 97 {
			tally := Tally{Runs: n, Yes: k, No: n - k, Outcomes: Counts{"a": k, "b": n - k}}
			if e := plan.Questions[0].estimate(&tally, plan.logRisk()-math.Ln2, plan.Precision); !e.Answered {
				t.Fatalf("%s: %d of %d runs leave a width of %v", kind, k, n, e.widest)
			}
		}
	}
}
