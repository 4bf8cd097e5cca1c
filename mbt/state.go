package mbt

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt/internal/codec"
)

// A state is one state of a model, on which its functions can be run. They report
// their mistakes by a modelFault.
type state struct {
	*definition
	key   string        // its bytes
	value reflect.Value // for guards, which must not change it
	ids   []int         // the IDs that it holds, in order
	doing string        // what is running, for the message of a panic
}

// A move is an event in a state, with what comes of it.
type move struct {
	action *action
	event  Event
	text   string // of the event
	broken Rule   // the gravest that an output breaks
	target string // the next state, unless broken is fatal
	weight float64
}

func (d *definition) encode(value reflect.Value) (string, []int) {
	data, ids, err := codec.Encode(value.Elem(), idType)
	if err != nil {
		panic(modelFault{fmt.Errorf("model %s: a state cannot be saved: %w", show.Printable(d.name), err)})
	}
	return string(data), ids
}

func (d *definition) initialKey() string {
	key, _ := d.encode(d.initial)
	return key
}

func (d *definition) decode(key string) reflect.Value {
	return codec.Decode(d.stateType(), []byte(key))
}

func (d *definition) state(key string) *state {
	s := &state{definition: d, key: key, value: d.decode(key)}
	_, s.ids = d.encode(s.value)
	return s
}

func (s *state) holds(l stateLabel) bool {
	s.doing = "the label " + l.name
	defer s.blame(s.key, &s.doing)
	return l.holds(s.value)
}

// moves lists the enabled events that break no rule at level Must, the system's first.
// Inputs are combined at the given strength, or in every way if that is 0. It also
// reports whether the system owes a move.
func (s *state) moves(strength int) (moves []move, owes bool) {
	defer s.blame(s.key, &s.doing)
	for _, a := range s.actions {
		if a.kind != Input {
			moves = s.appendMoves(moves, a, 0)
		}
	}
	owes = slices.ContainsFunc(moves, func(m move) bool { return m.allowed() && !m.action.optional })
	for _, a := range s.actions {
		if a.kind == Input && (!owes || a.anytime) {
			moves = s.appendMoves(moves, a, strength)
		}
	}
	if key, _ := s.encode(s.value); key != s.key {
		s.faultf(s.key, "a guard, a rule or a weight changes the state, which only Do may")
	}
	return moves, owes
}

func (m *move) allowed() bool { return m.broken.Name == "" }

func (s *state) appendMoves(moves []move, a *action, strength int) []move {
	s.doing = a.name
	domains := s.domains(a)
	scratch := Event{Action: a.name, Params: make(Args, len(domains))}
	fill := func(row []int) Event {
		for i, value := range row {
			scratch.Params[i] = Arg{a.params[i].name, domains[i][value]}
		}
		return scratch
	}
	set := rowSet{action: a, enabled: func(row []int) bool { return s.enables(a, fill(row)) }}
	for _, domain := range domains {
		set.sizes = append(set.sizes, len(domain))
	}
	rows := set.all
	if a.combined {
		strength = a.strength
	}
	if strength > 0 && strength < len(domains) {
		chosen, err := set.covering(strength)
		if err != nil {
			s.faultf(s.key, "the parameters of %s cannot be combined: %v", a.name, err)
		}
		rows = slices.Values(chosen)
	} else if set.count() > maxCombinations {
		s.faultf(s.key, "%s has more than %d combinations of values; use From, or for an input Combine", a.name, maxCombinations)
	}
	for row := range rows {
		if m := s.take(a, Event{Action: a.name, Params: slices.Clone(fill(row).Params)}); !m.broken.fatal() {
			moves = append(moves, m)
		}
	}
	return moves
}

func (s *state) domains(a *action) [][]Value {
	domains := make([][]Value, len(a.params))
	fresh := 0
	for i, p := range a.params {
		switch p.domain {
		case fixedDomain:
			domains[i] = p.values
		case computedDomain:
			domains[i] = distinct(p.compute(s.value))
		case knownDomain:
			for _, id := range s.ids {
				domains[i] = append(domains[i], valueOf(ID(id)))
			}
		case freshDomain:
			for fresh++; slices.Contains(s.ids, fresh); {
				fresh++
			}
			domains[i] = []Value{valueOf(ID(fresh))}
		}
	}
	return domains
}

func (s *state) enables(a *action, e Event) bool {
	for _, guard := range a.guards {
		if !guard(s.value, e) {
			return false
		}
	}
	return true
}

func (s *state) breaks(a *action, e Event) (broken Rule) {
	for _, r := range a.requirements {
		if (broken.Name == "" || r.rule.fatal()) && !r.holds(s.value, e) {
			if broken = r.rule; broken.fatal() {
				break
			}
		}
	}
	return broken
}

// take judges and applies an enabled event.
func (s *state) take(a *action, e Event) move {
	m := move{action: a, event: e, broken: s.breaks(a, e), weight: 1, target: s.key}
	if m.broken.fatal() {
		return m
	}
	m.text = e.String()
	s.doing = m.text
	if a.weight != nil {
		if m.weight = a.weight(s.value, e); !(m.weight > 0) || math.IsInf(m.weight, 0) {
			s.faultf(s.key, "%s has the weight %v, which is not a positive number", m.text, m.weight)
		}
	}
	if len(a.effects) > 0 {
		next := s.decode(s.key)
		for _, effect := range a.effects {
			effect(next, e)
		}
		m.target, _ = s.encode(next)
	}
	s.doing = a.name
	return m
}

// judge is take for an event that moves did not list, whose parameters are in the
// action's order. It reports false if the event is not enabled.
//
// The model's functions need not expect a value outside its domain. They are asked
// all the same, since they may name the rule that it breaks.
func (s *state) judge(a *action, e Event) (m move, ok bool) {
	s.doing = a.name
	defer s.blame(s.key, &s.doing)
	var inside Args
	for i, domain := range s.domains(a) {
		if slices.Contains(domain, e.Params[i].Value) {
			inside = append(inside, e.Params[i])
		}
	}
	strays := len(inside) < len(e.Params)
	if strays {
		defer func() { ok = recover() == nil && ok }()
	}
	if !s.enables(a, e) || strays && !s.accountsFor(s.breaks(a, e), a, inside) {
		return m, false
	}
	return s.take(a, e), true
}

// accountsFor reports whether a broken rule may stand for the values of an output that are
// outside their domains. A Should that the proper values break too would only mask them.
func (s *state) accountsFor(broken Rule, a *action, inside Args) bool {
	return broken.fatal() || broken.Name != "" && slices.ContainsFunc(s.appendMoves(nil, a, 0), func(m move) bool {
		differs := func(arg Arg) bool { return !slices.Contains(m.event.Params, arg) }
		return !slices.ContainsFunc(inside, differs) && s.keeps(broken, a, m.event)
	})
}

func (s *state) keeps(rule Rule, a *action, e Event) bool {
	return !slices.ContainsFunc(a.requirements, func(r requirement) bool { return r.rule == rule && !r.holds(s.value, e) })
}

// unexpected returns the rule that a reply breaks for which no output is enabled.
func (s *state) unexpected(reply Event) Rule {
	if rule := s.ownRule(reply); rule.Name != "" {
		return rule
	}
	if reply.Action == Silence {
		return ruleReplies
	}
	return ruleAllowed
}

// ownRule asks Otherwise, which need not expect a reply whose parameters are missing or mistyped.
func (s *state) ownRule(reply Event) Rule {
	if s.otherwise == nil {
		return Rule{}
	}
	s.doing = "Otherwise"
	defer s.blame(s.key, &s.doing)
	defer func() {
		switch cause := recover().(type) {
		case nil, paramError:
		default:
			panic(cause)
		}
	}()
	return s.otherwise(s.value, reply)
}
