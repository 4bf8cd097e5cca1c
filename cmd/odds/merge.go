package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/odds/odds"
	"github.com/odds/odds/internal/cli"
)

const mergeHelp = `Usage: odds merge FILE... [flags]

Joins the files that odds simulate --shard wrote, and prints the intervals. It
needs neither the program nor Go. A shard that is repeated, damaged, of another
job or of a newer version is refused. If some are missing or unfinished, a note
names them, the wider bounds still hold, and the exit status is 3.

Example:
  parallel -q odds simulate ./examples/knuthyao 'Roll()' --seed 7 --shard {}/4 -o die.{}.json ::: 1 2 3 4
  odds merge die.*.json
`

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "merge", Short: "join the shards of a simulation", Long: mergeHelp}
	flags := cmd.Flags()
	var output cli.Output
	output.Define(flags)
	var budget cli.Budget
	budget.Define(flags, "give up")
	cmd.RunE = cli.RunE(budget.Limit(func(ctx context.Context, files []string) (int, error) {
		if len(files) == 0 {
			return 0, errors.New("merge needs the files that odds simulate --shard wrote")
		}
		simulation, err := odds.MergeContext(ctx, files...)
		if err != nil {
			return 0, err
		}
		return printSimulation(simulation, output)
	}))
	return cmd
}
