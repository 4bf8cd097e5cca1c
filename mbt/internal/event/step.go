package event

import (
	"fmt"
	"strings"
)

// A Kind says who chooses an action.
type Kind string

// The kinds of action.
const (
	Input  Kind = "input"
	Output Kind = "output"
	Hidden Kind = "hidden"
)

// A Scenario is a planned test.
//
// If it has only inputs, they are sent in order, whatever allowed replies come. Otherwise
// it is a path of the model, whose hidden steps may be left out. When the system goes
// another way, the tester then steers back to the step that it missed.
type Scenario struct {
	Name  string `json:"name,omitempty"`
	Steps []Step `json:"steps"`
}

// A Step is an event of a scenario or of a test. Silence is a step of kind [Output].
type Step struct {
	Kind Kind `json:"kind,omitempty"` // a scenario may leave it out
	Event
	// Allowed lists the replies that the model allows: after an input, or in place of
	// an output. It is for the reader, and a run ignores it.
	Allowed []Event `json:"allowed,omitzero"`
	// Early marks an input that is sent while an output is due.
	Early bool `json:"early,omitempty"`
	// Caller numbers, from 1, the goroutine that made the step among others. A scenario has none.
	Caller int `json:"caller,omitempty"`
}

var arrows = map[Kind]string{Input: "->", Output: "<-", Hidden: ".."}

// WriteSteps writes a numbered line for each step, with the replies that were allowed.
func WriteSteps(b *strings.Builder, steps []Step) {
	for i, step := range steps {
		event := step.String()
		if shown := fmt.Sprintf("%.1000s", event); shown != event { // a system may say a great deal
			event = fmt.Sprintf("%s ... and %d more bytes", shown, len(event)-len(shown))
		}
		caller := ""
		if step.Caller > 0 {
			caller = fmt.Sprintf("%scaller %d ", strings.Repeat("    ", min(step.Caller-1, 8)), step.Caller)
		}
		fmt.Fprintf(b, "  %3d %s%s %s\n", i+1, caller, arrows[step.Kind], event)
		if i == len(steps)-1 {
			Indented(b, "         ", step.Detail)
		}
		if step.Allowed != nil {
			fmt.Fprintf(b, "         allowed: %s\n", JoinEvents(step.Allowed))
		}
	}
}
