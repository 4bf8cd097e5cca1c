package cmdline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/parser"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/mbt/internal/planner"
	"github.com/odds/odds/mbt/internal/spec"
	"github.com/odds/odds/mbt/internal/system"
)

const scenariosHelp = `Usage: PROGRAM scenarios [flags] [-- SYSTEM ...]

Chooses paths of the model, and lists the replies that each step allows. With no
flag they cover every input and output. As JSON they are for test --scenarios.

As a Go test they run against SYSTEM, or else the system that is built into
PROGRAM. The file belongs beside main. For another package, give --model.

Exit status:
  0  answered, even if some goal is unreachable
  2  bad usage, or a mistake in the model
  3  a limit or Ctrl-C came first; the scenarios written are still true
`

// A Chooser chooses the scenarios of a model.
type Chooser func(context.Context, scenario.Criterion, planner.Options) (*planner.Suite, error)

// Scenarios returns the command scenarios. With builtIn, the program has a system of its own to test.
func Scenarios(d *spec.Definition, choose Chooser, builtIn bool) *cobra.Command {
	cmd := &cobra.Command{Use: "scenarios", Short: "choose paths to test: a cover, a way to a state, or random or likely ones", Long: scenariosHelp}
	flags := cmd.Flags()
	f := &scenariosFlags{Definition: d, scenarios: choose, builtIn: builtIn}
	f.choice.Define(flags, &f.files, "100; 10 for a likely run")
	DefineStrength(flags, &f.options.Strength)
	flags.IntVar(&f.options.MaxStates, "max-states", system.DefaultMaxStates, "stop exploring at `N` states")
	f.budget.Define(flags, "stop exploring")
	f.output.Define(flags)
	flags.StringVar(&f.model, "model", "", "in a Go test, take the model from this Go `EXPR`, and not from main")
	flags.StringVar(&f.adapter, "adapter", "", "in a Go test, take the adapter from this Go `EXPR`")
	f.system.Define(flags)
	cmd.RunE = cli.RunE(f.choose)
	return cmd
}

type scenariosFlags struct {
	*spec.Definition
	scenarios Chooser
	builtIn   bool

	choice         cli.Scenarios
	files          cli.Files
	options        planner.Options
	budget         cli.Budget
	output         cli.Output
	system         SystemFlags
	command        *Process
	model, adapter string
}

func (f *scenariosFlags) choose(ctx context.Context, arguments []string) (_ int, err error) {
	if f.command, err = f.system.Process(arguments, 0); err != nil {
		return 0, err
	}
	if err := cmp.Or(f.choice.Validate(f.system.flags, f.output), cli.RefuseEmpty(f.system.flags, "strength", "max-states"), f.checkGoFlags()); err != nil {
		return 0, err
	}
	f.files.Inputs = append(f.files.Inputs, f.Sources...)
	if err := f.files.Check(cli.CommandFiles(arguments)...); err != nil {
		return 0, err
	}
	f.options.MaxTime, f.options.MaxMemory = f.budget.Time, f.budget.Memory
	cli.LimitGarbage(f.budget.Memory)
	suite, err := f.scenarios(ctx, f.choice.Criterion, f.options)
	if err != nil {
		return 0, err
	}
	return f.choice.Write(f.output, suite, suite.Coverage, func(w io.Writer, dir string) error { return f.writeGoTest(w, dir, suite) })
}

func (f *scenariosFlags) checkGoFlags() error {
	if !f.choice.IsGoTest() {
		if f.command != nil || slices.ContainsFunc([]string{"model", "adapter", "timeout", "silence"}, f.system.flags.Changed) {
			return errors.New("a system, --model, --adapter and timeouts are for a Go test; add -o NAME_test.go")
		}
		return nil
	}
	for _, expression := range []string{f.model, f.adapter} {
		if _, err := parser.ParseExpr(expression); err != nil && expression != "" {
			return fmt.Errorf("%q is not a Go expression", expression)
		}
	}
	switch given := f.command != nil || f.adapter != ""; {
	case f.command != nil && f.adapter != "":
		return errors.New("give --adapter or a system's command, not both")
	case !given && f.model != "":
		return errors.New("--model needs --adapter, or -- and the system's command")
	case !given && !f.builtIn:
		return ErrNoSystem
	}
	return nil
}
