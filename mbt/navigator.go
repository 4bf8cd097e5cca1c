package mbt

import (
	"context"
	"slices"
)

// A navigator takes a test along a route, for as long as the system goes that way.
type navigator struct {
	route []*edge
	// maxMisses is how often to wait in vain for an output before looking for other ways.
	maxMisses int
	arrivals  map[*edge]int // how often each edge was tried as the end of a route
	policy    speculationPolicy
	withheld  map[*edge]bool // speculative inputs that a conservative test leaves to others
	mayOpen   func() bool    // see lookahead
}

func (n *navigator) passable(e *edge) bool {
	return e.Allowed() && e.misses < n.maxMisses && !n.withheld[e]
}

// plan looks for a route to an edge that wanted accepts, among those that edges lists.
func (n *navigator) plan(s *session, horizon int, edges func(*node) []*edge, wanted func(*edge) bool) bool {
	l := lookahead{graph: s.graph, passable: n.passable, random: s.run.random, mayOpen: n.mayOpen, wanted: func(at *node) (found *edge) {
		count := 0
		for _, e := range edges(at) {
			if e.Allowed() && wanted(e) && !n.withheld[e] && n.arrivals[e] < n.maxMisses {
				count++
				if s.run.random.IntN(count) == 0 {
					found = e
				}
			}
		}
		return found
	}}
	for _, c := range s.candidates {
		if c.settled() {
			l.from = append(l.from, c.node)
		}
	}
	n.route = nil
	if len(l.from) > 0 {
		n.route = l.search(horizon)
	}
	return n.route != nil
}

func ownEdges(n *node) []*edge { return n.edges }

// follow makes the route's next step. It reports false if the system has left the
// route, or that step cannot be made.
func (n *navigator) follow(ctx context.Context, s *session) bool {
	var c *candidate
	for i, e := range slices.Backward(n.route) {
		c = s.at(e.from)
		if c != nil {
			n.route = n.route[i:]
			break
		}
	}
	if c == nil {
		n.route = nil
		return false
	}
	e, moved := n.route[0], true
	switch {
	case e.Action.Kind == Output:
		e.misses++ // until it comes
		e.class.misses++
		e.variant.misses++
		s.listen(ctx)
	case e.Action.Kind == Input && s.offerEdge(ctx, c, e, n.policy):
	case s.mustListen():
		s.listen(ctx)
		if e.Action.Kind == Input {
			return true
		}
	case e.Action.Kind == Input && s.conservative && n.withheld != nil:
		n.withheld[e], n.route = true, nil
		return false
	default: // hidden, or an input that is too speculative
		e.misses++
		moved = false
	}
	n.route = n.route[1:]
	if len(n.route) == 0 {
		n.arrivals[e]++
	}
	if !moved {
		n.route = nil
	}
	return moved
}

// A choice is an input that a candidate enables.
type choice struct {
	*edge
	candidate *candidate
}

// choices lists the primary candidate's inputs, and then those that only other candidates enable.
func (b *belief) choices() (choices []choice) {
	primary, listed := b.primary(), map[string]bool{}
	add := func(c *candidate) {
		first := len(choices)
		for _, e := range c.node.edges {
			if e.Action.Kind == Input && !listed[e.Text] {
				choices = append(choices, choice{e, c})
			}
		}
		for i := first; i < len(choices) && len(b.candidates) > 1; i++ {
			listed[choices[i].Text] = true
		}
	}
	add(primary)
	for _, c := range b.candidates {
		if c != primary && c.settled() {
			add(c)
		}
	}
	return choices
}

func weightOf(choices []choice) (total float64) {
	for _, c := range choices {
		total += c.Weight
	}
	return total
}

// drawChoice returns the index of the choice at a point between 0 and the sum of their weights.
func drawChoice(choices []choice, point float64) (i int) {
	for ; i < len(choices)-1 && point >= choices[i].Weight; i++ {
		point -= choices[i].Weight
	}
	return i
}

// randomStep makes a step at random, with inputs drawn by their weights. It reports false
// if there is nothing left to do.
func randomStep(ctx context.Context, s *session) bool {
	primary, turn := s.primary(), s.mustListen()
	inputs := slices.DeleteFunc(s.choices(), func(c choice) bool { return turn && !c.Action.Anytime })
	total, listening := weightOf(inputs), 0.0
	for _, e := range primary.node.edges {
		if e.Action.Kind == Output && e.Allowed() {
			listening += e.Weight
		}
	}
	if s.justSilent() {
		listening = 0
	} else if listening == 0 && (turn || s.mayOutput()) {
		listening = 1
	}
	for len(inputs) > 0 {
		rest := s.run.random.Float64() * (total + listening)
		if listening > 0 && rest >= total {
			break
		}
		i := drawChoice(inputs, rest)
		if s.offerEdge(ctx, inputs[i].candidate, inputs[i].edge, speculateIfNeeded) {
			return true
		}
		total -= inputs[i].Weight
		inputs = slices.Delete(inputs, i, i+1)
	}
	if listening > 0 {
		s.listen(ctx)
	}
	return listening > 0
}
