package odds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/label"
	"github.com/odds/odds/search"
)

var errNoState = errors.New("stopped before the first state")

// An exploration is a group's chain, or as much of it as is known.
type exploration struct {
	*group
	system  system
	graph   *explorer.Graph
	model   logic.Model
	seconds float64
	pruned  bool     // the states that decide every property absorb
	lookout *lookout // once the exploration is over

	outcomeNames outcome.Names          // made when first needed
	detailedKeys map[string]outcome.Key // by name, for the outcomes that have a detail
}

func (g *group) explore(ctx context.Context) (*exploration, error) {
	start := time.Now()
	e, err := golang.Restarting(func() (*exploration, error) { return g.exploreOnce(ctx, false) })
	if errors.Is(err, errWorthPruning) {
		e, err = g.exploreOnce(ctx, true)
	}
	if err != nil {
		return nil, err
	}
	e.seconds = time.Since(start).Seconds()
	return e, nil
}

func (g *group) exploreOnce(ctx context.Context, pruned bool) (*exploration, error) {
	system, err := g.target.system(ctx, g.view)
	if err != nil {
		return nil, err
	}
	var meter meter
	limited, release := budget.WithHeap(ctx, g.baseHeap, func() int64 { return g.exploringAllowance(meter.counters.States()) })
	defer release()
	frontier, err := g.frontier()
	if err != nil {
		return nil, err
	}
	options := explorer.Options{
		Frontier:  frontier,
		Progress:  &meter.counters,
		MaxStates: g.stateLimit(),
		Workers:   cmp.Or(g.Workers, runtime.GOMAXPROCS(0)),
		Review: func(graph *explorer.Graph) error {
			e, err := g.over(system, graph)
			if err == nil {
				err = e.refuseIfHopeless(limited)
			}
			if ended(limited, err) {
				return nil // the explorer stops by itself
			}
			return err
		},
	}
	if !g.names.prism {
		options.Absorbing = func(state []byte) bool { return system.Holds(label.End, state) }
	}
	lookout := g.watchOver(limited, system, &meter, &options)
	if model, ok := system.(prismSystem); ok && pruned {
		model.Absorb(g.decided)
	} else if ok {
		g.considerPruning(system, &options)
	}
	stopMeter := meter.start(g.Progress)
	graph, err := explorer.Explore(limited, system, options)
	stopMeter()
	if err != nil {
		return nil, err
	}
	e, err := g.over(system, graph)
	if err != nil {
		return nil, err
	}
	if g.Record != nil {
		err = e.recordLast(ctx)
	}
	e.lookout, e.pruned = lookout, pruned
	return e, err
}

func (g *group) frontier() (search.Frontier, error) {
	switch {
	case g.Frontier != nil && !g.names.readWhole:
		return g.Frontier(), nil
	case g.names.readWhole || g.Search == "" && (g.names.prism || g.Exact && len(g.properties) == 0):
		return search.BreadthFirst(), nil // all of the chain is wanted
	}
	return search.New(g.Search, g.searchSettings())
}

// outOfBudget reports whether a budget or ctx ended the exploration.
func (e *exploration) outOfBudget() bool {
	return e.graph.Stopped() != nil && !errors.Is(e.graph.Stopped(), explorer.ErrEnough)
}

func (g *group) over(system system, graph *explorer.Graph) (*exploration, error) {
	if graph.Initial() == 0 {
		return nil, fmt.Errorf("%w: %w", errNoState, graph.Stopped())
	}
	chain, err := graph.Chain()
	if err != nil {
		return nil, err
	}
	e := &exploration{group: g, system: system, graph: graph}
	e.model = logic.Model{
		Chain: chain, State: graph.State, Observer: observer{system, g.job},
		Reward: func(index int) (dtmc.Reward, error) { return e.reward(g.names.Rewards[index]), nil },
	}
	return e, e.findInitial()
}

// ended reports whether err only says that ctx has ended.
func ended(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx)))
}

// solving returns the context for work on the chain. If ctx has already ended,
// that asked for the bounds so far, so the work goes on.
func (e *exploration) solving(ctx context.Context) (context.Context, context.CancelFunc) {
	cancel := context.CancelFunc(func() {})
	if errors.Is(context.Cause(ctx), budget.ErrTime) {
		ctx, cancel = context.WithTimeoutCause(context.WithoutCancel(ctx), budget.Grace(e.MaxTime), budget.ErrTime)
	} else if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, release := budget.WithHeap(ctx, e.baseHeap, func() int64 { return e.MaxMemory })
	return ctx, func() { release(); cancel() }
}

// newReport says what the exploration itself found.
func (e *exploration) newReport() *Report {
	report := e.emptyReport()
	report.States, report.Transitions, report.Chains = e.graph.Len(), e.graph.Transitions(), 1
	report.Notes, report.Assumptions = append(report.Notes, e.system.Notes()...), append(report.Assumptions, e.system.Assumptions()...)
	report.Seconds.Explore = e.seconds
	e.noteUnused(report)
	if e.pruned {
		report.note("the model was not explored beyond the states that decide every property")
	}
	if cause := e.graph.Stopped(); cause != nil {
		if errors.Is(cause, explorer.ErrStateLimit) && e.stateLimit() != e.MaxStates {
			cause = budget.ErrMemory
		}
		report.note("exploration stopped at %d states: %s", e.graph.Len(), explainStop(cause))
		if e.outOfBudget() || e.graph.Len() >= search.Large {
			e.noteSpread(report)
		}
	}
	return report
}

// explain words an error of work that ctx may have ended.
func explain(ctx context.Context, err error) string {
	if ended(ctx, err) {
		return budget.Why(ctx)
	}
	return err.Error()
}

func explainStop(cause error) string {
	switch {
	case errors.Is(cause, explorer.ErrStateLimit):
		return "--max-states allows no more"
	case errors.Is(cause, explorer.ErrEnough):
		return "the rest cannot change the answer by more than the precision"
	case errors.Is(cause, context.Canceled):
		return "interrupted"
	}
	return cause.Error()
}
