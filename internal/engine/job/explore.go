package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/logic/solver"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/search"
)

var ErrNoState = errors.New("stopped before the first state")

// An Exploration is a group's chain, or as much of it as is known.
type Exploration struct {
	*Group
	System target.System
	Graph  *explorer.Graph
	// Transitions are those of Graph, as the solvers take them.
	Transitions *sparse.Model
	// Model is the graph as the checker sees it.
	Model logic.Model

	jumps   *dtmc.Chain // made when first needed
	seconds float64
	pruned  bool            // the states that decide every property absorb
	anytime *anytime        // once the exploration is over
	tally   *explorer.Tally // by state, if the others were forgotten

	outcomeNames outcome.Names          // made when first needed
	detailedKeys map[string]outcome.Key // by name, for the outcomes that have a detail
}

// Explore builds the chain, as far as the answers need and the budgets allow.
func (g *Group) Explore(ctx context.Context) (*Exploration, error) {
	if e := g.reuse(); e != nil {
		return e, nil
	}
	start := time.Now()
	pruned := false
	g.mostWasted = 0
	e, err := target.Restarting(func() (*Exploration, error) {
		e, err := g.exploreOnce(ctx, pruned)
		switch {
		case errors.Is(err, errWorthPruning):
			pruned = true
		case errors.Is(err, target.ErrEndless):
			g.endless = true
		default:
			return e, err
		}
		return nil, target.ErrRestart
	})
	if err != nil {
		return nil, err
	}
	e.seconds = time.Since(start).Seconds()
	g.keep(e)
	return e, nil
}

// Once a restart has wasted some states, the next system may scout half as many.
const worthScouting, mostScouted = 256, 1024

func (g *Group) exploreOnce(ctx context.Context, pruned bool) (*Exploration, error) {
	view := g.View
	view.Exact, view.AnnouncesEndless = g.Exact, !g.Exact && !g.endless && g.Search == "" && g.Frontier == nil
	if pruned {
		view.Absorb = g.decided
	} else if g.mostWasted >= worthScouting {
		view.Scouts = min(g.mostWasted/2, mostScouted)
	}
	system, err := g.Target.System(ctx, view)
	if err != nil {
		return nil, err
	}
	return g.run(ctx, system, pruned, nil)
}

// A Steer chooses the order of an exploration, and when it stops. Its context ends with the budgets.
type Steer func(ctx context.Context, options *explorer.Options)

// ExploreSystem explores a system that the caller made for View. If steer is nil, it goes
// on until the answers are good enough.
func (g *Group) ExploreSystem(ctx context.Context, system target.System, steer Steer) (*Exploration, error) {
	return g.run(ctx, system, false, steer)
}

func (g *Group) run(ctx context.Context, system target.System, pruned bool, steer Steer) (e *Exploration, err error) {
	var meter meter
	limited, release := budget.WithHeap(ctx, g.baseHeap, func() int64 { return g.exploringAllowance(meter.counters.States()) })
	defer release()
	options := explorer.Options{
		Progress:  &meter.counters,
		MaxStates: g.stateLimit(),
		Workers:   cmp.Or(g.Workers, runtime.GOMAXPROCS(0)),
		Absorbing: g.Absorbing(system),
	}
	var solver *anytime
	if steer != nil {
		steer(limited, &options)
	} else {
		if options.Frontier, err = g.NewFrontier(); err != nil {
			return nil, err
		}
		options.Review = func(graph *explorer.Graph) error { return g.review(limited, system, graph) }
		solver = g.solveAlong(limited, system, &meter, &options)
		if !pruned {
			g.considerPruning(system, &options)
		}
	}
	stopMeter := meter.start(g.Progress)
	graph, err := explorer.Explore(limited, system, options)
	stopMeter()
	if errors.Is(err, target.ErrRestart) {
		g.mostWasted = max(g.mostWasted, meter.counters.States())
	}
	if err != nil {
		return nil, err
	}
	if e, err = g.Over(system, graph); err != nil {
		return nil, err
	}
	if g.Record != nil && !g.View.Counts {
		err = e.recordLast(ctx)
	}
	e.anytime, e.pruned = solver, pruned
	return e, err
}

// Absorbing returns the test for states in which a run has ended, or nil if runs have no outcomes.
func (g *Group) Absorbing(system target.System) func(state []byte) bool {
	if !g.Names.Outcomes || slices.Contains(g.View.Labels, label.Leak) { // which shows only after the end
		return nil
	}
	return func(state []byte) bool { return system.Holds(label.End, state) }
}

// review ends an exploration whose refused paths already rule out an answer.
func (g *Group) review(ctx context.Context, system target.System, graph *explorer.Graph) error {
	e, err := g.Over(system, graph)
	if err == nil {
		err = e.RefuseIfHopeless(ctx)
	}
	if budget.Ended(ctx, err) {
		return nil // the explorer stops by itself
	}
	return err
}

// NewFrontier returns the search that the options ask for.
func (g *Group) NewFrontier() (search.Frontier, error) {
	switch {
	case g.Frontier != nil && !g.Names.Listed:
		return g.Frontier(), nil
	case g.Names.Listed || g.Search == "" && (g.Names.Finite || g.Exact && len(g.Asked) == 0):
		return search.BreadthFirst(), nil // all of the chain is wanted
	case g.endless:
		return search.New("flow", g.searchSettings())
	}
	return search.New(g.Search, g.searchSettings())
}

// Seconds returns how long the exploration took.
func (e *Exploration) Seconds() float64 { return e.seconds }

// OutOfBudget reports whether a budget or ctx ended the exploration.
func (e *Exploration) OutOfBudget() bool {
	return e.Graph.Stopped() != nil && !errors.Is(e.Graph.Stopped(), explorer.ErrEnough)
}

// Over views a graph, which may still be growing, as an exploration.
func (g *Group) Over(system target.System, graph *explorer.Graph) (*Exploration, error) {
	if graph.Initial() == 0 {
		return nil, fmt.Errorf("%w: %w", ErrNoState, graph.Stopped())
	}
	if err := system.Review(graph); err != nil {
		return nil, err
	}
	e := &Exploration{Group: g, System: system, Graph: graph, Transitions: graph.Model()}
	e.Model = logic.Model{
		Solver: solver.New(e.Transitions, e.fairness()), State: graph.State, Observer: g.Observe(system),
		Reward: func(index int) (dtmc.Reward, error) { return e.Reward(g.Names.Rewards[index]), nil },
	}
	e.findInitial()
	return e, nil
}

// SolvingContext returns the context for work on the chain. If ctx has already ended,
// that asked for the bounds so far, so the work goes on.
func (e *Exploration) SolvingContext(ctx context.Context) (context.Context, context.CancelFunc) {
	cancel := context.CancelFunc(func() {})
	if errors.Is(context.Cause(ctx), budget.ErrTime) {
		ctx, cancel = context.WithTimeoutCause(context.WithoutCancel(ctx), budget.Grace(e.MaxTime), budget.ErrTime)
	} else if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, release := budget.WithHeap(ctx, e.baseHeap, func() int64 { return e.MaxMemory })
	return ctx, func() { release(); cancel() }
}

// findInitial tells the model where runs begin.
func (e *Exploration) findInitial() {
	initial := e.System.InitialStates(e.Graph)
	e.Model.Initial, e.Model.OwnUnexplored = initial[0], slices.Contains(e.System.Labels(), label.Unexplored)
	if len(initial) > 1 {
		e.Model.Initials = label.NewSet(e.Graph.Len())
		for _, state := range initial {
			e.Model.Initials.Add(state)
		}
	}
}
