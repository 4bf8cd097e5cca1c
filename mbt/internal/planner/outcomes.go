package planner

import (
	"slices"
	"strings"

	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// maxListedGoals is how many outcomes of one action are listed before they are met.
const maxListedGoals = 4096

// outcomes are the classes of a model's inputs and outputs, as goals.
type outcomes struct {
	// names has "" for a row of a covering array that no state is yet known to enable. Other
	// rows may stand in for it, so it is never called unreachable.
	names   []string
	numbers map[string]int
	byState map[int][]int // the goal of each edge, or -1; kept from one look at the graph to the next
}

// number returns the goal of an event, and its name.
func (o *outcomes) number(a *spec.Action, e event.Event) (int, string) {
	name := a.Titled(a.Project(e, spec.Param.IsFixed).String())
	if _, known := o.numbers[name]; !known {
		o.numbers[name], o.names = len(o.names), append(o.names, "")
	}
	return o.numbers[name], name
}

// listGoals lists goals that leave nothing to be covered of an action, if it can.
func (o *outcomes) listGoals(a *spec.Action, strength int) bool {
	set := a.Rows(func(i int) int { return max(1, len(a.Params[i].Values)) }, func([]int) bool { return true })
	fixed := 0
	for _, p := range a.Params {
		if p.Domain == spec.FixedDomain {
			fixed++
		}
	}
	strength = a.StrengthOr(strength)
	rows, whole := set.All, a.Kind == event.Output || fixed <= strength
	if !whole {
		array, err := set.Array(strength)
		rows = slices.Values(array)
		if err != nil || fixed < len(a.Params) { // the array then depends on the state
			return false
		}
	} else if set.Count() > maxListedGoals {
		return false
	}
	for row := range rows {
		e := event.Event{Action: a.Name}
		for i, p := range a.Params {
			if p.Domain == spec.FixedDomain {
				e.Params = append(e.Params, event.Arg{Name: p.Name, Value: p.Values[row[i]]})
			}
		}
		if goal, name := o.number(a, e); whole {
			o.names[goal] = name
		}
	}
	return true
}

// askOutcomes lists the goals beforehand where it can, so that an infinite model is explored only until they are met.
func (s *selection) askOutcomes() {
	o := &outcomes{numbers: map[string]int{}, byState: map[int][]int{}}
	s.task.Closed = true
	for _, a := range s.Actions {
		if a.Kind != event.Hidden && !o.listGoals(a, s.strength) {
			s.task.Closed = false
		}
	}
	s.task.Goals = func(g *scenario.Graph) scenario.Goals {
		goals := make([]int, len(g.Target))
		for state := range g.States() {
			row := goals[g.RowStart[state]:g.RowStart[state+1]]
			if len(row) > 0 && o.byState[state] == nil {
				o.byState[state] = o.ofMoves(s.movesAt(g, state))
			}
			copy(row, o.byState[state])
		}
		names := slices.Clone(o.names)
		for _, a := range s.Actions {
			title := a.Titled(a.Name)
			if a.Kind != event.Hidden && !slices.ContainsFunc(names, func(name string) bool { return name == title || strings.HasPrefix(name, title+"(") }) {
				names = append(names, title)
			}
		}
		named := func(goal int) bool { return names[goal] != "" }
		return scenario.Goals{Count: len(names), Is: named, Name: func(goal int) string { return names[goal] }, OnEdge: func(edge int) []int {
			if goals[edge] < 0 {
				return nil
			}
			return goals[edge : edge+1]
		}}
	}
}

func (o *outcomes) ofMoves(moves []spec.Move) []int {
	goals := slices.Repeat([]int{-1}, max(1, len(moves))) // a deadlock has an edge too
	for i, m := range moves {
		if m.Action.Kind != event.Hidden {
			goal, name := o.number(m.Action, m.Event)
			goals[i], o.names[goal] = goal, name
		}
	}
	return goals
}
