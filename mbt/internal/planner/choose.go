package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/label"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
	"github.com/odds/odds/mbt/internal/system"
)

// Options say how much of a model [Choose] chooses from.
type Options struct {
	// Strength is how many parameters of an input are combined in every way, 2 by default.
	Strength int
	// MaxStates ends the exploration, at 100,000 states by default.
	MaxStates int
	// MaxTime and MaxMemory, if positive, are as in odds.Options.
	MaxTime   time.Duration
	MaxMemory int64
}

// A Rehearsal returns the steps of a path, each with the replies that a test would allow there. The path
// begins in the state start, and picks from the allowed moves of each state by their indices. It ends
// early at a deadlock.
type Rehearsal func(ctx context.Context, start string, picks []int) ([]event.Step, error)

// A selection is one call of Choose. Its graph has an edge for each allowed move.
type selection struct {
	*spec.Definition
	strength int
	system   *system.System
	rehearse Rehearsal
	task     scenario.Task
}

// Choose explores a model, and chooses paths of it by a criterion. Options.Strength must be set.
func Choose(ctx context.Context, d *spec.Definition, c scenario.Criterion, options Options, rehearse Rehearsal) (_ *Suite, err error) {
	defer spec.Catch(&err)
	if min(options.Strength, options.MaxStates) < 0 {
		return nil, errors.New("the strength and the limit on states must not be negative")
	}
	if err := cmp.Or(d.ValidateListed(), c.Validate()); err != nil {
		return nil, err
	}
	s := &selection{Definition: d, strength: options.Strength, rehearse: rehearse}
	s.system = system.New(d, system.Options{Strength: s.strength, Chain: true, Apart: true})
	if err := s.ask(c); err != nil {
		return nil, err
	}
	limits := budget.Budget{Start: time.Now(), Time: options.MaxTime, BaseHeap: budget.HeapBytes(), Memory: options.MaxMemory}
	explored, err := s.explore(ctx, limits, cmp.Or(options.MaxStates, system.DefaultMaxStates))
	if err != nil {
		return nil, err
	}
	return s.choose(ctx, limits, explored)
}

func (s *selection) explore(ctx context.Context, limits budget.Budget, maxStates int) (*explorer.Graph, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	limits.Memory /= 3 // the rest is for the scenarios
	ctx, release := limits.Stage(ctx, 0)
	defer release()
	options := explorer.Options{MaxStates: maxStates}
	s.task.Steer(ctx, &options, func(g *explorer.Graph) (*scenario.Graph, error) { return numbered(ctx, g) })
	explored, err := explorer.Explore(ctx, s.system, options)
	if err == nil && explored.Initial() == 0 {
		return nil, explored.Stopped()
	}
	return explored, err
}

// numbered relies on the explorer, which numbers the initial states first.
func numbered(ctx context.Context, explored *explorer.Graph) (*scenario.Graph, error) {
	initial := make([]int, explored.Initial())
	for i := range initial {
		initial[i] = i
	}
	return scenario.New(ctx, explored, initial)
}

func (s *selection) choose(ctx context.Context, limits budget.Budget, explored *explorer.Graph) (*Suite, error) {
	suite := &Suite{Scenarios: []event.Scenario{}, model: s.Name}
	choosing, release := limits.Stage(ctx, scenario.Choosing)
	defer release()
	g, err := numbered(choosing, explored)
	if err != nil && choosing.Err() != nil {
		suite.Coverage = s.task.Nothing("no scenario was chosen: " + budget.Why(choosing))
		return suite, nil
	}
	if err != nil {
		return nil, err
	}
	plan, err := s.task.Plan(choosing, g)
	if err := cmp.Or(err, s.system.Err()); err != nil {
		return nil, err
	}
	describing, release := limits.Stage(ctx, scenario.Describing)
	defer release()
	err = s.describeAll(describing, g, &plan, suite)
	suite.Coverage = s.summarise(g, plan)
	return suite, err
}

// describeAll adds the scenario of each path to the suite.
func (s *selection) describeAll(ctx context.Context, g *scenario.Graph, plan *scenario.Plan, suite *Suite) error {
	return plan.Describe(ctx, func(p scenario.Path) error {
		picks, state := make([]int, len(p.Edges)), p.Start
		for i, edge := range p.Edges {
			picks[i], state = edge-g.RowStart[state], int(g.Target[edge])
		}
		steps, err := s.rehearse(ctx, string(bytesAt(g, p.Start)), picks)
		if err != nil {
			return err
		}
		taken := p.Edges[:len(steps)] // a random run may come to a deadlock
		annotation := annotation{Probability: (*report.Probability)(g.Probability(taken))}
		annotation.Exact = annotation.Probability.Rat().RatString()
		for _, goal := range p.Met {
			if s.task.Subject == string(scenario.CoverLabels) {
				annotation.Covers = append(annotation.Covers, plan.Goals.Name(goal))
			}
		}
		suite.Scenarios, suite.annotations = append(suite.Scenarios, event.Scenario{Steps: steps}), append(suite.annotations, annotation)
		return nil
	})
}

func (s *selection) ask(c scenario.Criterion) error {
	s.task = scenario.Task{
		Random: c.Random, Likely: c.Likely, Seed: c.Seed,
		Length: cmp.Or(c.MaxLength, scenario.DefaultLength), Horizon: cmp.Or(c.MaxLength, scenario.DefaultHorizon),
		Idle: func(g *scenario.Graph, state int) bool { return len(s.movesAt(g, state)) == 0 },
	}
	if c.Reach != "" {
		return s.askReach(c.Reach)
	}
	if c.Random > 0 || c.Likely > 0 {
		return nil
	}
	cover := cmp.Or(c.Cover, scenario.CoverOutcomes)
	s.task.Subject = string(cover)
	switch cover {
	case scenario.CoverOutcomes:
		s.askOutcomes()
	case scenario.CoverStates:
		s.task.Goals = func(g *scenario.Graph) scenario.Goals {
			return g.StateGoals(func(state int) string { return s.system.Describe(bytesAt(g, state)) })
		}
	case scenario.CoverTransitions:
		s.task.Goals = func(g *scenario.Graph) scenario.Goals {
			return g.EdgeGoals(func(state int) bool { return !s.task.Over(g, state) }, func(source, edge int) string {
				return s.movesAt(g, source)[edge-g.RowStart[source]].Text + " in " + s.system.Describe(bytesAt(g, source))
			})
		}
	case scenario.CoverLabels:
		return s.askLabels()
	}
	return nil
}

func bytesAt(g *scenario.Graph, state int) []byte {
	bytes, _ := g.Explored.State(state)
	return bytes
}

func (s *selection) movesAt(g *scenario.Graph, state int) []spec.Move {
	return s.AllowedMoves(string(bytesAt(g, state)), s.strength)
}

func (s *selection) askReach(text string) error {
	holds, err := system.Predicate(s.Definition, s.strength, text)
	if err != nil {
		return fmt.Errorf("--reach: %w", err)
	}
	s.task.Subject = text
	s.task.Target = func(_ context.Context, g *scenario.Graph) (sure, undecided *label.Set, err error) {
		defer spec.Catch(&err)
		sure = label.NewSet(g.States())
		for state := range g.States() {
			if g.Known(state) && holds(string(bytesAt(g, state))) {
				sure.Add(state)
			}
		}
		return sure, label.NewSet(g.States()), nil
	}
	return nil
}

func (s *selection) askLabels() error {
	var names []string
	for _, l := range s.Labels {
		if !l.Invariant {
			names = append(names, l.Name)
		}
	}
	if names == nil {
		return fmt.Errorf("model %s has no Label to cover", show.Printable(s.Name))
	}
	s.task.Closed = true
	s.task.Goals = func(g *scenario.Graph) scenario.Goals {
		return g.LabelGoals(names, func(name string, state int) bool { return g.Known(state) && s.system.Holds(name, bytesAt(g, state)) })
	}
	return nil
}

// summarise calls no goal unreachable that another combination of parameters might reach.
func (s *selection) summarise(g *scenario.Graph, plan scenario.Plan) report.Coverage {
	summary := s.task.Summarise(g, plan)
	summary.Notes = append(summary.Notes, s.Assumed("assuming ")...)
	if cause := g.Explored.Stopped(); !plan.Settled && cause != nil {
		if errors.Is(cause, explorer.ErrStateLimit) {
			cause = errors.New("--max-states allows no more")
		}
		summary.Notes = append(summary.Notes, fmt.Sprintf("exploration stopped at %d states: %v", g.Explored.Len(), cause))
	}
	if i := slices.IndexFunc(s.Actions, s.thins); i >= 0 {
		summary.Unknown, summary.Unreachable = append(summary.Unknown, summary.Unreachable...), []string{}
		if len(summary.Unknown) > 0 {
			summary.Answered = false
		}
		summary.Notes = append(summary.Notes, fmt.Sprintf(
			"lengths, probabilities and goals are for inputs combined at strength %d; %s needs --strength %d for every combination",
			s.strength, s.Actions[i].Name, len(s.Actions[i].Params)))
	}
	return summary
}

// thins reports whether the strength leaves out events that the model has.
func (s *selection) thins(a *spec.Action) bool {
	return !a.Combined && a.Thinned(s.strength)
}
