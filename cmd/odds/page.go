package main

import (
	"cmp"
	"os"

	"github.com/spf13/pflag"

	"github.com/odds/odds"
	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/page"
)

// definePage adds --html.
func definePage(flags *pflag.FlagSet, files *cli.Files) *cli.FileFlag {
	return files.Define(flags, "html", "", page.Mark, "also write a report to this `FILE`, as one page that needs no network")
}

// page returns the page for a run of a TARGET.
func (e *exploreFlags) page(model *odds.Model) odds.Page {
	title := cmp.Or(e.flags.Arg(1), e.flags.Arg(0))
	return odds.Page{Title: title, Command: append([]string{"odds"}, os.Args[1:]...), Model: model, Options: e.Options}
}
