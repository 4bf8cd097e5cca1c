package prism

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/prism/modules"
	"github.com/odds/odds/label"
)

// A System is a model with values for its constants, as an [explorer.Forker]
// and a [label.Observer]. It may be explored more than once. Its states mean the
// same to every System of the same model and constants. It is not safe for
// concurrent use.
type System struct {
	model   *Model
	chain   chain
	modules *modules.System // the chain again, if it is written in the language
	err     error
}

// A chain is what the language and the explicit files have in common.
type chain interface {
	explorer.System
	label.Observer
	Variables() []label.Variable
	StateReward(structure int, state []byte) *big.Rat
	Start() (state []byte, count int)
	Sample(state []byte, random *rand.Rand) ([]byte, []*big.Rat, error)
	Describe(state []byte) string
	Explain(from, to []byte) []string
	Notes() []string
}

// Initial adds the initial states, ordered by their variables as in PRISM.
//
// For an explicit model it adds every state, so that the graph has them all
// under the file's numbers (plus one, for jpf-probabilistic's). So ask
// [System.InitialStates], not the graph, where a run begins.
func (s *System) Initial(out *explorer.Successors) error { return s.chain.Initial(out) }

// InitialStates lists, in order, the initial states of a graph of this system.
func (s *System) InitialStates(graph *explorer.Graph) []int {
	var initial []int
	for state := range graph.Initial() {
		if bytes, ok := graph.State(state); ok && (s.modules != nil || s.chain.Holds(label.Init, bytes)) {
			initial = append(initial, state)
		}
	}
	return initial
}

// Expand adds the successors of state. A bad update, sum or reward is an error
// that names its line and the state.
func (s *System) Expand(state []byte, out *explorer.Successors) error {
	return s.chain.Expand(state, out)
}

// Absorb gives a self-loop, in place of its successors, to each state that passes
// a test. Every fork makes a test of its own, over its own observer. Call it
// before exploring. It does nothing to an explicit model.
func (s *System) Absorb(newTest func(label.Observer) func(state []byte) bool) {
	if s.modules != nil {
		s.modules.Absorb(newTest)
	}
}

// Fork implements [explorer.Forker]. It fails for an explicit model, whose rows
// are no work to find.
func (s *System) Fork() (explorer.System, error) {
	if s.modules == nil {
		return nil, errors.New("an explicit model has no forks")
	}
	return s.modules.Fork()
}

// Labels lists "deadlock" and the model's own labels. Those may include names
// such as "end" and "unexplored", which then mean what the model says.
func (s *System) Labels() []string { return s.chain.Labels() }

// Holds reports whether state has one of the Labels, or "init". See [System.Err].
func (s *System) Holds(name string, state []byte) bool { return s.chain.Holds(name, state) }

// Variables lists the variables that make up a state, in PRISM's order.
func (s *System) Variables() []label.Variable { return s.chain.Variables() }

// Formulas lists the formulas that depend on the state. Properties can use them
// as further variables.
func (s *System) Formulas() []label.Variable {
	if s.modules == nil {
		return nil
	}
	return s.modules.Formulas()
}

// Constants returns the constants, and the remaining formulas, by name.
func (s *System) Constants() map[string]label.Value {
	if s.modules == nil {
		return map[string]label.Value{}
	}
	return s.modules.Constants()
}

// Value returns what a variable, a formula or a constant is in state. A finite
// double has its exact value in Number. See [System.Err].
func (s *System) Value(name string, state []byte) label.Value { return s.chain.Value(name, state) }

// Reads returns a mask as long as a state. States that agree under it have the
// same Value for each of variables, and the same Holds for each of labels. It
// returns nil if no small mask is known.
func (s *System) Reads(variables, labels []string) []byte {
	if s.modules == nil {
		return nil
	}
	return s.modules.Reads(variables, labels)
}

// StateReward returns what a reward structure gives state, whether or not
// [Options] named it. The caller must not change the result. See [System.Err].
func (s *System) StateReward(name string, state []byte) *big.Rat {
	structure, err := s.model.rewardIndex(name)
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return new(big.Rat)
	}
	return s.chain.StateReward(structure, state)
}

// Err returns the first failure of Holds, Value or StateReward, such as an
// overflow or a negative reward. What they returned is then not to be trusted,
// so check it before giving any answer.
func (s *System) Err() error {
	if s.modules == nil {
		return s.err
	}
	return cmp.Or(s.err, s.modules.Err())
}

// Start returns the state in which a simulation begins. As in PRISM, it is an
// error if there are several.
func (s *System) Start() ([]byte, error) {
	state, count := s.chain.Start()
	if count > 1 {
		return nil, fmt.Errorf("the model has %d initial states, and a simulation needs just one", count)
	}
	return state, nil
}

// Sample draws a successor of state with exactly its probability, and without
// listing the others. It appends the successor to buffer, which may be state[:0].
// The amounts are what the transition pays, as for [explorer.Successors.Pay];
// they are valid until the next Sample or Expand, and must not be changed.
func (s *System) Sample(buffer, state []byte, random *rand.Rand) (next []byte, amounts []*big.Rat, err error) {
	if next, amounts, err = s.chain.Sample(state, random); err != nil {
		return nil, nil, err
	}
	return append(buffer, next...), amounts, nil
}

// Describe writes out a state, as in (x=1, b=true). An explicit model's state
// has its number in front.
func (s *System) Describe(state []byte) string { return s.chain.Describe(state) }

// Explain names the commands that can take one state to another, each as in
// "die.pm:7: [flip] in module die". For an explicit model it names lines.
func (s *System) Explain(from, to []byte) []string { return s.chain.Explain(from, to) }

// Notes lists what the user should know about the states met so far: deadlocks,
// and probabilities that had to be scaled to sum to 1.
func (s *System) Notes() []string { return s.chain.Notes() }

// Assumptions lists the lines at which, so far, a double has stood in for a
// power or a logarithm that is no fraction. Answers are for that double. Value
// and Holds can add to the list.
func (s *System) Assumptions() []string {
	if s.modules == nil {
		return nil
	}
	return s.modules.Assumptions()
}
