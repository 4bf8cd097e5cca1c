package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/odds/odds"
	"github.com/odds/odds/internal/load"
	"github.com/odds/odds/internal/models"
	"github.com/odds/odds/internal/page"
)

// A pageFlag is --html.
type pageFlag struct {
	path  string
	flags *pflag.FlagSet
}

func (p *pageFlag) define(flags *pflag.FlagSet) {
	p.flags = flags
	flags.StringVar(&p.path, "html", "", "also write a report to this `FILE`, as one page that needs no network")
}

func (p *pageFlag) wanted() bool { return p.flags.Changed("html") }

// prepare fails, before the run, if the page could not be written or would take
// the place of a file that an argument or another flag names.
func (p *pageFlag) prepare() error {
	if !p.wanted() {
		return nil
	}
	others := p.flags.Args()
	p.flags.Visit(func(flag *pflag.Flag) {
		if kind, _ := pflag.UnquoteUsage(flag); kind == "FILE" && flag.Name != "html" {
			others = append(others[:len(others):len(others)], flag.Value.String())
		}
	})
	return page.Check(p.path, others...)
}

// prepareFor is prepare for a TARGET, which may embed a page of its own.
func (p *pageFlag) prepareFor(ctx context.Context, program *programFlags) error {
	if err := p.prepare(); err != nil || !p.wanted() || !page.Foreign(p.path) {
		return err
	}
	source, err := load.Load(ctx, load.Config{Target: p.flags.Arg(0), Call: "0", Tags: program.config.Tags, Models: models.Source()})
	if contents, _ := os.ReadFile(p.path); err == nil && source.Embeds(contents) { // the run reports a failure to load
		return fmt.Errorf("--html %s: the program embeds that file; choose another name", p.path)
	}
	return nil
}

// describe returns the page for a run of a TARGET.
func (p *pageFlag) describe(model *odds.Model, options odds.Options) odds.Page {
	return odds.Page{Title: cmp.Or(p.flags.Arg(1), p.flags.Arg(0)), Command: append([]string{"odds"}, os.Args[1:]...), Model: model, Options: options}
}

// save writes the page, if one is wanted.
func (p *pageFlag) save(write func(io.Writer) error) error {
	if !p.wanted() {
		return nil
	}
	return page.Save(p.path, write)
}
