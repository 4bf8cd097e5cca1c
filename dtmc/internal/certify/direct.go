package certify

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/num/wide"
)

// residual is the error in one equation that Direct allows for, relative to the
// solution. It covers stepMargin, and what LU usually leaves.
const residual = 32 * unit

// Direct is [Iterate] for a small system, by LU factorization. It reports whether it has
// proved bounds that add at most a relative width of tolerance to that of the mass.
// If not, as when the system is hard to leave, the mass is unchanged.
func Direct(system *linear.System, weights []wide.Float, mass []wide.Interval, tolerance float64) bool {
	leaving := rowSums(system, weights)
	var j *jumps
	b := slices.Clone(mass)
	if system.Backward {
		j = transposedJumps(system, weights, leaving, linear.Exit)
		perVisit(b, leaving)
	} else {
		j = newJumps(system, weights, leaving)
	}
	if !slices.ContainsFunc(b, func(m wide.Interval) bool { return !m.IsZero() }) {
		return true
	}
	low, high, scale := rescale(b)
	lower, upper, ok := j.guessBounds(low, high, tolerance)
	if !ok || !j.inductive(low, high, lower, upper) {
		return false
	}
	for state := range mass {
		mass[state] = wide.Interval{Lower: wide.New(lower[state]), Upper: wide.New(upper[state])}.Mul(scale)
	}
	if !system.Backward {
		perVisit(mass, leaving)
	}
	return true
}

// guessBounds solves v = b + vP for both ends of b. It moves them apart by the
// solution for the residuals, which bounds the error.
func (j *jumps) guessBounds(low, high []float64, tolerance float64) (lower, upper []float64, ok bool) {
	n := len(low)
	a := mat.NewDense(n, n, nil)
	for state := range n {
		row := a.RawRowView(state)
		row[state] = 1
		sources, probs := j.into(state)
		for k, source := range sources {
			row[source] -= probs[k]
		}
	}
	var lu mat.LU
	lu.Factorize(a)
	solve := func(b []float64) []float64 {
		x := mat.NewVecDense(n, slices.Clone(b))
		if err := lu.SolveVecTo(x, false, x); err != nil {
			ok = false
		}
		return x.RawVector().Data
	}
	ok = true
	lower, upper = solve(low), solve(high)
	for state, sum := range solve(upper) {
		radius := residual * sum
		ok = ok && 2*radius <= tolerance*lower[state]
		lower[state] -= radius
		upper[state] += radius
	}
	return lower, upper, ok
}
