package gth

import (
	"context"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/num/wide"
)

// A Rough elimination gives no bounds, so its caller must check each solution. In return,
// the numbers that it solves for may be negative, and underflow costs nothing.
type Rough struct{ factors *factors[float64] }

// EliminateRoughly is [Eliminate] for a Rough.
func EliminateRoughly(ctx context.Context, system *linear.System, plan *ordering.Plan, weights []wide.Float, workers int) (Rough, error) {
	f, err := factorize(ctx, unchecked{float64s(weights)}, system, plan, workers)
	return Rough{f}, err
}

// Solve replaces b by about x, as linear.System has them.
func (r Rough) Solve(ctx context.Context, backward bool, b []float64) error {
	return visits(ctx, r.factors, unchecked{}, backward, b)
}

// unchecked is both arithmetic and substitution in plain float64.
type unchecked struct{ float64s }

func (unchecked) InRange([]float64) bool { return true }

func (unchecked) One() float64 { return 1 }

func (unchecked) Scatter(vector []float64, at []int32, x float64, weights []float64) {
	for i, place := range at[:len(weights)] {
		vector[place] += x * weights[i]
	}
}

func (unchecked) Gather(vector []float64, at []int32, x float64, weights []float64, pivot float64) float64 {
	for i, place := range at[:len(weights)] {
		x += vector[place] * weights[i]
	}
	return x / pivot
}
