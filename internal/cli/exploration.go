package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/search"
)

// An Exploration holds the flags of a command that builds a chain, whatever it is the chain of.
type Exploration struct {
	Output
	Files        Files
	Options      job.Options
	PropertyFile string
}

// Define adds the flags for the output, the precision, the search and the budgets.
func (e *Exploration) Define(flags *pflag.FlagSet) {
	o := &e.Options
	e.Output.Define(flags)
	e.DefineStopping(flags)
	flags.BoolVar(&o.Relative, "relative", false, "make --precision relative for a partial chain too")
	o.SearchSettings = new(search.Settings)
	flags.Uint64Var(&o.SearchSettings.Seed, "seed", 0, "the `SEED` of a search that draws at random")
	flags.Float64Var(&o.SearchSettings.Temperature, "temperature", search.DefaultTemperature, "the temperature `T` of the softmax search")
	flags.Float64Var(&o.SearchSettings.Epsilon, "epsilon", search.DefaultEpsilon, "the probability `P` that the epsilon-greedy search draws at random")
	e.DefineBudgets(flags)
}

// DefineStopping adds only --precision and --search.
func (e *Exploration) DefineStopping(flags *pflag.FlagSet) {
	o := &e.Options
	flags.Float64Var(&o.Precision, "precision", job.DefaultPrecision, "the `WIDTH` of an interval: relative for a complete chain, absolute for a partial one")
	flags.StringVar(&o.Search, "search", "", "explore in this `ORDER`, and stop as soon as the answers are good enough: "+strings.Join(search.Names(), ", "))
	SetChoices(flags, "search", search.Names()...)
}

// DefineBudgets adds only the flags that limit time, states, memory and cores.
func (e *Exploration) DefineBudgets(flags *pflag.FlagSet) {
	o := &e.Options
	flags.Var((*Seconds)(&o.MaxTime), "max-time", "stop exploring after `TIME`, such as 30s or 5m")
	flags.IntVar(&o.MaxStates, "max-states", 0, "stop exploring at `N` states")
	flags.Var((*ByteSize)(&o.MaxMemory), "max-memory", "keep the heap to about `SIZE`, exploring and solving (default three quarters of the machine's)")
	flags.IntVar(&o.Workers, "workers", 0, "use `N` cores; the answers are the same for any number (default all)")
}

// Prepare completes Options once the flags are parsed, and reports flags that are out of
// range or do not go together. It turns on the line of progress, if there is a terminal.
func (e *Exploration) Prepare(flags *pflag.FlagSet) error {
	if err := e.ReadProperties(flags); err != nil {
		return err
	}
	e.Options.Force = e.Files.Force
	if flags.Changed("precision") && e.Options.Precision == 0 {
		return errors.New("--precision must be above 0; for exact answers use --exact")
	}
	for flag, user := range map[string]string{"temperature": "softmax", "epsilon": "epsilon-greedy"} {
		if flags.Changed(flag) && e.Options.Search != user {
			return fmt.Errorf("--%s goes with --search %s", flag, user)
		}
	}
	if !e.Quiet && isTerminal(os.Stderr) {
		e.Options.Progress = progressLine(os.Stderr)
	}
	return e.Options.Validate()
}

// PrintReport writes the report, and returns the exit status that it calls for.
func (e *Exploration) PrintReport(report *report.Report) (int, error) {
	return Status(report.Failed(), report.Answered), e.Print(report, report.Notes)
}
