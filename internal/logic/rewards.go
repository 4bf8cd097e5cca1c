package logic

import (
	"math/big"
	"slices"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/label"
)

// timeIn returns the reward that pays 1 for a step from a set.
func timeIn(set *label.Set) dtmc.Reward {
	reward := dtmc.Reward{State: make([]uint32, set.Len()), Amounts: []*big.Rat{nil, big.NewRat(1, 1)}, NeverNegative: true}
	for state := range set.All() {
		reward.State[state] = 1
	}
	return reward
}

// split returns a reward as the difference of two that are not negative. The
// second is nil if the first is all of it.
func split(r dtmc.Reward) (gains dtmc.Reward, losses *dtmc.Reward) {
	negative := func(amount *big.Rat) bool { return amount != nil && amount.Sign() < 0 }
	if !slices.ContainsFunc(r.Amounts, negative) {
		return r, nil
	}
	gains, losses = r, &r
	gains.Amounts, losses.Amounts = slices.Clone(r.Amounts), make([]*big.Rat, len(r.Amounts))
	for i, amount := range gains.Amounts {
		if negative(amount) {
			gains.Amounts[i], losses.Amounts[i] = nil, new(big.Rat).Neg(amount)
		}
	}
	return gains, losses
}

// An expectation is how to compute a reward operator from the part of the chain
// that is known.
type expectation struct {
	collect func(r dtmc.Reward) dtmc.Vector
	// endless is where a reward adds up without end; it may be nil.
	endless func(r dtmc.Reward) dtmc.Vector
	missed  dtmc.Vector // where the goal may be missed, which makes any reward infinite
	open    dtmc.Vector // where more may be collected than is known
}

func (c *checker) reward(t *term, from *label.Set, e effort) numbers {
	reward := c.rewards[t.limits.window.Meter]
	if t.limits.steps {
		reward = timeIn(c.all)
	}
	x := c.expectation(t, from, e)
	gains, losses := split(reward)
	var gained, lost, gainsEndless, lossesEndless dtmc.Vector
	gained = x.collect(gains)
	if x.endless != nil {
		gainsEndless = x.endless(gains)
	}
	if losses != nil {
		lost = x.collect(*losses)
		if x.endless != nil {
			lossesEndless = x.endless(*losses)
		}
	}
	rising := losses == nil && (reward.NeverNegative || !c.partial)
	return func(state int) number {
		open := x.open.Positive(state)
		switch up, down := gainsEndless.Positive(state), lossesEndless.Positive(state); {
		case x.missed.Positive(state), up && !down && (rising || !open):
			return number{Interval: interval.Point(interval.Infinity)}
		case up && down:
			c.fail(t, "positive and negative rewards are both paid for ever, so their total is not defined; ask for R=? [ S ] or C<=k")
			return unknown
		case open && !rising:
			return number{Interval: interval.Everything, open: true}
		case open:
			return number{Interval: interval.Interval{Lower: interval.Of(gained.At(state)).Lower, Upper: interval.Infinity}, open: true}
		case down:
			return number{Interval: interval.Point(interval.Infinity.Neg())}
		}
		return number{Interval: interval.Of(gained.At(state)).Sub(interval.Of(lost.At(state)))}
	}
}

func (c *checker) expectation(t *term, from *label.Set, e effort) (x expectation) {
	var steps int64
	if limit := t.limits.window.Upper; limit != nil {
		steps = limit.Num().Int64()
	}
	moving, unknowns := c.all, c.unexplored
	paying := func(r dtmc.Reward) Run { return Run{From: from, Moving: moving, Reward: r} }
	x.collect = func(r dtmc.Reward) dtmc.Vector { return c.total(paying(r), e) }
	switch t.op {
	case expr.ReachReward:
		goal := c.everywhere(t.operands[0])
		moving, unknowns = goal.maybe.Not(), minus(c.unexplored, goal.sure).Or(goal.doubtful())
		x.missed = c.total(runTo(from, moving, minus(moving, c.unexplored)), signs)
		from = minus(from, where(from, x.missed.Positive))
	case expr.TotalReward:
		x.endless = func(r dtmc.Reward) dtmc.Vector { return c.longRun(paying(r), signs) }
	case expr.LongRunReward:
		x.collect = func(r dtmc.Reward) dtmc.Vector { return c.longRun(paying(r), e) }
	case expr.InstantReward:
		x.collect = func(r dtmc.Reward) dtmc.Vector { return c.after(paying(r), steps, c.inExplored(r).InStates(), e) }
	case expr.CumulativeReward:
		x.collect = func(r dtmc.Reward) dtmc.Vector { return c.cumulative(paying(r), steps, e) }
	}
	if unknowns.Count() == 0 {
		return x
	}
	switch meeting := runTo(from, moving, unknowns); t.op {
	case expr.InstantReward:
		x.open = c.after(meeting, steps, meeting.Payoff, signs)
	case expr.CumulativeReward:
		var last dtmc.Vector
		if steps > 0 && c.rewards[t.limits.window.Meter].Edge != nil {
			last = dtmc.Indicator(c.unknownStates())
		}
		x.open = c.after(meeting, steps, last, signs)
	default:
		x.open = c.total(meeting, signs)
	}
	return x
}

// unknownStates returns the states of which nothing is known. A step into one was not
// followed to its end, so it may pay more than its edge says.
func (c *checker) unknownStates() *label.Set {
	return where(c.unexplored, func(state int) bool {
		_, known := c.model.State(state)
		return !known
	})
}

// inExplored returns a reward in which unexplored states pay nothing.
func (g *graph) inExplored(r dtmc.Reward) dtmc.Reward {
	if g.partial && r.State != nil {
		r.State, r.Amounts = slices.Clone(r.State), append(slices.Clip(r.Amounts), nil)
		for state := range g.unexplored.All() {
			r.State[state] = uint32(len(r.Amounts) - 1)
		}
	}
	return r
}
