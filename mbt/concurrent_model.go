package mbt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/mbt/internal/codec"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// A serialModel is a model that takes a whole operation in one step. Its states are sets
// of candidates, so it is deterministic even if the model is not.
type serialModel struct {
	*graph
	initial *stateSet
	sets    map[string]*stateSet

	// Each of these keeps a history that has no order from being called wrong.
	unspecified *speculation // an input came where the model does not enable it
	err         error        // a set was too large
}

// A stateSet is the candidates after some operations. Equal sets are one pointer.
type stateSet struct{ candidates []*candidate }

func newSerialModel(g *graph) *serialModel {
	m := &serialModel{graph: g, sets: map[string]*stateSet{}}
	b := m.belief(nil)
	m.err = b.close(candidatesAt(g.roots()), maxCandidates)
	m.initial = m.intern(b.candidates)
	return m
}

func (m *serialModel) belief(candidates []*candidate) *belief {
	return &belief{graph: m.graph, candidates: candidates, notable: func(*node) bool { return false }}
}

func (m *serialModel) intern(candidates []*candidate) *stateSet {
	var keys []string
	for _, c := range candidates {
		keys = append(keys, string(codec.AppendText(codec.AppendText(nil, c.node.key), c.identity().bound)))
	}
	slices.Sort(keys)
	key := strings.Join(keys, "")
	if m.sets[key] == nil {
		m.sets[key] = &stateSet{candidates}
	}
	return m.sets[key]
}

// operation returns nil if the input has an ID for which the system has given no value.
func (set *stateSet) operation(input Step) *operation {
	for _, c := range set.candidates {
		if concrete, ok := c.concrete(input.Event); ok {
			return &operation{caller: input.Caller, event: input.Event, concrete: concrete}
		}
	}
	return nil
}

// after returns the set that an operation leads to. If there is none, whyNot can say why.
func (m *serialModel) after(set *stateSet, op *operation) (next *stateSet, whyNot func() string) {
	b := m.belief(set.candidates)
	var seeds []*candidate
	for _, c := range b.candidates {
		readings, _ := b.read(c, Input, op.concrete)
		if len(readings) == 0 && !c.node.owes {
			m.unspecified = cmp.Or(m.unspecified, &speculation{step: op.Start, input: op.event, lacking: c.node})
		}
		for _, r := range readings {
			r.edge.see()
			seeds = append(seeds, b.along(c, r.edge, r.bound))
		}
	}
	if len(seeds) == 0 || !m.close(b, seeds) {
		return nil, func() string { return "the model does not enable it" }
	}
	for _, reply := range append(slices.Clip(op.replies), NewEvent(Silence)) {
		seeds, _, broken := b.explain(reply, func(Rule) *violation { return nil })
		if reply.Action == Silence && len(seeds) > 0 { // an input that is Anytime may come before a hidden action that is owed
			seeds = slices.DeleteFunc(slices.Clone(b.candidates), func(c *candidate) bool { return c.node.due })
		}
		if len(seeds) == 0 || !m.close(b, seeds) {
			return nil, func() string { return fmt.Sprintf("it got %s, %s", reply, b.objection(broken)) }
		}
	}
	if rule := b.brokenInvariant(); rule.Name != "" {
		return nil, func() string { return "it breaks " + rule.String() }
	}
	return m.intern(b.candidates), nil
}

func (m *serialModel) close(b *belief, seeds []*candidate) bool {
	err := b.close(seeds, maxCandidates)
	m.err = cmp.Or(m.err, err)
	return err == nil
}

// objection says why a reply, which breaks a rule, has no place.
func (b *belief) objection(broken Rule) string {
	text := "where the model allows " + event.JoinEvents(b.allowed())
	if broken != spec.RuleAllowed && broken != spec.RuleReplies {
		text = fmt.Sprintf("which breaks %s, %s", broken, text)
	}
	return text
}

// brokenInvariant returns the rule of an invariant that no candidate keeps.
func (b *belief) brokenInvariant() Rule {
	for i, l := range b.Labels {
		if l.Invariant && !b.some(func(c *candidate) bool { return b.hasLabel(c.node, i) }) {
			return l.Rule()
		}
	}
	return Rule{}
}

// explain says how far the model can follow a history, and why none of the next operations fits there.
func (m *serialModel) explain(history []*operation, order, next []int) string {
	set := m.initial
	var steps, states []string
	for _, i := range order {
		set, _ = m.after(set, history[i])
		steps = append(steps, strconv.Itoa(history[i].Start))
	}
	for _, c := range set.candidates {
		states = append(states, m.Describe(c.node.key))
	}
	text := "no call can take effect first, in the state " + strings.Join(event.FirstFew(states), " or ")
	if len(order) > 0 {
		text = fmt.Sprintf("the longest order that the model allows has the calls at %s\nit leaves the state %s", strings.Join(steps, ", "), strings.Join(event.FirstFew(states), " or "))
	}
	if bindings := set.candidates[0].bindings(); bindings != "" {
		text += "\n" + bindings
	}
	for _, i := range next {
		if _, whyNot := m.after(set, history[i]); whyNot != nil {
			text += fmt.Sprintf("\nthe call at %d cannot come next: %s", history[i].Start, whyNot())
		}
	}
	return text
}
