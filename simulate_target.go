package odds

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// A sampledTarget can be simulated.
type sampledTarget interface {
	// walker may be called from several goroutines. With everyState, its runs
	// show each state of the chain. It cuts a run short at that many steps.
	walker(ctx context.Context, v view, everyState bool, steps int64) (walker, error)
	// identity has all that decides a run, beside its draws and its limits. The
	// keys name the parts in messages.
	identity() (map[string]string, error)
}

// A walker samples runs of a target under one view.
type walker interface {
	label.Observer
	StateReward(name string, state []byte) *big.Rat
	OutcomeKey(state []byte) outcome.Key
	// walk shows a run to v. The error is a cutShort if the run met a limit.
	walk(random *rand.Rand, v visitor) error

	Notes() []string
	Assumptions() []string
	MapRanges() []string
}

// A visitor follows a run. Amounts are in the order of the view's rewards.
type visitor interface {
	// visit takes a state and what the way there paid, and reports whether to go on.
	visit(state []byte, paid []*big.Rat) bool
	// stay says that the state last visited only leads to itself, and what that pays.
	stay(state []byte, paid []*big.Rat)
}

// A cutShort names a limit that a run has met.
type cutShort string

func (c cutShort) Error() string { return string(c) }

type goWalker struct{ *golang.Walker }

func (g *goTarget) walker(ctx context.Context, v view, everyState bool, steps int64) (walker, error) {
	options := golang.Options{Watch: v.watches, Labels: v.labels, Rewards: v.rewards, CutPayingLoops: v.cutPayingLoops, DescendingMaps: v.descendingMaps}
	w, err := g.program.Walker(ctx, options, everyState)
	if err != nil {
		return nil, err
	}
	w.LimitSteps(steps)
	return goWalker{w}, nil
}

func (w goWalker) walk(random *rand.Rand, v visitor) error {
	err := w.Walk(random, func(state []byte, paid []*big.Rat) bool {
		more := v.visit(state, paid)
		if more && w.Final(state) {
			v.stay(state, nil)
		}
		return more
	})
	if refusal, ok := errors.AsType[*machine.Refusal](err); ok && errors.Is(err, golang.ErrCutShort) {
		return cutShort(refusal.Cause + "; " + refusal.Advice)
	}
	return err
}

func (g *goTarget) identity() (map[string]string, error) {
	digest, err := g.program.Digest()
	c := g.config
	return map[string]string{
		"the source": digest, "the call": c.Call, "--const": constantsIdentity(c.Constants),
		"--label": fmt.Sprintf("%+v", c.Labels), "--reward": fmt.Sprintf("%+v", c.Rewards),
		"--tags": fmt.Sprintf("%q", c.Tags), "--env": fmt.Sprintf("%q", c.Env),
		"--stub": fmt.Sprintf("%q", c.Stubs), "--skip": fmt.Sprintf("%q", c.Skip),
		"--real-seeds": fmt.Sprint(!c.IdealSeeds), "--clock": c.Clock.UTC().String(), "--max-depth, --max-alloc or --max-width": fmt.Sprint(c.Limits),
	}, err
}

func constantsIdentity(constants []program.Constant) string {
	var texts []string
	for _, c := range constants {
		texts = append(texts, fmt.Sprintf("%s=%s(%s)", c.Name, c.Value.Kind(), c.Value.ExactString()))
	}
	slices.Sort(texts)
	return strings.Join(texts, ",")
}
