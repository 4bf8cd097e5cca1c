package gospace

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// A goState is one state of a goSpace, on which the model's functions can be run.
type goState struct {
	*goSpace
	key     string
	awaited *spec.Action  // the call whose reply is due, or nil
	call    event.Event   // of awaited
	data    string        // the bytes of value
	value   reflect.Value // for guards, which must not change it
	ids     []int         // the IDs that it holds, in order
	doing   string        // what is running, for the message of a panic
}

func (s *goState) HeldIDs() []int { return s.ids }

func (s *goState) Holds(label int) bool {
	l := s.model.Labels[label]
	s.doing = "the label " + l.Name
	defer s.recoverFault(s.key, &s.doing)
	return l.Holds(s.value)
}

func (s *goState) Moves(strength int) (moves []spec.Move, owes bool) {
	defer s.recoverFault(s.key, &s.doing)
	for _, a := range s.model.Actions {
		if a.Kind != event.Input && a.Call == s.awaited {
			moves = s.appendMoves(moves, a, 0)
		}
	}
	owes = slices.ContainsFunc(moves, func(m spec.Move) bool { return m.Allowed() && !m.Action.Optional })
	if s.awaited != nil && !owes {
		s.faultf(s.key, "%s has no reply that is enabled and breaks no rule", s.awaited.Name)
	}
	for _, a := range s.model.Actions {
		if a.Kind == event.Input && (!owes || a.Anytime) && s.awaited == nil {
			moves = s.appendMoves(moves, a, strength)
		}
	}
	if data, _ := s.encode(s.value); data != s.data {
		s.faultf(s.key, "a guard, a rule or a weight changes the state, which only Do may")
	}
	return moves, owes
}

// scoped puts the parameters of the awaited call before those of its reply, for the model's functions.
func (s *goState) scoped(e event.Event) event.Event {
	if s.awaited == nil {
		return e
	}
	return event.Event{Action: s.call.Action, Params: slices.Concat(s.call.Params, e.Params)}
}

func (s *goState) enables(a *spec.Action, e event.Event) bool {
	for _, guard := range a.Guards {
		if !guard(s.value, s.scoped(e)) {
			return false
		}
	}
	return true
}

func (s *goState) breaks(a *spec.Action, e event.Event) (broken event.Rule) {
	e = s.scoped(e)
	for _, p := range a.Params {
		if p.IsOpen() && !p.Accepts(s.value, e) {
			return event.Rule{Name: fmt.Sprintf("the %s of %s is one that the model accepts", p.Name, e.Action)}
		}
	}
	for _, r := range a.Requirements {
		if (broken.Name == "" || event.IsFatal(r.Rule)) && !r.Holds(s.value, e) {
			broken = r.Rule
			if event.IsFatal(broken) {
				break
			}
		}
	}
	return broken
}

// take judges and applies an enabled event.
func (s *goState) take(a *spec.Action, e event.Event) spec.Move {
	m := spec.Move{Action: a, Event: e, Broken: s.breaks(a, e), Weight: 1}
	if event.IsFatal(m.Broken) {
		return m
	}
	m.Text = e.String()
	s.doing = m.Text
	if a.Weight != nil {
		m.Weight = a.Weight(s.value, s.scoped(e))
		if !(m.Weight > 0) || math.IsInf(m.Weight, 0) {
			s.faultf(s.key, "%s has the weight %v, which is not a positive number", m.Text, m.Weight)
		}
	}
	m.Target = s.after(a, e)
	s.doing = a.Name
	return m
}

// after returns the state that an event leads to.
func (s *goState) after(a *spec.Action, e event.Event) string {
	switch {
	case a.IsCall:
		return stateKey(e, s.data)
	case a.IsWait:
		return stateKey(s.call, s.elapsed(spec.WaitOf(e)))
	case len(a.Effects) == 0:
		return stateKey(event.Event{}, s.data)
	}
	next := s.decode(s.data)
	for _, effect := range a.Effects {
		effect(next, s.scoped(e))
	}
	data, _ := s.encode(next)
	return stateKey(event.Event{}, data)
}

// pattern returns the move that stands for all the values of an event's parameters of Where.
func (s *goState) pattern(a *spec.Action, e event.Event) (m spec.Move) {
	m = spec.Move{Action: a, Event: e, Text: e.String(), Weight: 1, Target: s.key, Unknown: true}
	defer func() { _ = recover() }() // an effect has read such a value
	m.Target = s.after(a, e)
	m.Unknown = false
	return m
}

// Judge asks the model's functions even about a value outside its domain, since they may name
// the rule that it breaks. They need not expect such a value, so a panic then means "not enabled".
func (s *goState) Judge(a *spec.Action, e event.Event) (m spec.Move, ok bool) {
	s.doing = a.Name
	defer s.recoverFault(s.key, &s.doing)
	if a.IsWait {
		return s.take(a, e), spec.WaitOf(e) > 0
	}
	if a.Call != s.awaited || !s.mayReturn(a) {
		return m, false
	}
	var inside event.Args
	for i, p := range a.Params {
		if p.Dependent && len(inside) < i { // its function need not expect those
			continue
		}
		if p.IsOpen() || slices.Contains(s.domain(a, e.Params[:i]), e.Params[i].Value) {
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
func (s *goState) accountsFor(broken event.Rule, a *spec.Action, inside event.Args) bool {
	return event.IsFatal(broken) || broken.Name != "" && slices.ContainsFunc(s.appendMoves(nil, a, 0), func(m spec.Move) bool {
		differs := func(arg event.Arg) bool { return !slices.Contains(m.Event.Params, arg) }
		return !slices.ContainsFunc(inside, differs) && s.keeps(broken, a, m.Event)
	})
}

func (s *goState) keeps(rule event.Rule, a *spec.Action, e event.Event) bool {
	return !slices.ContainsFunc(a.Requirements, func(r spec.Requirement) bool { return r.Rule == rule && !r.Holds(s.value, s.scoped(e)) })
}

func (s *goState) Unexpected(reply event.Event) event.Rule {
	if rule := s.ownRule(reply); rule.Name != "" {
		return rule
	}
	return spec.UsualRule(reply)
}

// ownRule asks Otherwise, which need not expect a reply whose parameters are missing or mistyped.
func (s *goState) ownRule(reply event.Event) event.Rule {
	if s.model.Otherwise == nil {
		return event.Rule{}
	}
	s.doing = "Otherwise"
	defer s.recoverFault(s.key, &s.doing)
	defer func() {
		switch cause := recover().(type) {
		case nil, event.ParamError:
		default:
			panic(cause)
		}
	}()
	return s.model.Otherwise(s.value, reply)
}
