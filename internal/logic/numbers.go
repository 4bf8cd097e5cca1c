package logic

import (
	"errors"
	"math"
	"math/big"

	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/label"
)

// A number is the value of a term in one state.
type number struct {
	interval.Interval
	open   bool // more than rounding keeps its ends apart
	absent bool // it uses a variable that is out of scope, or that holds no number
	other  bool // it is absent for the second reason
	hidden bool // it may be absent
}

// numbers gives the value of a term in each state that it was asked for.
type numbers func(state int) number

func always(n number) numbers { return func(int) number { return n } }

var unknown = number{Interval: interval.Everything, open: true, hidden: true}

// limitsOf returns what is known of a number without looking at the model.
func limitsOf(t *term) interval.Interval {
	switch {
	case t.op == opProbability || t.op == opSteady:
		return interval.Probability
	case t.op == opConstant:
		return interval.Point(interval.Rat(t.value.Number))
	case t.op == opReachReward && t.limits.steps:
		return interval.Interval{Lower: interval.Zero, Upper: interval.Infinity}
	}
	return interval.Everything
}

func (c *checker) present(t *term, n number) number {
	if n.absent {
		c.fail(t, "this has no value in the state asked about, where a variable is out of scope or holds no number")
	}
	return n
}

func (c *checker) numbers(t *term, from *label.Set, e effort) numbers {
	switch {
	case c.err != nil || from.Count() == 0:
		return always(unknown)
	case t.op == opConstant:
		return always(number{Interval: limitsOf(t)})
	case t.op == opIrrational:
		return always(number{Interval: t.within})
	case !t.computed:
		return func(state int) number { return c.read(t, state) }
	case t.op == opChoose:
		return c.choose(t, from, e)
	case t.op < opThreshold:
		return c.calculate(t, from, e)
	}
	key := demand{t, from, e}
	result, ok := c.solved[key]
	if ok {
		return result
	}
	switch {
	case t.op == opFilter:
		return c.filterNumbers(t, from, e)
	case t.op.rewards():
		result = c.reward(t, from, e)
	default:
		result = c.probability(t, false, from, e)
	}
	if c.err != nil {
		return always(unknown)
	}
	c.solved[key] = result
	return result
}

// read evaluates a number that only looks at the state.
func (c *checker) read(t *term, state int) number {
	bytes, known := c.model.State(state)
	if !known {
		return unknown
	}
	e := evaluator{model: c.model, state: state, bytes: bytes}
	value := e.number(t)
	c.stop(e.err)
	switch {
	case value.Kind == label.Absent || value.Kind == label.Other:
		return number{Interval: interval.Everything, absent: true, other: value.Kind == label.Other}
	case isNaN(value):
		c.fail(t, "%s is NaN in some state", t.describe())
		return unknown
	case value.Number == nil && math.IsInf(value.Float, 0):
		return number{Interval: interval.Point(interval.Float(big.NewFloat(value.Float)))}
	}
	return number{Interval: interval.Point(interval.Rat(exactly(value)))}
}

func (c *checker) choose(t *term, from *label.Set, e effort) numbers {
	condition, outOfScope := c.truths(t.operands[0], from), certain(c.none)
	if t.unknownWhere != nil {
		outOfScope = c.truths(t.unknownWhere, from)
	}
	then, otherwise := c.numbers(t.operands[1], from.And(condition.maybe), e), c.numbers(t.operands[2], minus(from, condition.sure), e)
	return func(state int) number {
		switch {
		case outOfScope.sure.Has(state):
			return number{Interval: interval.Everything, absent: true}
		case condition.at(state) == Holds:
			return then(state)
		case outOfScope.maybe.Has(state):
			return unknown
		case condition.at(state) == Fails:
			return otherwise(state)
		}
		a, b := then(state), otherwise(state)
		return number{Interval: a.Hull(b.Interval), open: true, hidden: a.hidden || b.hidden || a.absent || b.absent}
	}
}

func (c *checker) calculate(t *term, from *label.Set, e effort) numbers {
	operands := make([]numbers, len(t.operands))
	for i, operand := range t.operands {
		operands[i] = c.numbers(operand, from, e)
	}
	return func(state int) (result number) {
		spans := make([]interval.Interval, len(operands))
		for i, operand := range operands {
			n := operand(state)
			if n.absent {
				return n
			}
			spans[i], result.open, result.hidden = n.Interval, result.open || n.open, result.hidden || n.hidden
		}
		var err error
		if result.Interval, err = apply(t.op, spans); err != nil {
			c.fail(t, "%v", err)
			return unknown
		}
		return result
	}
}

var errUndefined = errors.New("this has no value, since it sets infinity against infinity or 0")

// apply is arithmetic in intervals.
func apply(op operator, operands []interval.Interval) (interval.Interval, error) {
	x := operands[0]
	switch op {
	case opNegate:
		return x.Neg(), nil
	case opFloor:
		return x.Floor(), nil
	case opCeil:
		return x.Neg().Floor().Neg(), nil
	case opRound:
		return x.Add(interval.Point(interval.Rat(big.NewRat(1, 2)))).Floor(), nil
	}
	for _, y := range operands[1:] {
		var err error
		if x, err = applyBinary(op, x, y); err != nil {
			return x, err
		}
	}
	return x, nil
}

func applyBinary(op operator, x, y interval.Interval) (interval.Interval, error) {
	switch op {
	case opMin:
		return x.Min(y), nil
	case opMax:
		return x.Max(y), nil
	case opSubtract:
		return applyBinary(opAdd, x, y.Neg())
	case opAdd:
		if x.IsInf() && y.IsInf() && x.Lower.Sign() != y.Lower.Sign() {
			return x, errUndefined
		}
		return x.Add(y), nil
	case opMultiply:
		if x.IsInf() && y.IsZero() || x.IsZero() && y.IsInf() {
			return x, errUndefined
		}
		return x.Mul(y), nil
	case opDivide:
		if x.IsInf() && y.IsInf() {
			return x, errUndefined
		}
		return x.Div(y)
	case opPow:
		return x.Pow(y)
	case opLog:
		return x.Log(y)
	}
	if x.IsInf() || y.IsInf() || y.Upper.Sign() <= 0 {
		return x, errors.New("mod takes an integer and a positive integer")
	}
	quotient, err := x.Div(y)
	return x.Sub(y.Mul(quotient.Floor())).Meet(interval.Interval{Lower: interval.Zero, Upper: y.Upper}), err
}
