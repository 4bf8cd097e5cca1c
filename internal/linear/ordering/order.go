package ordering

import (
	"context"
	"errors"
	"slices"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/sys/huge"
)

// Budget limits a plan, and the search for it.
type Budget struct {
	Work    float64 // multiplications in the elimination
	Entries int     // of the factors
	Effort  int     // list entries that the search reads
}

// ErrBudget says that no plan was found within the budget.
var ErrBudget = errors.New("elimination would take too much time or memory")

// Sparse returns a plan in approximate minimum degree order.
func Sparse(ctx context.Context, system *linear.System, budget Budget) (*Plan, error) {
	if err := huge.Afford(ctx, system.Bytes(100, 12)); err != nil {
		return nil, err
	}
	g := undirected(system)
	order, err := minimumDegree(ctx, g, budget)
	if err != nil {
		return nil, err
	}
	return fronts(ctx, g, order, budget)
}

// cliqueWork is the work of eliminating this many states that all touch.
func cliqueWork(states int) float64 {
	n := float64(states)
	return n * n * n / 3
}

// graph is an undirected graph without loops or repeated edges.
type graph struct {
	start    []int
	adjacent []int32
}

func (g *graph) size() int { return len(g.start) - 1 }

func (g *graph) neighbors(v int32) []int32 { return g.adjacent[g.start[v]:g.start[v+1]] }

// undirected joins the states that have a transition between them, either way.
func undirected(system *linear.System) *graph {
	n := system.States()
	each := func(visit func(v, w int32)) {
		for v := range n {
			targets, _ := system.Row(v)
			for _, w := range targets {
				if w != linear.Exit {
					visit(int32(v), w)
				}
			}
		}
	}
	start := make([]int, n+1)
	each(func(v, w int32) { start[v+1]++; start[w+1]++ })
	for v := range n {
		start[v+1] += start[v]
	}
	end, adjacent := slices.Clone(start), huge.Make[int32](start[n])
	each(func(v, w int32) {
		adjacent[end[v]], adjacent[end[w]] = w, v
		end[v]++
		end[w]++
	})

	seenFrom := slices.Repeat([]int32{none}, n)
	kept := adjacent[:0]
	for v := range int32(n) {
		all := adjacent[start[v]:end[v]]
		start[v] = len(kept)
		for _, w := range all {
			if seenFrom[w] != v {
				seenFrom[w] = v
				kept = append(kept, w)
			}
		}
	}
	start[n] = len(kept)
	return &graph{start, kept}
}

// none stands for no vertex.
const none = -1
