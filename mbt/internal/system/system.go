package system

import (
	"math/big"
	"slices"
	"strings"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/num/rational"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// A System is a model as an [explorer.System] and a [label.Observer]. It has no
// event that breaks a rule. A state where nothing is enabled has one edge, to itself,
// in an action without a name, and the label "deadlock".
//
// A System is for one goroutine.
type System struct {
	model   *spec.Definition
	options Options
	last    spec.State // the one last observed
	lastKey string
	err     error
}

// Options say which system a model is to be.
type Options struct {
	Strength int  // at which the parameters of inputs are combined, or 0 for every way
	Chain    bool // each step is drawn by its weight, and is no action
	Choices  bool // in a chain, the tester chooses its inputs and draws none
	Apart    bool // in a chain, events that lead to one state keep an edge each
}

// New takes a model that is valid, and whose events can be listed.
func New(model *spec.Definition, options Options) *System {
	return &System{model: model, options: options}
}

// Initial adds the model's initial states.
func (s *System) Initial(out *explorer.Successors) (err error) {
	defer spec.Catch(&err)
	for _, key := range s.model.Initial() {
		out.Add([]byte(key), 1, 1)
	}
	return nil
}

// Expand adds what each enabled event leads to.
func (s *System) Expand(state []byte, out *explorer.Successors) (err error) {
	defer spec.Catch(&err)
	switch moves := s.allowedMoves(state); {
	case len(moves) == 0:
		out.Add(state, 1, 1)
	case s.options.Choices:
		addChoices(moves, out)
	case s.options.Chain:
		for i, p := range probabilities(moves) {
			if s.options.Apart { // edges that pay differently do not merge
				out.Pay([]*big.Rat{big.NewRat(int64(i), 1)})
			}
			out.AddRat([]byte(moves[i].Target), p)
		}
	default:
		for _, m := range moves {
			out.Action(m.Text)
			out.Add([]byte(m.Target), 1, 1)
		}
	}
	return nil
}

// addChoices gives the tester an action for each input, and one that lets the system draw its move.
func addChoices(moves []spec.Move, out *explorer.Successors) {
	var drawn []spec.Move
	var names []string
	for _, m := range moves {
		if m.Action.Kind == event.Input {
			out.Action(m.Text)
			out.Add([]byte(m.Target), 1, 1)
		} else {
			drawn, names = append(drawn, m), append(names, m.Text)
		}
	}
	for i, p := range probabilities(drawn) {
		if i == 0 {
			out.Action(strings.Join(event.FirstFew(names), " or "))
		}
		out.AddRat([]byte(drawn[i].Target), p)
	}
}

// probabilities gives each move's exact share of the weights.
func probabilities(moves []spec.Move) []*big.Rat {
	shares, total := make([]*big.Rat, len(moves)), new(big.Rat)
	for i, m := range moves {
		shares[i] = rational.FloatMeaning(m.Weight, 64)
		total.Add(total, shares[i])
	}
	for _, share := range shares {
		share.Quo(share, total)
	}
	return shares
}

// Actions lists the names of the model's actions.
func (s *System) Actions() []string { return s.model.ActionNames() }

// Hidden lists the names of the hidden actions.
func (s *System) Hidden() []string {
	return slices.DeleteFunc(s.model.ActionNames(), func(name string) bool { return s.model.KindOf(name) != event.Hidden })
}

// Thinned lists the names of the inputs that lack some combinations of their parameters.
func (s *System) Thinned() (names []string) {
	for _, a := range s.model.Actions {
		if a.Thinned(s.options.Strength) {
			names = append(names, a.Name)
		}
	}
	return names
}

// Describe writes a state as fmt's %+v does, but follows pointers.
func (s *System) Describe(state []byte) string { return s.model.Describe(string(state)) }

// Explain lists the first few events that lead from one state to another. See [System.Err].
func (s *System) Explain(from, to []byte) (events []string) {
	defer s.keepFault()
	for _, m := range s.allowedMoves(from) {
		if m.Target == string(to) {
			events = append(events, m.Text)
		}
	}
	return event.FirstFew(events)
}

func (s *System) allowedMoves(state []byte) []spec.Move {
	return s.model.AllowedMoves(string(state), s.options.Strength)
}
