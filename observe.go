package odds

import (
	"fmt"
	"iter"
	"math/big"
	"slices"
	"strconv"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/label"
)

// An observer adds a job's custom labels to those of a system.
type observer struct {
	label.Observer
	job *job
}

func (o observer) Labels() []string { return o.job.names.Labels }

func (o observer) Holds(name string, state []byte) bool {
	custom := o.job.custom(name)
	if custom == nil {
		return o.Observer.Holds(name, state)
	}
	values := make([]label.Value, len(custom.Variables))
	for i, variable := range custom.Variables {
		values[i] = o.Value(variable, state)
	}
	return custom.Holds(values)
}

func (o observer) InScope(name string, state []byte) bool {
	scoped, ok := o.Observer.(label.ScopedObserver)
	return !ok || scoped.InScope(name, state)
}

// Reads knows no mask for a custom label, since the model has none of that name.
func (o observer) Reads(variables, labels []string) []byte {
	if model, ok := o.Observer.(prismSystem); ok {
		return model.Reads(variables, labels)
	}
	return nil
}

func (e *exploration) holds(name string, state int) bool {
	switch {
	case name == label.Init:
		return state == e.model.Initial || e.model.Initials != nil && e.model.Initials.Has(state)
	case name == label.Unexplored && !e.model.OwnUnexplored:
		return !e.graph.Explored(state)
	}
	bytes, known := e.graph.State(state)
	return known && e.model.Observer.Holds(name, bytes)
}

func (e *exploration) statesWith(name string) *label.Set {
	set := label.NewSet(e.graph.Len())
	for state := range e.eachWith(name) {
		set.Add(state)
	}
	return set
}

// eachWith yields the states that have a label. It spares the built-in ones of
// a model a look at every state.
func (e *exploration) eachWith(name string) iter.Seq[int] {
	end, rows, targets := e.graph.Len(), e.model.Chain.RowStart, e.model.Chain.Target
	_, written := e.system.(prismSystem)
	written = written && !e.names.readWhole
	if name == label.Init {
		end = e.graph.Initial()
	} else if written && (name == label.End || name == label.Panicked) && !slices.Contains(e.names.Labels, name) {
		end = 0
	}
	final := !e.names.prism && (name == label.End || name == label.Panicked || name == label.Deadlock)
	onlyStill, onlyEmpty := final || written && name == label.Deadlock, name == label.Unexplored && !e.model.OwnUnexplored
	return func(yield func(int) bool) {
		for state := range end {
			if first := rows[state]; first < rows[state+1] && (onlyEmpty || onlyStill && int(targets[first]) != state) {
				continue
			}
			if e.holds(name, state) && !yield(state) {
				return
			}
		}
	}
}

func (e *exploration) everHolds(name string) bool {
	for range e.eachWith(name) {
		return true
	}
	return false
}

func (e *exploration) value(variable string, state int) label.Value {
	if bytes, known := e.graph.State(state); known {
		return e.system.Value(variable, bytes)
	}
	return label.Value{}
}

// outcome returns how the program has ended in a state, if it has.
func (e *exploration) outcome(state int) (string, bool) {
	if e.names.prism || !e.holds(label.End, state) {
		return "", false
	}
	bytes, _ := e.graph.State(state)
	return e.outcomeName(bytes), true
}

func (e *exploration) reward(name string) dtmc.Reward {
	kind := e.names.rewards[name]
	reward := dtmc.Reward{NeverNegative: kind.neverNegative}
	if !kind.inStates || kind.alsoOnEdges {
		reward.Edge, reward.Amounts = e.graph.Payments(slices.Index(e.view.rewards, name))
	}
	if !kind.inStates {
		return reward
	}
	nothing := uint32(len(reward.Amounts))
	reward.State, reward.Amounts = slices.Repeat([]uint32{nothing}, e.graph.Len()), append(slices.Clip(reward.Amounts), nil)
	indices, latest := map[string]uint32{}, nothing
	for state := range reward.State {
		bytes, known := e.graph.State(state)
		if !known {
			continue
		}
		if amount := e.system.StateReward(name, bytes); amount == reward.Amounts[latest] {
			reward.State[state] = latest
		} else if amount.Sign() != 0 {
			key := amount.RatString()
			if indices[key] == 0 {
				indices[key], reward.Amounts = uint32(len(reward.Amounts)), append(reward.Amounts, amount)
			}
			reward.State[state], latest = indices[key], indices[key]
		}
	}
	return reward
}

// noteUnused tells of labels and rewards that make an answer vacuous.
func (e *exploration) noteUnused(report *Report) {
	where := ""
	if e.graph.Stopped() != nil || e.pruned || len(e.graph.Refusals()) > 0 {
		where = " in the explored states"
	}
	unused := func(kind, name, fate string) {
		report.note("the %s %q %s%s", kind, name, fate, where)
		if slices.Contains(e.names.guessed, name) {
			report.Assumptions = appendNew(report.Assumptions, fmt.Sprintf("the %s %q, which %s, is spelt right", kind, name, fate))
		}
	}
	for _, name := range e.labels {
		if !e.everHolds(name) {
			unused("label", name, "never holds")
		}
	}
	for _, name := range e.view.rewards {
		paid := slices.ContainsFunc(e.reward(name).Amounts, func(amount *big.Rat) bool { return amount != nil && amount.Sign() != 0 })
		if !paid && name != drawsReward {
			unused("reward", name, "is never paid")
		}
	}
}

// describe lists what is known of a state: variables, labels and outcome.
func (e *exploration) describe(state int) []string {
	facts := []string{}
	watches := e.view.watches
	if s, ok := e.system.(modelSystem); ok {
		bytes, _ := e.graph.State(state)
		facts, watches = append(facts, s.Describe(bytes)), nil
	}
	for _, watch := range watches {
		// Short of Whole, a value may only stand for a range.
		if value := e.value(watch.Name, state); value.Kind != label.Absent && (watch.Whole || value.Number == nil) {
			facts = append(facts, watch.Name+"="+valueText(value))
		}
	}
	for _, name := range slices.Concat(builtInLabels, e.labels) {
		if e.holds(name, state) {
			facts = append(facts, strconv.Quote(name))
		}
	}
	if outcome, ended := e.outcome(state); ended {
		facts = append(facts, "outcome "+Escape(outcome))
	}
	return facts
}

func valueText(value label.Value) string {
	switch {
	case value.Number != nil:
		return value.Number.RatString()
	case value.Kind == label.Bool:
		return strconv.FormatBool(value.Bool)
	case value.Kind == label.Other:
		return "other"
	case value.Kind == label.Float:
		return strconv.FormatFloat(value.Float, 'g', -1, 64)
	}
	return strconv.QuoteToGraphic(value.Text)
}
