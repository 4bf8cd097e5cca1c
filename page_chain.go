package odds

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/report/html"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// chainSection draws a small chain whole, and of a larger one the likeliest paths.
func (e *exploration) chainSection() html.Section {
	const mostWhole, mostInPart, mostEdges = 72, 24, 400
	section, room := html.Section{Title: "Chain"}, mostWhole
	if e.graph.Len() > mostWhole || e.graph.Transitions() > mostEdges {
		room = mostInPart
	}
	states := e.likeliestStates(room)
	var graph html.Graph
	table := html.Table{Header: []string{"From", "To", "Probability"}, Folded: "The transitions drawn, as a table"}
	for i, state := range states {
		graph.Nodes = append(graph.Nodes, e.node(state, i))
	}
	whole := len(states) == e.graph.Len()
	for from, state := range states {
		sums := make([]*big.Rat, len(states))
		for edge := range e.graph.Edges(state) {
			if to := slices.Index(states, edge.Target); to < 0 {
				graph.Nodes[from].Open = true
			} else {
				sums[to] = new(big.Rat).Add(cmp.Or(sums[to], new(big.Rat)), edge.Probability)
			}
		}
		for to, sum := range sums {
			switch {
			case sum == nil:
			case to == from && sum.IsInt():
				graph.Nodes[from].End = true
			case len(graph.Edges) == mostEdges:
				graph.Nodes[from].Open = true
			default:
				weight, _ := sum.Float64()
				text := (*Probability)(sum).String()
				graph.Edges = append(graph.Edges, html.Edge{From: from, To: to, Label: text, Weight: weight})
				table.Rows = append(table.Rows, html.Code(graph.Nodes[from].Text, graph.Nodes[to].Text, text))
			}
		}
		whole = whole && !graph.Nodes[from].Open
	}
	switch {
	case whole:
		section.Lead = "The whole chain, of " + count(len(states), "state") + "."
	case e.graph.Stopped() == nil:
		section.Lead = fmt.Sprintf("Only its most probable part: the %d of its %s that lie on the likeliest paths.", len(states), count(e.graph.Len(), "state"))
	case len(states) == e.graph.Len():
		section.Lead = "Only its beginning: the " + count(len(states), "state") + " explored for this page."
	default:
		section.Lead = fmt.Sprintf("Only its most probable part: of the %s explored for this page, the %d on the likeliest paths.", count(e.graph.Len(), "state"), len(states))
	}
	if !whole {
		section.Lead += " A dashed state has transitions that are not drawn."
	}
	section.Lead += " Runs begin at a bold state, and stay in a tinted one."
	if !e.names.prism {
		section.Lead += " A state shows the line at which it waits, or its outcome."
	}
	section.Parts = []html.Part{graph}
	if len(table.Rows) > 0 {
		section.Parts = append(section.Parts, table)
	}
	return section
}

// node numbers a state that has no name of its own.
func (e *exploration) node(state, number int) html.Node {
	node := html.Node{Start: e.holds(label.Init, state), Open: !e.graph.Explored(state)}
	bytes, known := e.graph.State(state)
	if !known {
		return html.Node{Label: "not modelled", Text: "not modelled", Open: true, Tone: html.Warning}
	}
	facts := slices.DeleteFunc(e.describe(state), func(fact string) bool {
		return strings.HasPrefix(fact, "outcome ") || fact != `"deadlock"` && slices.Contains(builtInLabels, strings.Trim(fact, `"`))
	})
	name := ""
	if outcome, ended := e.outcome(state); ended {
		name, node.Tone = Escape(outcome), outcomeTone(e.outcomeKey(outcome).Detail())
		node.Label = name
	} else if p, ok := e.system.(*golang.System); !ok {
		name, facts = facts[0], facts[1:]
		node.Label = strings.ReplaceAll(strings.Trim(name, "()"), ", ", " ")
	} else if name = p.Where(bytes); name != "" {
		name, node.Label = fmt.Sprintf("s%d at %s", number, name), fmt.Sprintf("s%d line %s", number, name[strings.LastIndex(name, ":")+1:])
	} else if name, node.Label = "start", "start"; !node.Start || e.restsIn(state) {
		name, node.Label, node.Tone = program.NeverReturns, program.NeverReturns, html.Bad
	}
	node.Detail = strings.Join(facts, " ")
	node.Text = strings.TrimSpace(name + " " + node.Detail)
	return node
}

func (e *exploration) restsIn(state int) bool {
	chain := e.model.Chain
	targets := chain.Target[chain.RowStart[state]:chain.RowStart[state+1]]
	return len(targets) > 0 && !slices.ContainsFunc(targets, func(target int32) bool { return int(target) != state })
}

// likeliestStates takes the likeliest paths that come to an end, while they fit,
// and fills the rest of the room with the states that have the likeliest paths.
func (e *exploration) likeliestStates(room int) []int {
	order, parents := e.likeliestTree(room)
	if len(order) <= room {
		return slices.Sorted(slices.Values(order))
	}
	var chosen []int
	take := func(state, limit int) {
		var path []int
		for ; state >= 0 && !slices.Contains(chosen, state) && len(chosen)+len(path) <= limit; state = parents[state] {
			path = append(path, state)
		}
		if len(chosen)+len(path) <= limit {
			chosen = append(chosen, path...)
		}
	}
	for _, state := range order {
		if e.restsIn(state) {
			take(state, room*2/3)
		}
	}
	for _, state := range order {
		take(state, room)
	}
	slices.Sort(chosen)
	return chosen
}

// likeliestTree is Dijkstra's search, from a few of the initial states. It lists
// the states by the probability of their likeliest path, and gives the one before on it.
func (e *exploration) likeliestTree(room int) (order []int, parents map[int]int) {
	chain, waiting := e.model.Chain, arrivals{{e.model.Initial, -1, 0}}
	if initials := e.model.Initials; initials != nil {
		for state := range initials.All() {
			if len(waiting) < room/4 || e.graph.Len() <= room {
				waiting = append(waiting, arrival{state, -1, 0})
			}
		}
	}
	costs := make([]float64, len(chain.Fractions))
	for i, fraction := range chain.Fractions {
		nearest, _ := fraction.Float64()
		costs[i] = -math.Log(nearest)
	}
	parents = map[int]int{}
	for len(waiting) > 0 && len(order) < surveyStates {
		next := heap.Pop(&waiting).(arrival)
		if _, settled := parents[next.state]; settled {
			continue
		}
		parents[next.state], order = next.parent, append(order, next.state)
		for edge := chain.RowStart[next.state]; edge < chain.RowStart[next.state+1]; edge++ {
			if _, settled := parents[int(chain.Target[edge])]; !settled {
				heap.Push(&waiting, arrival{int(chain.Target[edge]), next.state, next.cost + costs[chain.Prob[edge]]})
			}
		}
	}
	return order, parents
}

type arrival struct {
	state, parent int
	cost          float64
}

type arrivals []arrival

func (a arrivals) Len() int      { return len(a) }
func (a arrivals) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *arrivals) Push(x any)   { *a = append(*a, x.(arrival)) }

func (a arrivals) Less(i, j int) bool {
	return a[i].cost < a[j].cost || a[i].cost == a[j].cost && a[i].state < a[j].state
}

func (a *arrivals) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
