package odds

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/program"
)

// Coverage says what a set of scenarios achieves: the fields States, Transitions,
// Answered, Goals, Covered, Unreachable, Unknown, Share and Notes.
type Coverage = scenario.Summary

// A Probability is a [big.Rat], which its method Rat returns. In JSON it is a number.
type Probability = scenario.Probability

// Scenarios is what [Model.Scenarios] chose. It marshals to the JSON that the command prints.
type Scenarios struct {
	Scenarios []Scenario `json:"scenarios"`
	Coverage
	// Assumptions are those of a [Report].
	Assumptions []string `json:"assumptions"`

	criterion      Criterion
	program        *program.Config // nil for a model
	descendingMaps bool
}

// A Scenario is one run.
type Scenario struct {
	// Draws lead a Go program to Outcome, in [Model.Run] or by Command.
	Draws []string `json:"draws,omitzero"`
	// Outcome is nil if the program was still running when its draws were cut
	// short. For a model it is the last state.
	Outcome *string `json:"outcome"`
	// Detail means that Outcome is as [program.Execution.Detail] gives it, since
	// another value prints alike.
	Detail bool `json:"detail,omitempty"`
	// Probability is that of the run's path in the chain, which other draws may
	// take too: values that lead to the same state, or lie in the same part of a
	// lazy draw. Exact is the same number as a fraction.
	Probability *Probability `json:"probability"`
	Exact       string       `json:"exact"`
	// Reach is the probability of the path up to where Criterion.Reach holds.
	Reach *Probability `json:"reach,omitempty"`
	// Among is the path's outcome, where that is a range such as 0..1 and Outcome one value of it.
	Among string `json:"among,omitempty"`
	// Seeded counts the last draws, which only end a run whose path stops among
	// unexplored states. Probability leaves them out.
	Seeded int `json:"seeded,omitempty"`
	// Covers lists the labels that no earlier scenario meets.
	Covers  []string `json:"covers,omitempty"`
	Command string   `json:"command,omitempty"`

	// Start and Steps take the place of Draws in a model.
	Start string         `json:"start,omitempty"`
	Steps []ScenarioStep `json:"steps,omitzero"`
}

// A ScenarioStep is a transition of a model.
type ScenarioStep struct {
	// Action names the commands that can make it. Params is empty, as they have none.
	Action string   `json:"action"`
	Params struct{} `json:"params"`
	// Allowed are the states that may come next, and State is the one that does.
	Allowed []string `json:"allowed"`
	State   string   `json:"state"`
}

func (s *selection) newScenarios(summary scenario.Summary) *Scenarios {
	result := &Scenarios{Scenarios: []Scenario{}, Coverage: summary, Assumptions: []string{}, criterion: s.criterion, descendingMaps: s.view.descendingMaps}
	if g, ok := s.target.(*goTarget); ok {
		result.program = new(g.config)
	}
	return result
}

// A describer fills in what a target has to say of a path, given its states.
type describer func(out *Scenario, states []int) error

func (s *selection) describeAll(ctx context.Context, g *scenario.Graph, plan *scenario.Plan, result *Scenarios) (err error) {
	ctx, release := s.budget().Stage(ctx, scenario.Describing)
	defer release()
	var describe describer
	if model, ok := s.system.(modelSystem); ok {
		describe = s.modelDescriber(ctx, g, model)
	} else if describe, err = s.programDescriber(ctx, g, result); err != nil && !ended(ctx, err) {
		return err
	}
	return plan.Describe(ctx, func(p scenario.Path) error {
		states := []int{p.Start}
		for i, edge := range p.Edges {
			if last := states[i]; s.task.Random > 0 && (g.Rests(last) || s.task.Finish && g.Ends.Has(last)) {
				p.Edges = p.Edges[:i] // the run is over
				break
			}
			states = append(states, int(g.Target[edge]))
		}
		out := Scenario{Probability: (*Probability)(g.Probability(p.Edges))}
		out.Exact = out.Probability.Rat().RatString()
		if s.task.Target != nil {
			out.Reach = (*Probability)(g.Probability(p.Edges[:p.Reached]))
		}
		for _, goal := range p.Met {
			if s.task.Closed {
				out.Covers = append(out.Covers, plan.Goals.Name(goal))
			}
		}
		if err := describe(&out, states); err != nil {
			return err
		}
		result.Scenarios = append(result.Scenarios, out)
		return nil
	})
}

func (s *selection) bytesOf(states []int) [][]byte {
	path := make([][]byte, len(states))
	for i, state := range states {
		path[i], _ = s.graph.State(state)
	}
	return path
}

func (s *selection) modelDescriber(ctx context.Context, g *scenario.Graph, model modelSystem) describer {
	successors := map[int][]string{}
	return func(out *Scenario, states []int) error {
		out.Start, out.Steps, out.Outcome = s.stateName(states[0]), []ScenarioStep{}, new(s.stateName(states[len(states)-1]))
		path := s.bytesOf(states)
		for i := range len(path) - 1 {
			if err := ctx.Err(); err != nil {
				return err
			}
			if source := states[i]; successors[source] == nil {
				for _, target := range g.Target[g.RowStart[source]:g.RowStart[source+1]] {
					successors[source] = append(successors[source], s.stateName(int(target)))
				}
			}
			action := strings.Join(model.Explain(path[i], path[i+1]), " or ")
			out.Steps = append(out.Steps, ScenarioStep{Action: action, Allowed: successors[states[i]], State: model.Describe(path[i+1])})
		}
		return nil
	}
}

// programDescriber runs each list of draws, so the outcome stated is the one that a replay gives.
func (s *selection) programDescriber(ctx context.Context, g *scenario.Graph, result *Scenarios) (describer, error) {
	const mostSeeded = 10_000
	replayer, err := s.target.(*goTarget).program.Replayer(ctx, s.view.descendingMaps)
	if err != nil {
		return nil, err
	}
	trace := s.system.(*golang.System).Tracer()
	return func(out *Scenario, states []int) error {
		path := s.bytesOf(states)
		draws, err := trace(path)
		if err != nil {
			return err
		}
		out.Draws = make([]string, len(draws))
		for i, draw := range draws {
			out.Draws[i] = draw.Value
		}
		finished, more := g.Ends.Has(states[len(states)-1]), mostSeeded
		if finished {
			more = 0
		}
		replay, err := replayer.Replay(out.Draws, more, s.criterion.Seed+uint64(len(result.Scenarios)))
		if err != nil {
			return fmt.Errorf("its draws do not replay: %w", err)
		}
		if replay.Ended && replay.Outcome == program.NeverReturns && !finished { // it may need none of the seed's
			if short, err := replayer.Replay(out.Draws, 0, 0); err == nil && short.Ended {
				replay = short
			}
		}
		last, replayed := path[len(path)-1], outcome.NewKey(replay.Outcome, replay.Detail)
		expected := s.system.OutcomeKey(last)
		out.Detail = replay.Ended && replayed.HasDetail() && (s.outcomeName(last) != expected.Plain() || s.nameOutcomes()[replayed] != "")
		if replay.Ended {
			out.Draws, out.Outcome, out.Seeded = replay.Draws, &replay.Outcome, len(replay.Draws)-len(draws)
			if out.Detail {
				out.Outcome = &replay.Detail
			}
		} else {
			result.Notes = appendNew(result.Notes, "a scenario with no outcome was still running when its draws were cut short")
		}
		if name := s.outcomeName(last); finished && replay.Ended && *out.Outcome != name && replayed != expected {
			out.Among = name
			if !strings.Contains(name, "..") && !strings.Contains(name, "?") {
				return fmt.Errorf("its draws lead to %s with exact arithmetic, but to %s when they are replayed", Escape(name), Escape(*out.Outcome))
			}
		}
		execution := program.Execution{Draws: out.Draws, DescendingMaps: s.view.descendingMaps, ThenSeed: !replay.Ended, Seed: 1, Detail: out.Detail}
		out.Command = s.target.command(execution)
		return nil
	}, nil
}

// WriteText writes the scenarios for a reader, then what they cover, and the assumptions.
func (s *Scenarios) WriteText(w io.Writer) error {
	var b strings.Builder
	for i, one := range s.Scenarios {
		if err := scenario.Spill(w, &b); err != nil {
			return err
		}
		fmt.Fprintf(&b, "scenario %d: %s\n", i+1, one.title())
		if one.Steps == nil {
			fmt.Fprintf(&b, "  %s\n", one.Command)
			continue
		}
		rows := [][]string{{Escape(one.Start)}}
		for _, step := range one.Steps {
			rows = append(rows, slices.DeleteFunc([]string{Escape(step.State), Escape(step.Action)}, func(cell string) bool { return cell == `""` }))
		}
		writeTable(&b, "  ", rows)
	}
	b.WriteString(scenario.Text(s.Coverage, len(s.Scenarios), Escape))
	writeAssumptions(&b, s.Assumptions)
	_, err := io.WriteString(w, b.String())
	return err
}

// WriteJSON writes what [encoding/json] would, on one line, without holding all of it in memory.
func (s *Scenarios) WriteJSON(w io.Writer) error {
	rest := *s
	rest.Scenarios = []Scenario{}
	return scenario.WriteJSON(w, rest, len(s.Scenarios), func(i int) Scenario { return s.Scenarios[i] })
}

func (s Scenario) title() string {
	title := "still running"
	if s.Outcome != nil {
		title = Escape(*s.Outcome)
	}
	if s.Among != "" {
		title += " (among " + Escape(s.Among) + ")"
	}
	title += ", probability " + s.Probability.String()
	if s.Seeded > 0 {
		title += " without the " + count(s.Seeded, "draw") + " at its end"
	}
	if s.Reach != nil && s.Reach.Rat().Cmp(s.Probability.Rat()) != 0 {
		title += " (" + s.Reach.String() + " as far as the goal)"
	}
	if len(s.Covers) > 0 {
		title += fmt.Sprintf(", covers %q", s.Covers)
	}
	return title
}
