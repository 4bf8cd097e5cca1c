package mbt

import (
	"slices"
	"strings"

	"github.com/odds/odds/internal/scenario"
)

// mostForeseen is how many outcomes of one action are listed before they are met.
const mostForeseen = 4096

// outcomes are the classes of a model's inputs and outputs, as goals.
type outcomes struct {
	names   []string
	numbers map[string]int
	byState map[int][]int // the goal of each edge, or -1; kept from one look at the graph to the next
}

func (o *outcomes) number(a *action, e Event) int {
	e.Params = slices.DeleteFunc(slices.Clone(e.Params), func(arg Arg) bool { return a.params[a.param(arg.Name)].domain != fixedDomain })
	name := e.String()
	if _, known := o.numbers[name]; !known {
		o.numbers[name], o.names = len(o.names), append(o.names, name)
	}
	return o.numbers[name]
}

// foresee lists all outcomes of an action, unless there are too many.
func (o *outcomes) foresee(a *action) bool {
	set := rowSet{action: a, enabled: func([]int) bool { return true }}
	for _, p := range a.params {
		set.sizes = append(set.sizes, max(1, len(p.values)))
	}
	if set.count() > mostForeseen {
		return false
	}
	for row := range set.all {
		e := Event{Action: a.name}
		for i, p := range a.params {
			if p.domain == fixedDomain {
				e.Params = append(e.Params, Arg{p.name, p.values[row[i]]})
			}
		}
		o.number(a, e)
	}
	return true
}

// askOutcomes lists the goals beforehand where it can, so that an infinite model is explored
// only until they are met. The rows of a covering array depend on the guards, and so on the state.
func (s *selection) askOutcomes() {
	o := &outcomes{numbers: map[string]int{}, byState: map[int][]int{}}
	var unlisted []*action
	for _, a := range s.actions {
		if a.kind != Hidden && (s.thins(a) || a.combined && a.strength < len(a.params) || !o.foresee(a)) {
			unlisted = append(unlisted, a)
		}
	}
	s.task.Closed = unlisted == nil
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
		for _, a := range unlisted {
			if !slices.ContainsFunc(names, func(name string) bool { return name == a.name || strings.HasPrefix(name, a.name+"(") }) {
				names = append(names, a.name)
			}
		}
		return scenario.Goals{Count: len(names), Name: func(goal int) string { return names[goal] }, OnEdge: func(edge int) []int {
			if goals[edge] < 0 {
				return nil
			}
			return goals[edge : edge+1]
		}}
	}
}

func (o *outcomes) ofMoves(moves []move) []int {
	goals := slices.Repeat([]int{-1}, max(1, len(moves))) // a deadlock has an edge too
	for i, m := range moves {
		if m.action.kind != Hidden {
			goals[i] = o.number(m.action, m.event)
		}
	}
	return goals
}
