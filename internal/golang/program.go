// Package golang turns a Go package and a call into a system whose states the
// explorer can list, and runs single executions of it.
package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/odds/odds/internal/golang/library"
	"github.com/odds/odds/internal/golang/load"
	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/golang/stdlib"
	"github.com/odds/odds/program"
)

// A Program is a loaded package and call. Only its Walkers may be used at once.
type Program struct {
	source    *load.Program
	config    program.Config
	bindings  []load.Binding
	constants []program.Constant // that they are for
	next      *successor
	seeds     *machine.SeedPlan
	counters  *machine.CounterPlan
	images    map[string]*machine.Image // of a sweep, by what they observe
	races     bool                      // some system has met a data race, which needs a witness

	// latest is the last image made, which a restart may use again.
	latest    *machine.Image
	latestKey string

	// These are for a test of a suite.
	test     *machine.Test
	pool     *imagePool
	borrowed []pooledImage

	everyMapOrder bool // for tests; see machine.Options
}

// standardPackages are shared by all the programs that the process loads.
var standardPackages load.Library

// loadSource reads the target, with its call. Given a way to tell which tests will run, it has those in place of a call.
func loadSource(ctx context.Context, config program.Config, runs func(test string) bool) (*load.Program, error) {
	if l := config.Limits; l.Steps < 0 || l.Depth < 0 || l.Allocation < 0 || l.Width < 0 {
		return nil, errors.New("a limit cannot be negative")
	}
	if config.RealSeeds && config.IdealSeeds {
		return nil, errors.New("seeds cannot be both real and ideal")
	}
	if year := config.Clock.Year(); !config.Clock.IsZero() && (year < 1971 || year > 2099) {
		return nil, fmt.Errorf("--clock must be in the years 1971 to 2099, not in %d", year)
	}
	for _, pair := range config.Env {
		if key, _, ok := strings.Cut(pair, "="); !ok || key == "" {
			return nil, fmt.Errorf("--env %q is not of the form KEY=VALUE", pair)
		}
	}
	source, err := load.Load(ctx, load.Config{
		Target: config.Target, Call: config.Call, Suite: runs != nil, Runs: runs, Dir: config.Dir,
		Tags: config.Tags, Stubs: config.Stubs, Load: config.Load, Models: stdlib.Source(), Library: &standardPackages,
		Specs: slices.Concat(config.Labels, config.Rewards), Constants: loadConstants(config.Constants),
	})
	if err != nil {
		return nil, err
	}
	return source, source.CheckEnvironment(config.Env)
}

// Load reads and type-checks the program.
func Load(ctx context.Context, config program.Config) (*Program, error) {
	source, err := loadSource(ctx, config, nil)
	if err != nil {
		return nil, err
	}
	for _, pattern := range config.Skip {
		switch {
		case machine.Skips(pattern, source.Target.Pkg):
			return nil, fmt.Errorf("--skip %s would skip the target itself, %s", pattern, source.Target.Pkg.Path())
		case !imports(source, pattern):
			return nil, fmt.Errorf("--skip %s names no package that the program imports", pattern)
		}
	}
	p := newProgram(source, config)
	if p.bindings, err = source.Bind(loadConstants(config.Constants)); err != nil {
		return nil, err
	}
	return p, p.checkSpecs()
}

func newProgram(source *load.Program, config program.Config) *Program {
	return &Program{
		source: source, config: config, constants: config.Constants, next: new(successor),
		seeds: new(machine.SeedPlan), counters: new(machine.CounterPlan), images: map[string]*machine.Image{},
	}
}

// Bind gives the constants of Config other values, for the Systems and runs that
// follow. The program is loaded again only if a type depends on one.
func (p *Program) Bind(ctx context.Context, constants []program.Constant) error {
	bindings, err := p.source.Bind(loadConstants(constants))
	if errors.Is(err, load.ErrReload) {
		config := p.config
		config.Constants, config.Load = constants, p.loaded()
		reloaded, err := Load(ctx, config)
		if err == nil {
			*p = *reloaded
		}
		return err
	}
	if err != nil {
		return err
	}
	p.bindings, p.constants, p.counters = bindings, constants, new(machine.CounterPlan)
	p.seeds.TryTies()
	if p.next.program != nil {
		return p.next.program.Bind(ctx, constants)
	}
	return nil
}

func loadConstants(constants []program.Constant) []load.Constant {
	converted := make([]load.Constant, len(constants))
	for i, c := range constants {
		converted[i] = load.Constant{Name: c.Name, Value: c.Value}
	}
	return converted
}

func (p *Program) machineOptions() machine.Options {
	limits, fixedSeeds := p.config.Limits, machine.NotedSeeds
	switch {
	case p.config.RealSeeds:
		fixedSeeds = machine.RealSeeds
	case p.config.IdealSeeds:
		fixedSeeds = machine.IdealSeeds
	}
	return machine.Options{
		Limits: machine.Limits{
			Steps: cmp.Or(limits.Steps, program.DefaultSteps), Depth: cmp.Or(limits.Depth, program.DefaultDepth),
			Allocation: cmp.Or(limits.Allocation, program.DefaultAllocation), Width: cmp.Or(limits.Width, program.DefaultWidth),
		},
		Library: library.New, Env: p.config.Env, Skip: p.config.Skip, FixedSeeds: fixedSeeds, Seeds: p.seeds, Clock: p.config.Clock,
		Lag: max(cmp.Or(p.config.Lag, program.DefaultLag), 0), Ticks: p.config.Ticks, EveryOrder: p.config.EveryOrder,
		EveryMapOrder: p.everyMapOrder, VirtualIO: p.config.VirtualIO, Test: p.test,
	}
}

// singleRun turns the rules for a chain into those for one run, which needs a time to start at.
func singleRun(rules machine.Options, replays bool) machine.Options {
	if rules.Clock.IsZero() {
		rules.Clock = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	rules.OneRun, rules.Replays = true, replays
	return rules
}
