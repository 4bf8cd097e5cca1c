package certify

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/num/wide"
)

// jumps is the matrix P of a system with its rows normalized, stored by
// columns. A mass b causes v arrivals, where v = b + vP.
type jumps struct {
	start  []int
	source []int32
	prob   []float64 // within five roundings, or underflowed
}

func newJumps(system *linear.System, weights, rowSums []wide.Float) *jumps {
	n := system.States()
	start := make([]int, n+1)
	for _, target := range system.Target {
		if target != linear.Exit {
			start[target+1]++
		}
	}
	for state := range n {
		start[state+1] += start[state]
	}
	j := &jumps{start, make([]int32, start[n]), make([]float64, start[n])}
	next := slices.Clone(start)
	for state := range n {
		targets, probs := system.Row(state)
		for k, target := range targets {
			if target != linear.Exit {
				at := next[target]
				j.source[at], j.prob[at] = int32(state), weights[probs[k]].Div(rowSums[state]).Float64()
				next[target]++
			}
		}
	}
	return j
}

func (j *jumps) into(state int) (sources []int32, probs []float64) {
	start, end := j.start[state], j.start[state+1]
	return j.source[start:end], j.prob[start:end]
}

// stopAt removes the transitions out of a state.
func (j *jumps) stopAt(state int) {
	for k, source := range j.source {
		if int(source) == state {
			j.prob[k] = 0
		}
	}
}

// step returns b + (vP)[state], within eight roundings if nothing underflows.
func (j *jumps) step(state int, b float64, v []float64) float64 {
	var total wide.Accumulator
	total.Add(b)
	sources, probs := j.into(state)
	for k, source := range sources {
		total.Add(float64(v[source] * probs[k])) // The conversion forbids fusing.
	}
	return total.Sum()
}

// sweep is one Gauss-Seidel pass over v = b + vP. A nil b is 0.
func (j *jumps) sweep(v, b []float64) {
	for state := range v {
		sum := 0.0
		if b != nil {
			sum = b[state]
		}
		sources, probs := j.into(state)
		for k, source := range sources {
			sum += v[source] * probs[k]
		}
		v[state] = sum
	}
}

// busyState guesses which state a long run visits most. It prefers one where
// mass enters, which often saves a solve.
func (j *jumps) busyState(ctx context.Context, mass []wide.Interval) int {
	const sweeps, entryBonus = 16, 8
	v := slices.Repeat([]float64{1}, len(mass))
	for i := 0; i < sweeps && ctx.Err() == nil; i++ {
		j.sweep(v, nil)
	}
	for state := range v {
		if !mass[state].IsZero() {
			v[state] *= entryBonus
		}
	}
	return floats.MaxIdx(v)
}
