// Package program turns a Go package and a call into a system whose states the
// explorer can list, and runs single executions of it.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/constant"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/load"
	"github.com/odds/odds/internal/machine"
	"github.com/odds/odds/internal/models"
	"github.com/odds/odds/label"
)

// The limits that apply unless others are given.
const (
	DefaultSteps      = 1_000_000_000
	DefaultDepth      = 1 << 20
	DefaultAllocation = 256 << 20
	DefaultWidth      = 1 << 24
)

// Limits bound what a program may do between two states. Past one, it is
// refused. Zero means the default.
type Limits struct {
	Steps      int64 // instructions of the machine
	Depth      int   // calls in progress
	Allocation int64 // bytes in use
	Width      int64 // values of one draw to enumerate
}

// Config says which program to load, and under which rules it runs.
type Config struct {
	Target string // a folder, an import path or a .go file
	Call   string // a Go expression in the target's scope; empty runs main
	Dir    string // the working folder; empty means the process's

	Tags  []string // build tags
	Env   []string // the program's whole environment, each KEY=VALUE
	Stubs []string // each FUNC=EXPR
	Skip  []string // packages whose functions do nothing
	// A generator whose seed is constant, or has few values, runs as written, with
	// a note. RealSeeds asks for that, so there is no note. IdealSeeds makes it ideal.
	RealSeeds, IdealSeeds bool
	// Clock is when the program starts. If it is zero, a result that depends on that is refused.
	Clock  time.Time
	Limits Limits

	Labels, Rewards []label.Spec
	Constants       []Constant
}

// A Constant is an untyped Go constant that the call, specs and stubs can use.
type Constant struct {
	Name  string
	Value constant.Value
}

// A Program is a loaded package and call. Only its Walkers may be used at once.
type Program struct {
	source   *load.Program
	config   Config
	bindings []load.Binding
	seeds    *machine.SeedPlan
	images   map[string]*machine.Image // of a sweep, by what they observe
}

// Load reads and type-checks the program.
func Load(ctx context.Context, config Config) (*Program, error) {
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
		Target: config.Target, Call: config.Call, Dir: config.Dir,
		Tags: config.Tags, Stubs: config.Stubs, Models: models.Source(),
		Specs: slices.Concat(config.Labels, config.Rewards), Constants: loadConstants(config.Constants),
	})
	if err != nil {
		return nil, err
	}
	if err := source.CheckEnvironment(config.Env); err != nil {
		return nil, err
	}
	for _, pattern := range config.Skip {
		switch {
		case machine.Skips(pattern, source.Target.Pkg):
			return nil, fmt.Errorf("--skip %s would skip the target itself, %s", pattern, source.Target.Pkg.Path())
		case !slices.ContainsFunc(source.SSA.AllPackages(), func(pkg *ssa.Package) bool { return machine.Skips(pattern, pkg.Pkg) }):
			return nil, fmt.Errorf("--skip %s names no package that the program imports", pattern)
		}
	}
	p := &Program{source: source, config: config, seeds: new(machine.SeedPlan), images: map[string]*machine.Image{}}
	if p.bindings, err = source.Bind(loadConstants(config.Constants)); err != nil {
		return nil, err
	}
	return p, p.checkSpecs()
}

// Bind gives the constants of Config other values, for the Systems and runs that
// follow. The program is loaded again only if a type depends on one.
func (p *Program) Bind(ctx context.Context, constants []Constant) error {
	bindings, err := p.source.Bind(loadConstants(constants))
	if errors.Is(err, load.ErrReload) {
		config := p.config
		config.Constants = constants
		reloaded, err := Load(ctx, config)
		if err == nil {
			*p = *reloaded
		}
		return err
	}
	if err == nil {
		p.bindings = bindings
	}
	return err
}

func loadConstants(constants []Constant) []load.Constant {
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
			Steps: cmp.Or(limits.Steps, DefaultSteps), Depth: cmp.Or(limits.Depth, DefaultDepth),
			Allocation: cmp.Or(limits.Allocation, DefaultAllocation), Width: cmp.Or(limits.Width, DefaultWidth),
		},
		Env: p.config.Env, Skip: p.config.Skip, FixedSeeds: fixedSeeds, Seeds: p.seeds, Clock: p.config.Clock,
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

// Restarting calls work until it no longer finds that states must remember more of
// the program's generators. Work must make its System or Walker anew each time.
func Restarting[T any](work func() (T, error)) (T, error) {
	for {
		result, err := work()
		if !errors.Is(err, machine.ErrRestart) {
			return result, err
		}
	}
}
