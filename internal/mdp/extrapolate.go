package mdp

import (
	"math"

	gonum "gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// stride is the number of sweeps in a round.
	stride = 6
	// An extrapolator combines the latest rounds, from leastDepth of them up to depth.
	leastDepth, depth = 6, 10
)

// An extrapolator guesses where sweeps are heading, by Anderson's acceleration: after each round,
// it takes the combination of the latest results whose change would be least.
type extrapolator struct {
	sweeps int
	start  []float64 // of the round in progress
	scale  []float64 // makes a change relative to its value

	// These are rings, by the count of rounds.
	results, changes [depth][]float64
	products         [depth][depth]float64 // of the changes
	rounds           int
}

func (e *extrapolator) reset() { e.sweeps, e.rounds = 0, 0 }

// observe sees x after each sweep, and now and then replaces it by a guess. That keeps to
// the signs of the pay.
func (e *extrapolator) observe(x []float64, floor float64, pay span) {
	e.sweeps++
	if e.sweeps%stride != 0 {
		return
	}
	if e.sweeps > stride && (!e.record(x, floor) || e.rounds >= leastDepth && !e.guess(x, pay)) {
		e.rounds = 0
	}
	e.start = append(e.start[:0], x...)
}

// record adds the round that has ended at x. It reports whether the earlier ones still describe the problem.
// They do not once the values have outgrown the scale, or a new choice has made the change jump.
func (e *extrapolator) record(x []float64, floor float64) (fits bool) {
	const mostGrowth = 4
	if e.rounds == 0 {
		e.scale = append(e.scale[:0], x...)
		for node, value := range x {
			e.scale[node] = 1 / (math.Abs(value) + math.Abs(e.start[node]) + floor)
		}
	}
	now, before := e.rounds%depth, (e.rounds+depth-1)%depth
	e.rounds++
	e.results[now], e.changes[now] = append(e.results[now][:0], x...), append(e.changes[now][:0], x...)
	for node, value := range x {
		if math.Abs(value)*e.scale[node] > mostGrowth {
			return false
		}
		e.changes[now][node] = (value - e.start[node]) * e.scale[node]
	}
	for i := range min(e.rounds, depth) {
		e.products[i][now] = gonum.Dot(e.changes[i], e.changes[now])
		e.products[now][i] = e.products[i][now]
	}
	return e.rounds == 1 || e.products[now][now] <= mostGrowth*e.products[before][before]
}

// guess reports whether it has found a combination.
func (e *extrapolator) guess(x []float64, pay span) bool {
	shares, ok := e.shares()
	if !ok {
		return false
	}
	for node, last := range x {
		guess := last
		for i, share := range shares {
			guess += share * (e.results[i][node] - last)
		}
		if guess > 0 && pay.upper > 0 || guess < 0 && pay.lower < 0 {
			x[node] = guess
		}
	}
	return true
}

// shares returns the combination, whose sum is 1.
func (e *extrapolator) shares() (shares []float64, ok bool) {
	count := min(e.rounds, depth)
	gram, shares := make([]float64, count*count), make([]float64, count)
	for i := range count {
		copy(gram[i*count:], e.products[i][:count])
		gram[i*count+i] *= 1 + 1e-12 // The changes may be all but parallel.
		shares[i] = 1
	}
	var factors mat.Cholesky
	solved := mat.NewVecDense(count, shares)
	if !factors.Factorize(mat.NewSymDense(count, gram)) || factors.SolveVecTo(solved, solved) != nil {
		return nil, false
	}
	sum := mat.Sum(solved)
	solved.ScaleVec(1/sum, solved)
	return shares, sum > 0 && !math.IsInf(sum, 0)
}
