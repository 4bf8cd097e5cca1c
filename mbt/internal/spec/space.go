package spec

import (
	"slices"

	"github.com/odds/odds/label"
	"github.com/odds/odds/mbt/internal/event"
)

// A Space gives a model its initial states and moves. The tester, scenarios, checks and
// liveness see no more of a model's language than this.
//
// A state is known by its key, which is equal for equal states. A mistake that shows only
// while the model runs is reported by a Fault.
type Space interface {
	// Verify returns the first mistake that shows without running the model.
	Verify() error
	Initial() (keys []string)
	State(key string) State
	Describe(key string) string
	// Variables lists what properties may name.
	Variables() []label.Variable
}

// A LanguageSpace is a Space whose language has predicates of its own, and bounds that an answer must show.
type LanguageSpace interface {
	// Condition compiles a predicate. The function reports a mistake by a Fault.
	Condition(text string) (func(key string) bool, error)
	Assumptions() []string
}

// A State is one state of a Space.
type State interface {
	// Moves lists the enabled events that break no rule at level Must, the system's first.
	// Inputs are combined at the given strength, or in every way if that is 0. It also
	// reports whether the system owes a move.
	Moves(strength int) (moves []Move, owes bool)
	// Judge makes the move for an event that Moves did not list, whose parameters are in
	// the action's order. It reports false if the event is not enabled.
	Judge(a *Action, e event.Event) (Move, bool)
	// Unexpected returns the rule that a reply breaks for which no output is enabled.
	Unexpected(reply event.Event) event.Rule
	// HeldIDs lists the IDs in the state, in order.
	HeldIDs() []int
	// Holds takes an index into the model's labels.
	Holds(label int) bool
	Variable(name string) label.Value
}

// The rules that a reply breaks if no output is enabled for it, unless the model names another.
var (
	RuleAllowed = event.Rule{Name: "a reply is one that the model allows"}
	RuleReplies = event.Rule{Name: "the system replies when a reply is due"}
)

// UsualRule returns the one of those that a reply breaks.
func UsualRule(reply event.Event) event.Rule {
	if reply.Action == event.Silence {
		return RuleReplies
	}
	return RuleAllowed
}

// A Move is an event in a state, with what comes of it.
type Move struct {
	Action *Action
	Event  event.Event
	Text   string     // of the event
	Broken event.Rule // the gravest that an output breaks
	Target string     // the next state, unless Broken is fatal
	Weight float64
	// Unknown means that the next state depends on a value of Where, for which the event has none.
	Unknown bool
}

// Allowed reports whether the move breaks no rule.
func (m *Move) Allowed() bool { return m.Broken.Name == "" }

// AllowedMoves lists the moves of a state that break no rule, in the order of [State.Moves].
func (d *Definition) AllowedMoves(key string, strength int) []Move {
	moves, _ := d.State(key).Moves(strength)
	return slices.DeleteFunc(moves, func(m Move) bool { return !m.Allowed() })
}
