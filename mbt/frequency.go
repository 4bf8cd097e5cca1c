package mbt

import (
	"fmt"
	"slices"

	"github.com/odds/odds/mbt/internal/bias"
	"github.com/odds/odds/mbt/internal/spec"
)

// A filter follows how likely the system is to be in each state, given what a test has
// seen. It knows that only while every choice of the system's has a weight.
type filter struct {
	shares    []share[*node] // nil while unknown
	lastInput string
}

type share[T comparable] struct {
	of   T
	mass float64
}

func addShare[T comparable](shares []share[T], of T, mass float64) []share[T] {
	if i := slices.IndexFunc(shares, func(s share[T]) bool { return s.of == of }); i >= 0 {
		shares[i].mass += mass
		return shares
	}
	return append(shares, share[T]{of, mass})
}

func (f *filter) restart(n *node) { f.shares = []share[*node]{{n, 1}} }

// settle follows hidden actions, to the outputs and to the states that wait for an input.
func (f *filter) settle(s *session) (outputs []share[*edge], waiting []share[*node], ok bool) {
	const maxRounds, maxShares, negligible = 200, 256, 1e-18
	bound := s.candidates[0].bound
	if !s.counts || s.speculation != nil || s.partial || s.run.frequencies == nil || s.some(func(c *candidate) bool { return !c.settled() || !slices.Equal(c.bound, bound) }) {
		return nil, nil, false
	}
	for round, shares := 0, f.shares; len(shares) > 0; round++ {
		var next []share[*node]
		for _, at := range shares {
			choices := slices.DeleteFunc(slices.Clone(s.open(at.of).edges), func(e *edge) bool { return e.Action.Kind == Input || !e.Allowed() })
			total := 0.0
			for _, e := range choices {
				total += e.Weight
				if e.Action.Optional || e.Action.IsOpen() || e.Action.Weight == nil && len(choices) > 1 {
					return nil, nil, false
				}
			}
			if len(choices) == 0 {
				waiting = addShare(waiting, at.of, at.mass)
			}
			for _, e := range choices {
				if mass := at.mass * e.Weight / total; e.Action.Kind == Output {
					outputs = addShare(outputs, e, mass)
				} else if mass > negligible {
					next = addShare(next, e.to, mass)
				}
			}
		}
		shares = next
		if round > maxRounds || max(len(next), len(outputs), len(waiting)) > maxShares {
			return nil, nil, false
		}
	}
	return outputs, waiting, f.shares != nil
}

// send takes in an input, while the belief is as before it.
func (f *filter) send(s *session, sent *edge) {
	outputs, waiting, ok := f.settle(s)
	// No weight says whether an input comes before or after a hidden action that it may interrupt.
	races := slices.ContainsFunc(f.shares, func(at share[*node]) bool { return at.of.owes }) &&
		slices.ContainsFunc(s.Actions, func(a *spec.Action) bool { return a.Anytime && a.Name == sent.Action.Name })
	f.shares, f.lastInput = nil, sent.class.name
	if !ok || races || len(outputs) > 0 {
		return
	}
	for _, at := range waiting {
		edges := s.edgesOf([]*node{at.of}, sent.Event)
		if len(edges) != 1 {
			f.shares = nil
			return
		}
		f.shares = addShare(f.shares, edges[0].to, at.mass)
	}
}

// listen takes in a reply, while the belief is as before it. Silence has no edges.
func (f *filter) listen(s *session, seeds []*candidate, edges []*edge) {
	outputs, waiting, ok := f.settle(s)
	var next []share[*node]
	var predicted []share[string]
	observed, total := Silence, 0.0
	for _, at := range waiting {
		predicted = addShare(predicted, Silence, at.mass)
		if len(edges) == 0 {
			next, total = addShare(next, at.of, at.mass), total+at.mass
		}
	}
	for _, out := range outputs {
		predicted = addShare(predicted, out.of.Text, out.mass)
		if slices.Contains(edges, out.of) {
			next, total, observed = addShare(next, out.of.to, out.mass), total+out.mass, out.of.Text
		}
	}
	if ok && total > 0 {
		f.weigh(s, predicted, observed)
		weighPlaces(s, outputs, edges)
		for i := range next {
			next[i].mass /= total
		}
	}
	f.shares = next
	if total == 0 {
		f.shares = nil
	}
	if f.shares == nil && !s.partial && !slices.ContainsFunc(seeds, func(c *candidate) bool { return !c.settled() || c.node != seeds[0].node }) {
		f.restart(seeds[0].node)
	}
}

// weigh counts a reply overall, after its input, and in its state if that is known, since
// biases that cancel overall may show in the narrower counts.
func (f *filter) weigh(s *session, predicted []share[string], observed string) {
	situations := []situation{{}, {input: f.lastInput}, {node: f.shares[0].of}}
	if len(f.shares) > 1 {
		situations = situations[:2]
	}
	if f.lastInput == "" {
		situations = slices.Delete(situations, 1, 2)
	}
	for _, p := range predicted {
		const certain = 1 - 1e-9
		for i := 0; i < len(situations) && p.mass < certain; i++ {
			situations[i].reply = p.of
			s.tally(situations[i], p.mass, p.of == observed)
		}
	}
}

// weighPlaces counts an output whose values come from the state by its place among them.
// A bias towards the oldest entry, say, favours no key, and is spread thin over the states.
func weighPlaces(s *session, outputs []share[*edge], taken []*edge) {
	if len(taken) != 1 || !slices.ContainsFunc(taken[0].Action.Params, func(p spec.Param) bool { return p.Domain == spec.ComputedDomain || p.Domain == spec.KnownDomain }) {
		return
	}
	action, total := taken[0].Action, 0.0
	var choices []share[*edge]
	for _, out := range outputs {
		if out.of.Event.Action != action.Name {
			continue
		}
		if out.of.Action != action || out.of.from != taken[0].from {
			return // the reply might not tell its place
		}
		choices, total = append(choices, out), total+out.mass
	}
	for i := 0; i < len(choices) && len(choices) > 1; i++ {
		reply := fmt.Sprintf("choice %d of the %d for %s", i+1, len(choices), action.Name)
		s.tally(situation{reply: reply}, choices[i].mass/total, choices[i].of == taken[0])
	}
}

// tally counts one chance of probability p.
func (s *session) tally(at situation, p float64, happened bool) {
	if t := s.run.frequencies.Tally(at); t.Add(p, happened) && !s.over {
		s.fail(ruleFrequency, at.describe(s.graph, t, s.run.ErrorRate)).steps = nil
	}
}

type situation struct {
	reply string
	input string
	node  *node
}

func (at situation) describe(g *graph, t *bias.Tally, errorRate float64) string {
	where := ""
	if at.node != nil {
		where = "from the state " + g.Describe(at.node.key) + ", "
	} else if at.input != "" {
		where = "after " + at.input + ", "
	}
	return fmt.Sprintf("%s%s came %d times in %d chances, where the model expects %.1f; a system that fits the model is failed with probability at most %g",
		where, at.reply, t.Times, t.Chances, t.Expected, errorRate)
}
