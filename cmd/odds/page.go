package main

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/odds/odds"
	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/report/html"
	"github.com/odds/odds/internal/sys/budget"
)

// definePage adds --html.
func definePage(flags *pflag.FlagSet, files *cli.Files) *cli.FileFlag {
	return files.Define(flags, "html", "", html.Mark, "also write a report to this `FILE`, as one page that needs no network")
}

// page returns the page for a run of a TARGET.
func (e *exploreFlags) page(model *odds.Model) odds.Page {
	title := cmp.Or(e.flags.Arg(1), e.flags.Arg(0))
	return odds.Page{Title: title, Command: append([]string{"odds"}, os.Args[1:]...), Model: model, Options: e.Options}
}

// pageDeadline returns the context for the page of a run that begins now, which must be
// written within the grace of --max-time.
func (e *exploreFlags) pageDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return budget.Budget{Start: time.Now(), Time: e.Options.MaxTime}.Overtime(ctx, 0.8)
}
