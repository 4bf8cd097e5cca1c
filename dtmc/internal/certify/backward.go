package certify

import (
	"context"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/num/wide"
)

// collect is Iterate for a backward system. Up to the first arrival at cut, it
// finds what a run is paid, the chance that it arrives, and the chance that it
// leaves instead. The value of cut then follows by a division.
func collect(ctx context.Context, system *linear.System, weights, leaving []wide.Float, cut int, pay []wide.Interval, workers int) error {
	n := len(pay)
	arrives, leaves := make([]wide.Interval, n), make([]wide.Interval, n)
	perVisit(pay, leaving)
	for state := range pay {
		targets, probs := system.Row(state)
		for k, target := range targets {
			if target == linear.Exit {
				leaves[state] = leaves[state].Add(jump(weights[probs[k]], leaving[state]))
			} else if int(target) == cut {
				arrives[state] = arrives[state].Add(jump(weights[probs[k]], leaving[state]))
			}
		}
	}
	j := transposedJumps(system, weights, leaving, cut)
	var values []wide.Interval
	if solved := j.encloseEach(ctx, cut, workers, leaves, pay, arrives); solved != nil && !solved[0][cut].Lower.IsZero() {
		left, paid, arrived := solved[0], solved[1], solved[2]
		atCut := paid[cut].Div(left[cut])
		for state := range paid {
			paid[state] = paid[state].Add(arrived[state].Mul(atCut))
		}
		values, paid[cut] = paid, atCut
	}
	if values == nil && ctx.Err() == nil {
		values = transposedJumps(system, weights, leaving, linear.Exit).fromBelow(ctx, pay, leastEscape(system, weights, leaving))
	}
	copy(pay, values)
	return ctx.Err()
}

// transposedJumps returns jumps for v = b + Pv, without the transitions into cut.
func transposedJumps(system *linear.System, weights, rowSums []wide.Float, cut int) *jumps {
	most := len(system.Target)
	j := &jumps{make([]int, 1, system.States()+1), make([]int32, 0, most), make([]float64, 0, most)}
	for state := range system.States() {
		targets, probs := system.Row(state)
		for k, target := range targets {
			if target != linear.Exit && int(target) != cut {
				j.source, j.prob = append(j.source, target), append(j.prob, weights[probs[k]].Div(rowSums[state]).Float64())
			}
		}
		j.start = append(j.start, len(j.source))
	}
	return j
}
