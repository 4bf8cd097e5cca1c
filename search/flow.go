package search

import (
	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sys/huge"
)

// Flow returns a frontier that yields the state into which the most probability
// flows, along all paths through explored states. It is a [Follower].
//
// Flow that comes to an explored state is passed on with a bounded effort for
// each edge found. In a chain that mixes slowly, some is always still on its way.
//
// Flows along different choices do not add up. So once there are choices, a state ranks by its
// likeliest path, on which each choice goes its way.
func Flow() Frontier { return &flow{effort: 16, credit: 1 << 21, expanded: none} }

const none = -1

// A role says what becomes of the probability that comes to a state.
type role uint8

const (
	refused role = iota // never pushed, so unexplored for good
	waiting             // it gathers in the heap
	chosen              // about to be popped, and gathers in held
	sink                // no unexplored state can follow, so it is dropped
	drained             // explored, and holds none
	parked              // explored, and holds too little to matter yet
	queued              // explored, and about to pass it on
)

// A flow starts with probability 1 at each initial state and only ever moves it
// along edges, so what has come to a waiting state is a lower bound on the probability of reaching it.
type flow struct {
	graph     Graph
	fractions []wide.Float
	effort    int // visits of edges that each new edge pays for
	credit    int // visits paid for and not yet made

	roles     []role
	waiting   heap
	absorbing stack
	chosen    []candidate // out of the heap, in the order in which they will be popped
	window    int         // how many those may be, beside the next
	expanded  int         // the state popped last, until its flow is passed on
	initial   int
	choices   bool
	lost      wide.Float // to refused states

	held      []wide.Float // by explored state
	queue     []int32
	parked    []int32    // may also list states that have been queued since
	listed    []bool     // by state: whether it is in parked
	threshold wide.Float // the least that is worth passing on
	nextPrune int        // in states
}

func (f *flow) Follow(graph Graph) { f.graph = graph }

func (f *flow) Push(found Discovery) {
	f.extend(found.State + 1)
	f.choices = f.choices || found.Choices
	var start wide.Float
	if found.Parent < 0 {
		f.initial++
		start = wide.New(1)
	}
	if found.Absorbing {
		f.roles[found.State] = sink
		f.absorbing.Push(found)
		return
	}
	f.roles[found.State] = waiting
	f.waiting.add(candidate{start, found.State})
}

func (f *flow) Pop() (int, bool) {
	f.update()
	if state, ok := f.absorbing.Pop(); ok {
		return state, true
	}
	f.choose()
	if len(f.chosen) == 0 {
		return 0, false
	}
	f.expanded, f.chosen = f.chosen[0].state, f.chosen[1:]
	return f.expanded, true
}

// choose takes states out of the heap ahead of their turn, so that other cores can be told which come next.
// It takes only those with at least half the flow of the next to be popped.
func (f *flow) choose() {
	for len(f.waiting.items) > 0 && len(f.chosen) <= f.window {
		if best := f.waiting.items[0].probability; len(f.chosen) > 0 && best.Add(best).Less(f.chosen[0].probability) {
			return
		}
		next, _ := f.waiting.take()
		f.chosen, f.roles[next.state], f.held[next.state] = append(f.chosen, next), chosen, next.probability
	}
}

func (f *flow) Upcoming(states []int, most int) []int {
	for _, candidates := range [...][]candidate{f.chosen, f.waiting.items} {
		candidates = candidates[:min(most, len(candidates))]
		most -= len(candidates)
		for _, c := range candidates {
			states = append(states, c.state)
		}
	}
	return states
}

// arrived returns the probability that has come to the states that wait.
func (f *flow) arrived() wide.Float {
	sum := f.waiting.total()
	for _, c := range f.chosen {
		sum = sum.Add(f.held[c.state])
	}
	return sum
}

func (f *flow) Unexplored() (lower, upper float64) {
	f.update()
	if f.choices {
		return 0, 1
	}
	return estimate(f.arrived().Add(f.lost), f.underWay(), f.initial)
}

// estimate brackets the unexplored probability by the flow that has arrived at unexplored
// states, and the flow that still may. Each initial state started with a flow of 1.
func estimate(arrived, underWay wide.Float, initial int) (lower, upper float64) {
	total := float64(max(1, initial))
	return min(1, arrived.Float64()/total), min(1, arrived.Add(underWay).Float64()/total)
}

func (f *flow) Bytes() int64 {
	return huge.Held(f.fractions) + huge.Held(f.roles) + f.waiting.bytes() + f.absorbing.Bytes() +
		huge.Held(f.held) + huge.Held(f.queue) + huge.Held(f.parked) + huge.Held(f.listed)
}

// underWay returns the probability that explored states hold.
func (f *flow) underWay() (sum wide.Float) {
	for _, state := range f.queue {
		sum = sum.Add(f.held[state])
	}
	for _, state := range f.parked {
		if f.roles[state] == parked {
			sum = sum.Add(f.held[state])
		}
	}
	return sum
}

func (f *flow) extend(states int) {
	if more := states - len(f.roles); more > 0 {
		f.roles = append(f.roles, make([]role, more)...)
		f.held = append(f.held, make([]wide.Float, more)...)
		f.listed = append(f.listed, make([]bool, more)...)
	}
}

// readGraph catches up with the graph's states and fractions.
func (f *flow) readGraph() {
	f.extend(f.graph.Len())
	f.fractions = wide.AppendRats(f.fractions, f.graph.Fractions()[len(f.fractions):])
}

// update takes in the edges of the state popped last.
func (f *flow) update() {
	if f.expanded == none {
		return
	}
	f.readGraph()
	state := f.expanded
	f.expanded = none
	if f.choices {
		f.extendPaths(state)
		return
	}
	f.credit += f.effort * f.passOn(state)
	f.circulate()
}

// extendPaths is a step of Dijkstra's search.
func (f *flow) extendPaths(state int) {
	targets, probabilities := f.graph.Steps(state)
	path := f.held[state]
	f.held[state], f.roles[state] = wide.Float{}, drained
	for i, target := range targets {
		switch longer := path.Mul(f.fractions[probabilities[i]]); {
		case f.roles[target] == waiting:
			f.waiting.raiseTo(int(target), longer)
		case f.roles[target] == chosen && f.held[target].Less(longer):
			f.held[target] = longer
		}
	}
}
