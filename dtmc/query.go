package dtmc

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/odds/odds/internal/digraph"
	"github.com/odds/odds/label"
)

// Until returns the probability that a run reaches goal, and is in stay until
// then. An unexplored state's own membership of the sets is trusted.
func (c *Chain) Until(ctx context.Context, from int, stay, goal *label.Set, options Options) (Value, error) {
	n, err := c.analyzeUntil(ctx, from, stay, goal)
	if err != nil {
		return anyProbability, err
	}
	return n.success(ctx, options)
}

// Globally returns the probability that a run is in stay for ever. A tiny
// answer keeps its relative precision.
func (c *Chain) Globally(ctx context.Context, from int, stay *label.Set, options Options) (Value, error) {
	n, err := c.analyzeGlobally(ctx, from, stay)
	if err != nil {
		return anyProbability, err
	}
	return n.success(ctx, options)
}

// Absorption returns the probability that a run ends in a bottom component,
// summed by class. It calls class once for each bottom component in reach, with
// one of its states, for a number in [0, classes).
//
// The probability of coming to an unexplored state is returned on its own, and
// is also part of every class's upper bound.
func (c *Chain) Absorption(ctx context.Context, from int, classes int, class func(state int) int, options Options) (values []Value, unexplored Value, err error) {
	if err := c.checkStart(from); err != nil {
		return nil, Value{}, err
	}
	if classes < 0 || classes >= math.MaxInt32 {
		return nil, Value{}, fmt.Errorf("cannot sort runs into %d classes", classes)
	}
	n, err := c.analyze(ctx, question{from: from, stop: digraph.Never, classes: classes, class: func(state int32) (int, error) {
		k := class(int(state))
		if k < 0 || k >= classes {
			return 0, fmt.Errorf("state %d is in class %d, but there are %d classes", state, k, classes)
		}
		return k, nil
	}})
	if err != nil {
		return nil, Value{}, err
	}
	values, err = n.solve(ctx, classes, options)
	if values == nil {
		return nil, Value{}, err
	}
	return values[:classes:classes], values[classes], err
}

var anyProbability = Value{Interval: Interval{Lower: 0, Upper: 1}}

// The classes of a question about a formula.
const (
	success = iota
	failure
	verdicts
)

func (c *Chain) analyzeUntil(ctx context.Context, from int, stay, goal *label.Set) (*network, error) {
	if err := c.checkQuery(from, stay, goal); err != nil {
		return nil, err
	}
	stop := func(state int32) bool { return goal.Has(int(state)) || !stay.Has(int(state)) }
	return c.analyze(ctx, endingIn(goal, from, stop))
}

func (c *Chain) analyzeGlobally(ctx context.Context, from int, stay *label.Set) (*network, error) {
	if err := c.checkQuery(from, stay); err != nil {
		return nil, err
	}
	stop := func(state int32) bool { return !stay.Has(int(state)) }
	return c.analyze(ctx, endingIn(stay, from, stop))
}

// endingIn asks whether a run ends in the set good.
func endingIn(good *label.Set, from int, stop func(int32) bool) question {
	return question{from: from, stop: stop, classes: verdicts, class: func(state int32) (int, error) {
		if good.Has(int(state)) {
			return success, nil
		}
		return failure, nil
	}}
}

func (c *Chain) checkQuery(from int, sets ...*label.Set) error {
	for _, set := range sets {
		if set == nil {
			return errors.New("a set of states is nil")
		}
		if set.Len() != c.States() {
			return fmt.Errorf("a set over %d states does not fit a chain of %d states", set.Len(), c.States())
		}
	}
	return c.checkStart(from)
}

func (n *network) success(ctx context.Context, options Options) (Value, error) {
	values, err := n.solve(ctx, success+1, options)
	if values == nil {
		return anyProbability, err
	}
	return values[success], err
}
