// Package gth solves a linear.System by eliminating states without
// subtraction, after Grassmann, Taksar and Heyman: a pivot is the sum of the
// other entries of its row. The elimination is multifrontal, and the same for
// every kind of number. The error bound is derived in docs/solver.md.
package gth

import (
	"context"
	"errors"
	"slices"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/sys/huge"
	"github.com/odds/odds/internal/sys/parallel"
)

// errRange says that a kind of number cannot represent this elimination.
var errRange = errors.New("elimination left the range of its numbers")

// arithmetic is a kind of number, whose zero value must be 0.
type arithmetic[T any] interface {
	// Weight converts an entry of the table of probabilities.
	Weight(prob uint32) T
	Add(x, y T) T
	// Normalize divides a row by its sum, which it returns.
	Normalize(row []T) T
	// AddAt adds src[i] to dst[at[i]].
	AddAt(dst []T, at []int32, src []T)
	// AddProduct adds m[i][k]·m[k][j] to m[i][j], for each pivot k in turn.
	AddProduct(m *matrix[T], rows, pivots, cols indexRange)
	// InRange reports whether these entries of the factors can be trusted.
	InRange(entries []T) bool
}

// factors is an eliminated system.
type factors[T any] struct {
	plan *ordering.Plan
	// entries holds, for each pivot with r later members in its front: the
	// pivot, the r+1 entries of its normalized row (the last is the exit), and
	// the r entries of its column.
	entries []T
	// roundings bounds the error of any solution, as in wide.Roundings.
	roundings int64
}

// Roundings charged to the factors. Changing a row by one rounding changes a
// solution by at most two.
const (
	perRowChange = 2
	// A step changes a row through the pivot's sum (2), a division, a product
	// and an addition.
	perUpdate = 5 * perRowChange
	// A substitution uses the pivot (2) and its normalized row (3).
	perPivot = 5
)

// transition is an entry of the system, between positions of the plan.
type transition struct {
	from, to int32
	prob     uint32
}

// A factoring is an elimination under way. Its workers write apart.
type factoring[T any] struct {
	*factors[T]
	numbers arithmetic[T]
	// transitions[start[p]:start[p+1]] are those whose first pivot is p.
	start       []int
	transitions []transition
	offsets     []int // of each front, in entries
}

func factorize[T any](ctx context.Context, numbers arithmetic[T], system *linear.System, plan *ordering.Plan, workers int) (*factors[T], error) {
	if err := huge.Afford(ctx, huge.Bytes[T](plan.Entries())+system.Bytes(24, 12)); err != nil {
		return nil, err
	}
	f := &factoring[T]{factors: &factors[T]{plan: plan}, numbers: numbers, offsets: make([]int, len(plan.Fronts)+1)}
	f.start, f.transitions = byFirstPivot(system, plan.Order)
	// Each transition is rounded once when converted, and once when added in.
	f.roundings = perRowChange * int64(system.States()+len(f.transitions))
	for i, front := range plan.Fronts {
		f.offsets[i+1] = f.offsets[i] + front.Entries()
		pivots, rest := int64(front.Pivots), int64(len(front.Members))-int64(front.Pivots)
		f.roundings += perPivot*pivots + perUpdate*(pivots*rest+pivots*(pivots-1)/2)
		f.roundings += perRowChange * rest // when the parent adds the update in
	}
	f.entries = huge.Make[T](f.offsets[len(plan.Fronts)])

	parts := independentSubtrees(plan, workers)
	left, eliminators := make([][]T, len(parts)), make([]*eliminator[T], max(1, min(workers, len(parts))))
	for i := range eliminators {
		eliminators[i] = &eliminator[T]{factoring: f, front: dense[T]{numbers: numbers, workers: 1}, local: make([]int32, system.States())}
	}
	err := parallel.Do(workers, len(parts), func(worker, part int) error {
		e := eliminators[worker]
		for i := parts[part].first; i < parts[part].end; i++ {
			if err := e.eliminate(ctx, i); err != nil {
				return err
			}
		}
		left[part], e.stack, e.updates = slices.Clone(e.stack), e.stack[:0], e.updates[:0]
		return nil
	})
	if err != nil {
		return nil, err
	}
	eliminators[0].front.workers = workers
	return f.factors, eliminators[0].finish(ctx, parts, left)
}

// byFirstPivot groups the transitions by whichever of their ends is eliminated first.
func byFirstPivot(system *linear.System, order []int32) (start []int, transitions []transition) {
	position := make([]int32, len(order))
	for i, state := range order {
		position[state] = int32(i)
	}
	each := func(visit func(first int32, t transition)) {
		for state, from := range position {
			targets, probs := system.Row(state)
			for k, target := range targets {
				if target == linear.Exit {
					visit(from, transition{from, linear.Exit, probs[k]})
				} else {
					visit(min(from, position[target]), transition{from, position[target], probs[k]})
				}
			}
		}
	}
	start = make([]int, len(order)+1)
	each(func(first int32, _ transition) { start[first+1]++ })
	for i := range order {
		start[i+1] += start[i]
	}
	next := slices.Clone(start)
	transitions = huge.Make[transition](len(system.Target))
	each(func(first int32, t transition) {
		transitions[next[first]] = t
		next[first]++
	})
	return start, transitions
}
