package cmdline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/b"
	"github.com/odds/odds/internal/engine/sweep"
	"github.com/odds/odds/mbt/internal/bspace"
	"github.com/odds/odds/mbt/internal/spec"
)

// MachineFlags say how a B machine is to be a model.
type MachineFlags struct {
	options                       bspace.Options
	constants, guards, invariants []string
}

// Define adds the flags, but for --invariant.
func (f *MachineFlags) Define(flags *pflag.FlagSet) {
	o := &f.options
	flags.StringArrayVar(&f.constants, "const", nil, "give constants, MAXINT or the sizes of deferred sets, as in `n=3,PROC=4` (repeats)")
	flags.StringSliceVar(&o.Outputs, "outputs", nil, "the `OPERATIONS` that the system calls, separated by commas")
	flags.StringSliceVar(&o.Hidden, "hidden", nil, "the `OPERATIONS` that it calls unseen")
	flags.StringSliceVar(&o.Optional, "optional", nil, "the `OPERATIONS` among those that it may put off for ever")
	flags.StringSliceVar(&o.Ignored, "ignore", nil, "the `OPERATIONS` that are never called")
	flags.StringArrayVar(&f.guards, "guard", nil, "give an operation a further guard, as in `OPERATION=PREDICATE` (repeats)")
}

// DefineInvariant adds --invariant, which is for commands that run tests.
func (f *MachineFlags) DefineInvariant(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.invariants, "invariant", nil, "also fail a test in which this `PREDICATE` becomes false (repeats)")
}

// Load reads the machine that the first argument names into d, and returns the other arguments.
func (f *MachineFlags) Load(d *spec.Definition, flags *pflag.FlagSet, arguments []string) ([]string, error) {
	dash := flags.ArgsLenAtDash()
	if len(arguments) == 0 || dash == 0 {
		return nil, errors.New("no MACHINE given: name a .mch file")
	}
	if err := f.parse(); err != nil {
		return nil, err
	}
	if err := bspace.Load(d, arguments[0], f.options); err != nil {
		return nil, err
	}
	for _, text := range f.invariants {
		if err := bspace.AddInvariant(d, text); err != nil {
			return nil, fmt.Errorf("--invariant %w", err)
		}
	}
	rest := arguments[1:]
	if dash < 0 {
		return rest, nil
	}
	return rest, flags.Parse(slices.Insert(slices.Clone(rest), dash-1, "--")) // so that the flags know where -- now stands
}

func (f *MachineFlags) parse() error {
	grid, err := sweep.ParseGrid(f.constants...)
	if err != nil {
		return err
	}
	constants, single := grid.Single()
	if !single {
		return errors.New("only check can sweep a range; give each --const one value")
	}
	f.options.Constants, f.options.Guards = b.Settings(constants), map[string]string{}
	for _, pair := range f.guards {
		name, guard, found := strings.Cut(pair, "=")
		if !found {
			return fmt.Errorf("--guard takes OPERATION=PREDICATE, not %q", pair)
		}
		name = strings.TrimSpace(name)
		if earlier := f.options.Guards[name]; earlier != "" {
			guard = "(" + earlier + ") & (" + guard + ")"
		}
		f.options.Guards[name] = guard
	}
	return nil
}
