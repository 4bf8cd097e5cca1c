package cmdline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt/internal/spec"
	"github.com/odds/odds/mbt/internal/trace"
	"github.com/odds/odds/mbt/liveness"
)

const livenessHelp = `Usage: PROGRAM liveness [-p PROPERTY] [flags]

Decides whether each prefix of a run extends to a run that satisfies PROPERTY,
which is in LTL over the names of actions, such as G (request => F result). With
--trace it judges recorded traces instead. With only --trace, it checks that the
model allows them, and may have any number of states. With only --hide or --rename,
it decides whether that abstraction is weakly continuation-closed.

Exit status:
  0  it holds within fairness, or each trace passes
  1  it fails
  2  bad usage, or a model that is too large
  3  it holds on the abstraction, but that does not carry over to the system, or a budget came first
`

// A TraceChecker says whether a model allows the trace in a file.
type TraceChecker func(ctx context.Context, name string, file io.Reader) (*trace.Result, error)

// Liveness returns the command liveness.
func Liveness(d *spec.Definition, checkTrace TraceChecker) *cobra.Command {
	cmd := &cobra.Command{Use: "liveness", Short: "decide LTL properties within fairness, or judge recorded traces", Long: livenessHelp}
	flags := cmd.Flags()
	f := &livenessFlags{Definition: d, checkTrace: checkTrace}
	flags.StringArrayVarP(&f.properties, "prop", "p", nil, "decide this `PROPERTY` (repeats)")
	flags.StringArrayVar(&f.traces, "trace", nil, "judge the trace in this `FILE`, which has an action on each line (repeats)")
	f.abstraction.Define(flags)
	flags.IntVar(&f.abstraction.maxStates, "max-states", 0, "refuse a model or an automaton of more than `N` states (default 1000000)")
	var budget cli.Budget
	budget.Define(flags, "give up")
	f.output.Define(flags)
	cmd.RunE = cli.RunE(budget.Limit(f.decide))
	return cmd
}

type livenessFlags struct {
	*spec.Definition
	checkTrace         TraceChecker
	abstraction        AbstractionFlags
	properties, traces []string
	output             cli.Output
}

type livenessReport struct {
	States  int               `json:"states"`
	Closed  bool              `json:"closed"`
	Results []livenessVerdict `json:"results"`
	Notes   []string          `json:"notes"`

	lines []string
}

// A livenessVerdict is on the model, or else on a trace.
type livenessVerdict struct {
	Property string `json:"property,omitempty"`
	Holds    *bool  `json:"holds"` // within fairness; nil if that does not carry over

	OnEveryRun *bool    `json:"onEveryRun,omitempty"`
	Stem       []string `json:"stem,omitempty"`
	Loop       []string `json:"loop,omitempty"`
	Prefix     []string `json:"prefix,omitzero"`

	Trace   string `json:"trace,omitempty"`
	Actions int    `json:"actions,omitempty"`
	Failure string `json:"failure,omitempty"`
}

func (f *livenessFlags) decide(ctx context.Context, arguments []string) (int, error) {
	if len(arguments) > 0 {
		return 0, fmt.Errorf("unexpected argument %q; a property follows -p, and a file --trace", arguments[0])
	}
	switch {
	case len(f.properties) > 0:
	case len(f.traces) > 0 && !f.abstraction.Given():
		return f.checkTraces(ctx)
	case len(f.traces) > 0 || !f.abstraction.Given():
		return 0, errors.New("no property given: add one, such as -p 'G F result'")
	}
	behaviour, err := f.abstraction.Explore(ctx, f.Definition, len(f.traces) > 0)
	if err != nil {
		return 0, err
	}
	r := &livenessReport{States: behaviour.States(), Results: []livenessVerdict{}, Notes: []string{}}
	_, r.Closed = behaviour.Closed()
	r.note(behaviour.Notes())
	r.note(f.Assumed("assuming "))
	if f.abstraction.Given() {
		verb := "is"
		if !r.Closed {
			verb = "is not"
		}
		r.lines = append(r.lines, "the abstraction "+verb+" weakly continuation-closed")
	}
	for _, property := range f.properties {
		if len(f.traces) > 0 {
			err = r.judge(ctx, behaviour, property, f.traces)
		} else {
			err = r.check(ctx, behaviour, property)
		}
		if err != nil {
			return 0, err
		}
	}
	failed := len(f.properties) == 0 && !r.Closed || slices.ContainsFunc(r.Results, func(v livenessVerdict) bool { return v.Holds != nil && !*v.Holds })
	undecided := slices.ContainsFunc(r.Results, func(v livenessVerdict) bool { return v.Holds == nil })
	return cli.Status(failed, !undecided), f.output.Print(r, r.Notes)
}

func (r *livenessReport) check(ctx context.Context, behaviour *liveness.Behaviour, property string) error {
	result, err := behaviour.Check(ctx, property)
	if err != nil {
		return err
	}
	v := livenessVerdict{Property: result.Property, OnEveryRun: &result.OnEveryRun, Stem: result.Stem, Loop: result.Loop}
	if result.CarriesOver {
		v.Holds = &result.WithinFairness
	}
	if !result.WithinFairness {
		v.Prefix = append([]string{}, result.Prefix...)
	}
	r.note(result.Notes)
	result.Notes = nil
	r.Results, r.lines = append(r.Results, v), append(r.lines, result.String())
	return nil
}

func (r *livenessReport) judge(ctx context.Context, behaviour *liveness.Behaviour, property string, traces []string) error {
	monitor, err := behaviour.Monitor(ctx, property)
	if err != nil {
		return err
	}
	r.note(monitor.Notes())
	r.lines = append(r.lines, show.Printable(property))
	for _, name := range traces {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		actions, err := monitor.Replay(name, file)
		_ = file.Close()
		v := livenessVerdict{Property: property, Holds: new(err == nil), Trace: name, Actions: actions}
		if violation := new(liveness.Violation); errors.As(err, &violation) {
			v.Failure = err.Error()
		} else if err != nil {
			return err
		}
		r.Results, r.lines = append(r.Results, v), append(r.lines, "  "+v.traceText())
	}
	return nil
}

func (v livenessVerdict) traceText() string {
	return show.Printable(cmp.Or(v.Failure, v.Trace+": passes, with "+show.Count(v.Actions, "action")))
}

func (r *livenessReport) note(notes []string) {
	for _, note := range notes {
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
}

func (r *livenessReport) WriteText(w io.Writer) error {
	_, err := fmt.Fprintf(w, "%s\n%s\n", show.Count(r.States, "state"), strings.Join(r.lines, "\n"))
	return err
}
