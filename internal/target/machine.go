package target

import (
	"encoding/json"

	"github.com/odds/odds/search"
)

// A Specification is what a target says of itself, if it is made of operations and has a language for predicates.
type Specification struct {
	// Claims are checked if no property is asked.
	Claims []Claim
	// Operations are the names of the actions.
	Operations []string
	// CheckPredicate returns an error unless a text is a predicate of the target's language. Such a text is also a label.
	CheckPredicate func(text string) error
	// QuotePredicates turns each such predicate in a property into its label. The hint, unless nil,
	// says what is wrong with a part that looks like one.
	QuotePredicates func(property string) (quoted string, hint error)
}

// A Claim says that a label holds in every state.
type Claim struct{ Text, Label string }

// A Machine is the [System] of a target that has a Specification. Each action calls an operation, and has one edge.
type Machine interface {
	System
	// Call describes an action of a state. It reports false for the loop of a deadlock.
	Call(state []byte, action int) (Call, bool)
	// Changes writes the variables that differ between two states, with their new values.
	Changes(from, to []byte) string
	// Findings returns what the states expanded so far show, under [View.Claims]. Until Finish, a slow claim may lag behind.
	Findings() Findings
	// Finish judges what was put off, for as long as the context of the system lasts. The rest is undecided.
	Finish()
	// Thinned reports whether some calls have been left out so far, under [View.Thin].
	Thinned() bool
	// Frontier returns a search for deep goals. It is breadth first until Thinned.
	Frontier() search.Frontier
}

// A Call is an operation with its values.
type Call struct {
	Operation       string
	Params, Results Arguments
	Text            string // all of it, for a reader
}

// Arguments are named values. In JSON they are an object, in their order.
type Arguments []Argument

// An Argument is a name with a value in JSON.
type Argument struct {
	Name  string
	Value json.RawMessage
}

// MarshalJSON writes {} for none.
func (a Arguments) MarshalJSON() ([]byte, error) {
	data := []byte("{")
	for i, argument := range a {
		if i > 0 {
			data = append(data, ',')
		}
		name, _ := json.Marshal(argument.Name)
		data = append(append(append(data, name...), ':'), argument.Value...)
	}
	return append(data, '}'), nil
}

// Findings have the first state met for each thing that is wrong. Each is nil if there is none.
type Findings struct {
	// Broken and Undecided are by claim. A claim is undecided if it could not be evaluated in some state.
	Broken, Undecided   []*Finding
	Undefined, Deadlock *Finding
}

// A Finding is something wrong in a state. The State is nil if it comes before the first.
type Finding struct {
	State []byte
	Cause string
}
