package cmdline

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/odds/odds/mbt/internal/spec"
	"github.com/odds/odds/mbt/internal/system"
	"github.com/odds/odds/mbt/liveness"
)

// AbstractionFlags are --hide and --rename.
type AbstractionFlags struct {
	hide, rename []string
	maxStates    int
}

// Given reports whether either is.
func (f *AbstractionFlags) Given() bool { return len(f.hide)+len(f.rename) > 0 }

// Define adds the flags.
func (f *AbstractionFlags) Define(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.hide, "hide", nil, "hide these `ACTIONS` from the property, separated by commas")
	flags.StringSliceVar(&f.rename, "rename", nil, "rename actions for the property, as in `OLD=NEW`, separated by commas")
}

// Explore returns the model's behaviour under the abstraction. If that is to judge traces, it also hides the hidden actions.
func (f *AbstractionFlags) Explore(ctx context.Context, d *spec.Definition, forTraces bool) (*liveness.Behaviour, error) {
	if err := d.ValidateListed(); err != nil {
		return nil, err
	}
	whole, abstraction := system.New(d, system.Options{}), liveness.Abstraction{Rename: map[string]string{}}
	for _, name := range f.hide {
		abstraction.Hide = append(abstraction.Hide, strings.TrimSpace(name))
	}
	if forTraces {
		abstraction.Hide = append(abstraction.Hide, whole.Hidden()...)
	}
	for _, pair := range f.rename {
		old, name, ok := strings.Cut(pair, "=")
		old = strings.TrimSpace(old)
		if !ok || abstraction.Rename[old] != "" {
			return nil, fmt.Errorf("--rename takes OLD=NEW once for each action, not %q", pair)
		}
		abstraction.Rename[old] = strings.TrimSpace(name)
	}
	return liveness.Explore(ctx, whole, liveness.Options{Abstraction: abstraction, MaxStates: f.maxStates})
}
