package odds

import (
	"context"
	"errors"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/label"
)

// A reach gives the probability that some states are met while they can still
// affect an answer.
type reach func(context.Context, *label.Set) (dtmc.Value, error)

// reachAtAll is the reach of the distribution of outcomes.
func (e *exploration) reachAtAll(ctx context.Context, states *label.Set) (dtmc.Value, error) {
	return e.model.Chain.Until(ctx, e.model.Initial, label.NewSet(e.graph.Len()).Not(), states, dtmc.Options{})
}

func (e *exploration) setOf(refusals []explorer.Refusal) *label.Set {
	set := label.NewSet(e.graph.Len())
	for _, refusal := range refusals {
		set.Add(refusal.State)
	}
	return set
}

// refuseIfHopeless returns the cause of a refusal if, however the rest of the
// chain turns out, some answer cannot be had without the refused paths.
func (e *exploration) refuseIfHopeless(ctx context.Context) error {
	if len(e.graph.Refusals()) == 0 {
		return nil
	}
	if len(e.properties) == 0 {
		return e.refuseIfHeavy(ctx, e.reachAtAll)
	}
	for _, p := range e.properties {
		query, err := p.On(e.model)
		if errors.Is(err, logic.ErrUnknownSign) {
			return e.refuse(ctx, e.reachAtAll)
		}
		if err != nil {
			return err
		}
		if p.HasThreshold() {
			err = e.refuseIfStraddled(ctx, query)
		} else {
			err = e.refuseIfHeavy(ctx, query.Reaches)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *exploration) refuseIfHeavy(ctx context.Context, reaches reach) error {
	mass, err := reaches(ctx, e.setOf(e.graph.Refusals()))
	if err == nil && (mass.Lower > e.Precision || e.Exact && mass.Lower > 0) {
		return e.refuse(ctx, reaches)
	}
	return err
}

func (e *exploration) refuseIfStraddled(ctx context.Context, query *logic.Query) error {
	straddles, err := query.Straddles(ctx, e.setOf(e.graph.Refusals()))
	if straddles {
		return e.refuse(ctx, query.Reaches)
	}
	return err
}

// refuse returns the cause of a refusal that weighs on the answer.
func (e *exploration) refuse(ctx context.Context, reaches reach) error {
	refusals := e.graph.Refusals()
	for len(refusals) > 1 { // follow the heavier half
		first, second := refusals[:len(refusals)/2], refusals[len(refusals)/2:]
		a, err := reaches(ctx, e.setOf(first))
		if err != nil {
			return err
		}
		b, err := reaches(ctx, e.setOf(second))
		if err != nil {
			return err
		}
		refusals = first
		if b.Lower > a.Lower*(1+1e-3) {
			refusals = second
		}
	}
	return refusals[0].Cause
}

// noteRefusals tells of the paths that an answer did without.
func (e *exploration) noteRefusals(report *Report) {
	const shown = 3
	refusals := e.graph.Refusals()
	for _, refusal := range refusals[:min(shown, len(refusals))] {
		report.note("some paths were left unexplored, which the bounds allow for: %v", refusal.Cause)
	}
	if len(refusals) > shown {
		report.note("paths were left unexplored for %d more causes", len(refusals)-shown)
	}
}
