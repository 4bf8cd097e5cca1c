package job

import (
	"cmp"
	"context"
	"slices"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/logic/solver"
	"github.com/odds/odds/internal/mdp"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/label"
)

// Outcome returns how the program has ended in a state, if it has.
func (e *Exploration) Outcome(state int) (string, bool) {
	if !e.Names.Outcomes || !e.Holds(label.End, state) {
		return "", false
	}
	bytes, _ := e.Graph.State(state)
	return e.OutcomeName(bytes), true
}

// OutcomeName returns the name of a state's outcome among those of the chain.
func (e *Exploration) OutcomeName(state []byte) string {
	key := e.System.OutcomeKey(state)
	if !key.HasDetail() {
		return string(key)
	}
	return e.NameOutcomes().Of(key)
}

// OutcomeKey undoes OutcomeName.
func (e *Exploration) OutcomeKey(name string) outcome.Key {
	return cmp.Or(e.detailedKeys[name], outcome.Key(name))
}

// NameOutcomes gives each outcome of the chain a name that tells it from the others.
func (e *Exploration) NameOutcomes() outcome.Names {
	if e.outcomeNames != nil {
		return e.outcomeNames
	}
	var keys []outcome.Key
	for state := range e.eachWith(label.End) {
		bytes, _ := e.Graph.State(state)
		keys = append(keys, e.System.OutcomeKey(bytes))
	}
	e.outcomeNames, e.detailedKeys = outcome.Name(slices.Values(keys)), map[string]outcome.Key{}
	for _, key := range keys {
		if key.HasDetail() {
			e.detailedKeys[e.outcomeNames.Of(key)] = key
		}
	}
	return e.outcomeNames
}

// A Distribution has the probability of each class of endings.
type Distribution struct {
	Names []string
	// Values span the ranges, where there are any.
	Values []dtmc.Value
	// Ranges has the least and the greatest probability of each class where choices set those apart.
	Ranges map[int]*[2]dtmc.Value
	// Decisive has, for the names of most such classes, a state in which the choice matters.
	Decisive map[string]int
	// Unexplored holds the probability of coming to an unexplored state, under any choices.
	Unexplored dtmc.Value
}

// Result returns the probability of one class.
func (d Distribution) Result(class int) logic.Result {
	return logic.Result{Numeric: true, Value: d.Values[class], Range: d.Ranges[class]}
}

// Distribution solves for every outcome at once.
func (e *Exploration) Distribution(ctx context.Context, exact bool) (Distribution, error) {
	return e.DistributionBy(ctx, exact, e.OutcomeName)
}

// DistributionBy solves for every class of endings at once. With an error, it
// still returns true bounds.
func (e *Exploration) DistributionBy(ctx context.Context, exact bool, nameOf func(state []byte) string) (d Distribution, err error) {
	// Each outcome has an absorbing state to itself, but for "never returns".
	model, most := e.Transitions, 1
	for state := range model.States() {
		if start, end := model.Transitions(state); start < end && int(model.Target[start]) == state {
			most++
		}
	}
	classes := make(map[string]int, most)
	classify := func(state int) int {
		bytes, _ := e.Graph.State(state)
		name := nameOf(bytes)
		class, ok := classes[name]
		if !ok {
			class, d.Names = len(d.Names), append(d.Names, name)
			classes[name] = class
		}
		return class
	}
	switch {
	case e.tally != nil && exact:
		err = ErrMustRemember
	case e.tally != nil:
		d.Values, d.Unexplored = e.tallied(classify)
	case e.HasChoice():
		err = e.findRanges(ctx, &d, most, classify, e.SolverOptions(exact))
	default:
		d.Values, d.Unexplored, err = e.Paths().Absorption(ctx, e.Model.Initial, most, classify, e.SolverOptions(exact))
	}
	if d.Values == nil {
		return Distribution{Unexplored: interval.Probability.Value()}, err
	}
	return d, err
}

func (e *Exploration) findRanges(ctx context.Context, d *Distribution, classes int, classify func(state int) int, options dtmc.Options) error {
	chances, unexplored, err := mdp.Absorption(ctx, e.Transitions, e.Model.Solver.Fairness(), e.Model.Initial, classes, classify, solver.ForEachEnd(options))
	if err != nil {
		return err
	}
	d.Values, d.Ranges, d.Decisive = make([]dtmc.Value, len(d.Names)), map[int]*[2]dtmc.Value{}, map[string]int{}
	d.Unexplored = interval.Of(unexplored).Hull(interval.Int(0)).Value()
	for class := range d.Names {
		ends := chances[class].Ends
		result := logic.Spread(interval.Of(ends[0]), interval.Of(ends[1]), unexplored.Upper > 0, options)
		d.Values[class] = result.Value
		if result.Range != nil {
			d.Ranges[class] = result.Range
		}
		if state := chances[class].Decisive; result.Range != nil && state >= 0 {
			d.Decisive[d.Names[class]] = state
		}
	}
	return nil
}
