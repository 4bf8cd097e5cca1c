package mbt

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/report/junit"
	"github.com/odds/odds/mbt/internal/cmdline"
	"github.com/odds/odds/mbt/internal/planner"
)

const testHelp = `Usage: PROGRAM test [flags] [-- SYSTEM ...]

Sends inputs, and checks each reply against the model. It steers towards what is
not yet covered, or follows --scenarios or --reach. A failure is shrunk, and saved
for replay. Without SYSTEM, it tests the system that is built into PROGRAM.

Exit status:
  0  pass
  1  fail: a rule at level MUST was broken
  2  bad usage, or a mistake in the model
  3  inconclusive: a test could not be made, a goal was missed, or Ctrl-C came first
`

func (c commandLine) testCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "test", Short: "test a running system online", Long: testHelp}
	flags := cmd.Flags()
	f := &onlineFlags{commandLine: c}
	o := &f.options
	flags.Uint64Var(&o.Seed, "seed", 0, "the `SEED` that picks among inputs that are equally good (default: drawn at random, and printed)")
	flags.IntVar(&o.Steps, "steps", 0, "make `N` inputs and observations (default 1000; a million with --scenarios or --until-covered)")
	flags.IntVar(&o.Length, "length", 0, "reset the system after `N` steps (default 200)")
	cmdline.DefineStrength(flags, &o.Strength)
	flags.IntVar(&o.Horizon, "horizon", 0, "look ahead to `N` states (default 2000)")
	if len(c.adapters) > 0 {
		flags.IntVar(&o.Callers, "callers", 0, "call the built-in system from `N` goroutines at once, for 20000 steps, and check that it is linearizable")
	}
	flags.BoolVar(&o.Random, "random", false, "draw inputs by their weights, and do not steer")
	flags.BoolVar(&o.UntilCovered, "until-covered", false, "stop once each label, input and output in reach is covered")
	flags.StringVar(&o.Reach, "reach", "", "steer the system to a state where `PREDICATE` holds, and stop")
	flags.StringVar(&f.scenarioFile, "scenarios", "", "run the scenarios in this JSON `FILE`")
	flags.Float64Var(&o.ErrorRate, "error-rate", 0, "the probability `P` of failing a system whose frequencies are right; negative turns that check off (default 1e-6)")
	flags.BoolVar(&o.KeepGoing, "keep-going", false, "go on after a failure, and group the failures by rule")
	flags.Var((*cli.Seconds)(&o.ShrinkTime), "shrink-time", "shrink each failure for this `TIME` (default 30s)")
	flags.StringVar(&o.Failures, "failures", "failures", "save failures in this `FOLDER`, or nowhere if it is empty")
	f.define(flags)
	cmd.RunE = cli.RunE(func(ctx context.Context, arguments []string) (int, error) {
		return f.perform(ctx, arguments, 0, f.test)
	})
	return cmd
}

const replayHelp = `Usage: PROGRAM replay FILE [flags] [-- SYSTEM ...]

Runs a failure that test has saved, up to 100 times if it did not always recur.
The exit status is as for test: 1 if the system still fails.
`

func (c commandLine) replayCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "replay", Short: "run a saved failure again", Long: replayHelp}
	flags := cmd.Flags()
	f := &onlineFlags{commandLine: c}
	f.define(flags)
	cmd.RunE = cli.RunE(func(ctx context.Context, arguments []string) (int, error) {
		return f.perform(ctx, arguments, 1, func(ctx context.Context, adapters []Adapter) (*Result, error) {
			return c.replay(ctx, arguments[0], f.options, adapters[0])
		})
	})
	return cmd
}

// onlineFlags are shared by test and replay.
type onlineFlags struct {
	commandLine
	flags       *pflag.FlagSet
	system      cmdline.SystemFlags
	abstraction cmdline.AbstractionFlags
	output      cli.Output
	options     Options

	files cli.Files
	junit *cli.FileFlag

	scenarioFile, monitor string
	budget                cli.Budget
}

func (f *onlineFlags) define(flags *pflag.FlagSet) {
	f.flags = flags
	f.system.Define(flags)
	flags.StringVar(&f.monitor, "monitor", "", "also fail a test that leaves the model no way to satisfy this LTL `PROPERTY`")
	if f.HasWait() || f.LongestDeadline() >= 0 {
		flags.Var((*cli.Seconds)(&f.options.Slack), "slack", "let the system's timers and deadlines be off by this `TIME` (default 5ms)")
	}
	f.abstraction.Define(flags)
	f.budget.Define(flags, "stop")
	f.junit = f.files.DefineJUnit(flags)
	f.output.Define(flags)
}

type onlineJob func(context.Context, []Adapter) (*Result, error)

func (f *onlineFlags) perform(ctx context.Context, arguments []string, files int, job onlineJob) (int, error) {
	f.files.Inputs = append(f.files.Inputs, f.Sources...)
	if err := f.files.Check(cli.CommandFiles(arguments[min(files, len(arguments)):])...); err != nil {
		return 0, err
	}
	ctx, release := f.budget.Start(ctx)
	defer release()
	result, err := f.result(ctx, arguments, files, job)
	if err != nil {
		err = cli.Cause(ctx, err)
		return 0, errors.Join(err, f.junit.Save(junit.Untested(f.Name, "the run", err).Write))
	}
	err = f.output.Print(printedResult{result}, result.Notes)
	return cli.Status(result.Verdict == Fail, result.Verdict == Pass), errors.Join(err, f.junit.Save(result.WriteJUnit))
}

func (f *onlineFlags) result(ctx context.Context, arguments []string, files int, job onlineJob) (result *Result, _ error) {
	adapters := f.adapters
	process, err := f.system.Process(arguments, files)
	switch {
	case err != nil:
		return nil, err
	case process != nil:
		adapters = []Adapter{&Command{Args: process.Args, Reuse: process.Reuse, Lockstep: process.Lockstep}}
	case len(adapters) == 0:
		return nil, cmdline.ErrNoSystem
	}
	defer func() { closeAll(adapters, result.leftACall()) }()
	if f.monitor != "" {
		behaviour, err := f.abstraction.Explore(ctx, f.Definition, true)
		if err == nil {
			f.options.Monitor, err = behaviour.Monitor(ctx, f.monitor)
		}
		adapters = adapters[:1]
		if err != nil {
			return nil, fmt.Errorf("--monitor: %w", err)
		}
	} else if f.abstraction.Given() {
		return nil, errors.New("--hide and --rename go with --monitor")
	}
	f.options.Timeout, f.options.Quiet = f.system.Timeout, f.system.Silence
	return job(ctx, adapters)
}

func (f *onlineFlags) test(ctx context.Context, adapters []Adapter) (_ *Result, err error) {
	if err := cli.RefuseEmpty(f.flags, "steps", "length", "strength", "horizon", "reach", "scenarios", "monitor", "error-rate"); err != nil {
		return nil, err
	}
	if err := checkFailureFolder(f.options.Failures); err != nil {
		return nil, fmt.Errorf("--failures: %w", err)
	}
	if f.scenarioFile != "" {
		if f.options.Scenarios, err = planner.Read(f.Definition, f.scenarioFile); err != nil {
			return nil, err
		}
	}
	f.options.seeded = f.flags.Changed("seed")
	return f.run(ctx, f.options, adapters...)
}

// A printedResult leaves the notes for standard error.
type printedResult struct{ *Result }

func (p printedResult) WriteText(w io.Writer) error {
	quiet := *p.Result
	quiet.Notes = nil
	_, err := io.WriteString(w, quiet.String())
	return err
}
