package odds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/label"
)

// Scenarios explores as much of the model as the criterion needs, and chooses runs
// from it. Of options it reads the labels, the watched variables, the budgets, the
// search, the precision, the order of maps and the definitions of File. When a budget or
// ctx ends the exploration, it chooses from what it has. When one ends the choosing, it
// returns the scenarios so far. See Answered.
func (m *Model) Scenarios(ctx context.Context, criterion Criterion, options Options) (*Scenarios, error) {
	if len(options.Properties) > 0 {
		return nil, errors.New("scenarios take no properties; to reach a state, use Criterion.Reach")
	}
	if err := criterion.Validate(); err != nil {
		return nil, err
	}
	if (options.Search != "" || options.Frontier != nil) && (criterion.Random+criterion.Likely > 0 || criterion.Reach != "" || criterion.Cover == CoverLabels) {
		return nil, errors.New("--search goes with a cover of outcomes, states or transitions; other scenarios have a search of their own")
	}
	s, err := m.newSelection(criterion, options)
	if err != nil {
		return nil, err
	}
	limited, cancel := budget.WithTime(ctx, s.MaxTime)
	defer cancel()
	// The system must outlast the exploration, since it traces paths afterwards.
	lasting, release := s.budget().Overtime(context.WithoutCancel(ctx), 2*scenario.Describing)
	defer release()
	_, err = golang.Restarting(func() (*selection, error) { return s, s.explore(lasting, limited) })
	if errors.Is(err, errNoState) || ended(limited, err) {
		return s.newScenarios(s.task.Nothing("the run ended before the first state: " + s.explainEarlyStop(limited, err))), nil
	} else if err != nil {
		return nil, err
	}
	return s.choose(ctx)
}

// A selection is one call of Scenarios.
type selection struct {
	*exploration // of the latest graph
	criterion    Criterion
	task         scenario.Task
}

func (m *Model) newSelection(c Criterion, options Options) (*selection, error) {
	const programLength = 10_000
	if c.Reach != "" {
		options.Properties = []string{c.Reach} // so that a constant that it uses counts as used
	}
	j, err := m.newJob(options)
	if err != nil {
		return nil, err
	}
	s := &selection{criterion: c, exploration: &exploration{group: j.wholeGroup(j.names.givenLabels)}}
	s.task = scenario.Task{Random: c.Random, Likely: c.Likely, Seed: c.Seed, Length: cmp.Or(c.MaxLength, scenario.DefaultLength), Finish: !j.names.prism}
	switch {
	case c.Reach != "":
		err = s.askReach()
	case c.Random > 0 && !j.names.prism:
		s.task.Length = cmp.Or(c.MaxLength, programLength)
	case c.Likely > 0 && j.names.prism:
		s.task.Horizon = c.MaxLength
	case c.Random == 0 && c.Likely == 0:
		s.askCover(cmp.Or(c.Cover, CoverOutcomes))
	}
	s.view.witnesses, s.view.descendingMaps = true, j.MapOrder == descending
	return s, err
}

func (s *selection) askReach() error {
	text := s.criterion.Reach
	if slices.Contains(s.names.Labels, text) && s.names.checkVariable(text) != nil {
		text = `"` + text + `"`
	}
	s.Properties = []string{text}
	properties, err := s.parse()
	if err != nil {
		return fmt.Errorf("--reach: %w", err)
	}
	p := properties[len(properties)-1] // after those of File
	if !p.HasThreshold() {
		return fmt.Errorf(`--reach takes what is true or false in a state, such as result=6 or "end", not %s`, Escape(text))
	}
	s.add(p, 0)
	s.view.listResults, s.task.Subject = false, s.criterion.Reach
	s.task.Target = func(ctx context.Context, g *scenario.Graph) (sure, undecided *label.Set, err error) {
		query, err := p.On(s.model)
		if err != nil {
			return nil, nil, err
		}
		vector, err := query.Vector(ctx, dtmc.Options{Precision: s.Precision})
		if err != nil {
			return nil, nil, err
		}
		sure, undecided = label.NewSet(g.States()), label.NewSet(g.States())
		for state := range g.States() {
			if verdict := vector.At(state).Verdict; verdict == logic.Holds && g.Known(state) {
				sure.Add(state)
			} else if verdict != logic.Fails {
				undecided.Add(state)
			}
		}
		return sure, undecided, nil
	}
	return nil
}

func (s *selection) askCover(cover Cover) {
	s.task.Subject = string(cover)
	switch cover {
	case CoverOutcomes:
		s.task.Goals = s.outcomeGoals
	case CoverStates:
		s.task.Goals = func(g *scenario.Graph) scenario.Goals { return g.StateGoals(s.stateName) }
	case CoverTransitions:
		s.task.Goals = func(g *scenario.Graph) scenario.Goals {
			return g.EdgeGoals(func(state int) bool { return !g.Rests(state) || !s.isFinal(state) },
				func(source, edge int) string { return s.stateName(source) + " to " + s.stateName(int(g.Target[edge])) })
		}
	case CoverLabels:
		s.group = s.wholeGroup(s.names.Labels)
		labels := slices.DeleteFunc(slices.Clone(s.names.Labels), func(name string) bool {
			return slices.Contains(builtInLabels, name) && (!s.names.prism || name != label.End && name != label.Panicked)
		})
		if len(labels) == 0 {
			labels = slices.DeleteFunc(slices.Clone(s.names.Labels), func(name string) bool { return name == label.Init || name == label.Unexplored })
		}
		s.task.Closed = true
		s.task.Goals = func(g *scenario.Graph) scenario.Goals { return g.LabelGoals(labels, s.holds) }
	}
}

// isFinal takes a state that only leads to itself, and reports whether that is no step of the target's.
func (s *selection) isFinal(state int) bool {
	if located, ok := s.system.(locating); ok {
		bytes, _ := s.graph.State(state)
		return located.Where(bytes) == ""
	}
	return true
}

func (s *selection) stateName(state int) string {
	if model, ok := s.system.(modelSystem); ok {
		bytes, _ := s.graph.State(state)
		return model.Describe(bytes)
	}
	return fmt.Sprint("state ", state)
}

// outcomeGoals are, for a model, the components that cannot be left.
func (s *selection) outcomeGoals(g *scenario.Graph) scenario.Goals {
	var names []string
	numbers, byState := map[string]int{}, map[int][]int{}
	for _, component := range g.Components {
		bytes, _ := s.graph.State(component[0])
		name := s.outcomeName(bytes)
		if s.names.prism {
			name = s.stateName(component[0])
		}
		if _, known := numbers[name]; !known {
			numbers[name], names = len(names), append(names, Escape(name))
		}
		goal := []int{numbers[name]}
		for _, state := range component {
			byState[state] = goal
		}
	}
	return scenario.Goals{
		Count: len(names), Name: func(goal int) string { return names[goal] },
		InState: func(state int) []int { return byState[state] },
	}
}

func (s *selection) explore(lasting, limited context.Context) error {
	g := s.group
	system, err := g.target.system(lasting, g.view)
	if err != nil {
		return err
	}
	limited, release := budget.WithHeap(limited, g.baseHeap, func() int64 { return g.MaxMemory / 3 })
	defer release()
	var meter meter
	options := explorer.Options{
		Progress: &meter.counters, MaxStates: g.stateLimit(), Workers: cmp.Or(g.Workers, runtime.GOMAXPROCS(0)),
		Absorbing: func(state []byte) bool { return !g.names.prism && system.Holds(label.End, state) },
	}
	look := func(graph *explorer.Graph) (err error) {
		e, err := g.over(system, graph)
		if err == nil {
			s.exploration = e
		}
		return err
	}
	if s.task.Goals != nil && !s.task.Closed { // all of the chain is wanted, as for its outcomes
		if options.Frontier, err = g.frontier(); err != nil {
			return err
		}
		g.watchOver(limited, system, &meter, &options)
		options.Review = func(graph *explorer.Graph) error {
			if err := look(graph); err != nil {
				return err
			}
			if err := s.refuseIfHopeless(limited); !ended(limited, err) {
				return err
			}
			return nil
		}
	} else if !g.names.readWhole {
		s.task.Steer(limited, &options, func(graph *explorer.Graph) (*scenario.Graph, error) {
			if err := look(graph); err != nil {
				return nil, err
			}
			return s.numbered(limited)
		})
	}
	stopMeter := meter.start(g.Progress)
	graph, err := explorer.Explore(limited, system, options)
	stopMeter()
	if err != nil {
		return err
	}
	return look(graph)
}

func (s *selection) numbered(ctx context.Context) (*scenario.Graph, error) {
	initial := []int{s.model.Initial}
	if s.model.Initials != nil {
		initial = slices.Collect(s.model.Initials.All())
	}
	return scenario.New(ctx, s.graph, initial)
}

// plan chooses the paths, and refuses if they lean on what cannot be modelled. There is no
// graph if ctx ends too soon.
func (s *selection) plan(ctx context.Context, whole bool) (*scenario.Graph, scenario.Plan, error) {
	ctx, release := s.budget().Stage(ctx, scenario.Choosing)
	defer release()
	g, err := s.numbered(ctx)
	if ended(ctx, err) {
		return nil, scenario.Plan{Stopped: budget.Why(ctx)}, nil
	} else if err != nil {
		return nil, scenario.Plan{}, err
	}
	plan, err := s.task.Plan(ctx, g)
	switch {
	case err != nil:
	case whole:
		err = s.refuseIfHopeless(ctx)
	case !plan.Settled && plan.Stopped == "" && !s.outOfBudget() && len(s.graph.Refusals()) > 0:
		err = s.refuse(ctx, s.reachAtAll)
	}
	if ended(ctx, err) {
		plan.Stopped, err = budget.Why(ctx), nil
	}
	return g, plan, err
}

func (s *selection) choose(ctx context.Context) (*Scenarios, error) {
	report, whole := s.emptyReport(), s.task.Goals != nil && !s.task.Closed
	g, plan, err := s.plan(ctx, whole)
	if err != nil {
		return nil, err
	} else if g == nil {
		return s.newScenarios(s.task.Nothing("no scenario was chosen: " + plan.Stopped)), nil
	}
	result := s.newScenarios(scenario.Summary{})
	if err := s.describeAll(ctx, g, &plan, result); err != nil {
		return nil, err
	}
	remarks := result.Notes
	result.Coverage = s.task.Summarise(g, plan)
	if whole && !s.outOfBudget() { // what is left is below the precision
		result.Answered = !plan.Cut && plan.Stopped == ""
	}
	if whole && plan.Cut && !plan.Settled && s.Search == "" {
		result.Notes = append(result.Notes, "for fewer scenarios, add --search bfs, which stops as soon as the rest is below --precision")
	}
	if !plan.Settled {
		s.noteStop(report)
	}
	if s.names.open && s.task.Closed {
		report.note("labels whose names are computed as the program runs are left out")
	}
	if len(g.Initial) > 1 && s.task.Likely > 0 {
		report.note("the model has %d initial states, and these runs start from the first", len(g.Initial))
	}
	report.Assumptions = appendNew(report.Assumptions, s.system.Assumptions()...)
	err = s.vouch(report)
	result.Notes, result.Assumptions = slices.Concat(s.system.Notes(), report.Notes, result.Notes, remarks), report.Assumptions
	if result.Notes == nil {
		result.Notes = []string{}
	}
	return result, err
}

func (s *selection) noteStop(report *Report) {
	switch cause := s.graph.Stopped(); {
	case cause == nil:
	case errors.Is(cause, explorer.ErrEnough):
		report.note("exploration stopped at %d states: the rest has a probability below %g", s.graph.Len(), s.Precision)
	case errors.Is(cause, explorer.ErrStateLimit) && s.stateLimit() != s.MaxStates:
		report.note("exploration stopped at %d states: %s", s.graph.Len(), explainStop(budget.ErrMemory))
	default:
		report.note("exploration stopped at %d states: %s", s.graph.Len(), explainStop(cause))
	}
	if refusals := s.graph.Refusals(); len(refusals) > 0 {
		report.note("some paths were left unexplored: %v", refusals[0].Cause)
	}
}
