package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/odds/odds"
	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// programFlags say what the program is. Every command with a TARGET has them.
type programFlags struct {
	config                     program.Config
	flags                      *pflag.FlagSet
	constants, labels, rewards []string
	lag                        time.Duration
	realSeeds                  bool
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
	flags.StringArrayVar(&c.Load, "load", nil, "load and initialise `WHAT` of the program: all, needed (the default for a large one), or also PATH.NAME (repeats)")
	flags.BoolVar(&p.realSeeds, "real-seeds", true, "run generators that have a fixed seed as written; with =false they are ideal")
	flags.TimeVar(&c.Clock, "clock", time.Time{}, []string{time.RFC3339, time.DateOnly}, "start the clock at this `TIME`, as in 2030-01-01T09:00:00Z, which is otherwise unknown")
	flags.DurationVar(&p.lag, "lag", program.DefaultLag, "let a timer or a sleep of at most `DURATION` end while goroutines can still run")
	flags.BoolVar(&c.Ticks, "ticks", false, "let each reading of the clock take a nanosecond")
	flags.Int64Var(&c.Limits.Steps, "max-steps", steps, "refuse a path that takes more than `N` steps from one state to the next")
	flags.IntVar(&c.Limits.Depth, "max-depth", program.DefaultDepth, "refuse calls nested more than `N` deep")
	c.Limits.Allocation = program.DefaultAllocation
	flags.Var((*cli.ByteSize)(&c.Limits.Allocation), "max-alloc", "refuse a program that uses more than `SIZE` of memory")
	flags.Int64Var(&c.Limits.Width, "max-width", program.DefaultWidth, "refuse to enumerate more than `N` values of one draw")
}

// resolve returns the program, and the values of its constants.
func (p *programFlags) resolve(arguments []string) (c program.Config, grid *odds.Grid, err error) {
	c = p.config
	c.RealSeeds, c.IdealSeeds = p.realSeeds && p.flags.Changed("real-seeds"), !p.realSeeds
	switch {
	case p.lag < 0:
		return c, nil, errors.New("--lag cannot be negative")
	case p.lag == 0:
		c.Lag = -1 // none
	case p.lag != program.DefaultLag:
		c.Lag = p.lag
	}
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

// resolveSingle is resolve for a command that cannot sweep. It refuses a range with the advice.
func (p *programFlags) resolveSingle(arguments []string, advice string) (program.Config, error) {
	config, grid, err := p.resolve(arguments)
	if err != nil {
		return config, err
	}
	var single bool
	config.Constants, single = grid.Single()
	if !single {
		return config, errors.New(advice)
	}
	return config, nil
}

func (p *programFlags) load(ctx context.Context, arguments []string) (*odds.Model, error) {
	config, err := p.resolveSingle(arguments, "only check can sweep a range; give each --const one value")
	if err != nil {
		return nil, err
	}
	return odds.Load(ctx, config)
}

// exploreFlags are shared by the commands that build the chain of a TARGET.
type exploreFlags struct {
	programFlags
	cli.Exploration
	html *cli.FileFlag
}

func (e *exploreFlags) define(flags *pflag.FlagSet) {
	flags.StringArrayVar(&e.labels, "label", nil, "define a label by `NAME=SPEC`, where SPEC is EXPR, in FUNC: EXPR, call FUNC, return FUNC or panic (repeats)")
	flags.StringArrayVar(&e.Options.Watch, "watch", nil, "keep a package-level `VARIABLE` or a Func.local in the states (repeats)")
	e.Define(flags)
	defineMapOrder(flags, &e.Options.MapOrder)
	e.programFlags.define(flags, program.DefaultSteps)
}

func defineMapOrder(flags *pflag.FlagSet, order *string) {
	flags.StringVar(order, "map-order", "", "range over maps in this `ORDER` only: ascending, descending, or as the runtime draws it")
	cli.SetChoices(flags, "map-order", job.MapOrders...)
}
