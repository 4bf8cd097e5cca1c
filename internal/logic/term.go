package logic

import (
	"github.com/odds/odds/internal/logic/ltl"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/label"
)

type operator uint8

const (
	opConstant   operator = iota
	opQuoted              // a label or text, until it is bound
	opIrrational          // a constant that only an interval can hold
	opLabel
	opVariable
	opCall // a function, until it is bound

	opNot
	opAnd
	opOr
	opIff
	opImplies
	opChoose

	opEqual
	opUnequal
	opLess
	opAtMost
	opAtLeast
	opGreater

	opNegate
	opAdd
	opSubtract
	opMultiply
	opDivide
	opMin
	opMax
	opFloor
	opCeil
	opRound
	opPow
	opMod
	opLog

	opThreshold // operands: a measure, then its bound
	opFilter    // operands: a value, then the states; text names the filter

	// The measures.
	opProbability // operands: the path, then any condition
	opSteady
	opReachReward // operand: the goal
	opTotalReward
	opCumulativeReward
	opInstantReward
	opLongRunReward

	// The temporal operators.
	opNext
	opEventually
	opAlways
	opUntil
	opWeakUntil
	opRelease
)

func (op operator) compares() bool { return opEqual <= op && op <= opGreater }
func (op operator) measures() bool { return opProbability <= op && op <= opLongRunReward }
func (op operator) temporal() bool { return op >= opNext }
func (op operator) rewards() bool  { return opReachReward <= op && op <= opLongRunReward }

// A term is a node of a formula.
type term struct {
	place
	op       operator
	operands []*term
	text     string            // as written: an operator's symbol, or a name
	relation operator          // of a threshold
	value    label.Value       // of a constant
	within   interval.Interval // of an irrational constant
	limits   *limits           // of a temporal operator or a reward

	// The binder sets the rest.
	kind     label.Kind // Absent if known only at run time
	bits     int        // of a variable
	computed bool       // its value takes the solver, or intervals
	path     bool       // it is true or false of a run, not of a state
	lenient  bool       // it counts as true where it is unknown; see markScopes
	// unknownWhere, if not nil, holds where the condition of a choice between
	// numbers is unknown.
	unknownWhere *term
}

// limits says what an operator counts, and how much of it.
type limits struct {
	steps        bool  // it counts steps, not a reward
	reward       *term // a name or a number; nil for the first
	lower, upper *term
	window       ltl.Window // the binder completes it
}

// walk visits t and, while visit returns true, what is below it.
func (t *term) walk(visit func(*term) bool) {
	if visit(t) {
		for _, operand := range t.operands {
			operand.walk(visit)
		}
	}
}
