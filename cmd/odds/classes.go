package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/odds/odds/classes"
	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/report/junit"
	"github.com/odds/odds/internal/sys/process"
	"github.com/odds/odds/program"
)

const classesHelp = `Usage: odds classes MODEL [flags] -- COMMAND [ARGUMENT ...]
       odds classes MODEL TARGET CALL [flags]

Tests a program without knowing its right answers. MODEL divides the values of
each parameter into classes, and inputs from the same classes must give
equivalent outputs:

  classes 1
  day:    weekend = 1, 7 | weekday = 2..6
  member: false | true

COMMAND runs without a shell, and {day} in it stands for the value of day. With
no placeholder, the values go to standard input as one line of JSON.
With TARGET and CALL, the parameters are constants in CALL, and the exact
distributions of its outcomes are compared.

Examples:
  odds classes price.classes -- ./price --day {day} --member={member}
  odds classes price.classes --random 20 --tolerance 0.005 --junit report.xml -- python3 price.py
  odds classes examples/access/audit.classes ./examples/access 'Audited(day, minute)'

Exit status:
  0  every row passed
  1  a row failed: either the code or the classes are wrong
  2  bad usage, bad input, or every row gave the same output
  3  a limit or Ctrl-C left a row undecided
`

func classesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "classes", Short: "test that a program treats equivalent inputs alike", Long: classesHelp}
	flags := cmd.Flags()
	f := classesFlags{subject: classes.Command{Timeout: classes.DefaultTimeout}, maxOutput: classes.DefaultMaxOutput}
	o := &f.options
	flags.IntVarP(&o.Primary, "primary", "t", classes.DefaultPrimary, "cover every combination of the classes of `N` parameters")
	flags.IntVarP(&o.Secondary, "secondary", "s", classes.DefaultSecondary, "in each row, cover every combination of the values of `N` parameters")
	flags.IntVar(&o.Random, "random", 0, "add `N` inputs to each row, drawn from inside its classes")
	flags.Uint64Var(&o.Seed, "seed", 0, "the `SEED` of the arrays and the random inputs")
	flags.Float64Var(&o.Tolerance, "tolerance", 0, "let numbers in outputs differ by `X`")
	flags.Float64Var(&o.RelativeTolerance, "relative-tolerance", 0, "let numbers in outputs differ by `X` times the larger")
	flags.StringVar(&o.EquivalentCommand, "equivalent", "", "compare outputs with this `COMMAND`, which gets the files {a} and {b} and exits with 0 or 1")
	var budget cli.Budget
	budget.Define(flags, "stop")
	f.output.Define(flags)
	f.junit = f.files.DefineJUnit(flags)

	f.forCommand = pflag.NewFlagSet("", pflag.ContinueOnError)
	f.forCommand.StringVar(&f.subject.Stdin, "stdin", "", "write this `TEXT`, with its placeholders filled, and a newline to standard input")
	f.forCommand.Var((*cli.Seconds)(&f.subject.Timeout), "timeout", "end a run of COMMAND, and its children, after `TIME`")
	f.forCommand.Var(&f.maxOutput, "max-output", "give up on a row if COMMAND prints more than `SIZE`")
	f.forCommand.IntVar(&o.Workers, "workers", 0, "run `N` commands at once (default one for each core)")

	forCall := pflag.NewFlagSet("", pflag.ContinueOnError)
	forCall.IntVar(&f.maxStates, "max-states", classes.DefaultMaxStates, "give up on a row if CALL has more than `N` states")
	f.call.define(forCall, program.DefaultSteps)
	for _, set := range []*pflag.FlagSet{f.forCommand, forCall} {
		set.SortFlags = false
		flags.AddFlagSet(set)
	}
	f.flags = flags
	cmd.RunE = cli.RunE(budget.Limit(f.test))
	return cmd
}

type classesFlags struct {
	flags, forCommand *pflag.FlagSet
	options           classes.Options
	subject           classes.Command
	maxOutput         cli.ByteSize
	call              programFlags
	maxStates         int
	files             cli.Files
	junit             *cli.FileFlag
	output            cli.Output
}

func (f *classesFlags) test(ctx context.Context, arguments []string) (int, error) {
	subject, err := f.resolve(arguments)
	if err != nil {
		return 0, err
	}
	if err := f.checkFiles(ctx, subject); err != nil {
		return 0, err
	}
	model, err := classes.ReadModel(arguments[0])
	var report *classes.Report
	if err == nil {
		report, err = classes.Run(ctx, model, subject, f.options)
	}
	if err != nil {
		return 0, errors.Join(err, f.junit.Save(junit.Untested(arguments[0], "odds classes", err).Write))
	}
	err = f.output.Print(report, report.Notes)
	return cli.Status(len(report.Findings) > 0, report.Complete), errors.Join(err, f.junit.Save(report.WriteJUnit))
}

func (f *classesFlags) resolve(arguments []string) (classes.Subject, error) {
	switch dash := f.flags.ArgsLenAtDash(); {
	case f.options.Primary < 1 || f.options.Secondary < 1 || f.maxStates < 1:
		return nil, errors.New("--primary, --secondary and --max-states must be positive")
	case dash == 1 && len(arguments) > 1:
		f.subject.Args, f.subject.MaxOutput = arguments[1:], int(min(f.maxOutput, math.MaxInt))
		return f.subject, refuseFlags(f.call.flags, "TARGET and CALL")
	case dash >= 0 || len(arguments) != 3 || slices.ContainsFunc(arguments[1:], isPlaceholder):
		return nil, errors.New("expected MODEL -- COMMAND ..., or MODEL TARGET CALL\nRun 'odds help classes' for usage")
	}
	config, err := f.call.resolveSingle(arguments[1:], "give each --const one value; ranges belong in the model")
	if err != nil {
		return nil, err
	}
	return classes.Distribution{Program: config, MaxStates: f.maxStates}, refuseFlags(f.forCommand, "a COMMAND")
}

// isPlaceholder tells a command whose -- was forgotten from a Go expression.
func isPlaceholder(argument string) bool { return argument != "" && argument[0] == '{' }

func refuseFlags(set *pflag.FlagSet, purpose string) (err error) {
	set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = fmt.Errorf("--%s goes with %s", flag.Name, purpose)
		}
	})
	return err
}

func (f *classesFlags) checkFiles(ctx context.Context, subject classes.Subject) error {
	judge, _ := process.Split(f.options.EquivalentCommand) // the run reports a mistake in it
	if err := f.files.Check(slices.Concat(cli.CommandFiles(judge), cli.CommandFiles(f.subject.Args))...); err != nil {
		return err
	}
	distribution, ok := subject.(classes.Distribution)
	if !ok {
		return nil
	}
	known, err := checkAhead(ctx, &f.files, distribution.Program)
	f.files.Force = f.files.Force && known // a report is written even if the program does not load
	return err
}
