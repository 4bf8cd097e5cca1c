package logic

import (
	"context"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/logic/ltl"
	"github.com/odds/odds/label"
)

// A Solver is all that the checker knows of a model's transitions. Its queries
// mean what those of the same names mean in package dtmc.
type Solver interface {
	States() int
	// Explored reports whether a state's transitions are known.
	Explored(state int) bool
	// CheckReward returns an error unless a reward fits the model.
	CheckReward(reward dtmc.Reward) error

	// These answer for every state that a run may start from.

	Total(ctx context.Context, run Run, options dtmc.Options) (dtmc.Vector, error)
	LongRun(ctx context.Context, run Run, options dtmc.Options) (dtmc.Vector, error)
	After(ctx context.Context, run Run, steps int64, final dtmc.Vector, options dtmc.Options) (dtmc.Vector, error)
	Cumulative(ctx context.Context, run Run, steps int64, options dtmc.Options) (dtmc.Vector, error)
	Cyclic(ctx context.Context, run Run) (bool, error)

	// These answer for one state, and return true bounds even with an error.

	Until(ctx context.Context, from int, stay, goal *label.Set, options dtmc.Options) (dtmc.Value, error)
	Globally(ctx context.Context, from int, stay *label.Set, options dtmc.Options) (dtmc.Value, error)

	// Product reduces a formula to reaching a set, in a larger model that has a Solver of its own.
	Product(ctx context.Context, goal ltl.Goal) (Solver, *ltl.Product, error)
}

// A Run starts in From, and moves until it leaves Moving or meets an unexplored state.
type Run struct {
	From, Moving *label.Set
	Reward       dtmc.Reward // paid at each move; no amount may be negative
	Payoff       dtmc.Vector // paid at the state where the run stops
}

// ChainSolver returns the Solver of a Markov chain.
func ChainSolver(chain *dtmc.Chain) Solver { return chainSolver{chain} }

type chainSolver struct{ *dtmc.Chain }

func (s chainSolver) Explored(state int) bool { return s.RowStart[state] < s.RowStart[state+1] }

func (s chainSolver) CheckReward(reward dtmc.Reward) error { return reward.Validate(s.Chain) }

func (s chainSolver) on(run Run) dtmc.Run {
	return dtmc.Run{Chain: s.Chain, From: run.From, Moving: run.Moving, Reward: run.Reward, Payoff: run.Payoff}
}

func (s chainSolver) Total(ctx context.Context, run Run, options dtmc.Options) (dtmc.Vector, error) {
	return s.on(run).Total(ctx, options)
}

func (s chainSolver) LongRun(ctx context.Context, run Run, options dtmc.Options) (dtmc.Vector, error) {
	return s.on(run).LongRun(ctx, options)
}

func (s chainSolver) After(ctx context.Context, run Run, steps int64, final dtmc.Vector, options dtmc.Options) (dtmc.Vector, error) {
	return s.on(run).After(ctx, steps, final, options)
}

func (s chainSolver) Cumulative(ctx context.Context, run Run, steps int64, options dtmc.Options) (dtmc.Vector, error) {
	return s.on(run).Cumulative(ctx, steps, options)
}

func (s chainSolver) Cyclic(ctx context.Context, run Run) (bool, error) { return s.on(run).Cyclic(ctx) }

func (s chainSolver) Product(ctx context.Context, goal ltl.Goal) (Solver, *ltl.Product, error) {
	chain, product, err := goal.OnChain(ctx, s.Chain)
	return chainSolver{chain}, product, err
}
