package dtmc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/odds/odds/dtmc/internal/certify"
	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/gth"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/num/rational"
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
func feasible(*linear.System) ordering.Budget {
	return ordering.Budget{Work: 1e12, Entries: 1 << 29, Effort: math.MaxInt32}
}

// cheap is the budget within which elimination is preferred to iteration. That
// takes passes over the transitions, and the more, the deeper the component is.
// Its cost is put at about twice what it is at best, since it can fail.
func cheap(system *linear.System) ordering.Budget {
	const workPerTransition, workPerLevel, mostLevels = 4000, 200, 1000
	budget, transitions := feasible(system), float64(len(system.Target))
	budget.Work = min(budget.Work, 1e8+transitions*float64(workPerTransition+workPerLevel*min(system.Depth(), mostLevels)))
	budget.Effort = int(min(float64(budget.Effort), 1e7+30*transitions))
	return budget
}

func plan(ctx context.Context, system *linear.System, budget ordering.Budget) (*ordering.Plan, error) {
	if system.States() <= denseStates {
		return ordering.Dense(system.States()), nil
	}
	return ordering.Sparse(ctx, system, budget)
}

// suitsLU reports whether dense LU is about as fast as finding an order and
// eliminating, as BenchmarkComponent measures. Up to this size gonum starts no goroutine.
func suitsLU(system *linear.System) bool {
	const mostStates, entriesPerTransition = 128, 16
	n := system.States()
	return denseStates < n && n <= mostStates && n*n <= entriesPerTransition*len(system.Target)
}

// A chooser picks the method for each component of one solve: LU for those that suit
// it, elimination for those that fit a budget, and iteration for the rest.
type chooser struct {
	budget   func(*linear.System) ordering.Budget
	workers  int
	lumper   *lumper
	cache    *Cache
	checked  bool // the cache is for these weights
	iterated bool

	tolerance float64         // the relative width that LU may add for each state; 0 rules it out
	met       map[uint32]bool // checksums of the components that LU has been given
}

// quickChooser returns the chooser for the first attempt on a chain.
func quickChooser(chain *Chain, options Options, l *lumper) *chooser {
	// Widths add up along a path, so LU takes at most an eighth of the precision in all.
	const usualTolerance = 1e-13
	tolerance := min(usualTolerance, options.precision()/8/float64(chain.States()))
	return &chooser{
		budget: cheap, workers: options.Workers, lumper: l, cache: cmp.Or(options.Cache, new(Cache)),
		tolerance: tolerance, met: map[uint32]bool{},
	}
}

// thorough returns the chooser for when iteration has missed the precision. It
// has its own cache, or a later query's method would depend on this one.
func (c *chooser) thorough() *chooser {
	return &chooser{budget: feasible, workers: c.workers, cache: new(Cache)}
}

// visits is a boundMethod.
func (c *chooser) visits(ctx context.Context, system *linear.System, weights []wide.Float, mass []wide.Interval) error {
	if err := c.lumper.consider(system, lumpStates); err != nil {
		return err
	}
	if c.solveByLU(system, weights, mass) {
		return nil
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
			return certify.Iterate(ctx, system, weights, mass, c.workers)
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

// solveByLU reports whether it has solved a component. One that comes again is left to
// elimination, whose factors are kept and need no certificate. That is judged within
// this solve, since what the cache holds must change no answer.
func (c *chooser) solveByLU(system *linear.System, weights []wide.Float, mass []wide.Interval) bool {
	if c.tolerance == 0 || !suitsLU(system) {
		return false
	}
	checksum := crc32.ChecksumIEEE(c.cache.keyOf(system))
	if c.met[checksum] {
		return false
	}
	c.met[checksum] = true
	return certify.Direct(system, weights, mass, c.tolerance*float64(system.States()))
}

// exactVisits is the exactMethod that chooses between fractions and lifting.
func exactVisits(ctx context.Context, system *linear.System, fractions, mass []rational.Number) error {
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
