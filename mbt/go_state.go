package mbt

import (
	"math"
	"reflect"
	"slices"
)

// A goState is one state of a goSpace, on which the model's functions can be run.
type goState struct {
	*goSpace
	key   string        // its bytes
	value reflect.Value // for guards, which must not change it
	ids   []int         // the IDs that it holds, in order
	doing string        // what is running, for the message of a panic
}

func (s *goState) heldIDs() []int { return s.ids }

func (s *goState) holds(label int) bool {
	l := s.model.labels[label]
	s.doing = "the label " + l.name
	defer s.recoverFault(s.key, &s.doing)
	return l.holds(s.value)
}

func (s *goState) moves(strength int) (moves []move, owes bool) {
	defer s.recoverFault(s.key, &s.doing)
	for _, a := range s.model.actions {
		if a.kind != Input {
			moves = s.appendMoves(moves, a, 0)
		}
	}
	owes = slices.ContainsFunc(moves, func(m move) bool { return m.allowed() && !m.action.optional })
	for _, a := range s.model.actions {
		if a.kind == Input && (!owes || a.anytime) {
			moves = s.appendMoves(moves, a, strength)
		}
	}
	if key, _ := s.encode(s.value); key != s.key {
		s.faultf(s.key, "a guard, a rule or a weight changes the state, which only Do may")
	}
	return moves, owes
}

func (s *goState) appendMoves(moves []move, a *action, strength int) []move {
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
	strength = a.strengthOr(strength)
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

func (s *goState) domains(a *action) [][]Value {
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

func (s *goState) enables(a *action, e Event) bool {
	for _, guard := range a.guards {
		if !guard(s.value, e) {
			return false
		}
	}
	return true
}

func (s *goState) breaks(a *action, e Event) (broken Rule) {
	for _, r := range a.requirements {
		if (broken.Name == "" || r.rule.fatal()) && !r.holds(s.value, e) {
			broken = r.rule
			if broken.fatal() {
				break
			}
		}
	}
	return broken
}

// take judges and applies an enabled event.
func (s *goState) take(a *action, e Event) move {
	m := move{action: a, event: e, broken: s.breaks(a, e), weight: 1, target: s.key}
	if m.broken.fatal() {
		return m
	}
	m.text = e.String()
	s.doing = m.text
	if a.weight != nil {
		m.weight = a.weight(s.value, e)
		if !(m.weight > 0) || math.IsInf(m.weight, 0) {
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

// judge asks the model's functions even about a value outside its domain, since they may name
// the rule that it breaks. They need not expect such a value, so a panic then means "not enabled".
func (s *goState) judge(a *action, e Event) (m move, ok bool) {
	s.doing = a.name
	defer s.recoverFault(s.key, &s.doing)
	var inside Args
	for i, domain := range s.domains(a) {
		if slices.Contains(domain, e.Params[i].Value) {
			inside = append(inside, e.Params[i])
		}
	}
	outside := len(inside) < len(e.Params)
	if outside {
		defer func() { ok = recover() == nil && ok }()
	}
	if !s.enables(a, e) || outside && !s.accountsFor(s.breaks(a, e), a, inside) {
		return m, false
	}
	return s.take(a, e), true
}

// accountsFor reports whether a broken rule may stand for the values of an output that are
// outside their domains. A Should that the proper values break too would only mask them.
func (s *goState) accountsFor(broken Rule, a *action, inside Args) bool {
	return broken.fatal() || broken.Name != "" && slices.ContainsFunc(s.appendMoves(nil, a, 0), func(m move) bool {
		differs := func(arg Arg) bool { return !slices.Contains(m.event.Params, arg) }
		return !slices.ContainsFunc(inside, differs) && s.keeps(broken, a, m.event)
	})
}

func (s *goState) keeps(rule Rule, a *action, e Event) bool {
	return !slices.ContainsFunc(a.requirements, func(r requirement) bool { return r.rule == rule && !r.holds(s.value, e) })
}

func (s *goState) unexpected(reply Event) Rule {
	if rule := s.ownRule(reply); rule.Name != "" {
		return rule
	}
	if reply.Action == Silence {
		return ruleReplies
	}
	return ruleAllowed
}

// ownRule asks Otherwise, which need not expect a reply whose parameters are missing or mistyped.
func (s *goState) ownRule(reply Event) Rule {
	if s.model.otherwise == nil {
		return Rule{}
	}
	s.doing = "Otherwise"
	defer s.recoverFault(s.key, &s.doing)
	defer func() {
		switch cause := recover().(type) {
		case nil, paramError:
		default:
			panic(cause)
		}
	}()
	return s.model.otherwise(s.value, reply)
}
