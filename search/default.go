package search

import (
	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sys/huge"
)

// Large is the number of states up to which [Default] is plainly breadth-first.
const Large = 100_000

// Default returns the frontier for a system of which nothing is known. It goes
// breadth first, which is fastest. Past [Large] states it measures now and then
// where the probability lies, and switches to [Flow] for as long as that narrows the
// bounds sooner. It never reads the clock. It is a [Follower].
func Default() Frontier { return &adaptive{nextReview: Large} }

const (
	adaptiveEffort = 16  // visits for each new edge, while going by flow
	adaptiveWindow = 256 // states that are chosen ahead of their turn
	// Flow gets a try if a waiting state drawn by probability is this many times
	// as likely as the average one.
	leastSkew = 3
	// It goes on while an eighth more states leave at most this much of the
	// probability that was open.
	mostLeft = 0.97
)

// A status is what the breadth-first order knows of a state.
type status uint8

const (
	notWaiting status = iota // popped, or never pushed
	isWaiting
	isWaitingAbsorbing
)

type adaptive struct {
	graph      Graph
	fractions  []wide.Float
	initial    int
	choices    bool
	statuses   []status
	oldest     int // no state below it is listed
	nextReview int // in states

	flow *flow      // nil while going breadth first
	open wide.Float // what flow had left at the last review
}

func (a *adaptive) Follow(graph Graph) { a.graph = graph }

func (a *adaptive) Push(found Discovery) {
	for len(a.statuses) < found.State {
		a.statuses = append(a.statuses, notWaiting)
	}
	a.statuses = append(a.statuses, isWaiting)
	if found.Absorbing {
		a.statuses[found.State] = isWaitingAbsorbing
	}
	a.choices = found.Choices
	if found.Parent < 0 {
		a.initial++
	}
	if a.flow != nil {
		a.flow.Push(found)
	}
}

func (a *adaptive) Pop() (int, bool) {
	if len(a.statuses) >= a.nextReview {
		a.review()
	}
	if a.flow != nil {
		state, ok := a.flow.Pop()
		if ok {
			a.statuses[state] = notWaiting
		}
		return state, ok
	}
	for ; a.oldest < len(a.statuses); a.oldest++ {
		if a.statuses[a.oldest] != notWaiting {
			a.statuses[a.oldest] = notWaiting
			return a.oldest, true
		}
	}
	return 0, false
}

func (a *adaptive) Upcoming(states []int, most int) []int {
	if a.flow == nil {
		return states // they are in ascending order, which the explorer sees by itself
	}
	return a.flow.Upcoming(states, most)
}

func (a *adaptive) Unexplored() (lower, upper float64) {
	if a.flow != nil {
		return a.flow.Unexplored()
	}
	if a.choices {
		return 0, 1
	}
	s := a.survey()
	return estimate(s.arrived.Add(s.lost), s.underWay, a.initial)
}

func (a *adaptive) Bytes() int64 {
	bytes := huge.Held(a.statuses) + huge.Held(a.fractions)
	if a.flow != nil {
		bytes += a.flow.Bytes()
	}
	return bytes
}

// review chooses the order until the next review.
func (a *adaptive) review() {
	states := len(a.statuses)
	a.nextReview = states + states/8
	if a.flow == nil {
		if s := a.survey(); s.skew >= leastSkew && !a.mixesSlowly(s) {
			a.flow, a.open = a.resume(s), s.arrived.Add(s.underWay)
		} else {
			a.nextReview = 3 * states
		}
		return
	}
	a.flow.update()
	before := a.open
	a.open = a.flow.arrived().Add(a.flow.underWay())
	if !a.open.Less(before.Mul(wide.New(mostLeft))) {
		a.flow, a.nextReview = nil, 2*states
	}
}

// resume returns a flow that carries on from a survey.
func (a *adaptive) resume(s survey) *flow {
	f := &flow{graph: a.graph, effort: adaptiveEffort, window: adaptiveWindow, expanded: none, initial: a.initial, choices: a.choices}
	f.readGraph()
	for state, amount := range s.held[:cap(s.held)] {
		if status := a.statusOf(state); status != notWaiting {
			f.Push(Discovery{State: state, Absorbing: status == isWaitingAbsorbing})
		} else if a.explored(state) {
			f.roles[state] = drained
		}
		if !amount.IsZero() {
			f.receive(int32(state), amount)
		}
	}
	return f
}

func (a *adaptive) statusOf(state int) status {
	if state < len(a.statuses) {
		return a.statuses[state]
	}
	return notWaiting
}

func (a *adaptive) explored(state int) bool {
	targets, _ := a.graph.Steps(state)
	return len(targets) > 0
}
