package logic

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"slices"

	"github.com/odds/odds/internal/logic/ltl"
	"github.com/odds/odds/label"
)

// Sampling says how single runs bear on a property.
type Sampling struct {
	// Expectation means that each run gives an amount, and not true or false.
	Expectation bool
	// Relation is "" for =?, or compares the value with Bound: <, <=, >= or >.
	Relation string
	Bound    *big.Rat
	// EveryState means that a run must show each state of the chain. Otherwise
	// one state may stand for a stretch in which nothing is observed.
	EveryState bool
}

// Sampling refuses a property that single runs cannot decide.
func (p *Property) Sampling() (Sampling, error) {
	const instead = "; odds check can answer it"
	measure := p.measure()
	var err error
	p.root.walk(func(t *term) bool {
		switch {
		case err != nil:
		case t.op == opSteady || t.op == opLongRunReward:
			err = t.fault("no run is long enough to sample the long run%s", instead)
		case t.op == opFilter:
			err = t.fault("a filter looks at all states, so it cannot be simulated%s", instead)
		case t.op.measures() && t != measure:
			err = t.fault("P, R or T inside another formula cannot be simulated%s", instead)
		case t.op == opIrrational || t.computed && (t.op == opLog || t.op == opPow):
			err = t.fault("a logarithm or a fractional power cannot be simulated%s", instead)
		}
		return err == nil
	})
	if err == nil && !measure.op.measures() {
		err = measure.fault("only P, R and T can be simulated%s", instead)
	}
	if err != nil {
		return Sampling{}, err
	}
	s := Sampling{Expectation: measure.op.rewards(), EveryState: p.Needs().Alone}
	if p.root.op == opThreshold {
		s.Relation = map[operator]string{opLess: "<", opAtMost: "<=", opAtLeast: ">=", opGreater: ">"}[p.root.relation]
		s.Bound = p.root.operands[1].value.Number
	}
	for _, operand := range measure.operands {
		s.EveryState = s.EveryState || operand.timesStretches(false) || s.Expectation && !operand.startsWithEvents(true)
	}
	return s, nil
}

// timesStretches reports whether a reward bound may depend on what had been paid
// at each state of a stretch in which nothing is observed.
func (t *term) timesStretches(nested bool) bool {
	if t.op.temporal() && t.limits != nil && t.limits.window.Meter != ltl.Steps {
		goal := t.operands[len(t.operands)-1]
		return nested || t.limits.window.Lower != nil || t.op == opWeakUntil || t.operands[0].path || goal.path ||
			!goal.startsWithEvents(t.op == opEventually || t.op == opUntil)
	}
	return slices.ContainsFunc(t.operands, func(operand *term) bool { return operand.timesStretches(nested || t.op.temporal()) })
}

// startsWithEvents reports whether a state formula cannot come to have the given
// value merely because an event is over.
func (t *term) startsWithEvents(value bool) bool {
	switch t.op {
	case opLabel:
		return value || slices.Contains([]string{label.End, label.Panicked, label.Deadlock}, t.value.Text)
	case opNot:
		return t.operands[0].startsWithEvents(!value)
	case opAnd, opOr:
		return t.operands[0].startsWithEvents(value) && t.operands[1].startsWithEvents(value)
	}
	labelled := false
	t.walk(func(inner *term) bool {
		labelled = labelled || inner.op == opLabel
		return !labelled
	})
	return !labelled
}

// Digest is a hash of the property with its constants and definitions written out.
func (p *Property) Digest() string {
	hash := sha256.New()
	p.root.walk(func(t *term) bool {
		_, _ = fmt.Fprintf(hash, "(%d %d %d %v %v %q", t.op, len(t.operands), t.relation, t.value.Bool, t.value.Number, t.value.Text)
		if t.op == opVariable || t.op == opFilter {
			_, _ = fmt.Fprintf(hash, " %q", t.text)
		}
		if t.limits != nil {
			_, _ = fmt.Fprint(hash, t.limits.window)
		}
		return true
	})
	return fmt.Sprintf("%x", hash.Sum(nil))
}
