package golang

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// Open loads a Go program as a target.
func Open(ctx context.Context, config program.Config) (target.Target, error) {
	loaded, err := Load(ctx, config)
	if err != nil {
		return nil, err
	}
	return &goTarget{Program: loaded, bound: config}, nil
}

// A goTarget fits a Program to the engine's seam.
type goTarget struct {
	*Program
	bound program.Config     // with the latest constants
	names *target.Vocabulary // made when first needed
}

var resultName = regexp.MustCompile(`^result\d*$`)

func (g *goTarget) Config() program.Config               { return g.bound }
func (*goTarget) Admit(target.Request) ([]string, error) { return nil, nil }
func (*goTarget) Listing() string                        { return "" }

func (g *goTarget) Vocabulary() *target.Vocabulary {
	if g.names != nil {
		return g.names
	}
	v := &target.Vocabulary{
		Traits:      target.Traits{Kind: "Go program", Outcomes: true, Draws: true, Counts: true},
		RewardKinds: map[string]target.RewardKind{drawsReward: {NeverNegative: true, BuiltIn: true}},
		FinalLabels: []string{label.Panicked}, FinalWithoutGoroutines: []string{label.End, label.Deadlock},
		Open: g.OpenNames(),
	}
	v.Labels = append([]string{label.Init, label.Unexplored}, g.Labels()...)
	if !g.definesLabel(label.Leak) {
		v.OptionalLabels = []string{label.Leak}
	}
	v.Variables, v.Constants, v.Lookup = g.Variables(), target.ConstantValues(g.bound.Constants), g.lookUp
	for _, variable := range v.Variables {
		if resultName.MatchString(variable.Name) {
			v.Results = append(v.Results, variable)
		}
	}
	for _, spec := range g.bound.Labels {
		v.GivenLabels = append(v.GivenLabels, spec.Name)
	}
	// A bare R means the first reward, which should be the user's if there is one.
	for _, reward := range g.Rewards() {
		if reward.Name != drawsReward {
			v.Rewards = append(v.Rewards, reward.Name)
			v.RewardKinds[reward.Name] = target.RewardKind{InStates: reward.PerState, NeverNegative: reward.Counts}
		}
	}
	v.Rewards = append(v.Rewards, drawsReward)
	g.names = v
	return v
}

// lookUp leaves a name that is simply unknown to the caller, which has more
// names to suggest.
func (g *goTarget) lookUp(name string) (label.Variable, bool, error) {
	variable, err := g.Variable(name)
	if !errors.Is(err, ErrUnknownVariable) {
		return variable, err == nil, err
	}
	for _, local := range g.names.Variables {
		if strings.HasSuffix(local.Name, "."+name) {
			return variable, false, fmt.Errorf("unknown name %s; a local is named with its function, as in %s", name, local.Name)
		}
	}
	return variable, false, nil
}

func (g *goTarget) Bind(ctx context.Context, constants []program.Constant) error {
	if err := g.Program.Bind(ctx, constants); err != nil {
		return err
	}
	sameKind := func(a, b program.Constant) bool { return a.Name == b.Name && a.Value.Kind() == b.Value.Kind() }
	if !slices.EqualFunc(g.bound.Constants, constants, sameKind) {
		g.names = nil // the results may have other types
	}
	g.bound.Constants = constants
	g.Vocabulary().Constants = target.ConstantValues(constants)
	return nil
}

func (g *goTarget) System(ctx context.Context, view target.View) (target.System, error) {
	s, err := g.Program.System(ctx, view)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (g *goTarget) Walker(ctx context.Context, view target.View, sampling target.Sampling) (target.Walker, error) {
	w, err := g.Program.Walker(ctx, view, sampling.EveryState)
	if err != nil {
		return nil, err
	}
	w.LimitSteps(sampling.Steps)
	if sampling.PriorityDepth > 0 {
		err = w.UsePriorities(sampling.PriorityDepth)
	}
	return goWalker{w}, err
}

func (g *goTarget) Replayer(ctx context.Context, mapOrder string) (target.Replayer, error) {
	return g.Program.Replayer(ctx, mapOrder)
}

// Run lets a list of draws stop where it is certain that the program will draw for ever.
func (g *goTarget) Run(ctx context.Context, execution program.Execution) (program.Ending, error) {
	ending, err := g.Program.Run(ctx, execution)
	if err != nil && execution.Draws != nil && !execution.ThenSeed && target.RaceIn(err) == nil {
		if endless, ok := g.DrawsForEver(ctx, execution); ok {
			return endless, nil
		}
	}
	return ending, err
}

func (g *goTarget) Identity() (map[string]string, error) {
	digest, err := g.Digest()
	c := g.bound
	identity := map[string]string{
		"the source": digest, "the call": c.Call, "--const": target.ConstantsIdentity(c.Constants),
		"--label": fmt.Sprintf("%+v", c.Labels), "--reward": fmt.Sprintf("%+v", c.Rewards),
		"--tags": fmt.Sprintf("%q", c.Tags), "--env": fmt.Sprintf("%q", c.Env),
		"--stub": fmt.Sprintf("%q", c.Stubs), "--skip": fmt.Sprintf("%q", c.Skip),
		"--real-seeds": fmt.Sprint(!c.IdealSeeds), "--clock": c.Clock.UTC().String(), "--max-depth, --max-alloc or --max-width": fmt.Sprint(c.Limits),
	}
	if c.Lag != 0 {
		identity["--lag"] = c.Lag.String()
	}
	if c.Ticks {
		identity["--ticks"] = "true"
	}
	if len(c.Load) > 0 {
		identity["--load"] = fmt.Sprintf("%q", c.Load)
	}
	if c.VirtualIO {
		identity["virtual files"] = "true"
	}
	return identity, err
}

type goWalker struct{ *Walker }

func (w goWalker) Walk(random *rand.Rand, v target.Visitor) error {
	err := w.Walker.Walk(random, func(state []byte, paid []*big.Rat) bool {
		more := v.Visit(state, paid)
		if more && w.Final(state) {
			v.Stay(state, nil)
		}
		return more
	})
	if refusal, ok := errors.AsType[*machine.Refusal](err); ok && errors.Is(err, ErrCutShort) {
		return target.CutShort(refusal.Cause + "; " + refusal.Advice)
	}
	return err
}
