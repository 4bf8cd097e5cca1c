package mbt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// A candidate is a state that the system may be in, given all that a test has seen so far.
type candidate struct {
	node  *node
	bound []Value // the system's value for each ID that the state holds, from 1
	// unread are the last inputs sent, which by this candidate have not yet arrived.
	unread  []sentInput
	pending *violation // a Should that this candidate has broken
	trail   []*edge    // taken on every way here, and not yet credited
	// optional is the fewest Optional hidden actions on a way here.
	optional int
	// detours counts the hidden actions on the way that were not the plainest choice.
	detours int
}

// candidatesAt returns a candidate with no history for each node.
func candidatesAt(nodes []*node) (candidates []*candidate) {
	for _, n := range nodes {
		candidates = append(candidates, &candidate{node: n})
	}
	return candidates
}

// A sentInput is a concrete input on its way.
type sentInput struct {
	Event
	speculative bool // the tester assumes that the system enables it; see speculation.go
}

// An identity is equal for candidates that have the same future.
type identity struct {
	node    *node
	bound   string
	unread  int
	pending *violation
}

func (c *candidate) identity() identity {
	var bound strings.Builder
	for _, value := range c.bound {
		fmt.Fprintf(&bound, "%d%s,", event.KindOf(value), value)
	}
	return identity{c.node, bound.String(), len(c.unread), c.pending}
}

func (c *candidate) settled() bool { return len(c.unread) == 0 }

// bindings says which value each ID stands for.
func (c *candidate) bindings() string {
	var pairs []string
	for i, value := range c.bound {
		if event.KindOf(value) != event.NoValue {
			pairs = append(pairs, fmt.Sprintf("#%d is %s", i+1, value))
		}
	}
	if pairs == nil {
		return ""
	}
	return "here " + strings.Join(pairs, ", ")
}

// concrete puts the system's values in the place of IDs.
func (c *candidate) concrete(e Event) (Event, bool) {
	e.Params = slices.Clone(e.Params)
	for i, arg := range e.Params {
		if id, isID := event.IDOf(arg.Value); isID {
			if id < 1 || id > len(c.bound) || event.KindOf(c.bound[id-1]) == event.NoValue {
				return e, false
			}
			e.Params[i].Value = c.bound[id-1]
		}
	}
	return e, true
}

// abstract reads an event as one of the action, with IDs for the system's values and
// without parameters that the action lacks. It returns the bindings that then hold.
// If the event does not fit, broken may say why.
func (c *candidate) abstract(a *spec.Action, e Event) (own Event, bound []Value, broken Rule, ok bool) {
	own, bound = Event{Action: a.Name, Params: make(Args, len(a.Params))}, c.bound
	for i, p := range a.Params {
		value, ok := p.In(e)
		if !ok {
			return own, nil, Rule{}, false
		}
		id := slices.Index(bound, value) + 1
		switch {
		case p.Domain == spec.FreshDomain && id > 0:
			broken = ruleFresh
			fallthrough
		case p.Domain == spec.FreshDomain:
			bound = append(slices.Clone(bound), Value{})
			for id = 1; event.KindOf(bound[id-1]) != event.NoValue || slices.Contains(c.node.ids, id); id++ {
				bound = append(bound, Value{})
			}
			bound[id-1], value = value, event.ValueOf(ID(id))
		case id > 0 && (p.Domain == spec.KnownDomain || p.YieldsIDs):
			value = event.ValueOf(ID(id))
		case event.KindOf(value) == event.IDValue: // the system cannot know the model's name for its value
			return own, nil, Rule{}, false
		}
		own.Params[i] = Arg{Name: p.Name, Value: value}
	}
	return own, bound, broken, true
}

func (e *edge) optionalMoves() int {
	if e.Action.Kind == Hidden && e.Action.Optional {
		return 1
	}
	return 0
}

// along returns the candidate that an edge leads to.
func (b *belief) along(c *candidate, e *edge, bound []Value) *candidate {
	next := &candidate{node: b.open(e.to), unread: c.unread, pending: c.pending, trail: c.trail, optional: c.optional + e.optionalMoves(), detours: c.detours}
	if b.tracks(e) && !slices.Contains(c.trail, e) {
		const longest = 64 // candidates that never meet again would grow with the test
		next.trail = append(slices.Clip(c.trail[max(0, len(c.trail)-longest):]), e)
	}
	for _, id := range next.node.ids {
		if id <= len(bound) && event.KindOf(bound[id-1]) != event.NoValue {
			next.bound = append(append(next.bound, make([]Value, id-1-len(next.bound))...), bound[id-1])
		}
	}
	return next
}

// A reading is one way to explain an event from a candidate.
type reading struct {
	edge  *edge
	bound []Value
}

// read returns the ways to explain a concrete event. Without any, it returns the rule
// that an enabled output breaks, if there is one.
func (g *graph) read(c *candidate, kind Kind, e Event) (readings []reading, broken Rule) {
	for _, action := range g.Actions {
		if action.Name != e.Action || action.Kind != kind {
			continue
		}
		event, bound, stale, ok := c.abstract(action, e)
		if !ok {
			continue
		}
		switch edge, rule := g.find(c.node, action, event); {
		case edge != nil && stale.Name == "":
			readings = append(readings, reading{edge, bound})
		case edge != nil:
			broken = stale
		case broken.Name == "":
			broken = rule
		}
	}
	return readings, broken
}
