package estimate

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// logAtLeast bounds from above the logarithm of the chance of k or more successes
// in n trials of probability p, for p up to k/n.
func logAtLeast(k, n int64, p float64) float64 {
	const rounding = 0.01 // far more than either formula loses at MostRuns
	hits, misses := float64(k), float64(n-k)
	if tail := mathext.RegIncBeta(hits, misses+1, p); tail > 1e-250 {
		return math.Log(tail) + rounding
	}
	chernoff := hits * math.Log(p*float64(n)/hits)
	if k < n {
		chernoff += misses * math.Log((1-p)*float64(n)/misses)
	}
	return chernoff + rounding
}

// bisect returns a point at which ruledOut holds, or else low, close to where
// it stops holding on the way to high.
func bisect(low, high float64, ruledOut func(float64) bool) float64 {
	for estimate := high; high-low > max(1e-4*min(estimate-low, high), 1e-15); {
		if middle := (low + high) / 2; ruledOut(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// leastShare is the lower bound of Clopper and Pearson after k successes in n
// trials. It is wrong with a chance of at most exp(logTail).
//
// If scaled, that chance is also multiplied by the true probability. Those of
// all outcomes sum to 1, so their bounds then hold together, however many there are.
func leastShare(k, n int64, logTail float64, scaled bool) float64 {
	switch {
	case k == 0 || scaled && k == 1:
		return 0
	case scaled: // up to here the tail is convex in p, so tail/p rises
		return bisect(0, float64(k-1)/float64(n-1), func(p float64) bool { return logAtLeast(k, n, p) <= logTail+math.Log(p) })
	}
	markov := 0.99 * math.Exp(logTail) / float64(n)
	return bisect(markov, float64(k)/float64(n), func(p float64) bool { return logAtLeast(k, n, p) <= logTail })
}

// greatestShare is the upper bound to match leastShare.
func greatestShare(k, n int64, logTail float64, scaled bool) float64 {
	if k >= n {
		return 1
	}
	rest := bisect(0, float64(n-k)/float64(n), func(q float64) bool {
		if scaled {
			return logAtLeast(n-k, n, q) <= logTail+math.Log1p(-q)
		}
		return logAtLeast(n-k, n, q) <= logTail
	})
	return min(1, math.Nextafter(1-rest, 2))
}

// Moments sum up amounts that are not negative.
type Moments struct {
	Sum     float64 `json:"sum"`
	Squares float64 `json:"squares"`
}

// add may round an amount down, which keeps a lower bound true.
func (m *Moments) add(amount float64) {
	amount = min(amount, LargestAmount)
	if amount >= 1/LargestAmount {
		m.join(Moments{amount, float64(amount * amount)})
	}
}

func (m *Moments) join(other Moments) { m.Sum, m.Squares = m.Sum+other.Sum, m.Squares+other.Squares }

// leastMean is a lower bound on the mean behind n amounts, however heavy their
// tail. It is wrong with a chance of at most exp(logTail).
//
// Stake a share λ of a fortune on each amount x against a mean of m, so that it
// is multiplied by 1+λy, with y = x/m-1. If the mean is at most m, the fortune is
// not expected to grow, and by Markov's inequality it seldom grows much. Since
// y ≥ -1, log(1+λy) ≥ λy-ψy² with ψ = -log(1-λ)-λ. So the largest m that is ruled
// out is the root of a quadratic. Each of a few stakes gets a share of the risk.
func (m Moments) leastMean(n int64, logTail float64) float64 {
	const stakes = 24
	runs, needed := float64(n), math.Log(stakes)-logTail
	rounding := (runs + 64) * 0x1p-52
	sum, squares, best := m.Sum*(1-rounding), m.Squares*(1+rounding), 0.0
	for i, stake := 0, 0.8; i < stakes; i, stake = i+1, stake/2 {
		psi := (-math.Log1p(-stake) - stake) * (1 + 1e-6)
		a, b := (stake+psi)*runs+needed, (stake+2*psi)*sum
		if discriminant := b*b*(1-1e-14) - 4*a*psi*squares; discriminant >= 0 {
			best = max(best, (b+math.Sqrt(discriminant))/(2*a))
		}
	}
	return best * (1 - 1e-14)
}
