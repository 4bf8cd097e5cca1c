package job

import (
	"cmp"
	"context"
	"slices"

	"github.com/odds/odds/dtmc"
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

// Distribution solves for every outcome at once.
func (e *Exploration) Distribution(ctx context.Context, exact bool) (names []string, values []dtmc.Value, unexplored dtmc.Value, err error) {
	return e.DistributionBy(ctx, exact, e.OutcomeName)
}

// DistributionBy solves for every class of endings at once. With an error, it
// still returns true bounds.
func (e *Exploration) DistributionBy(ctx context.Context, exact bool, nameOf func(state []byte) string) (names []string, values []dtmc.Value, unexplored dtmc.Value, err error) {
	// Each outcome has an absorbing state to itself, but for "never returns".
	chain, most := e.Matrix, 1
	for state := range chain.States() {
		if start := chain.RowStart[state]; chain.RowStart[state+1] > start && int(chain.Target[start]) == state {
			most++
		}
	}
	classes := make(map[string]int, most)
	classify := func(state int) int {
		bytes, _ := e.Graph.State(state)
		name := nameOf(bytes)
		class, ok := classes[name]
		if !ok {
			class, names = len(names), append(names, name)
			classes[name] = class
		}
		return class
	}
	values, unexplored, err = chain.Absorption(ctx, e.Model.Initial, most, classify, e.SolverOptions(exact))
	if values == nil {
		return nil, nil, dtmc.Value{Interval: dtmc.Interval{Upper: 1}}, err
	}
	return names, values, unexplored, err
}
