package odds

import (
	"context"

	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/internal/report"
)

// Scenarios explores as much of the model as the criterion needs, and chooses runs
// from it. Of options it reads the labels, the watched variables, the budgets, the
// search, the precision, the order of maps and the definitions of File. When a budget or
// ctx ends the exploration, it chooses from what it has. When one ends the choosing, it
// returns the scenarios so far. See Answered.
func (m *Model) Scenarios(ctx context.Context, criterion Criterion, options Options) (*Scenarios, error) {
	return scenario.Choose(ctx, m.model, criterion, options)
}

// A Criterion says which scenarios are wanted. Set one of Cover, Reach, Random and
// Likely, or both Reach and Likely. The zero value covers the outcomes.
type Criterion = scenario.Criterion

// A Cover is a kind of goal that scenarios must all meet between them.
type Cover = scenario.Cover

// The covers.
const (
	CoverOutcomes    = scenario.CoverOutcomes
	CoverStates      = scenario.CoverStates
	CoverTransitions = scenario.CoverTransitions
	CoverLabels      = scenario.CoverLabels
)

// Scenarios is what [Model.Scenarios] chose. It has the methods WriteText, WriteJSON and WriteGoTest.
type Scenarios = report.Scenarios

// The parts of [Scenarios].
type (
	// A Scenario is one run: the Draws of a program, or the Steps of a model.
	Scenario = report.Scenario
	// A ScenarioStep is a transition of a model.
	ScenarioStep = report.ScenarioStep
	// Coverage says which goals the scenarios meet, and which no run can.
	Coverage = report.Coverage
	// A Probability is a [math/big.Rat], which its method Rat returns. In JSON it is a number.
	Probability = report.Probability
)
