package odds

import (
	"context"
	"math/big"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// A target is what a Model asks its questions of. Checking knows no more of a
// Go program or a PRISM model than this.
type target interface {
	// names says what properties may mention. The caller must not change it.
	names() *vocabulary
	// bind gives the constants other values.
	bind(ctx context.Context, constants []program.Constant) error
	// system returns a system that shows what the view asks for. Earlier
	// systems must not be expanded again.
	system(ctx context.Context, v view) (system, error)
	run(ctx context.Context, execution program.Execution) (program.Ending, error)
	// inputs lists the files that it was read from.
	inputs() []string
	// command returns a shell command that does what run does.
	command(execution program.Execution) string
}

// A vocabulary is the names of a target, and what is known of them in advance.
type vocabulary struct {
	logic.Scope
	givenLabels []string              // defined by the user for this run
	rewards     map[string]rewardKind // one that is missing is of the zero kind
	results     []label.Variable      // have values only in ended states
	open        bool                  // it may make other labels and rewards as it runs
	guessed     []string              // names that a property uses, taken to be of those
	readWhole   bool                  // its states are all given, so a run never ends before it has them
	ownSteps    bool                  // the user wrote the steps, so counting them is no surprise
	// prism marks a PRISM model or a [System]. It has no outcomes, "end" means nothing special,
	// one chain shows everything, and only a named search may stop early.
	prism bool
}

type rewardKind struct {
	inStates      bool // it is read by StateReward, and not paid on edges
	alsoOnEdges   bool // it is both
	neverNegative bool
}

// A view is what a chain must show. A system need keep nothing else.
type view struct {
	watches []label.Watch
	labels  []string
	rewards []string // in the order of the amounts on edges

	// cutPayingLoops says that no question can tell how such a loop is cut into steps.
	cutPayingLoops bool

	descendingMaps, listResults, resultLaw, witnesses bool
}

// A system is a target under one view. See [golang.System] for the methods.
type system interface {
	explorer.System
	label.Observer
	StateReward(name string, state []byte) *big.Rat
	OutcomeKey(state []byte) outcome.Key
	Draws(path [][]byte) ([]golang.Draw, error)

	Notes() []string
	Assumptions() []string
	MapRanges() []string
}

// A modelSystem is a model's, and not a program's: its states can be written out.
// See [prism.System] for the methods.
type modelSystem interface {
	system
	Variables() []label.Variable
	InitialStates(graph *explorer.Graph) []int
	Describe(state []byte) string
	Explain(from, to []byte) []string
	Err() error
}
