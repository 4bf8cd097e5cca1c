package dtmc

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/odds/odds/dtmc/internal/certify"
	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/gth"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/num/wide"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, and may choose another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// method forces one way of solving on every component, whatever its size.
type method struct {
	name  string
	solve func(context.Context, *network) ([]Value, error)
	exact bool
	// iterative methods may give wide intervals on stiff chains.
	iterative bool
}

type elimination[W, V any] func(context.Context, *linear.System, *ordering.Plan, []W, []V) error

func planned[W, V any](dense bool, solve elimination[W, V]) func(context.Context, *linear.System, []W, []V) error {
	return func(ctx context.Context, system *linear.System, weights []W, mass []V) error {
		if dense {
			return solve(ctx, system, ordering.Dense(system.States()), weights, mass)
		}
		p, err := ordering.Sparse(ctx, system, feasible(system))
		if err != nil {
			return err
		}
		return solve(ctx, system, p, weights, mass)
	}
}

func eliminating(dense bool, eliminate func(context.Context, *linear.System, *ordering.Plan, []wide.Float, int) (*gth.Elimination, error)) boundMethod {
	return planned(dense, func(ctx context.Context, system *linear.System, p *ordering.Plan, weights []wide.Float, mass []wide.Interval) error {
		e, err := eliminate(ctx, system, p, weights, 1)
		if err != nil {
			return err
		}
		return e.Visits(ctx, system.Backward, mass)
	})
}

func iterating(ctx context.Context, system *linear.System, weights []wide.Float, mass []wide.Interval) error {
	return certify.Iterate(ctx, system, weights, mass, 1)
}

func factorizing(ctx context.Context, system *linear.System, weights []wide.Float, mass []wide.Interval) error {
	if system.States() <= 128 && certify.Direct(system, weights, mass, narrow/100) {
		return nil
	}
	return eliminating(false, gth.Eliminate)(ctx, system, weights, mass)
}

func bounding(name string, visits boundMethod) method {
	return method{name: name, iterative: name == "iteration", solve: func(ctx context.Context, n *network) ([]Value, error) {
		return n.solveInIntervals(ctx, visits)
	}}
}

func exactly(name string, visits exactMethod) method {
	return method{name: name, exact: true, solve: func(ctx context.Context, n *network) ([]Value, error) {
		return n.solveExactly(ctx, visits)
	}}
}

var methods = []method{
	bounding("dense", eliminating(true, gth.Eliminate)),
	bounding("sparse", eliminating(false, gth.Eliminate)),
	bounding("dense wide", eliminating(true, gth.EliminateWide)),
	bounding("sparse wide", eliminating(false, gth.EliminateWide)),
	bounding("iteration", iterating),
	bounding("LU, or else elimination", factorizing),
	exactly("rational", planned(false, gth.VisitsRational)),
	exactly("dense lifted", planned(true, gth.VisitsLifted)),
	exactly("sparse lifted", planned(false, gth.VisitsLifted)),
	{name: "iteration then elimination", solve: func(ctx context.Context, n *network) ([]Value, error) {
		nothing := func(*linear.System) ordering.Budget { return ordering.Budget{} }
		return n.solveTo(ctx, verdicts, narrow/4, &chooser{budget: nothing, cache: new(Cache)})
	}},
}

const narrow = 1e-9

func (m method) until(t reporter, chain model, from int) Value {
	t.Helper()
	n, err := chain.analyzeUntil(context.Background(), from, everywhere(chain.Chain), chain.goal)
	if err != nil {
		t.Fatalf("%v", err)
	}
	values, err := m.solve(context.Background(), n)
	if err != nil {
		t.Fatalf("%s: %v", m.name, err)
	}
	if m.exact && !n.support().Unexplored && values[success].Exact == nil {
		t.Fatalf("%s gave no exact value", m.name)
	}
	return values[success]
}

func always(int) bool { return true }

func TestMethodsOnRandomChains(t *testing.T) {
	for _, c := range []struct {
		name      string
		states    int
		exponents []int64
	}{
		{"mild", 40, []int64{0}},
		{"stiff", 20, []int64{9, 30}},
		{"underflowing", 9, []int64{80, 150, 160, 330}},
	} {
		t.Run(c.name, rapid.MakeCheck(func(t *rapid.T) {
			chain := randomChain(t, c.states, c.exponents)
			from := chain.States() - 1
			least := plainUntil(chain, from, always, func(s int) bool { return s == 0 })
			most := plainUntil(chain, from, always, func(s int) bool { return s == 0 || chain.unexplored(int32(s)) })
			for _, m := range methods {
				t.Log(m.name)
				got := m.until(t, model{chain, setOf(chain.States(), 0)}, from)
				switch {
				case m.iterative && c.name != "mild":
					checkBounds(t, got.Interval, least, most, anyWidth)
				case m.iterative:
					checkBounds(t, got.Interval, least, most, defaultPrecision)
				default:
					checkBounds(t, got.Interval, least, most, narrow)
				}
				if got.Exact != nil && (got.Exact.Cmp(least) != 0 || got.Exact.Cmp(most) != 0) {
					t.Fatalf("exact value %v, want [%v, %v]", got.Exact, least, most)
				}
			}
		}))
	}
}

// These are large enough for several panels, fronts with many children, and hubs.
func TestMethodsOnClosedForms(t *testing.T) {
	third := big.NewRat(1, 3)
	for _, c := range []struct {
		name  string
		model model
		want  *big.Rat
	}{
		{"ruin", ruin(30, 100, 1), big.NewRat(3, 10)},
		{"biased ruin", ruin(20, 120, 3), ruinAnswer(20, 120, 3)},
		{"grid", box(18, 2), big.NewRat(1, 4)},
		{"cube", box(6, 3), big.NewRat(1, 6)},
		{"cylinder", cylinder(2, 12, 5, 3), ruinAnswer(2, 12, 5)},
		{"trap", trap(100), big.NewRat(7, 10)},
		{"hub", hub(300), third},
		{"rings", rings(20), third},
		{"complete", complete(70), third},
		{"stiff expander", expander(48, 1e17), third},
		{"hypercube", hypercube(6, 1000), hypercubeAnswer(6, 1000)},
		{"shuffling", shuffling(5), third},
		{"rejection", rejection(8, 10), third},
	} {
		for _, m := range methods {
			t.Run(c.name+"/"+m.name, func(t *testing.T) {
				checkValue(t, m.until(t, c.model, 0), c.want, narrow)
			})
		}
	}
}

// Chains too large for the plain oracle are checked against lifting, which
// proves its answer by substitution.
func TestMethodsAgreeOnLargerChains(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		const n = 300
		reach := []int{4, 20, n}[seed%3]
		chain := explore(n/2, func(s int, move func(int, int64)) bool {
			for i := 0; i < 4 && 0 < s && s < n; i++ {
				move(max(0, min(n, s+(1-i%2*2)*(1+random.IntN(reach)))), 1+random.Int64N(9))
			}
			return s == n
		})
		want := exactly("", exactVisits).until(t, chain, 0).Exact
		for _, m := range methods {
			if !m.exact {
				t.Run(fmt.Sprint(seed, "/", m.name), func(t *testing.T) {
					checkValue(t, m.until(t, chain, 0), want, narrow)
				})
			}
		}
	}
}

// Sweeps alone leave the far end of this chain wrong by many orders of magnitude.
func TestIterationReachesTinyAnswers(t *testing.T) {
	got := bounding("iteration", iterating).until(t, cylinder(10, 310, 3, 6), 0)
	checkValue(t, got, ruinAnswer(10, 310, 3), narrow)
}

// Two wells, each left once in 10^60 steps, are more than iteration can certify.
func TestFailedIterationStaysTrue(t *testing.T) {
	chain := explore(0, func(s int, move func(int, int64)) bool {
		const well, end = 10, 20
		if s == end || s == -end {
			return s == end
		}
		inward, outward := int64(1e6), int64(1)
		if max(s, -s) < well {
			inward, outward = outward, inward
		}
		switch {
		case s == 0:
			move(1, 1)
			move(-1, 1)
		case s > 0:
			move(s-1, inward)
			move(s+1, outward)
		default:
			move(s+1, inward)
			move(s-1, outward)
		}
		return false
	})
	half := big.NewRat(1, 2)
	for _, m := range methods {
		got := m.until(t, chain, 0)
		if !m.iterative {
			checkValue(t, got, half, narrow)
			continue
		}
		checkValue(t, got, half, anyWidth)
		if got.Upper-got.Lower < narrow {
			t.Errorf("iteration found %v, so this chain no longer tests its failure", got.Interval)
		}
	}
}

// countdown is a context that ends after some looks at it.
type countdown struct {
	context.Context
	looks int
}

func (c *countdown) Err() error {
	c.looks--
	if c.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestMethodsStopWheneverCanceled(t *testing.T) {
	chain := box(8, 2)
	n, err := chain.analyzeUntil(t.Context(), 0, everywhere(chain.Chain), chain.goal)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range methods {
		for looks := 0; ; looks += 1 + looks/8 {
			ctx := &countdown{t.Context(), looks}
			values, err := m.solve(ctx, n)
			if ctx.looks >= 0 && looks > 0 && err == nil {
				checkValue(t, values[success], big.NewRat(1, 4), narrow)
				break
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("%s, canceled after %d looks: error %v", m.name, looks, err)
			}
			if !m.exact {
				checkValue(t, values[success], big.NewRat(1, 4), anyWidth)
			}
		}
	}
}

// One run in ten enters a long ruin, which a canceled query has no time for.
func TestCanceledQueriesKeepWhatTheyHad(t *testing.T) {
	const start, coin, goal = -1, -2, 100
	m := explore(start, func(s int, move func(int, int64)) bool {
		switch {
		case s == start:
			move(goal/2, 1)
			move(coin, 9)
		case s == coin:
			move(0, 2)
			move(goal, 1)
		case 0 < s && s < goal:
			move(s-1, 1)
			move(s+1, 1)
		}
		return s == goal
	})
	narrowed := 0
	for looks := 0; ; looks++ {
		got, err := m.Until(&countdown{t.Context(), looks}, 0, everywhere(m.Chain), m.goal, Options{})
		checkValue(t, got, big.NewRat(35, 100), anyWidth)
		if err == nil {
			break
		}
		if got.Upper-got.Lower < 0.1+narrow {
			narrowed++
		} else if looks > 1 { // graph analysis is over
			t.Fatalf("after %d looks: %v", looks, got.Interval)
		}
	}
	if narrowed == 0 {
		t.Error("no query was canceled while it solved")
	}
}
