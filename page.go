package odds

import (
	"context"
	"io"

	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/engine/survey"
	"github.com/odds/odds/internal/report/page"
)

// A Page writes a result as one HTML file, which needs no network. It changes
// nothing in the result, and its size is bounded.
type Page struct {
	Title string
	// Command, if set, is the command line to show.
	Command []string
	// Model, if set, is surveyed for some seconds at most, to show its chain,
	// its source, witnesses, and how the bounds closed. Options are those of the run.
	Model   *Model
	Options Options
}

// WriteReport writes what [Model.Check] found. If ctx has ended, or has a deadline, it surveys less.
func (p Page) WriteReport(ctx context.Context, w io.Writer, r *Report) error {
	return p.header().Report(r, survey.Check(ctx, p.surveyed(), p.Options, r)).Write(w)
}

// WriteSimulation writes what [Model.Simulate] found.
func (p Page) WriteSimulation(ctx context.Context, w io.Writer, s *Simulation) error {
	return p.header().Simulation(s, survey.Chain(ctx, p.surveyed(), p.Options)).Write(w)
}

// WriteScenarios writes what [Model.Scenarios] chose.
func (p Page) WriteScenarios(ctx context.Context, w io.Writer, s *Scenarios) error {
	return p.header().Scenarios(s, survey.Chain(ctx, p.surveyed(), p.Options)).Write(w)
}

// WriteTable writes what [Sweep] found. It needs no Model.
func (p Page) WriteTable(w io.Writer, t *Table) error { return p.header().Table(t).Write(w) }

func (p Page) header() page.Header { return page.Header{Title: p.Title, Command: p.Command} }

func (p Page) surveyed() *job.Model {
	if p.Model == nil {
		return nil
	}
	return p.Model.model
}
