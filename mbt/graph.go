package mbt

import (
	"fmt"
	"slices"
	"time"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// maxEdges keeps a graph to about 2 GB.
const maxEdges = 5_000_000

var errGraphFull = fmt.Errorf("the states met so far have more than %d events; give parameters fewer values, or make fewer steps", maxEdges)

// A graph is the part of a model that a run has met or looked ahead to, with what
// the tests have done there. It spares the model's functions a second call.
type graph struct {
	*spec.Definition
	strength int
	nodes    map[string]*node
	// classes tell events apart by their fixed values. However large the model, it has finitely many.
	classes partition
	// variants also tell them apart by their values of From, other than IDs and the lengths of waits.
	variants partition
	usages   map[string]*usage
	reached  []int          // by label, how many tests were surely in such a state
	trapped  map[*node]bool // see silent
	size     int            // in edges
	work     int            // done so far; see budget.go
	searches int            // made so far
	// latency is the longest that an input or an output may be on its way.
	latency time.Duration
	// shortestTimer is the least timer of any node, or 0.
	shortestTimer time.Duration
}

type node struct {
	key     string
	visited bool   // surely
	labels  []bool // nil until asked for

	search int   // the last that met it
	via    *edge // by which that came, or nil

	// The rest is set by open.
	opened    bool
	ids       []int
	edges     []*edge
	extra     []*edge       // inputs outside the covering array, and outputs outside their domains
	owes      bool          // the system owes an output or a hidden action
	due       bool          // it owes an output
	mayOutput bool          // it may give an output
	timer     time.Duration // the least that runs, or 0
}

type edge struct {
	spec.Move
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
	event   Event        // with only those
	action  *spec.Action // the first that had it
	usage   *usage
	allowed bool // by some state in the graph
	seen    bool
	misses  int
}

// A usage is what the tests have done with the actions of one name.
type usage struct {
	seen  bool
	sure  bool // it was sent where every possible state enabled it
	heard bool // it was sent where not, and the tester listened next
}

func newGraph(d *spec.Definition, strength int) *graph {
	g := &graph{
		Definition: d, strength: strength, nodes: map[string]*node{}, usages: map[string]*usage{},
		classes: partition{byName: map[string]*class{}}, variants: partition{byName: map[string]*class{}},
		reached: make([]int, len(d.Labels)), trapped: map[*node]bool{},
	}
	for _, action := range d.Actions {
		g.usages[action.Name] = new(usage)
	}
	return g
}

func (g *graph) full() bool { return g.size > maxEdges }

func (g *graph) node(key string) *node {
	n := g.nodes[key]
	if n == nil {
		n = &node{key: key}
		g.nodes[key] = n
	}
	return n
}

// roots returns the nodes of the initial states.
func (g *graph) roots() (nodes []*node) {
	for _, key := range g.Initial() {
		nodes = append(nodes, g.open(g.node(key)))
	}
	return nodes
}

// open finds a node's edges, if that is not yet done.
func (g *graph) open(n *node) *node {
	if n.opened {
		return n
	}
	s := g.State(n.key)
	moves, owes := s.Moves(g.strength)
	n.ids, n.owes = s.HeldIDs(), owes
	if timed, ok := s.(spec.TimedState); ok {
		n.timer = timed.NearestTimer()
		g.shortestTimer = spec.Sooner(g.shortestTimer, n.timer)
	}
	for _, m := range moves {
		e := g.edge(n, m)
		if m.Allowed() {
			e.class.allowed, e.variant.allowed = true, true
		}
		n.edges = append(n.edges, e)
		if m.Action.Kind == Output {
			n.mayOutput, n.due = true, n.due || m.Allowed() && !m.Action.Optional
		}
	}
	n.opened, g.size = true, g.size+len(moves)
	g.work += (1 + len(moves)) * moveCost
	return n
}

func (g *graph) edge(from *node, m spec.Move) *edge {
	e := &edge{Move: m, from: from, to: g.node(m.Target)}
	e.class = g.classify(&g.classes, m, spec.Param.IsFixed)
	e.variant = g.classify(&g.variants, m, func(p spec.Param) bool {
		return p.IsFixed() || p.Domain == spec.ComputedDomain && !p.YieldsIDs && !m.Action.IsWait
	})
	e.Target = e.to.key // one copy for all edges
	return e
}

// classify returns the class of a move, by the parameters that count.
func (g *graph) classify(p *partition, m spec.Move, counts func(spec.Param) bool) *class {
	name, event := m.Text, m.Event
	if slices.ContainsFunc(m.Action.Params, func(p spec.Param) bool { return !counts(p) }) {
		event = m.Action.Project(event, counts)
		name = event.String()
	}
	name = m.Action.Titled(name)
	c := p.byName[name]
	if c == nil {
		c = &class{name: name, event: event, action: m.Action, usage: g.usages[event.Action]}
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
func (g *graph) find(n *node, action *spec.Action, sought Event) (*edge, Rule) {
	if action.Kind == Input && n.owes && !action.Anytime && !action.IsWait {
		return nil, Rule{}
	}
	for _, edges := range [][]*edge{n.edges, n.extra} {
		for _, e := range edges {
			if e.Action == action && slices.Equal(e.Event.Params, sought.Params) {
				return e, Rule{}
			}
		}
	}
	// The edges lack only inputs that were left out, and outputs that break a rule or have a value of Where.
	if action.Kind == Output && len(action.Requirements) == 0 && !action.Unlisted && !action.IsOpen() {
		return nil, Rule{}
	}
	m, ok := g.State(n.key).Judge(action, sought)
	if !ok || event.IsFatal(m.Broken) {
		return nil, m.Broken
	}
	if pattern := n.pattern(m); pattern != nil {
		pattern.tried = true
		if m.Allowed() && !pattern.Unknown && pattern.Target == m.Target {
			return pattern, Rule{} // so values that change nothing take no room
		}
	}
	e := g.edge(n, m)
	const mostKept = 100 // of events that seldom recur, which would make each look at the node slow
	if len(n.extra) < mostKept || !action.IsWait && !action.IsOpen() {
		n.extra = append(n.extra, e)
	}
	return e, Rule{}
}

// pattern returns the edge that stands for a move with values of Where, or nil.
func (n *node) pattern(m spec.Move) *edge {
	fits := func(listed, given Arg) bool { return listed == given || listed.Value == event.Open }
	for _, e := range n.edges {
		if e.Action == m.Action && e.Action.IsOpen() && slices.EqualFunc(e.Event.Params, m.Event.Params, fits) {
			return e
		}
	}
	return nil
}

// shown returns the edge's event, with the values of Where that a reply had.
func (e *edge) shown(reply Event) Event {
	shown := e.Event
	shown.Params = slices.Clone(event.Given(shown.Params))
	for i, arg := range shown.Params {
		if arg.Value == event.Open {
			shown.Params[i].Value, _ = reply.Value(arg.Name)
		}
	}
	return shown
}

// trim lets go of the nodes if they are many. It is for jobs that neither steer nor count states.
func (g *graph) trim() bool {
	const most = 200_000
	if g.size <= most {
		return false
	}
	g.nodes, g.trapped, g.size = map[string]*node{}, map[*node]bool{}, 0
	return true
}

// hasLabel reports whether a node has a label, without the cost of its edges.
func (g *graph) hasLabel(n *node, label int) bool {
	if n.labels == nil {
		s := g.State(n.key)
		labels := make([]bool, len(g.Labels))
		for i := range labels {
			labels[i] = s.Holds(i)
		}
		n.labels = labels
		g.work += moveCost
	}
	return n.labels[label]
}
