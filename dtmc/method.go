package dtmc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/odds/odds/dtmc/internal/gth"
	"github.com/odds/odds/dtmc/internal/iterate"
	"github.com/odds/odds/dtmc/internal/ordering"
	"github.com/odds/odds/dtmc/internal/sparse"
	"github.com/odds/odds/internal/num/wide"
)

const (
	// A component up to this size is one dense front: an order would cost more than it saves.
	denseStates = 16
	// A component up to this size is solved exactly in fractions, without lifting.
	rationalStates = 4
)

// ErrTooLarge is the cause of refusing an exact query that would pass the limits
// on time or memory.
var ErrTooLarge = errors.New("an exact answer is out of reach")

// feasible is the most that one elimination may take: some minutes, and 4 GiB of float64s.
func feasible(*sparse.System) ordering.Budget {
	return ordering.Budget{Work: 1e12, Entries: 1 << 29, Effort: math.MaxInt32}
}

// cheap is the budget within which elimination is preferred to iteration. That
// takes passes over the transitions, and the more, the deeper the component is.
// Its cost is put at about twice what it is at best, since it can fail.
func cheap(system *sparse.System) ordering.Budget {
	const workPerTransition, workPerLevel, mostLevels = 4000, 200, 1000
	budget, transitions := feasible(system), float64(len(system.Target))
	budget.Work = min(budget.Work, 1e8+transitions*float64(workPerTransition+workPerLevel*min(system.Depth(), mostLevels)))
	budget.Effort = int(min(float64(budget.Effort), 1e7+30*transitions))
	return budget
}

func plan(ctx context.Context, system *sparse.System, budget ordering.Budget) (*ordering.Plan, error) {
	if system.States() <= denseStates {
		return ordering.Dense(system.States()), nil
	}
	return ordering.Sparse(ctx, system, budget)
}

// chooser eliminates the components that fit a budget, and iterates on the rest.
type chooser struct {
	budget   func(*sparse.System) ordering.Budget
	workers  int
	lumper   *lumper
	cache    *Cache
	checked  bool // the cache is for these weights
	iterated bool
}

func quickChooser(options Options, l *lumper) *chooser {
	return &chooser{budget: cheap, workers: options.Workers, lumper: l, cache: cmp.Or(options.Cache, new(Cache))}
}

// thorough returns the chooser for when iteration has missed the precision. It
// has its own cache, or a later query's method would depend on this one.
func (c *chooser) thorough() *chooser {
	return &chooser{budget: feasible, workers: c.workers, cache: new(Cache)}
}

// visits is a boundMethod.
func (c *chooser) visits(ctx context.Context, system *sparse.System, weights []wide.Float, mass []wide.Interval) error {
	if err := c.lumper.consider(system, lumpStates); err != nil {
		return err
	}
	if !c.checked {
		c.cache.use(weights)
		c.checked = true
	}
	elimination := c.cache.find(system)
	if elimination == nil {
		p, err := plan(ctx, system, c.budget(system))
		if errors.Is(err, ordering.ErrBudget) {
			c.iterated = true
			return iterate.Visits(ctx, system, weights, mass, c.workers)
		}
		if err != nil {
			return err
		}
		if elimination, err = gth.Eliminate(ctx, system, p, weights, c.workers); err != nil {
			return err
		}
		c.cache.keep(system, elimination)
	}
	return elimination.Visits(ctx, system.Backward, mass)
}

// exactVisits is the exactMethod that chooses between fractions and lifting.
func exactVisits(ctx context.Context, system *sparse.System, fractions, mass []*big.Rat) error {
	solve := gth.VisitsLifted
	if system.States() <= rationalStates {
		solve = gth.VisitsRational
	}
	p, err := plan(ctx, system, feasible(system))
	if err == nil {
		err = solve(ctx, system, p, fractions, mass)
	}
	if errors.Is(err, ordering.ErrBudget) {
		return fmt.Errorf("%w: a component has %d states: %w", ErrTooLarge, system.States(), err)
	}
	return err
}
