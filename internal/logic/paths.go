package logic

import (
	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/internal/logic/ltl"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/label"
)

// probability evaluates P or S, or 1 less that. A complement is solved for in
// its own right, so it keeps its precision.
func (c *checker) probability(t *term, complement bool, from *label.Set, e effort) numbers {
	path := t.operands[0]
	switch {
	case t.op == expr.Steady && complement:
		return c.steady(c.everywhere(path).not(), from, e)
	case t.op == expr.Steady:
		return c.steady(c.everywhere(path), from, e)
	case len(t.operands) == 2:
		return c.conditional(t, complement, from, e)
	}
	if f, ok := c.simple(path, complement); ok {
		return c.reach(f, from, e)
	}
	if values, ok := c.hugeRewardBound(path, complement, from, e); ok {
		return values
	}
	tr := c.newTranslator()
	return tr.probability(t, tr.formula(path, complement), from, e)
}

func (c *checker) conditional(t *term, complement bool, from *label.Set, e effort) numbers {
	tr := c.newTranslator()
	given := tr.formula(t.operands[1], false)
	with := tr.probability(t, tr.And(tr.formula(t.operands[0], complement), given), from, e)
	without := tr.probability(t, tr.And(tr.formula(t.operands[0], !complement), given), from, e)
	return func(state int) number {
		x, y := with(state), without(state)
		open := x.open || y.open
		if x.IsZero() && y.IsZero() {
			c.fail(t, "the condition has probability 0 in a state asked about, so this has no value there")
		}
		if x.Lower.Sign() == 0 && y.Lower.Sign() == 0 {
			return number{Interval: interval.Probability, open: open}
		}
		return number{Interval: x.Share(y.Interval), open: open}
	}
}

const unbounded = -1

// A simplePath is a U b, or a R b, between two numbers of steps.
type simplePath struct {
	release     bool
	a, b        truths
	first, last int64 // last may be unbounded
}

// simple recognises a path with one temporal operator, which needs no product.
func (c *checker) simple(t *term, negated bool) (f simplePath, ok bool) {
	for t.path && t.op == expr.Not {
		t, negated = t.operands[0], !negated
	}
	if t.path && (!t.op.IsTemporal() || t.operands[0].path || t.operands[len(t.operands)-1].path || t.limits != nil && !t.limits.steps) {
		return f, false
	}
	f = simplePath{a: certain(c.all), last: unbounded}
	if !t.path {
		f.b, f.last = c.everywhere(t), 0
	} else {
		f.b = c.everywhere(t.operands[len(t.operands)-1])
	}
	switch t.op {
	case expr.Next:
		f.first, f.last = 1, 1
	case expr.Always:
		f.release, f.a = true, certain(c.none)
	case expr.Until, expr.Release:
		f.release, f.a = t.op == expr.Release, c.everywhere(t.operands[0])
	case expr.WeakUntil:
		a := c.everywhere(t.operands[0])
		f.release, f.a, f.b = true, a.not().or(f.b), a.or(f.b)
		if t.limits == nil || t.limits.window.Lower == nil {
			f.a = c.everywhere(t.operands[1]) // the same, with fewer doubts
		}
	}
	if t.path && t.limits != nil {
		c.bound(&f, t.limits.window)
	}
	if negated {
		f = f.not()
	}
	return f, true
}

func (f simplePath) not() simplePath {
	return simplePath{!f.release, f.a.not(), f.b.not(), f.first, f.last}
}

func (c *checker) bound(f *simplePath, w ltl.Window) {
	if w.Lower != nil {
		f.first = w.Lower.Num().Int64()
		if w.LowerOpen {
			f.first++
		}
	}
	if w.Upper != nil {
		f.last = w.Upper.Num().Int64()
		if w.UpperOpen && f.last == 0 {
			f.b = c.uniform(verdict(f.release)) // no step is looked at
		} else if w.UpperOpen {
			f.last--
		}
	}
}

// waiting returns where a run goes on before the first step that counts, and
// undecided where it goes on from then.
func (f simplePath) waiting() truths {
	if f.release {
		return f.a.not()
	}
	return f.a
}

func (f simplePath) undecided() truths {
	if f.release {
		return f.b.and(f.a.not())
	}
	return f.a.and(f.b.not())
}

// reach returns the probability of a simple path. A lower bound settles every
// doubt against it, and an upper bound for it.
func (c *checker) reach(f simplePath, from *label.Set, e effort) numbers {
	doubts := f.b.doubtful().Or(f.undecided().doubtful())
	early := f.waiting().doubtful()
	var open dtmc.Vector
	if c.partial || doubts.Count()+early.Count() > 0 {
		moving, waiting := minus(f.undecided().maybe, doubts), f.waiting().sure
		open = c.stages(f, from, signs,
			runTo(from, moving, doubts.Or(moving.And(c.unexplored))), f.b.doubtful(),
			runTo(from, waiting, early.Or(waiting.And(c.unexplored))))
	}
	if value, ok := c.reachForward(f, doubts, from, e); ok {
		return func(state int) number { return number{Interval: value, open: open.Positive(state)} }
	}
	return c.between(from, open, func(optimistic bool) dtmc.Vector {
		g := simplePath{f.release, certain(f.a.assuming(optimistic)), certain(f.b.assuming(optimistic)), f.first, f.last}
		paid := func(settled, moving *label.Set) *label.Set {
			if optimistic {
				return settled.Or(moving.And(c.unexplored))
			}
			return minus(settled, moving.And(c.unexplored))
		}
		released := c.none
		if f.release {
			released = g.a.sure
		}
		moving, waiting := g.undecided().sure, g.waiting().sure
		return c.stages(f, from, e, runTo(from, moving, paid(g.b.sure, moving)), g.b.sure, runTo(from, waiting, paid(released, waiting)))
	})
}

// stages solves the steps that count, and then, backwards, those before them.
func (c *checker) stages(f simplePath, from *label.Set, e effort, late Run, final *label.Set, early Run) dtmc.Vector {
	late.From = from
	if f.first > 0 {
		late.From = c.all
	}
	vector := dtmc.Indicator(final)
	if f.last == unbounded {
		vector = c.total(late, e)
	} else if f.last > f.first {
		vector = c.after(late, f.last-f.first, vector, e)
	}
	if f.first > 0 {
		vector = c.after(early, f.first, vector, e)
	}
	return vector
}

// between returns the probabilities that lie between two solutions.
func (c *checker) between(from *label.Set, open dtmc.Vector, solve func(optimistic bool) dtmc.Vector) numbers {
	lower := solve(false)
	upper := lower
	if where(from, open.Positive).Count() > 0 {
		upper = solve(true)
	}
	return func(state int) number {
		n := number{Interval: interval.Of(lower.At(state)), open: open.Positive(state)}
		if n.open {
			n.Upper = interval.Of(upper.At(state)).Upper
		}
		n.Interval = n.Meet(interval.Probability)
		return n
	}
}

// reachForward answers for one state with one solve, where it can.
func (c *checker) reachForward(f simplePath, doubts, from *label.Set, e effort) (result interval.Interval, ok bool) {
	if c.err != nil || e == signs || e == exact && c.partial || f.first > 0 || f.last != unbounded || from.Count() != 1 ||
		minus(doubts, c.unexplored).Count() > 0 || f.release && f.a.maybe.Count() > 0 {
		return result, false
	}
	var value dtmc.Value
	for state := range from.All() {
		if f.release {
			value, c.err = c.solver.Globally(c.ctx, state, f.b.maybe, c.solverOptions(e))
		} else {
			value, c.err = c.solver.Until(c.ctx, state, f.a.maybe.Or(doubts), f.b.sure, c.solverOptions(e))
		}
	}
	result = interval.Of(value).Meet(interval.Probability)
	if c.err != nil && e == rounded {
		c.cutShort = &result
	}
	return result, true
}

func (c *checker) steady(a truths, from *label.Set, e effort) numbers {
	share := func(set *label.Set, optimistic bool, e effort) dtmc.Vector {
		run := runTo(from, c.all, c.none)
		run.Reward = timeIn(set)
		if optimistic {
			run.Payoff = dtmc.Indicator(c.unexplored)
		}
		return c.longRun(run, e)
	}
	var open dtmc.Vector
	if doubts := a.doubtful(); c.partial || doubts.Count() > 0 {
		open = share(doubts, true, signs)
	}
	return c.between(from, open, func(optimistic bool) dtmc.Vector { return share(a.assuming(optimistic), optimistic, e) })
}
