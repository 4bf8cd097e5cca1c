package odds

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/label"
)

// A Chain is a model's Markov chain, with its labels and watched variables.
// State 0 is the initial one of a Go program; for a PRISM model, see the label "init".
type Chain struct {
	// Matrix holds the transitions. The caller must not change it.
	Matrix *dtmc.Chain
	// Labels has the states of each label: built in, the model's, and custom.
	Labels map[string]*label.Set
	// Report says whether the chain is complete, and what it assumes.
	Report *Report

	exploration *exploration
}

// Explore builds the chain that shows every label of the model and of options,
// and the variables in options.Watch. When a budget or ctx ends the
// exploration, the chain is partial. Options must name no properties.
func (m *Model) Explore(ctx context.Context, options Options) (*Chain, error) {
	if len(options.Properties) > 0 || options.File != nil {
		return nil, errors.New("a chain by itself takes no properties")
	}
	j, err := m.newJob(options)
	if err != nil {
		return nil, err
	}
	return j.wholeGroup(j.names.Labels).chain(ctx)
}

func (g *group) chain(ctx context.Context) (*Chain, error) {
	limited, cancel := budget.WithTime(ctx, g.MaxTime)
	defer cancel()
	g.view.descendingMaps = g.MapOrder == descending
	e, err := g.explore(limited)
	if ended(limited, err) {
		return nil, fmt.Errorf("%w: %w", errNoState, context.Cause(limited))
	} else if errors.Is(err, explorer.ErrStateLimit) && g.stateLimit() != g.MaxStates {
		return nil, fmt.Errorf("%w: %w", errNoState, budget.ErrMemory)
	} else if err != nil {
		return nil, err
	}
	const share = 0.2 // the rest is for the caller
	judging, release := g.budget().Stage(ctx, share)
	defer release()
	if err := e.refuseIfHopeless(judging); err != nil && !ended(judging, err) {
		return nil, err
	}
	c := &Chain{Matrix: e.model.Chain, Labels: map[string]*label.Set{}, Report: e.newReport(), exploration: e}
	for _, name := range slices.Concat(builtInLabels, e.labels) {
		c.Labels[name] = e.statesWith(name)
	}
	e.noteRefusals(c.Report)
	if g.names.open {
		c.Report.note("labels whose names are computed as the program runs are left out")
	}
	c.Report.Complete = e.unexploredStates().Count() == 0
	c.Report.Answered = c.Report.Complete || !e.outOfBudget()
	if judging.Err() != nil && len(e.graph.Refusals()) > 0 {
		c.Report.Answered = false
		c.Report.note("the paths that were left unexplored were not weighed: %s", budget.Why(judging))
	}
	if err := e.vouch(c.Report); err != nil {
		return nil, err
	}
	return c, nil
}

// Value returns what a watched variable holds in a state. It is absent where
// the variable is out of scope.
func (c *Chain) Value(variable string, state int) label.Value {
	return c.exploration.value(variable, state)
}

// Outcome returns how the program has ended in a state, if it has.
func (c *Chain) Outcome(state int) (outcome string, ended bool) { return c.exploration.outcome(state) }

// unexploredStates may differ from the label, which a PRISM model can define.
func (e *exploration) unexploredStates() *label.Set {
	set, rows := label.NewSet(e.graph.Len()), e.model.Chain.RowStart
	for state := range e.graph.Len() {
		if rows[state] == rows[state+1] {
			set.Add(state)
		}
	}
	return set
}
