package main

import (
	"context"
	"sort"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
	"github.com/odds/odds/search"
)

// An example is a call, and the unexplored probability to get down to.
type example struct {
	dir, call string // dir is relative to the module
	bound     float64
}

var examples = []example{
	{"examples/lazyselect", "Rounds(9, 5)", 1e-6},
	{"bench/searches/programs", "Tandem()", 1e-6},
	{"bench/searches/programs", "Collect(6)", 1e-6},
	{"bench/searches/programs", "Collect(8)", 1e-6},
	{"bench/searches/programs", "Retry()", 1e-6},
	{"bench/searches/programs", "Typos()", 1e-6},
	{"examples/quicksort", "Comparisons(9)", 1e-2},
}

// A subject is an example that is loaded.
type subject struct {
	example
	program *golang.Program
}

func (e example) load(ctx context.Context, module string) (subject, error) {
	loaded, err := golang.Load(ctx, program.Config{Dir: module, Target: "./" + e.dir, Call: e.call})
	return subject{e, loaded}, err
}

// A run is one search of a subject.
type run struct {
	subject
	search string
	seed   uint64
}

func (r run) explore(ctx context.Context, options explorer.Options) (*explorer.Graph, error) {
	frontier, err := search.New(r.search, search.Settings{Seed: r.seed, Temperature: search.DefaultTemperature, Epsilon: search.DefaultEpsilon})
	if err != nil {
		return nil, err
	}
	system, err := r.program.System(ctx, target.View{})
	if err != nil {
		return nil, err
	}
	options.Frontier = frontier
	options.Absorbing = func(state []byte) bool { return system.Holds(label.End, state) }
	return explorer.Explore(ctx, system, options)
}

// unexplored solves for the probability of not having ended within the graph.
func unexplored(ctx context.Context, graph *explorer.Graph) (float64, error) {
	chain, err := graph.Chain()
	if err != nil {
		return 0, err
	}
	_, rest, err := chain.Absorption(ctx, 0, 1, func(int) int { return 0 }, dtmc.Options{})
	return rest.Upper, err
}

// A point says how much was unexplored at a number of states.
type point struct {
	states     int
	unexplored float64
}

// trace solves each time the transitions have grown by a share, until the bound
// is reached or there are limit states.
func (r run) trace(ctx context.Context, limit int, growth float64) ([]point, error) {
	var points []point
	record := func(graph *explorer.Graph) error {
		rest, err := unexplored(ctx, graph)
		points = append(points, point{graph.Len(), rest})
		return err
	}
	graph, err := r.explore(ctx, explorer.Options{
		MaxStates:       limit,
		FirstCheckpoint: explorer.Due{States: 1},
		Checkpoint: func(c *explorer.Checkpoint) (explorer.Due, error) {
			err := record(c.Graph())
			if err == nil && points[len(points)-1].unexplored <= r.bound {
				err = explorer.ErrEnough
			}
			return explorer.Due{Transitions: 1 + int(float64(c.Transitions)*(1+growth))}, err
		},
	})
	if err == nil {
		err = record(graph)
	}
	return points, err
}

// reaches reports whether the run gets down to the bound within limit states.
func (r run) reaches(ctx context.Context, limit int) (bool, error) {
	graph, err := r.explore(ctx, explorer.Options{MaxStates: limit})
	if err != nil {
		return false, err
	}
	rest, err := unexplored(ctx, graph)
	return rest <= r.bound, err
}

// needs returns the fewest states with which the run reaches the bound, or 0 if
// limit is too few.
func (r run) needs(ctx context.Context, limit int) (int, error) {
	points, err := r.trace(ctx, limit, 0.1)
	if err != nil || points[len(points)-1].unexplored > r.bound {
		return 0, err
	}
	tooFew := 0
	for _, p := range points {
		if p.unexplored > r.bound {
			tooFew = p.states - 1
		}
	}
	more := sort.Search(points[len(points)-1].states-tooFew, func(i int) bool {
		reached := true
		if err == nil {
			reached, err = r.reaches(ctx, tooFew+1+i)
		}
		return reached
	})
	return tooFew + 1 + more, err
}
