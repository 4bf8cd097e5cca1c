package mbt

import (
	"slices"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

const (
	// maxCandidates is the most states of a system that are ever looked at together.
	maxCandidates = 200_000
	// maxUnread is the most inputs that an output can overtake.
	maxUnread = 32
)

// A belief is every state that the system may be in.
type belief struct {
	*graph
	candidates []*candidate
	recent     []*edge // the visible edges that the last step may have been
	// unspecified means that, by some candidate, an input arrived where the model does
	// not enable it, or too many are on their way. Nothing can then be called wrong.
	unspecified bool
	// partial means that the candidates are only a sample; see sample.go.
	partial bool
	// notable, if set, keeps trails to the edges into such states. Long trails make a large closure slow.
	notable func(*node) bool
}

func (b *belief) tracks(e *edge) bool { return b.notable == nil || b.notable(e.to) }

// close makes the candidates the seeds, and all that may follow from them unseen. If those
// are over limit, it changes nothing and says why.
func (b *belief) close(seeds []*candidate, limit int) error {
	x := closure{belief: b}
	if !x.fill(seeds, limit) {
		return x.overflow()
	}
	b.adopt(&x)
	return nil
}

// sample is close for only the plainest candidates.
func (b *belief) sample(seeds []*candidate, size int) error {
	x := closure{belief: b, plainFirst: true}
	if !x.fill(seeds, size) && b.full() {
		return x.overflow()
	}
	b.partial = true
	b.adopt(&x)
	return nil
}

func (b *belief) adopt(x *closure) {
	// An input that is still on its way matters only if an output can overtake it.
	b.candidates = slices.DeleteFunc(x.all, func(c *candidate) bool { return !c.settled() && !c.node.mayOutput })
	b.unspecified = b.unspecified || x.overflowed || len(b.candidates) == 0 || slices.ContainsFunc(x.blocked, func(c *candidate) bool { return b.quiet(c.node) })
}

// quiet is silent, as far as the candidates show it: a sample may not hold a whole trap.
func (b *belief) quiet(n *node) bool {
	if b.partial {
		return !n.owes || b.trapped[n]
	}
	return b.silent(n)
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

// send returns the seeds that a concrete input leaves.
func (b *belief) send(input sentInput) []*candidate {
	seeds := make([]*candidate, len(b.candidates))
	for i, c := range b.candidates {
		seeds[i] = new(*c)
		seeds[i].unread = append(slices.Clip(c.unread), input)
	}
	return seeds
}

// explain returns the candidates that a reply leads to, and the edges on the way. If
// there are none, it returns the mildest rule that the reply may have broken. A
// candidate that breaks a Should owes what blame gives for that.
func (b *belief) explain(reply Event, blame func(Rule) *violation) (seeds []*candidate, edges []*edge, broken Rule) {
	var unexplained []*candidate // those that have no enabled output for the reply
	for _, c := range b.candidates {
		if reply.Action == Silence && c.settled() && b.quiet(c.node) {
			seeds = append(seeds, c)
			continue
		}
		readings, rule := b.read(c, Output, reply)
		if rule.Name == "" {
			unexplained = append(unexplained, c)
		} else if broken.Name == "" {
			broken = rule
		}
		for _, r := range readings {
			next := b.along(c, r.edge, r.bound)
			if !r.edge.Allowed() && next.pending == nil {
				next.pending = blame(r.edge.Broken)
			}
			b.note(r.edge)
			seeds, edges = append(seeds, next), append(edges, r.edge)
		}
	}
	if len(seeds) > 0 {
		return seeds, edges, Rule{}
	}
	return nil, nil, b.mildest(unexplained, reply, broken)
}

// explains reports whether some candidate may give a reply.
func (b *belief) explains(reply Event) bool {
	if reply.Action == Silence {
		return b.mayBeSilent()
	}
	return b.some(func(c *candidate) bool {
		readings, _ := b.read(c, Output, reply)
		return len(readings) > 0
	})
}

// mildest prefers a Should to a Must, and a rule with a name to the general ones.
func (b *belief) mildest(unexplained []*candidate, reply Event, broken Rule) Rule {
	// The last candidates have read the most.
	for _, c := range slices.Backward(unexplained) {
		rule := b.State(c.node.key).Unexpected(reply)
		if !event.IsFatal(rule) {
			return rule
		}
		if broken.Name == "" || broken == spec.RuleAllowed || broken == spec.RuleReplies {
			broken = rule
		}
	}
	return broken
}

// commonTrail returns the edges that every candidate has taken.
func (b *belief) commonTrail() []*edge {
	shared := b.candidates[0].trail
	for _, c := range b.candidates[1:] {
		shared = common(shared, c.trail)
	}
	return shared
}

// surely reports whether every candidate is in such a state, or one of the edges that all have passed leads to one.
func (b *belief) surely(passed []*edge, holds func(*node) bool) bool {
	return slices.ContainsFunc(passed, func(e *edge) bool { return holds(e.to) }) || !b.some(func(c *candidate) bool { return !holds(c.node) })
}

// credit returns the common trail, and forgets it.
func (b *belief) credit() []*edge {
	sure := b.commonTrail()
	if len(sure) == 0 {
		return nil
	}
	for _, c := range b.candidates {
		c.trail = slices.DeleteFunc(slices.Clone(c.trail), func(e *edge) bool { return slices.Contains(sure, e) })
	}
	return sure
}

// takePending returns a broken Should, once every candidate has one, and forgets them.
func (b *belief) takePending() *violation {
	if b.some(func(c *candidate) bool { return c.pending == nil }) {
		return nil
	}
	pending := b.candidates[0].pending
	for _, c := range b.candidates {
		c.pending = nil
	}
	return pending
}

func (b *belief) some(holds func(*candidate) bool) bool {
	return slices.ContainsFunc(b.candidates, holds)
}

func (b *belief) mayOutput() bool { return b.some(func(c *candidate) bool { return c.node.mayOutput }) }

func (b *belief) mayBeSilent() bool {
	return b.some(func(c *candidate) bool { return c.settled() && b.quiet(c.node) })
}

// at returns a candidate in the node that has read every input, or nil.
func (b *belief) at(n *node) *candidate {
	if i := slices.IndexFunc(b.candidates, func(c *candidate) bool { return c.node == n && c.settled() }); i >= 0 {
		return b.candidates[i]
	}
	return nil
}

// primary returns the candidate by which inputs are chosen: if possible, one that has
// read every input and owes no move.
func (b *belief) primary() *candidate {
	primary := b.candidates[0]
	for _, c := range b.candidates {
		if c.settled() && !c.node.owes {
			return c
		} else if c.settled() && !primary.settled() {
			primary = c
		}
	}
	return primary
}

// allowed lists the replies that break no rule.
func (b *belief) allowed() []Event {
	replies, seen := []Event{}, map[string]bool{}
	for _, c := range b.candidates {
		for _, e := range c.node.edges {
			if e.Action.Kind == Output && e.Allowed() && !seen[e.Text] {
				replies, seen[e.Text] = append(replies, e.Event), true
			}
		}
	}
	if b.mayBeSilent() {
		replies = append(replies, NewEvent(Silence))
	}
	return replies
}
