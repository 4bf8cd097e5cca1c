package odds

import (
	"context"

	"github.com/odds/odds/export"
	"github.com/odds/odds/internal/engine/exporter"
	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/report"
)

// Explore builds the chain that shows every label of the model and of options,
// and the variables in options.Watch. When a budget or ctx ends the
// exploration, the chain is partial. Options must name no properties.
func (m *Model) Explore(ctx context.Context, options Options) (*Chain, error) {
	return job.Explore(ctx, m.model, options)
}

// A Chain is a model's Markov chain: its Matrix, its Labels, and the Value of each watched variable.
type Chain = job.Chain

// Export writes the chain of [Model.Explore], with the model's rewards, to files
// whose names begin with prefix. The properties of options are rewritten over
// the exported labels, and not answered. See Options.Force for the files that it replaces.
//
// When a budget ends the exploration, the chain is partial. The same goes for
// cancelling ctx, but then no earlier export is replaced. If a budget ends the
// writing too, the report lists no files.
func (m *Model) Export(ctx context.Context, prefix string, format export.Format, options Options) (*Report, error) {
	return exporter.Run(ctx, m.model, prefix, format, options)
}

// An OutcomeLabel is a label, in exported files, for the states with an outcome.
type OutcomeLabel = report.OutcomeLabel

// A LegendEntry says what something in exported files stands for.
type LegendEntry = report.LegendEntry
