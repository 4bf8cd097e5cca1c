package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"github.com/spf13/cobra"

	"github.com/odds/odds"
	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

const runHelp = `Usage: odds run TARGET [CALL] [flags]

Executes the program once, and passes on its output and its exit status. With
CALL, the last line is the outcome. With both --draws and --seed, the seed takes
over when the draws run out. Among the draws, g2 gives goroutine 2 the next step,
and g2x5 the next five. A data race ends the run, with exit status 1.

Examples:
  odds run ./examples/shuffle 'Naive(3)' --seed 7
  odds run ./examples/shuffle 'Naive(3)' --draws 2,0,1
`

func runCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "run", Short: "execute the program once, from a seed or a list of draws", Long: runHelp}
	flags := cmd.Flags()
	var f runFlags
	flags.Uint64Var(&f.execution.Seed, "seed", 0, "draw from a generator with this `SEED` (default a random one, given in a note)")
	flags.StringSliceVar(&f.execution.Draws, "draws", nil, "the `VALUES` that the draws return, in call order, separated by commas")
	flags.BoolVar(&f.execution.Leaks, "leaks", false, "let goroutines go on after CALL has returned, and fail if one is blocked for ever")
	flags.BoolVar(&f.race, "race", true, "end the run at a data race; with =false it goes on")
	defineMapOrder(flags, &f.execution.MapOrder)
	flags.BoolVar(&f.execution.Detail, "detail", false, "show the outcome's types, its quotes and what its pointers point to")
	flags.BoolVarP(&f.output.Quiet, "quiet", "q", false, "print no notes")
	f.budget.Define(flags, "stop the program")
	f.define(flags, 0)
	cmd.RunE = cli.RunE(f.run)
	return cmd
}

type runFlags struct {
	programFlags
	execution program.Execution
	race      bool
	budget    cli.Budget
	output    cli.Output
}

func (f *runFlags) run(ctx context.Context, arguments []string) (int, error) {
	seeded, scripted := f.flags.Changed("seed"), f.flags.Changed("draws")
	if err := (odds.Options{MapOrder: f.execution.MapOrder}).Validate(); err != nil {
		return 0, err
	}
	model, err := f.load(ctx, arguments)
	if err != nil {
		return 0, err
	}
	execution, stdout := f.execution, &lineWriter{Writer: os.Stdout}
	execution.Stdout, execution.Stderr, execution.IgnoreRaces = stdout, os.Stderr, !f.race
	if scripted {
		execution.Draws = append([]string{}, execution.Draws...) // nil would mean the seed
		execution.ThenSeed = seeded
	} else if !seeded {
		execution.Seed = uint64(rand.Uint32())
		f.output.PrintNotes(fmt.Sprintf("repeat this run with --seed %d", execution.Seed))
	}
	ctx, release := f.budget.Start(ctx)
	defer release()
	ending, err := model.Run(ctx, execution)
	if race := target.RaceIn(err); race != nil {
		_, err = fmt.Fprintln(os.Stderr, show.Escape(race.Error()))
		return cli.Failed, err
	}
	for _, assumption := range ending.Assumptions {
		f.output.PrintNotes("assuming " + assumption)
	}
	if err == nil && len(arguments) > 1 {
		err = stdout.writeLine(show.Escape(ending.Outcome))
	}
	return ending.Status, cli.Cause(ctx, err)
}

// A lineWriter knows whether the program left a line unfinished.
type lineWriter struct {
	io.Writer
	midLine bool
}

func (w *lineWriter) Write(data []byte) (int, error) {
	if len(data) > 0 {
		w.midLine = data[len(data)-1] != '\n'
	}
	return w.Writer.Write(data)
}

func (w *lineWriter) writeLine(line string) error {
	if w.midLine {
		line = "\n" + line
	}
	_, err := fmt.Fprintln(w, line)
	return err
}
