package logic

import (
	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/logic/ltl"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/label"
)

// A translator turns paths into formulas of package ltl. A state formula and its
// negation are separate atoms, so that a doubt can be settled against both.
type translator struct {
	*checker
	*ltl.Logic
	atoms  []truths
	meters []dtmc.Reward
	done   map[signedTerm]ltl.Formula
}

type signedTerm struct {
	term    *term
	negated bool
}

func (c *checker) newTranslator() *translator {
	return &translator{checker: c, Logic: ltl.New(), done: map[signedTerm]ltl.Formula{}}
}

func (tr *translator) formula(t *term, negated bool) ltl.Formula {
	f, ok := tr.done[signedTerm{t, negated}]
	if !ok {
		f = tr.translate(t, negated)
		tr.done[signedTerm{t, negated}] = f
	}
	return f
}

func (tr *translator) translate(t *term, negated bool) ltl.Formula {
	if !t.path {
		holds := tr.everywhere(t)
		if negated {
			holds = holds.not()
		}
		tr.atoms = append(tr.atoms, holds)
		return tr.Atom(len(tr.atoms) - 1)
	}
	var w ltl.Window
	if t.limits != nil {
		w = t.limits.window
		if w.Meter != ltl.Steps {
			tr.meters = append(tr.meters, make([]dtmc.Reward, max(0, w.Meter+1-len(tr.meters)))...)
			tr.meters[w.Meter] = tr.rewards[w.Meter]
		}
	}
	return tr.Apply(t.op, w, negated, len(t.operands), func(i int, negated bool) ltl.Formula { return tr.formula(t.operands[i], negated) })
}

// uncut returns the probability of a formula, with its bounds as they are.
func (tr *translator) uncut(t *term, f ltl.Formula, from *label.Set, e effort) numbers {
	doubts := tr.none
	for _, atom := range tr.atoms {
		doubts = doubts.Or(atom.doubtful())
	}
	lower := tr.solveProduct(t, f, false, doubts, from, e)
	if doubts.Count() == 0 {
		return lower
	}
	upper := tr.solveProduct(t, f, true, doubts, from, e)
	return func(state int) number {
		n := lower(state)
		if n.open {
			n.Interval = interval.Interval{Lower: n.Lower, Upper: upper(state).Upper}
		}
		return n
	}
}

func (tr *translator) solveProduct(t *term, f ltl.Formula, optimistic bool, doubts, from *label.Set, e effort) numbers {
	if tr.err != nil {
		return always(unknown)
	}
	goal := ltl.Goal{Logic: tr.Logic, Formula: f, From: from, Meters: tr.meters}
	for _, atom := range tr.atoms {
		goal.Atoms = append(goal.Atoms, atom.assuming(optimistic))
	}
	solver, product, err := tr.solver.Product(tr.ctx, goal)
	if err != nil {
		tr.stop(tr.ctx.Err())
		if tr.err == nil {
			tr.fail(t, "%v", err)
		}
		return always(unknown)
	}
	inner := (&Query{graph: newGraph(solver)}).checker(tr.ctx, tr.options)
	starts := label.NewSet(solver.States())
	for state := range from.All() {
		starts.Add(int(product.Start[state]))
	}
	values := inner.reach(simplePath{a: certain(product.Rejected.Not()), b: certain(product.Accepted), last: unbounded}, starts, e)
	var doubted dtmc.Vector
	if doubts.Count() > 0 {
		met := where(inner.all, func(state int) bool { return doubts.Has(int(product.Origin[state])) })
		doubted = inner.total(runTo(starts, met.Not(), met), signs)
	}
	tr.stop(inner.err)
	start := product.Start
	return func(state int) number {
		n := values(int(start[state]))
		n.open = n.open || doubted.Positive(int(start[state]))
		return n
	}
}
