package liveness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/internal/show"
)

const productJob = "the product of the model and the property"

// A Result holds the two verdicts on a property. Its actions are abstract ones.
type Result struct {
	Property string

	// OnEveryRun is the usual meaning of LTL. If it is false, Stem and then Loop
	// for ever is a run that breaks the property.
	OnEveryRun bool
	Stem, Loop []string

	// WithinFairness means that every prefix of a run extends to a run that
	// satisfies the property. If it is false, Prefix is a shortest that does not.
	WithinFairness bool
	Prefix         []string

	// CarriesOver is false if the property holds within fairness on the
	// abstraction, and yet may not on the system. See Behaviour.Closed.
	CarriesOver bool

	Notes []string
}

// Check decides a property in PRISM's LTL, whose atoms are the names of abstract
// actions: "G (request => F result)".
func (b *Behaviour) Check(ctx context.Context, property string) (*Result, error) {
	p, err := b.bind(property)
	if err != nil {
		return nil, err
	}
	r := &Result{Property: p.text, OnEveryRun: true, WithinFairness: true, Notes: slices.Concat(b.notes, p.notes)}
	breaking, err := p.product(b.budget(ctx, productJob), b.all, p.logic.Not(p.formula))
	if err != nil {
		return nil, err
	}
	if !breaking.satisfiable[0] {
		// Then it holds on every run of the system too, whatever the abstraction.
		r.CarriesOver = true
		return r, nil
	}
	stem, loop := breaking.lasso()
	r.OnEveryRun, r.Stem, r.Loop = false, actionsOf(stem, b.actions), actionsOf(loop, b.actions)

	satisfying, err := p.product(b.budget(ctx, productJob), b.fair, p.formula)
	if err != nil {
		return nil, err
	}
	prefix, doomed, err := satisfying.doomedPrefix(b.budget(ctx, "the search for a prefix that cannot be extended"), b.fair)
	if err != nil {
		return nil, err
	}
	if doomed {
		r.WithinFairness, r.Prefix = false, actionsOf(prefix, b.actions)
	}
	r.CarriesOver = doomed || b.witness == nil
	return r, nil
}

// String returns the verdicts and the notes, a line each.
func (r *Result) String() string {
	lines := []string{show.Printable(r.Property)}
	switch {
	case r.OnEveryRun:
		lines = append(lines, "holds on every run")
	case len(r.Stem) == 0:
		lines = append(lines, fmt.Sprintf("fails on some runs, such as [%s] for ever", spell(r.Loop)))
	default:
		lines = append(lines, fmt.Sprintf("fails on some runs, such as [%s] and then [%s] for ever", spell(r.Stem), spell(r.Loop)))
	}
	switch {
	case r.WithinFairness && r.CarriesOver:
		lines = append(lines, "holds within fairness")
	case r.WithinFairness:
		lines = append(lines, "holds within fairness on the abstraction, but that does not carry over to the system")
	case len(r.Prefix) == 0:
		lines = append(lines, "fails within fairness: no run satisfies it")
	default:
		lines = append(lines, fmt.Sprintf("fails within fairness: no run that begins [%s] satisfies it", spell(r.Prefix)))
	}
	for _, note := range r.Notes {
		lines = append(lines, "note: "+note)
	}
	return strings.Join(lines, "\n  ")
}
