// Package dtmc computes probabilities and expected rewards in sparse discrete-time Markov chains.
//
// Every answer is an interval that holds the true value, whatever was lost to
// rounding, to unfinished iteration or to states that were never explored. An
// unexplored state counts as failure in a lower bound and as success in an
// upper one.
//
// [Chain.Until], [Chain.Globally] and [Chain.Absorption] answer for one state.
// A [Run] answers for many at once, and leaves it to the caller to say what an
// unexplored state is worth.
//
// Queries do not change a chain, and may run at the same time. They check its
// indices, but leave it to [Chain.Validate] to add up its rows. When their
// context ends they return its error. The queries for one state then still return
// true bounds, as narrow as they had; Absorption's values are nil if it had none.
package dtmc

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
)

// Chain is a Markov chain stored by rows. The transitions out of state s are
// those from RowStart[s] up to RowStart[s+1].
//
// An empty row is an unexplored state; an absorbing state has a self-loop. A
// target may repeat within a row, and its probabilities then add up.
type Chain struct {
	RowStart  []int    // one longer than the number of states
	Target    []int32  // where each transition leads
	Prob      []uint32 // each transition's probability, as an index into Fractions
	Fractions []*big.Rat
}

// States returns the number of states.
func (c *Chain) States() int { return max(0, len(c.RowStart)-1) }

func (c *Chain) row(state int32) (targets []int32, probs []uint32) {
	start, end := c.RowStart[state], c.RowStart[state+1]
	return c.Target[start:end], c.Prob[start:end]
}

func (c *Chain) targets(state int32) []int32 { return c.Target[c.RowStart[state]:c.RowStart[state+1]] }

func (c *Chain) unexplored(state int32) bool { return c.RowStart[state] == c.RowStart[state+1] }

// Validate checks that indices are in range, that fractions are positive, and
// that every row that is not empty sums to exactly 1.
func (c *Chain) Validate() error {
	if err := c.checkShape(); err != nil {
		return err
	}
	// Most chains have few distinct rows of probabilities.
	const rowsRemembered = 1 << 16
	valid := map[string]bool{"": true}
	var key []byte
	for state := range int32(c.States()) {
		_, probs := c.row(state)
		key = key[:0]
		for _, prob := range probs {
			key = binary.AppendUvarint(key, uint64(prob))
		}
		if valid[string(key)] {
			continue
		}
		if sum := c.sum(probs); sum.Cmp(big.NewRat(1, 1)) != 0 {
			return fmt.Errorf("the probabilities out of state %d sum to %s, not 1", state, sum.RatString())
		}
		if len(valid) < rowsRemembered {
			valid[string(key)] = true
		}
	}
	return nil
}

func (c *Chain) sum(probs []uint32) *big.Rat {
	var sum, term big.Rat
	for len(probs) > 0 {
		run := 1
		for run < len(probs) && probs[run] == probs[0] {
			run++
		}
		sum.Add(&sum, term.Mul(term.SetInt64(int64(run)), c.Fractions[probs[0]]))
		probs = probs[run:]
	}
	return &sum
}

// checkShape is the part of Validate that is cheap enough for every query.
func (c *Chain) checkShape() error {
	states := c.States()
	if states >= math.MaxInt32 {
		return fmt.Errorf("the chain has %d states, and the limit is %d", states, math.MaxInt32-1)
	}
	if len(c.Target) != len(c.Prob) {
		return fmt.Errorf("the chain has %d targets but %d probabilities", len(c.Target), len(c.Prob))
	}
	end := 0
	for state, start := range c.RowStart {
		if start < end || state == 0 && start != 0 {
			return fmt.Errorf("row %d starts at transition %d, out of order", state, start)
		}
		end = start
	}
	if end != len(c.Target) {
		return fmt.Errorf("the rows hold %d transitions, but the chain has %d", end, len(c.Target))
	}
	for i, fraction := range c.Fractions {
		if fraction == nil || fraction.Sign() <= 0 {
			return fmt.Errorf("fraction %d is not positive", i)
		}
	}
	for i, target := range c.Target {
		if target < 0 || int(target) >= states {
			return fmt.Errorf("transition %d leads to state %d, but the chain has %d states", i, target, states)
		}
		if uint64(c.Prob[i]) >= uint64(len(c.Fractions)) {
			return fmt.Errorf("transition %d uses fraction %d, but the chain has %d fractions", i, c.Prob[i], len(c.Fractions))
		}
	}
	return nil
}

func (c *Chain) checkStart(from int) error {
	if from < 0 || from >= c.States() {
		return fmt.Errorf("no state %d in a chain of %d states", from, c.States())
	}
	return c.checkShape()
}
