package odds

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// A System is a Markov chain written in Go: each state has one action. It is
// explored once for each question.
type System interface {
	explorer.System
	label.Observer
	// Variables lists what Value knows.
	Variables() []label.Variable
	// Describe writes a state on one line.
	Describe(state []byte) string
	// Explain names the ways in which one state leads to another.
	Explain(from, to []byte) []string
	// Err returns the first failure of Holds or Value. No answer is given after one.
	Err() error
}

// FromSystem returns a model that can be checked, explored and exported as a
// PRISM model can. It has no outcomes, rewards or constants.
func FromSystem(s System) *Model {
	v := &vocabulary{ownSteps: true, prism: true}
	v.Labels = appendNew(appendNew([]string{label.Init}, s.Labels()...), label.Deadlock, label.Unexplored)
	v.Variables = slices.Clone(s.Variables())
	return &Model{target: systemTarget{givenSystem{s}, v}}
}

type systemTarget struct {
	given      givenSystem
	vocabulary *vocabulary
}

func (t systemTarget) names() *vocabulary                           { return t.vocabulary }
func (t systemTarget) system(context.Context, view) (system, error) { return t.given, nil }
func (systemTarget) command(program.Execution) string               { return "" }

func (systemTarget) bind(context.Context, []program.Constant) error {
	return errors.New("a System has no constants")
}

func (systemTarget) run(context.Context, program.Execution) (program.Ending, error) {
	return program.Ending{}, errors.New("only a Go program can be run")
}

// A givenSystem adds what a System lacks.
type givenSystem struct{ System }

func (givenSystem) StateReward(string, []byte) *big.Rat   { return new(big.Rat) }
func (givenSystem) OutcomeKey([]byte) outcome.Key         { return "" }
func (givenSystem) Draws([][]byte) ([]golang.Draw, error) { return nil, nil }
func (givenSystem) Notes() []string                       { return nil }
func (givenSystem) Assumptions() []string                 { return nil }
func (givenSystem) MapRanges() []string                   { return nil }

func (givenSystem) InitialStates(graph *explorer.Graph) []int {
	states := make([]int, graph.Initial())
	for i := range states {
		states[i] = i
	}
	return states
}
