package mbt

import (
	"context"
	"errors"

	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/mbt/internal/system"
)

// Check answers properties on [Model.Chain], so a probability is that of a random test.
// Pmin, Pmax and their like range over all ways in which a tester can choose its inputs.
// With no property it checks each invariant, and shows the likeliest way to break it.
// The types are odds.Options and odds.Report, and Options.MaxStates is 100,000 by default.
func (m *Model[S]) Check(ctx context.Context, options job.Options) (*report.Report, error) {
	return system.Check(ctx, &m.definition, options)
}

// A System is a model as an [explorer.System] and a [label.Observer], for one goroutine. It has no
// event that breaks a rule. A state where nothing is enabled has one edge, to itself,
// in an action without a name, and the label "deadlock". Its other methods are:
//
//	Actions, Hidden, Thinned   the names of all actions, the hidden ones, and the inputs that lack some combinations
//	Describe, Explain          a state as text, and the first few events between two states
//	Assumptions                the bounds that a B machine leaves open, and that it was given
//	Err                        the first panic of a label; unless it is nil, Holds may have lied
type System = system.System

// System returns the model with an action for each event, named as [Event.String]
// names it. The parameters of inputs are combined at the given strength, or in
// every way if that is 0.
func (m *Model[S]) System(strength int) (*System, error) {
	if strength < 0 {
		return nil, errors.New("the strength must not be negative")
	}
	return system.New(&m.definition, system.Options{Strength: strength}), m.definition.ValidateListed()
}

// Chain returns the model as a Markov chain: each step is one of the enabled
// events, of any kind, drawn by its weight.
func (m *Model[S]) Chain() (*System, error) {
	return system.New(&m.definition, system.Options{Chain: true}), m.definition.ValidateListed()
}
