package mbt

import (
	"fmt"
	"slices"
)

const (
	// maxCandidates is the most states that a system may be in at once.
	maxCandidates = 10_000
	// maxUnread is the most inputs that an output can overtake.
	maxUnread = 32
)

var errTooUncertain = fmt.Errorf("the system may be in more than %d states at once; a hidden action may repeat without end", maxCandidates)

// A belief is every state that the system may be in.
type belief struct {
	*atlas
	candidates []*candidate
	recent     []*edge // the visible edges that the last step may have been
	// unspecified means that, by some account, an input arrived where the model does
	// not enable it, or too many are on their way. Nothing can then be called wrong.
	unspecified bool
}

// close makes the candidates the seeds, and what may follow from them unseen: hidden
// actions, and the arrival of inputs.
func (b *belief) close(seeds []*candidate) error {
	var all, waiting, blocked []*candidate
	known := map[identity]*candidate{}
	add := func(c *candidate) {
		id := c.identity()
		old := known[id]
		if old == nil {
			known[id], all, waiting = c, append(all, c), append(waiting, c)
		} else if shared := common(old.trail, c.trail); len(shared) < len(old.trail) || c.optional < old.optional {
			old.trail, old.optional, waiting = shared, min(old.optional, c.optional), append(waiting, old)
		}
	}
	for _, c := range seeds {
		add(c)
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if len(all) > maxCandidates {
			return errTooUncertain
		} else if b.full() {
			return errAtlasFull
		}
		c := waiting[0]
		for _, e := range c.node.edges {
			if e.action.kind == Hidden {
				e.tried = true
				add(b.along(c, e, c.bound))
			}
		}
		if c.settled() {
			continue
		}
		readings, _ := b.read(c, Input, c.unread[0].Event)
		if len(readings) == 0 && !c.unread[0].unsure {
			blocked = append(blocked, c)
		}
		b.unspecified = b.unspecified || len(c.unread) > maxUnread
		for _, r := range readings {
			b.note(r.edge)
			next := b.along(c, r.edge, r.bound)
			next.unread = c.unread[1:]
			add(next)
		}
	}
	// An input that is still on its way matters only if an output can overtake it.
	b.candidates = slices.DeleteFunc(all, func(c *candidate) bool { return !c.settled() && !c.node.speaks })
	b.unspecified = b.unspecified || len(b.candidates) == 0 || slices.ContainsFunc(blocked, func(c *candidate) bool { return b.silent(c.node) })
	return nil
}

func (b *belief) note(e *edge) {
	e.see()
	e.misses, b.recent = 0, append(b.recent, e)
}

// common returns the edges of a that b has too.
func common(a, b []*edge) []*edge {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a), func(e *edge) bool { return !slices.Contains(b, e) })
}

// send takes in a concrete input.
func (b *belief) send(input sentInput) error {
	for _, c := range b.candidates {
		c.unread = append(slices.Clip(c.unread), input)
	}
	return b.close(b.candidates)
}

// explain returns the candidates that a reply leads to, and the edges on the way. If
// there are none, it returns the mildest rule that the reply may have broken. A
// candidate that breaks a Should owes what blame gives for that.
func (b *belief) explain(reply Event, blame func(Rule) *breach) (seeds []*candidate, edges []*edge, broken Rule) {
	var surprised []*candidate // those that have no enabled output for the reply
	for _, c := range b.candidates {
		if reply.Action == Silence && c.settled() && b.silent(c.node) {
			seeds = append(seeds, c)
			continue
		}
		readings, rule := b.read(c, Output, reply)
		if rule.Name == "" {
			surprised = append(surprised, c)
		} else if broken.Name == "" {
			broken = rule
		}
		for _, r := range readings {
			next := b.along(c, r.edge, r.bound)
			if !r.edge.allowed() && next.owed == nil {
				next.owed = blame(r.edge.broken)
			}
			b.note(r.edge)
			seeds, edges = append(seeds, next), append(edges, r.edge)
		}
	}
	if len(seeds) > 0 {
		return seeds, edges, Rule{}
	}
	return nil, nil, b.mildest(surprised, reply, broken)
}

// mildest prefers a Should to a Must, and a rule with a name to the general ones.
func (b *belief) mildest(surprised []*candidate, reply Event, broken Rule) Rule {
	// The last candidates have read the most.
	for _, c := range slices.Backward(surprised) {
		rule := b.state(c.node.key).unexpected(reply)
		if !rule.fatal() {
			return rule
		}
		if broken.Name == "" || broken == ruleAllowed || broken == ruleReplies {
			broken = rule
		}
	}
	return broken
}

// credit returns the edges that every candidate has taken, and forgets them.
func (b *belief) credit() []*edge {
	sure := b.candidates[0].trail
	for _, c := range b.candidates[1:] {
		sure = common(sure, c.trail)
	}
	for _, c := range b.candidates {
		c.trail = slices.DeleteFunc(slices.Clone(c.trail), func(e *edge) bool { return slices.Contains(sure, e) })
	}
	return sure
}

// debt returns a broken Should, once every candidate has one, and forgets them.
func (b *belief) debt() *breach {
	if b.some(func(c *candidate) bool { return c.owed == nil }) {
		return nil
	}
	owed := b.candidates[0].owed
	for _, c := range b.candidates {
		c.owed = nil
	}
	return owed
}

func (b *belief) some(holds func(*candidate) bool) bool {
	return slices.ContainsFunc(b.candidates, holds)
}

func (b *belief) maySpeak() bool { return b.some(func(c *candidate) bool { return c.node.speaks }) }

func (b *belief) mayBeSilent() bool {
	return b.some(func(c *candidate) bool { return c.settled() && b.silent(c.node) })
}

// at returns a candidate in the node that has read every input, or nil.
func (b *belief) at(n *node) *candidate {
	if i := slices.IndexFunc(b.candidates, func(c *candidate) bool { return c.node == n && c.settled() }); i >= 0 {
		return b.candidates[i]
	}
	return nil
}

// lead returns the candidate by which inputs are chosen: if possible, one that has
// read every input and owes no move.
func (b *belief) lead() *candidate {
	lead := b.candidates[0]
	for _, c := range b.candidates {
		if c.settled() && !c.node.owes {
			return c
		} else if c.settled() && !lead.settled() {
			lead = c
		}
	}
	return lead
}

// allowed lists the replies that break no rule.
func (b *belief) allowed() []Event {
	replies, seen := []Event{}, map[string]bool{}
	for _, c := range b.candidates {
		for _, e := range c.node.edges {
			if e.action.kind == Output && e.allowed() && !seen[e.text] {
				replies, seen[e.text] = append(replies, e.event), true
			}
		}
	}
	if b.mayBeSilent() {
		replies = append(replies, NewEvent(Silence))
	}
	return replies
}
