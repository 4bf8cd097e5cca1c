package mbt

import (
	"fmt"
	"slices"
)

// maxEdges keeps an atlas to about 2 GB.
const maxEdges = 5_000_000

var errAtlasFull = fmt.Errorf("the states met so far have more than %d events; give parameters fewer values, or make fewer steps", maxEdges)

// An atlas is the part of a model that a run has met or looked ahead to, with what
// the tests have done there. It spares the model's functions a second call.
type atlas struct {
	*definition
	strength int
	nodes    map[string]*node
	// classes tell events apart by their fixed values. However large the model, it has finitely many.
	classes partition
	// variants also tell them apart by their values of From, other than IDs.
	variants partition
	usages   map[string]*usage
	reached  []int          // by label, how many tests were surely in such a state
	trapped  map[*node]bool // see silent
	size     int            // in edges
}

type node struct {
	key     string
	visited bool   // surely
	labels  []bool // nil until asked for

	// The rest is set by open.
	opened bool
	ids    []int
	edges  []*edge
	extra  []*edge // inputs outside the covering array, and outputs outside their domains
	owes   bool    // the system owes an output or a hidden action
	due    bool    // it owes an output
	speaks bool    // it may give an output
}

type edge struct {
	move
	from, to       *node
	class, variant *class
	tried          bool // perhaps taken
	taken          bool // surely
	misses         int  // times in a row that the tester waited for it in vain
}

// A partition sorts a model's events into classes.
type partition struct {
	list   []*class // in the order met
	byName map[string]*class
}

// A class is the events of an action that agree on some of its parameters.
type class struct {
	name    string
	event   Event // with only those
	kind    Kind
	usage   *usage
	allowed bool // by some state in the atlas
	seen    bool
	misses  int
}

// A usage is what the tests have done with the actions of one name.
type usage struct {
	seen  bool
	sure  bool // it was sent where every possible state enabled it
	heard bool // it was sent where not, and the tester listened next
}

func newAtlas(d *definition, strength int) *atlas {
	a := &atlas{
		definition: d, strength: strength, nodes: map[string]*node{}, usages: map[string]*usage{},
		classes: partition{byName: map[string]*class{}}, variants: partition{byName: map[string]*class{}},
		reached: make([]int, len(d.labels)), trapped: map[*node]bool{},
	}
	for _, action := range d.actions {
		a.usages[action.name] = new(usage)
	}
	return a
}

func (a *atlas) full() bool { return a.size > maxEdges }

func (a *atlas) node(key string) *node {
	n := a.nodes[key]
	if n == nil {
		n = &node{key: key}
		a.nodes[key] = n
	}
	return n
}

// roots returns the nodes of the initial states.
func (a *atlas) roots() (nodes []*node) {
	for _, key := range a.initial() {
		nodes = append(nodes, a.open(a.node(key)))
	}
	return nodes
}

// open finds a node's edges, if that is not yet done.
func (a *atlas) open(n *node) *node {
	if n.opened {
		return n
	}
	s := a.state(n.key)
	moves, owes := s.moves(a.strength)
	n.ids, n.owes = s.heldIDs(), owes
	for _, m := range moves {
		e := a.edge(n, m)
		if m.allowed() {
			e.class.allowed, e.variant.allowed = true, true
		}
		n.edges = append(n.edges, e)
		if m.action.kind == Output {
			n.speaks, n.due = true, n.due || m.allowed() && !m.action.optional
		}
	}
	n.opened, a.size = true, a.size+len(moves)
	return n
}

func (a *atlas) edge(from *node, m move) *edge {
	e := &edge{move: m, from: from, to: a.node(m.target)}
	e.class = a.classify(&a.classes, m, Param.isFixed)
	e.variant = a.classify(&a.variants, m, func(p Param) bool { return p.isFixed() || p.domain == computedDomain && !p.yieldsIDs })
	e.target = e.to.key // one copy for all edges
	return e
}

// classify returns the class of a move, by the parameters that count.
func (a *atlas) classify(p *partition, m move, counts func(Param) bool) *class {
	name, event := m.text, m.event
	if slices.ContainsFunc(m.action.params, func(p Param) bool { return !counts(p) }) {
		event = m.action.project(event, counts)
		name = event.String()
	}
	c := p.byName[name]
	if c == nil {
		c = &class{name: name, event: event, kind: m.action.kind, usage: a.usages[event.Action]}
		p.byName[name], p.list = c, append(p.list, c)
	}
	return c
}

// see marks a visible edge as one that a test may have taken.
func (e *edge) see() {
	e.tried, e.class.seen, e.variant.seen, e.class.usage.seen = true, true, true, true
}

// find returns the edge of an event whose parameters are in the action's order. If
// there is none, it returns the fatal rule that the event breaks, if any.
func (a *atlas) find(n *node, action *action, event Event) (*edge, Rule) {
	if action.kind == Input && n.owes && !action.anytime {
		return nil, Rule{}
	}
	for _, edges := range [][]*edge{n.edges, n.extra} {
		for _, e := range edges {
			if e.action == action && slices.Equal(e.event.Params, event.Params) {
				return e, Rule{}
			}
		}
	}
	// The edges lack only inputs that were left out, and outputs that break a rule.
	if action.kind == Output && len(action.requirements) == 0 {
		return nil, Rule{}
	}
	m, ok := a.state(n.key).judge(action, event)
	if !ok || m.broken.fatal() {
		return nil, m.broken
	}
	n.extra = append(n.extra, a.edge(n, m))
	return n.extra[len(n.extra)-1], Rule{}
}

// hasLabel reports whether a node has a label, without the cost of its edges.
func (a *atlas) hasLabel(n *node, label int) bool {
	if n.labels == nil {
		s := a.state(n.key)
		labels := make([]bool, len(a.labels))
		for i := range labels {
			labels[i] = s.holds(i)
		}
		n.labels = labels
	}
	return n.labels[label]
}
