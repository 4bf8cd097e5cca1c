package odds

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// A Witness is a run that has an outcome, or that shows a property.
type Witness struct {
	// Probability is that of the run's path in the chain. Other draws may take
	// the same path.
	Probability Quantity `json:"probability"`
	// Violates means that the run breaks the property's path formula.
	Violates bool   `json:"violates,omitempty"`
	Draws    []Draw `json:"draws"`
	// Command replays the run in a shell, and Execution in [Model.Run]. If the
	// path stops before the program does, the other draws come from a seed.
	Command   string            `json:"command,omitempty"`
	Execution program.Execution `json:"-"`
	// Steps take the place of Draws and Command in a PRISM model.
	Steps []Step `json:"steps,omitempty"`
}

// A Step is a state on a path of a PRISM model.
type Step struct {
	State string `json:"state"`
	// Commands are those that can lead to it from the state before.
	Commands []string `json:"commands"`
}

// A Draw is one call that returned a random value.
type Draw struct {
	Where string `json:"where"` // file:line
	Value string `json:"value"`
}

func (e *exploration) witnessProperty(ctx context.Context, p *logic.Property, query *logic.Query, report *Report) []Witness {
	event, err := query.Witness(ctx)
	if err == nil && event == nil {
		err = errors.New("only one P over F, G, U, W or R, with no bound, has any")
	}
	var witnesses []Witness
	if err == nil {
		if witnesses, err = e.witnesses(ctx, e.witnessStart(ctx, query, event.Satisfies), event.Stay, event.Goal); err == nil && len(witnesses) == 0 {
			err = errors.New("no explored path shows it")
		}
	}
	if err != nil {
		report.note("no witness for %s: %s", Escape(p.String()), explain(ctx, err))
	}
	for i := range witnesses {
		witnesses[i].Violates = !event.Satisfies
	}
	return witnesses
}

// witnessOutcomes takes the failures first, and then the likeliest outcomes.
func (e *exploration) witnessOutcomes(ctx context.Context, report *Report) {
	const most = 20
	chosen := make([]*Outcome, len(report.Outcomes))
	for i := range chosen {
		chosen[i] = &report.Outcomes[i]
	}
	if len(chosen) > most {
		rank := func(o *Outcome) float32 {
			if outcome.IsCrash(o.Detail()) {
				return 2 + float32(o.Lower)
			}
			return float32(o.Lower)
		}
		slices.SortStableFunc(chosen, func(a, b *Outcome) int { return cmp.Compare(rank(b), rank(a)) })
		chosen = chosen[:most]
		report.note("only %d outcomes have witnesses; for another, ask a property such as P=? [ F result=... ]", most)
	}
	goals := map[string]*label.Set{}
	for _, outcome := range chosen {
		goals[outcome.Outcome] = label.NewSet(e.graph.Len())
	}
	components, err := e.model.Chain.BottomComponents(ctx, e.model.Initial)
	for _, component := range components {
		bytes, _ := e.graph.State(component[0])
		if goal := goals[e.outcomeName(bytes)]; goal != nil {
			for _, state := range component {
				goal.Add(state)
			}
		}
	}
	for _, outcome := range chosen {
		if err == nil {
			outcome.Witnesses, err = e.witnesses(ctx, e.model.Initial, label.NewSet(e.graph.Len()).Not(), goals[outcome.Outcome])
		}
	}
	if err != nil {
		report.note("some outcomes have no witness: %s", explain(ctx, err))
	}
}

// witnessStart chooses, of several initial states, one where a threshold fails,
// or else one where the probability is neither 0 nor 1.
func (e *exploration) witnessStart(ctx context.Context, query *logic.Query, satisfies bool) int {
	if e.model.Initials == nil {
		return e.model.Initial
	}
	start := e.model.Initial
	if vector, err := query.Vector(ctx, dtmc.Options{Precision: e.Precision}); err == nil {
		for state := range e.model.Initials.All() {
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

func (e *exploration) witnesses(ctx context.Context, from int, stay, goal *label.Set) ([]Witness, error) {
	paths, err := e.model.Chain.LikeliestPaths(ctx, from, stay, goal, e.Witnesses)
	if err != nil {
		return nil, err
	}
	var witnesses []Witness
	for _, path := range paths {
		if err := scenario.Afford(ctx, len(path.Edges)); err != nil {
			return witnesses, err
		}
		witness, err := e.witness(from, path)
		if err != nil {
			return witnesses, err
		}
		// Paths that differ only in what they pay come to the same draws.
		if !slices.ContainsFunc(witnesses, witness.repeats) {
			witnesses = append(witnesses, witness)
		}
	}
	return witnesses, nil
}

func (w Witness) repeats(other Witness) bool {
	return w.Command == other.Command && slices.EqualFunc(w.Steps, other.Steps, func(a, b Step) bool { return a.State == b.State })
}

func (e *exploration) witness(from int, path dtmc.Path) (Witness, error) {
	last := from
	first, _ := e.graph.State(last)
	states := [][]byte{first}
	for _, edge := range path.Edges {
		last = int(e.model.Chain.Target[edge])
		bytes, known := e.graph.State(last)
		if !known {
			return Witness{}, errors.New("the path cannot be modelled to its end")
		}
		states = append(states, bytes)
	}
	draws, err := e.system.Draws(states)
	if err != nil {
		return Witness{}, err
	}
	w := Witness{Probability: e.quantity(path.Probability), Draws: []Draw{}}
	if s, ok := e.system.(modelSystem); ok {
		w.Steps = steps(s, states)
		return w, nil
	}
	w.Execution = program.Execution{Draws: []string{}, DescendingMaps: e.view.descendingMaps}
	ending := states[len(states)-1]
	w.Execution.Detail = e.outcomeName(ending) != e.system.OutcomeKey(ending).Plain()
	if !e.holds(label.End, last) {
		w.Execution.ThenSeed, w.Execution.Seed = true, 1
	}
	for _, draw := range draws {
		w.Draws, w.Execution.Draws = append(w.Draws, Draw(draw)), append(w.Execution.Draws, draw.Value)
	}
	w.Command = e.target.command(w.Execution)
	return w, nil
}
