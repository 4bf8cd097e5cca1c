package dtmc

import (
	"context"
	"errors"

	"github.com/odds/odds/dtmc/internal/lump"
	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/num/rational"
	"github.com/odds/odds/internal/sparse"
)

// errLumped abandons a solve, since a far smaller chain has the same answers.
var errLumped = errors.New("the chain has been lumped")

const (
	leastRounds, mostRounds = 8, 64
	// A component is too small to lump for below these many states.
	lumpStates, exactLumpStates = 2000, 64
	// roundsPerPass is about what a tangled component costs, in rounds of
	// lumping over as many transitions.
	roundsPerPass = 2000
)

// A lumper watches the components of a solve. At one that will be costly, it
// spends as much on trying to lump the whole chain.
type lumper struct {
	transitions int // of the chain
	// attempt returns lump.ErrNoGain, or nil once it has kept a quotient.
	attempt func(rounds int) error
	tried   int // rounds, in the latest attempt
}

// consider returns errLumped, or nil to go on. A nil lumper always goes on.
func (l *lumper) consider(system *linear.System, leastStates int) error {
	if l == nil || system.States() < leastStates {
		return nil
	}
	rounds := int(min(mostRounds, roundsPerPass*float64(len(system.Target))/float64(l.transitions)))
	// A round looks one step further, so a deep component would use them all up.
	if rounds < max(leastRounds, 2*l.tried) || system.Depth() > rounds {
		return nil
	}
	l.tried = rounds
	return l.try(rounds)
}

// considerSteps is consider for a step bound. Rounds cost much less than steps
// only where rows are long.
func (l *lumper) considerSteps(c *Chain, steps int64) error {
	const longRow, roundsPerStep = 16, 2
	if l == nil || steps < leastRounds || c.States() < lumpStates || len(c.Target) < longRow*c.States() {
		return nil
	}
	return l.try(roundsPerStep * int(min(steps, mostRounds/roundsPerStep)))
}

func (l *lumper) try(rounds int) error {
	switch err := l.attempt(rounds); {
	case err == nil:
		return errLumped
	case errors.Is(err, lump.ErrNoGain):
		return nil
	default:
		return err
	}
}

// exactVisits is the exactMethod that may lump instead.
func (l *lumper) exactVisits(ctx context.Context, system *linear.System, fractions, mass []rational.Number) error {
	if err := l.consider(system, exactLumpStates); err != nil {
		return err
	}
	return exactVisits(ctx, system, fractions, mass)
}

// quotient refines a partition, and returns the chain of its classes. A moving
// class has its leader's row, and any other has none.
func (c *Chain) quotient(ctx context.Context, p *lump.Partition, reward Reward, rounds, workers int) (*Chain, error) {
	whole := lump.Chain{Matrix: sparse.Matrix(*c), Mark: reward.Edge, Marks: len(reward.Amounts)}
	if err := lump.Refine(ctx, &whole, p, rounds, workers); err != nil {
		return nil, err
	}
	q := &Chain{RowStart: make([]int, p.Still+1), Fractions: c.Fractions, Rates: c.Rates}
	for _, leader := range p.Leaders {
		targets, probs := c.row(leader)
		for _, target := range targets {
			q.Target = append(q.Target, p.Class[target])
		}
		q.Prob, q.RowStart = append(q.Prob, probs...), append(q.RowStart, len(q.Target))
	}
	return q, nil
}

// lumped returns a smaller network with the same answers.
func (n *network) lumped(ctx context.Context, rounds, workers int) (*network, error) {
	p := lump.Partition{Class: make([]int32, len(n.place)), Moving: n.open, Still: int32(len(n.reached))}
	for state, place := range n.place {
		p.Class[state] = p.Still
		if place < 0 {
			p.Class[state] = ^place
		}
	}
	chain, err := n.chain.quotient(ctx, &p, Reward{}, rounds, workers)
	if err != nil {
		return nil, err
	}
	classes := p.Still - 1 // the last is of the unexplored states
	return chain.analyze(ctx, question{
		from: int(p.Class[n.from]), classes: int(classes),
		stop:  func(class int32) bool { return class < classes },
		class: func(class int32) (int, error) { return int(class), nil },
	})
}
