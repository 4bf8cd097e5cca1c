package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/spf13/cobra"

	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/engine/suite"
	"github.com/odds/odds/internal/frontend"
	"github.com/odds/odds/internal/report/page"
	"github.com/odds/odds/internal/report/verdicts"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

const testHelp = `Usage: odds test [PACKAGES] [flags]

Says how likely each of your Go tests is to fail, over every random draw and every
order of goroutines and maps. Each test is judged alone, and then together with
those that share a variable with it. What cannot be finished within its budget is
sampled. Flags of go test may have one dash, as there.

Examples:
  odds test ./examples/flaky
  odds test ./examples/flaky -run TestShuffle -v
  odds test ./examples/flaky --max-failure 1e-6 --junit odds.xml

Exit status:
  0  no test can fail, or none more often than --max-failure
  1  a test can fail, or has a data race
  2  bad usage, or a package does not compile
  3  none of those, but a test is sampled, undecided or refused
`

func testCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "test", Short: "say how likely each Go test is to fail", Long: testHelp}
	flags := cmd.Flags()
	f := &testFlags{options: suite.Options{Finder: frontend.Tests, Budget: suite.DefaultBudget}}
	rules := &f.options.Rules
	flags.StringVar(&rules.Run, "run", "", "judge only the tests and subtests that match `REGEXP`")
	flags.StringVar(&rules.Skip, skipTestsFlag, "", "leave out those that match `REGEXP`; go test's -skip means this")
	flags.BoolVar(&rules.Short, "short", false, "make testing.Short report true")
	flags.BoolVarP(&rules.Verbose, "verbose", "v", false, "list every test, say why any is not explored to its end, and show long witnesses")
	flags.IntVar(&rules.Processors, "cpu", runtime.NumCPU(), "tell the tests that there are `N` processors")
	flags.Lookup("cpu").DefValue = "0" // the help would otherwise differ between machines
	flags.Var((*cli.Seconds)(&f.options.Budget), "budget", "spend about this processor `TIME` on each test, at most")
	flags.Float64Var(&f.options.MaxFailure, "max-failure", 0, "accept a test that fails with at most this `PROBABILITY`")
	flags.BoolVar(&rules.Leaks, "leaks", false, "count it as a failure if a goroutine is left blocked for ever")
	flags.BoolVar(&f.options.Exact, "exact", false, "give fractions in JSON")
	defineMapOrder(flags, &f.options.MapOrder)
	flags.StringSliceVar(&f.replay.Draws, "draws", nil, "run the tests once, with these `VALUES` for its draws and choices")
	flags.Uint64Var(&f.replay.Seed, "seed", 0, "run the tests once, with draws from this `SEED` after any --draws")
	flags.IntVar(&f.options.Workers, "workers", 0, "judge `N` tests at once (default one for each core)")
	flags.Var((*cli.ByteSize)(&f.options.MaxMemory), "max-memory", "stop exploring before the heap has grown by about `SIZE`")
	f.output.Define(flags)
	f.junit, f.html = f.files.DefineJUnit(flags), definePage(flags, &f.files)
	f.define(flags, program.DefaultSteps)
	flags.Bool("race", true, "")
	flags.Int("count", 1, "")
	flags.Duration("timeout", 0, "")
	// Races are always found, one count is as good as any, and time is virtual.
	for _, name := range []string{"race", "count", "timeout", "const"} {
		flags.Lookup(name).Hidden = true
	}
	cmd.RunE = cli.RunE(f.test)
	return cmd
}

type testFlags struct {
	programFlags
	options     suite.Options
	replay      program.Execution
	output      cli.Output
	files       cli.Files
	junit, html *cli.FileFlag
}

func (f *testFlags) test(ctx context.Context, patterns []string) (int, error) {
	packages, err := f.findPackages(ctx, patterns)
	if err != nil {
		return 0, err
	}
	if f.flags.Changed("draws") || f.flags.Changed("seed") {
		return f.runOnce(ctx, packages)
	}
	cli.LimitGarbage(f.options.MaxMemory)
	f.options.Loaded = func(inputs []string) error { return f.files.Check(inputs...) }
	endProgress := f.showProgress(len(packages) > 1)
	run, err := suite.Run(ctx, packages, f.options)
	endProgress()
	if err != nil {
		return 0, err
	}
	status := cli.Status(run.Failed(), run.Answered())
	if len(run.Errors) > 0 && !run.Failed() {
		status = cli.Refused
	}
	header := page.Header{Title: "Tests of " + show.Command(orHere(patterns)...), Command: append([]string{"odds"}, os.Args[1:]...)}
	return status, errors.Join(f.output.Print(summary{run}, nil), f.junit.Save(run.WriteJUnit), f.html.Save(header.Tests(run).Write))
}

func orHere(patterns []string) []string {
	if len(patterns) == 0 {
		return []string{"."}
	}
	return patterns
}

// findPackages checks the flags, and lists the packages that have tests.
func (f *testFlags) findPackages(ctx context.Context, patterns []string) (_ []target.TestPackage, err error) {
	if len(f.constants) > 0 {
		return nil, errors.New("--const is for a CALL, which tests do not have")
	}
	if f.options.Config, _, err = f.resolve([]string{"."}); err != nil {
		return nil, err
	}
	if err := errors.Join(f.options.Validate(), cli.RefuseEmpty(f.flags, "html", "junit"), f.files.Check()); err != nil {
		return nil, err
	}
	return f.options.Finder.Packages(ctx, f.options.Config, orHere(patterns))
}

// showProgress has each package printed once it is done, and the latest test named meanwhile.
func (f *testFlags) showProgress(headings bool) (end func()) {
	var terminal sync.Mutex
	status, started := f.output.StatusLine(), 0
	f.options.Started = func(name string) {
		terminal.Lock()
		defer terminal.Unlock()
		started++
		status(fmt.Sprintf("test %d: %s", started, show.Escape(name)))
	}
	f.options.Done = func(path string, tests []verdicts.Test, err error) {
		terminal.Lock()
		defer terminal.Unlock()
		status("")
		listing := verdicts.Listing{Tests: tests, Verbose: f.options.Rules.Verbose}
		if headings {
			listing.Heading = path
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "odds: cannot load the tests of %s:\n%v\n\n", show.Escape(path), err)
		} else if len(tests) > 0 && !f.output.JSON {
			_ = f.output.Print(listing, nil) // printing the summary reports a broken output
		}
	}
	return func() { status("") }
}

// A summary is a run whose packages have been listed, unless it is printed as JSON.
type summary struct{ *verdicts.Run }

func (s summary) WriteText(w io.Writer) error {
	_, err := fmt.Fprintln(w, s.Summary())
	return err
}
