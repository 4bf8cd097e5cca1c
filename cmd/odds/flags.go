package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/odds/odds"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
	"github.com/odds/odds/search"
)

// programFlags say what the program is. Every command has them.
type programFlags struct {
	config                     program.Config
	flags                      *pflag.FlagSet
	constants, labels, rewards []string
}

// define takes the default of --max-steps, where 0 means no limit.
func (p *programFlags) define(flags *pflag.FlagSet, steps int64) {
	c := &p.config
	p.flags = flags
	flags.StringArrayVar(&p.constants, "const", nil, "define constants, as in `n=3,p=1/3`; for check, a range such as n=9:2:99 makes a sweep (repeats)")
	flags.StringSliceVar(&c.Tags, "tags", nil, "build `TAGS`, separated by commas")
	flags.StringArrayVar(&c.Env, "env", nil, "put `KEY=VALUE` in the program's environment, which is otherwise empty (repeats)")
	flags.StringArrayVar(&c.Stubs, "stub", nil, "replace each call of a function, as in `FUNC=EXPR` (repeats)")
	flags.StringArrayVar(&c.Skip, "skip", nil, "make the functions of `PACKAGE` do nothing (repeats)")
	flags.BoolVar(&c.RealSeeds, "real-seeds", false, "run generators that have a constant seed as written, not as ideal ones")
	flags.Int64Var(&c.Limits.Steps, "max-steps", steps, "refuse a path that takes more than `N` steps from one state to the next")
	flags.IntVar(&c.Limits.Depth, "max-depth", program.DefaultDepth, "refuse calls nested more than `N` deep")
	c.Limits.Allocation = program.DefaultAllocation
	flags.Var((*byteSize)(&c.Limits.Allocation), "max-alloc", "refuse a program that uses more than `SIZE` of memory")
	flags.Int64Var(&c.Limits.Width, "max-width", program.DefaultWidth, "refuse to enumerate more than `N` values of one draw")
}

// resolve returns the program, and the values of its constants.
func (p *programFlags) resolve(arguments []string) (c program.Config, grid *odds.Grid, err error) {
	c = p.config
	switch len(arguments) {
	case 0:
		return c, nil, errors.New("no TARGET given: name a Go package, such as . or ./examples/shuffle")
	case 1:
		c.Target = arguments[0]
	case 2:
		c.Target, c.Call = arguments[0], arguments[1]
	default:
		return c, nil, fmt.Errorf("unexpected argument %q after TARGET and CALL; put CALL and each property in quotes", arguments[2])
	}
	if c.Limits.Steps < 1 && p.flags.Changed("max-steps") || c.Limits.Depth < 1 || c.Limits.Width < 1 {
		return c, nil, errors.New("--max-steps, --max-depth and --max-width must be positive")
	}
	for _, pair := range c.Env {
		if strings.Index(pair, "=") < 1 {
			return c, nil, fmt.Errorf("--env takes KEY=VALUE, not %q", pair)
		}
	}
	if c.Labels, err = parseSpecs("--label", p.labels); err != nil {
		return c, nil, err
	}
	if c.Rewards, err = parseSpecs("--reward", p.rewards); err != nil {
		return c, nil, err
	}
	grid, err = odds.ParseGrid(p.constants...)
	return c, grid, err
}

func parseSpecs(flag string, texts []string) ([]label.Spec, error) {
	var specs []label.Spec
	for _, text := range texts {
		spec, err := label.ParseSpec(text)
		if err != nil {
			return nil, fmt.Errorf("%s %w", flag, err)
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

func (p *programFlags) load(ctx context.Context, arguments []string) (*odds.Model, error) {
	config, grid, err := p.resolve(arguments)
	if err != nil {
		return nil, err
	}
	var single bool
	if config.Constants, single = grid.Single(); !single {
		return nil, errors.New("only check can sweep a range; give each --const one value")
	}
	return odds.Load(ctx, config)
}

// exploreFlags are shared by the commands that build a chain.
type exploreFlags struct {
	programFlags
	options     odds.Options
	json, quiet bool
}

func (e *exploreFlags) define(flags *pflag.FlagSet) {
	o := &e.options
	flags.StringArrayVar(&e.labels, "label", nil, "define a label by `NAME=SPEC`, where SPEC is EXPR, in FUNC: EXPR, call FUNC, return FUNC or panic (repeats)")
	flags.StringArrayVar(&o.Watch, "watch", nil, "keep a package-level `VARIABLE` or a Func.local in the states (repeats)")
	flags.BoolVar(&e.json, "json", false, "print one JSON object")
	flags.BoolVarP(&e.quiet, "quiet", "q", false, "print no progress and no notes")
	flags.Float64Var(&o.Precision, "precision", odds.DefaultPrecision, "the `WIDTH` of an interval: relative for a complete chain, absolute for a partial one")
	flags.BoolVar(&o.Relative, "relative", false, "make --precision relative for a partial chain too")
	flags.StringVar(&o.Search, "search", "", "explore in this `ORDER`, and stop as soon as the answers are good enough: "+strings.Join(search.Names(), ", "))
	o.SearchSettings = new(search.Settings)
	flags.Uint64Var(&o.SearchSettings.Seed, "seed", 0, "the `SEED` of a search that draws at random")
	flags.Float64Var(&o.SearchSettings.Temperature, "temperature", search.DefaultTemperature, "the temperature `T` of the softmax search")
	flags.Float64Var(&o.SearchSettings.Epsilon, "epsilon", search.DefaultEpsilon, "the probability `P` that the epsilon-greedy search draws at random")
	flags.Var((*seconds)(&o.MaxTime), "max-time", "stop exploring after `TIME`, such as 30s or 5m")
	flags.IntVar(&o.MaxStates, "max-states", 0, "stop exploring at `N` states")
	flags.Var((*byteSize)(&o.MaxMemory), "max-memory", "keep the heap to about `SIZE`, exploring and solving (default three quarters of the machine's)")
	flags.IntVar(&o.Workers, "workers", 0, "use `N` cores; the answers are the same for any number (default all)")
	flags.StringVar(&o.MapOrder, "map-order", "", "range over maps in this `ORDER` only: ascending or descending")
	e.programFlags.define(flags, program.DefaultSteps)
}

func (e *exploreFlags) validate() error {
	if e.options.Precision == 0 {
		return errors.New("--precision must be above 0; for exact answers use --exact")
	}
	for flag, user := range map[string]string{"temperature": "softmax", "epsilon": "epsilon-greedy"} {
		if e.flags.Changed(flag) && e.options.Search != user {
			return fmt.Errorf("--%s goes with --search %s", flag, user)
		}
	}
	if !e.quiet && isTerminal(os.Stderr) {
		e.options.Progress = progressLine(os.Stderr)
	}
	return e.options.Validate()
}

// print writes the report, and returns the exit status that it calls for.
func (e *exploreFlags) print(report *odds.Report) (int, error) {
	var err error
	if e.json {
		err = printJSON(report)
	} else {
		err = report.WriteText(os.Stdout)
	}
	if !e.quiet {
		printNotes(report.Notes)
	}
	return exitStatus(report.Failed(), report.Answered), err
}

func printJSON[T any](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func exitStatus(failed, answered bool) int {
	switch {
	case failed:
		return exitFalse
	case !answered:
		return exitUnfinished
	}
	return exitAnswered
}

func printNotes(notes []string) {
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, "note:", note)
	}
}

// A byteSize is a flag such as 512MiB. K, M, G and T are powers of 1024,
// however the unit is spelled.
type byteSize int64

const sizePrefixes = "KMGT"

func (*byteSize) Type() string { return "size" }

func (s *byteSize) String() string {
	n, unit := int64(*s), ""
	for i := 0; i < len(sizePrefixes) && n != 0 && n%1024 == 0; i++ {
		n, unit = n/1024, sizePrefixes[i:i+1]+"iB"
	}
	return strconv.FormatInt(n, 10) + unit
}

func (s *byteSize) Set(text string) error {
	number, scale := strings.TrimSuffix(strings.ToUpper(text), "B"), 1.0
	for i, prefix := range sizePrefixes {
		if rest, ok := strings.CutSuffix(strings.TrimSuffix(number, "I"), string(prefix)); ok {
			number, scale = rest, math.Ldexp(1, 10*(i+1))
			break
		}
	}
	n, err := strconv.ParseFloat(number, 64)
	if n *= scale; err != nil || !(n >= 1) || n > 1<<60 {
		return errors.New("want a positive size, such as 512MiB or 2G")
	}
	*s = byteSize(n)
	return nil
}

// A seconds flag is a duration, in seconds if it has no unit.
type seconds time.Duration

func (*seconds) Type() string { return "duration" }

func (s *seconds) String() string {
	if *s == 0 {
		return "0"
	}
	return time.Duration(*s).String()
}

func (s *seconds) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return errors.New("want a positive time, such as 30s or 5m")
	}
	*s = seconds(d)
	return nil
}
