package mbt

import (
	"fmt"
	"slices"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt/internal/event"
)

// A closure finds what may follow unseen from some candidates: hidden actions, and the
// arrival of inputs.
type closure struct {
	*belief
	// plainFirst takes the candidates in the order of their detours, and not as they are met.
	plainFirst bool

	all        []*candidate
	blocked    []*candidate // by an input that they do not enable
	overflowed bool         // too many inputs are on their way
	known      map[identity]*candidate
	queues     [][]advance // by detours, above the least
	least      int
	depth      int // the most hidden actions between a seed and a candidate
}

// An advance is a candidate to be, whose node need not be opened before its turn.
type advance struct {
	from    *candidate
	reading // the zero reading stands for from itself
	detours int
	depth   int
}

// fill adds candidates until there are no more, which it reports, or until limit.
func (x *closure) fill(seeds []*candidate, limit int) (whole bool) {
	x.known = make(map[identity]*candidate, min(2*len(seeds), limit))
	if len(seeds) > 0 {
		x.least = slices.MinFunc(seeds, byDetours).detours
	}
	for _, c := range seeds {
		x.push(advance{from: c, detours: c.detours})
	}
	for level := 0; level < len(x.queues); level++ {
		for len(x.queues[level]) > 0 {
			batch := x.queues[level]
			x.queues[level] = nil
			if !x.take(batch, limit) {
				return false
			}
		}
	}
	return true
}

// take adds a batch before it expands any, so that few advances are queued in vain.
func (x *closure) take(batch []advance, limit int) (whole bool) {
	changed := batch[:0]
	for _, a := range batch {
		if len(x.all) > limit || x.full() {
			return false
		}
		if c := x.add(a); c != nil {
			x.depth = max(x.depth, a.depth)
			changed = append(changed, advance{from: c, detours: a.detours, depth: a.depth})
		}
	}
	for _, a := range changed {
		x.expand(a.from, a)
	}
	return true
}

func byDetours(a, b *candidate) int { return a.detours - b.detours }

func (x *closure) push(a advance) {
	level := 0
	if x.plainFirst {
		level = a.detours - x.least
	}
	for len(x.queues) <= level {
		x.queues = append(x.queues, nil)
	}
	x.queues[level] = append(x.queues[level], a)
}

// add returns the candidate of an advance, if that is new or has changed.
func (x *closure) add(a advance) *candidate {
	var c *candidate
	switch {
	case a.edge == nil:
		c = new(*a.from) // a seed may be used again
	case x.addsNothing(a):
		return nil
	default:
		c = x.along(a.from, a.edge, a.bound)
		c.detours = a.detours
		if a.edge.Action.Kind == Input {
			c.unread = c.unread[1:]
		}
	}
	id := c.identity()
	old := x.known[id]
	if old == nil {
		x.known[id], x.all = c, append(x.all, c)
		return c
	}
	old.detours = min(old.detours, c.detours)
	shared := common(old.trail, c.trail)
	if len(shared) == len(old.trail) && old.optional <= c.optional {
		return nil
	}
	old.trail, old.optional = shared, min(old.optional, c.optional)
	return old
}

// addsNothing spares most hidden actions of a large closure the making of a candidate.
func (x *closure) addsNothing(a advance) bool {
	if a.edge.Action.Kind != Hidden || len(a.bound) > 0 {
		return false
	}
	old := x.known[identity{node: a.edge.to, unread: len(a.from.unread), pending: a.from.pending}]
	return old != nil && len(old.trail) == 0 && old.optional <= a.from.optional+a.edge.optionalMoves()
}

// expand queues what may follow from a candidate. The first hidden action that the system
// owes is its plain way on, and any other is a detour.
func (x *closure) expand(c *candidate, by advance) {
	plainTaken := false
	for _, e := range c.node.edges {
		if e.Action.Kind != Hidden {
			continue
		}
		e.tried = true
		next := advance{c, reading{e, c.bound}, by.detours + 1, by.depth + 1}
		if !plainTaken && !e.Action.Optional {
			next.detours, plainTaken = by.detours, true
		}
		if !x.addsNothing(next) {
			x.push(next)
		}
	}
	if c.settled() {
		return
	}
	input := c.unread[0]
	readings, _ := x.read(c, Input, input.Event)
	if len(readings) == 0 && !input.speculative {
		x.blocked = append(x.blocked, c)
	}
	x.overflowed = x.overflowed || len(c.unread) > maxUnread
	for _, r := range readings {
		x.note(r.edge)
		x.push(advance{c, r, by.detours, by.depth})
	}
}

// overflow says why a closure is not whole.
func (x *closure) overflow() error {
	if x.full() && len(x.all) < fewCandidates {
		return errGraphFull
	}
	return tooUncertain(len(x.all)-1, x.all, x.depth)
}

// tooUncertain names the hidden actions of some candidates, which lie up to depth of those apart.
func tooUncertain(states int, candidates []*candidate, depth int) error {
	var names []string
	events := map[string]bool{}
	for _, c := range candidates {
		for _, e := range c.node.edges {
			if e.Action.Kind == Hidden && !events[e.Text] {
				events[e.Text], names = true, append(names, e.Text)
			}
		}
	}
	cause := "the model has too many ways to take the same steps"
	if len(names) > 0 && depth > 4*len(names) {
		cause = "a hidden action may repeat without end: " + event.JoinFew(names)
	} else if len(names) > 0 {
		cause = fmt.Sprintf("it may or may not have taken each of %s: %s", show.Count(len(names), "hidden action"), event.JoinFew(names))
	}
	return fmt.Errorf("the system may be in more than %d states at once; %s", states, cause)
}
