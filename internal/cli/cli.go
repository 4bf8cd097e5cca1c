// Package cli is what the odds command shares with the command line that mbt.Main gives
// a model: help, flags, printing and exit statuses. Both are programs of cobra commands.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/odds/odds/internal/sys/budget"
)

// The exit statuses.
const (
	Answered   = iota
	Failed     // a threshold is false, or a test failed
	Refused    // bad usage or bad input
	Unfinished // a budget or Ctrl-C came first
)

// An Action carries out a command whose flags are parsed, and returns the exit status.
// With an error the status is ignored.
type Action func(ctx context.Context, arguments []string) (int, error)

// An exitStatus carries a status other than 0 through cobra, which passes on only errors.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// RunE turns an action into the RunE of a [cobra.Command].
func RunE(act Action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, arguments []string) error {
		status, err := act(cmd.Context(), arguments)
		if err == nil && status != Answered {
			return exitStatus(status)
		}
		return err
	}
}

// A Program is a set of commands. The Long of each is its whole help, but for the flags.
type Program struct {
	Name         string
	Introduction string // what the help says before the commands
	Examples     string // and after them
	Commands     []*cobra.Command
}

// Run carries out a command line, less the program's name, and returns the exit status.
func (p Program) Run(arguments []string) int {
	ctx, stop := withSignals()
	defer stop()
	root := p.root()
	root.SetArgs(arguments)
	err := root.ExecuteContext(ctx)
	var status exitStatus
	if err == nil || errors.As(err, &status) {
		return int(status)
	}
	status = Refused
	if ctx.Err() != nil {
		status, err = Unfinished, errors.New("interrupted")
	} else if budget.Spent(err) {
		status = Unfinished
	}
	_, _ = fmt.Fprintln(coloured(os.Stderr), "odds:", err)
	return int(status)
}

func (p Program) root() *cobra.Command {
	root := &cobra.Command{
		Use:               p.Name,
		Long:              p.overview(),
		Args:              cobra.ArbitraryArgs,
		RunE:              p.refuseCommand,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.Flags().SetInterspersed(false) // a misspelled command is to blame, and not the flags after it
	root.SetErr(io.Discard)             // or PowerShell shows the line that cobra logs after each completion
	root.PersistentFlags().BoolP("help", "h", false, "show the flags and examples")
	// Functions, since cobra's templates would keep the linker from dropping unused methods.
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { printHelp(cmd) })
	root.SetFlagErrorFunc(p.explainFlagError)
	root.SetHelpCommand(p.helpCommand())
	for _, cmd := range p.Commands {
		cmd.Flags().SortFlags = false
		registerCompletions(cmd)
		root.AddCommand(cmd)
	}
	return root
}
