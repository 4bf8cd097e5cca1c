package cmdline

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/odds/odds/export"
	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/engine/exporter"
	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/mbt/internal/spec"
	"github.com/odds/odds/mbt/internal/system"
)

const checkHelp = `Usage: PROGRAM check [flags]

Explores the model as a Markov chain, in which each step is one of the enabled
events, drawn by its weight. Properties are in PRISM's syntax, over the model's
labels and the fields of its state. With none, it checks the invariants. Under
Pmin and Pmax the tester chooses its inputs, and only the system's moves are drawn.
`

// Check returns the command check.
func Check(d *spec.Definition) *cobra.Command {
	cmd := &cobra.Command{Use: "check", Short: "check the invariants, or answer properties of a random test", Long: checkHelp}
	flags := cmd.Flags()
	var e cli.Exploration
	e.DefineProperties(flags, "answer")
	e.DefineAnswers(flags)
	defineExploration(&e, flags)
	cmd.RunE = cli.RunE(func(ctx context.Context, arguments []string) (int, error) {
		if err := cmp.Or(noArguments(arguments), e.Prepare(flags)); err != nil {
			return 0, err
		}
		cli.LimitGarbage(e.Options.MaxMemory)
		report, err := system.Check(ctx, d, e.Options)
		if err != nil {
			return 0, err
		}
		return e.PrintReport(report)
	})
	return cmd
}

const exportHelp = `Usage: PROGRAM export -o PREFIX [flags]

Writes the chain that check explores, with the model's labels and the fields of
its state, and prints the command that loads it.
`

// Export returns the command export.
func Export(d *spec.Definition) *cobra.Command {
	cmd := &cobra.Command{Use: "export", Short: "write the Markov chain of a random test for PRISM, Storm or Graphviz", Long: exportHelp}
	flags := cmd.Flags()
	var e cli.Exploration
	action := e.DefineExport(flags, func(_ context.Context, arguments []string) (cli.Exporter, error) {
		chain, err := system.Chain(d)
		return exportable{chain}, cmp.Or(noArguments(arguments), err)
	})
	defineExploration(&e, flags)
	cmd.RunE = cli.RunE(action)
	return cmd
}

type exportable struct{ model *job.Model }

func (e exportable) Export(ctx context.Context, prefix string, format export.Format, options job.Options) (*report.Report, error) {
	return exporter.Run(ctx, e.model, prefix, format, options)
}

func defineExploration(e *cli.Exploration, flags *pflag.FlagSet) {
	e.Define(flags)
	e.Options.MaxStates, flags.Lookup("max-states").DefValue = system.DefaultMaxStates, strconv.Itoa(system.DefaultMaxStates)
	flags.Lookup("workers").Usage = "solve on `N` cores (default all)"
}

func noArguments(arguments []string) error {
	if len(arguments) > 0 {
		return fmt.Errorf("unexpected argument %q", arguments[0])
	}
	return nil
}
