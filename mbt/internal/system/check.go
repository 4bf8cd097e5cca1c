package system

import (
	"cmp"
	"context"
	"fmt"

	"github.com/odds/odds/internal/engine/check"
	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/mbt/internal/spec"
)

// DefaultMaxStates ends the exploration of a model that is infinite.
const DefaultMaxStates = 100_000

// Check answers properties on the chain of a model. With none, it checks the invariants.
func Check(ctx context.Context, d *spec.Definition, options job.Options) (*report.Report, error) {
	chain, err := Chain(d)
	if err != nil {
		return nil, err
	}
	if len(options.Properties) == 0 && options.File == nil {
		for _, l := range d.Labels {
			if l.Invariant {
				options.Properties = append(options.Properties, fmt.Sprintf("P>=1 [ G %q ]", l.Name))
				options.Witnesses = max(options.Witnesses, 1)
			}
		}
		if options.Properties != nil && options.Frontier == nil { // so that it stops once all are broken
			options.Search = cmp.Or(options.Search, "bfs")
		}
	}
	options.MaxStates = cmp.Or(options.MaxStates, DefaultMaxStates)
	return check.Run(ctx, chain, options)
}

// Chain returns the chain of a random test, as a model for the engine.
func Chain(d *spec.Definition) (*job.Model, error) {
	if err := d.ValidateListed(); err != nil {
		return nil, err
	}
	drawn, chosen := New(d, Options{Chain: true}), New(d, Options{Chain: true, Choices: true})
	return &job.Model{Target: target.GivenWithChoices(drawn, chosen)}, nil
}
