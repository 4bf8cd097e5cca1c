package check

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// WitnessProperty returns the likeliest runs that show a property, or notes why there are none.
func (e Solver) WitnessProperty(ctx context.Context, p *logic.Property, query *logic.Query, r *report.Report) []report.Witness {
	event, err := query.Witness(ctx)
	if err == nil && event == nil {
		err = errors.New("only one P over F, G, U, W or R, with no bound, has any")
	}
	var witnesses []report.Witness
	if err == nil {
		if witnesses, err = e.witnesses(ctx, e.witnessStart(ctx, query, event.Satisfies), event.Stay, event.Goal); err == nil && len(witnesses) == 0 {
			err = errors.New("no explored path shows it")
		}
	}
	if err != nil {
		report.Note(r, "no witness for %s: %s", show.Escape(p.String()), budget.Explain(ctx, err))
	}
	for i := range witnesses {
		witnesses[i].Violates = !event.Satisfies
	}
	return witnesses
}

// WitnessOutcomes takes the failures first, and then the likeliest outcomes.
func (e Solver) WitnessOutcomes(ctx context.Context, r *report.Report) {
	const most = 20
	chosen := make([]*report.Outcome, len(r.Outcomes))
	for i := range chosen {
		chosen[i] = &r.Outcomes[i]
	}
	if len(chosen) > most {
		rank := func(o *report.Outcome) float32 {
			if outcome.IsCrash(o.Detail()) {
				return 2 + float32(o.Lower)
			}
			return float32(o.Lower)
		}
		slices.SortStableFunc(chosen, func(a, b *report.Outcome) int { return cmp.Compare(rank(b), rank(a)) })
		chosen = chosen[:most]
		report.Note(r, "only %d outcomes have witnesses; for another, ask a property such as P=? [ F result=... ]", most)
	}
	goals := map[string]*label.Set{}
	for _, o := range chosen {
		goals[o.Outcome] = label.NewSet(e.Graph.Len())
	}
	components, err := e.Matrix.BottomComponents(ctx, e.Model.Initial)
	for _, component := range components {
		bytes, _ := e.Graph.State(component[0])
		if goal := goals[e.OutcomeName(bytes)]; goal != nil {
			for _, state := range component {
				goal.Add(state)
			}
		}
	}
	for _, o := range chosen {
		if err == nil {
			o.Witnesses, err = e.witnesses(ctx, e.Model.Initial, label.NewSet(e.Graph.Len()).Not(), goals[o.Outcome])
		}
	}
	if err != nil {
		report.Note(r, "some outcomes have no witness: %s", budget.Explain(ctx, err))
	}
}

// witnessStart chooses, of several initial states, one where a threshold fails,
// or else one where the probability is neither 0 nor 1.
func (e Solver) witnessStart(ctx context.Context, query *logic.Query, satisfies bool) int {
	if e.Model.Initials == nil {
		return e.Model.Initial
	}
	start := e.Model.Initial
	if vector, err := query.Vector(ctx, dtmc.Options{Precision: e.Precision}); err == nil {
		for state := range e.Model.Initials.All() {
			result := vector.At(state)
			if result.Verdict == logic.Fails || result.Verdict == 0 && result.Lower > 0 && result.Upper < 1 {
				return state
			} else if result.Verdict == 0 && (result.Lower > 0) == satisfies {
				start = state
			}
		}
	}
	return start
}

func (e Solver) witnesses(ctx context.Context, from int, stay, goal *label.Set) ([]report.Witness, error) {
	paths, err := e.Matrix.LikeliestPaths(ctx, from, stay, goal, e.Witnesses)
	if err != nil {
		return nil, err
	}
	var witnesses []report.Witness
	for _, path := range paths {
		if err := scenario.Afford(ctx, len(path.Edges)); err != nil {
			return witnesses, err
		}
		witness, err := e.witness(from, path)
		if err != nil {
			return witnesses, err
		}
		// Paths that differ only in what they pay come to the same draws.
		if !slices.ContainsFunc(witnesses, func(other report.Witness) bool { return sameRun(witness, other) }) {
			witnesses = append(witnesses, witness)
		}
	}
	return witnesses, nil
}

func sameRun(w, other report.Witness) bool {
	return w.Command == other.Command && slices.EqualFunc(w.Steps, other.Steps, func(a, b report.Step) bool { return a.State == b.State })
}

func (e Solver) witness(from int, path dtmc.Path) (report.Witness, error) {
	last := from
	first, _ := e.Graph.State(last)
	states := [][]byte{first}
	for _, edge := range path.Edges {
		last = int(e.Matrix.Target[edge])
		bytes, known := e.Graph.State(last)
		if !known {
			return report.Witness{}, errors.New("the path cannot be modelled to its end")
		}
		states = append(states, bytes)
	}
	w := report.Witness{Probability: e.Quantity(path.Probability), Draws: []target.Draw{}}
	if !e.Names.Draws {
		w.Steps = steps(e.System, states)
		return w, nil
	}
	draws, err := e.System.Tracer()(states)
	if err != nil {
		return report.Witness{}, err
	}
	w.Execution = program.Execution{Draws: []string{}, DescendingMaps: e.View.DescendingMaps}
	ending := states[len(states)-1]
	w.Execution.Detail = e.OutcomeName(ending) != e.System.OutcomeKey(ending).Plain()
	if !e.Holds(label.End, last) {
		w.Execution.ThenSeed, w.Execution.Seed = true, 1
	}
	for _, draw := range draws {
		w.Draws, w.Execution.Draws = append(w.Draws, draw), append(w.Execution.Draws, draw.Value)
	}
	w.Command = e.Target.Command(w.Execution)
	return w, nil
}

// steps describes a path of a model.
func steps(s target.System, states [][]byte) []report.Step {
	steps := make([]report.Step, len(states))
	for i, state := range states {
		steps[i] = (report.Step{State: s.Describe(state), Commands: []string{}})
		if i > 0 {
			steps[i].Commands = s.Explain(states[i-1], state)
		}
	}
	return steps
}
