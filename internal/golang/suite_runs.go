package golang

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/logic/formula"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/sys/ordered"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// A goTest is one test of a suite, or a group of them.
type goTest struct {
	goTarget
	inUse *machine.Image
	// released is what that image had met, once another test may have it.
	released target.Encounters
}

// Vocabulary has no variables. No property asks about a test, and listing them would take longer than most tests do.
func (*goTest) Vocabulary() *target.Vocabulary {
	return &target.Vocabulary{
		Traits:      target.Traits{Kind: "Go test", Outcomes: true, Draws: true},
		Scope:       formula.Scope{Labels: append([]string{label.Init, label.Unexplored}, builtInLabels...)},
		FinalLabels: []string{label.Panicked}, OptionalLabels: []string{label.Leak},
	}
}

func (g *goTest) Release() {
	g.released, g.inUse = g.Met(), nil
	for p := g.Program; p != nil && p.pool != nil; p = p.next.program {
		p.returnImages()
	}
}

func (g *goTest) System(ctx context.Context, view target.View) (target.System, error) {
	s, err := g.Program.System(ctx, view)
	if err != nil {
		return nil, err
	}
	g.inUse = s.image
	return s, nil
}

func (g *goTest) Walker(ctx context.Context, view target.View, sampling target.Sampling) (target.Walker, error) {
	w, err := g.goTarget.Walker(ctx, view, sampling)
	if err == nil {
		g.inUse = w.(goWalker).image
	}
	return w, err
}

func (g *goTest) Met() target.Encounters {
	if g.inUse == nil {
		return g.released
	}
	chosen := g.inUse.Chosen()
	return target.Encounters{
		Chance: g.inUse.Drew(), Choice: chosen != nil, MapOrder: slices.Contains(chosen, machine.MapOrder),
		Clock: g.inUse.ReadClock(), Processors: g.inUse.CountedProcessors(), Assumptions: g.inUse.Assumptions(),
	}
}

func (g *goTest) Variables() target.Variables {
	if g.inUse == nil {
		return target.Variables{}
	}
	return g.inUse.Variables()
}

func (g *goTest) Replay(ctx context.Context, execution program.Execution) (target.TestEnding, error) {
	var told target.TestEnding
	g.test.Ended = func(ending target.TestEnding) { told = ending }
	defer func() { g.test.Ended = nil }()
	execution.Leaks = g.test.Leaks
	ending, err := g.Run(ctx, execution)
	failure := target.TestEnding{Outcome: target.TestFailed}
	switch {
	case target.RaceIn(err) != nil:
		failure.Message, err = target.RaceIn(err).Error(), nil
	case err != nil || ending.Outcome == told.Outcome && ending.Blocked == nil:
		return told, err
	case ending.Outcome == program.NeverReturns:
		failure.Message = "the test never ends" + blockedAt(ending.Blocked)
	case ending.Blocked != nil:
		failure.Message = "a goroutine leaks" + blockedAt(ending.Blocked)
	case target.Passes(ending.Outcome):
		return target.TestEnding{Outcome: target.TestSkipped, Message: "an initialiser ends the program"}, nil
	case ending.Where != "":
		failure.Message = ending.Where + ": " + ending.Outcome
	default:
		failure.Message = ending.Outcome
	}
	return failure, err
}

func blockedAt(blocked []program.Blocked) string {
	var places []string
	for _, b := range blocked {
		if b.Where != "" {
			places = ordered.Append(places, b.Where)
		}
	}
	if places == nil {
		return ""
	}
	return ", blocked at " + strings.Join(places, " and ")
}

// Command writes the flags that decide a run, and no others.
func (g *goTest) Command(execution program.Execution) string {
	c, rules := g.bound, g.test.TestRules
	c.Limits.Steps, c.Limits.Width, c.VirtualIO = 0, 0, false
	c.Load = g.loaded()
	words := slices.Concat([]string{"odds", "test", c.Target, "-run", g.test.Filter.Only(g.test.Names...)}, target.Flags(c))
	add := func(wanted bool, flag ...string) {
		if wanted {
			words = append(words, flag...)
		}
	}
	add(rules.Skip != "", "-skip", rules.Skip)
	add(rules.Short, "-short")
	add(rules.Verbose, "-v")
	add(g.Met().Processors, "-cpu", strconv.Itoa(rules.Processors))
	add(rules.Leaks, "--leaks")
	add(execution.MapOrder != "", "--map-order", execution.MapOrder)
	add(execution.Draws != nil, "--draws", strings.Join(target.FoldDraws(joinTurns(execution.Draws)), ","))
	add(execution.Draws == nil || execution.ThenSeed, "--seed", strconv.FormatUint(execution.Seed, 10))
	return show.Command(words...)
}
