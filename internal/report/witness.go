package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

// A Witness is a run that has an outcome, or that shows a property.
type Witness struct {
	// Probability is that of the run's path in the chain. Other draws may take
	// the same path.
	Probability Quantity `json:"probability"`
	// Violates means that the run breaks the property's path formula.
	Violates bool          `json:"violates,omitempty"`
	Draws    []target.Draw `json:"draws"`
	// Command replays the run in a shell, and Execution in Model.Run. If the
	// path stops before the program does, the other draws come from a seed.
	Command   string            `json:"command,omitempty"`
	Execution program.Execution `json:"-"`
	// Steps take the place of Draws and Command in a model.
	Steps []Step `json:"steps,omitempty"`
}

// A Step is a state on a path of a model.
type Step struct {
	State string `json:"state"`
	// Commands are those that can lead to it from the state before.
	Commands []string `json:"commands"`
}

// WitnessRows lists the draws or the steps of a witness, as rows of a table.
func WitnessRows(w Witness) [][]string {
	var rows [][]string
	for _, draw := range w.Draws {
		rows = append(rows, []string{show.Escape(draw.Where), draw.Value})
	}
	for _, step := range w.Steps {
		rows = append(rows, step.row())
	}
	return EndsOf(rows)
}

// EndsOf leaves out the middle of a long path.
func EndsOf(rows [][]string) [][]string {
	const longest, end = 40, 15
	if len(rows) <= longest {
		return rows
	}
	return slices.Concat(rows[:end], [][]string{{fmt.Sprintf("... %d more", len(rows)-2*end)}}, rows[len(rows)-end:])
}

func (s Step) row() []string {
	if len(s.Commands) == 0 {
		return []string{s.State}
	}
	return []string{s.State, show.Escape(strings.Join(s.Commands, " or "))}
}
