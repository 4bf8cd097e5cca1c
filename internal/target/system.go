package target

import (
	"context"
	"fmt"
	"math/big"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/target/sites"
	"github.com/odds/odds/label"
)

// A View is what a chain must show. A system need keep nothing else.
type View struct {
	Watch  []label.Watch
	Labels []string
	// Rewards gives the order of the amounts that edges pay.
	Rewards []string
	// Absorb, if set, makes a test for states that get a self-loop in place of their
	// successors. Each goroutine makes a test of its own, over its own observer.
	Absorb func(label.Observer) func(state []byte) bool

	// CutPayingLoops is for a loop that pays for ever, with no branch and nothing to
	// observe. It is refused, unless this cuts it into steps of arbitrary length.
	CutPayingLoops bool
	// MapOrder is as in [program.Execution]. By default every order is a choice.
	MapOrder string
	// ListResults lists the values of a lazy result, where it has up to 65,536,
	// as outcomes of their own. Otherwise the limit is 256.
	ListResults bool
	// Choices is set under [Traits.DrawsChoices], for properties that name a least or a greatest value.
	Choices bool
	// Exact refuses a path whose probability is not a fraction, and could only be narrowed without end.
	Exact bool
	// AnnouncesEndless allows [ErrEndless].
	AnnouncesEndless bool
	// ResultLaw allows [System.ResultLaw].
	ResultLaw bool
	// EveryOrder is for a question that tells apart orders of steps which come to the same, as by counting steps.
	EveryOrder bool
	// Counts moves out of the states the sums that reach only the numeric result, and pays them as [CountRewards].
	// It allows no labels, and one worker.
	Counts bool
	// Guesses goes with Counts. It makes a choice of each comparison that would leave some values unexplored.
	Guesses bool
	// Claims and Thin are for a [Machine]. Claims are labels that should hold in every state.
	// Thin takes the calls of an operation from a covering array, where there are too many.
	Claims []string
	Thin   bool
	// Scouts is how many states a system may look at ahead of the search, to meet the next [ErrRestart] sooner.
	Scouts int
	// Witnesses allows [System.Tracer] and [System.Sited].
	Witnesses bool
}

// An Observer reads the states of a [System] or of a [Walker].
type Observer interface {
	label.Observer
	// InScope reports whether the variables that a label tests exist in a state.
	InScope(name string, state []byte) bool
	// Reads returns a mask as long as a state, or nil if no small one is known. States that
	// agree under it have the same values of the variables, and the same labels.
	Reads(variables, labels []string) []byte
	// StateReward returns what a reward gives a state. The caller must not change it.
	StateReward(name string, state []byte) *big.Rat
	// OutcomeKey tells how a run has ended in a state.
	OutcomeKey(state []byte) outcome.Key

	// Notes lists what the user should know about the states met so far.
	Notes() []string
	// Assumptions lists the lines at which they lean on a rule that could hide a bug.
	Assumptions() []string
	// Err returns the first failure to read a state. No answer may be given after one.
	Err() error
}

// NoDrawNote is among the notes of an observer until it meets a draw or a choice.
const NoDrawNote = "the program made no random choice"

// A System is a target under one view. It may be an [explorer.Forker] too.
type System interface {
	explorer.System
	Observer
	// InitialStates lists, in order, the states of a graph in which a run may begin.
	InitialStates(graph *explorer.Graph) []int
	// Spread returns how many values each variable takes in some states.
	Spread(states [][]byte) map[string]int

	// Variables, Describe and Explain are for a target with [Traits.Transparent]. They list
	// what makes up a state, write a state on one line, and name the ways from one state to another.
	Variables() []label.Variable
	Describe(state []byte) string
	Explain(from, to []byte) []string
	// ExplainAction names the commands, with their lines, that make up one action of a state of
	// a decision process. Actions count from 0. It returns nil if the action's name says all.
	ExplainAction(state []byte, action int) []string

	// Where returns the file and line at which a state waits, or "".
	Where(state []byte) string
	// Choice says what is chosen in a state with several actions, as in "the order of
	// goroutines at pool.go:54". It returns "" if the names of the actions say enough.
	Choice(state []byte) string
	// Fairness says which ways of choosing for ever the target itself rules out, in a graph of this system.
	Fairness(graph *explorer.Graph) sparse.Fairness
	// Review is shown a graph of this system before its labels are read. It may find more of them, refuse
	// the graph, or return [ErrRestart].
	Review(graph *explorer.Graph) error
	// Tracer returns a function that finds draws which lead along a path of states, from the
	// initial one. It costs less for paths that share steps.
	Tracer() func(path [][]byte) ([]Draw, error)
	// Extend lets a tracer work until ctx ends, though the context of the exploration has.
	Extend(ctx context.Context)
	// Final reports whether a run is over in a state that a tracer takes: it has ended, is stuck, or has met a race.
	Final(state []byte) bool
	// Narrate replays draws that a tracer found, to tell what each goroutine does. It checks a [program.Loop] among
	// them, and drops it if it does not hold.
	Narrate(ctx context.Context, draws []Draw, telling Telling) (Narration, error)
	// HasGoroutines reports whether some run has started one, and MayLeak whether one has outlived the call.
	HasGoroutines() bool
	MayLeak() bool
	// Sited returns a system to be explored in place of this one, which tells log on which
	// lines each edge draws. After its rewards, an edge pays the number of its set in log.
	Sited(log *sites.Log) explorer.System
	// ResultLaw returns the distribution of the one numeric result, if a state stands for
	// many values of it. Value then gives only one of them. The law takes a share of the time that all of them may.
	ResultLaw(state []byte, share float64) *Law
}

// A Draw is one call that returned a random value, or one choice.
type Draw struct {
	Where string `json:"where"` // file:line
	Value string `json:"value"` // as [program.Execution.Draws] takes it
	// Choice says what was chosen, as in "the order of the map". It is empty for a random value.
	Choice string `json:"choice,omitempty"`
}

// A Law is what is known of the distribution of a number.
type Law struct {
	// Least and Most bound the number. They are tight unless Loose is set.
	Least, Most *big.Rat
	Loose       bool
	// Moments may take a while, and returns nil if they are not known.
	Moments func() *Moments
	// AtMost bounds the probability that the number is at most x.
	AtMost func(x *big.Rat) (lower, upper *big.Rat)
	// Error, unless nil, says that those two describe another number, which is
	// at most that far from this one, and at most Drift on average.
	Error, Drift *big.Rat
}

// Moments are a mean and a variance, and how far from each the truth may be.
type Moments struct{ Mean, Variance, MeanDoubt, VarianceDoubt *big.Rat }

// FirstStates lists the states that a system gave as initial. That is [System.InitialStates] for most.
func FirstStates(graph *explorer.Graph) []int {
	states := make([]int, graph.Initial())
	for i := range states {
		states[i] = i
	}
	return states
}

// CountValues is [System.Spread], for variables that an observer can read.
func CountValues(observer label.Observer, variables []label.Variable, states [][]byte) map[string]int {
	counts := map[string]int{}
	for _, variable := range variables {
		seen := map[string]bool{}
		for _, state := range states {
			value := observer.Value(variable.Name, state)
			seen[fmt.Sprint(value.Bool, value.Number, value.Float, value.Text)] = true
		}
		counts[variable.Name] = len(seen)
	}
	return counts
}
