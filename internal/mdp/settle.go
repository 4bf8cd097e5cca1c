package mdp

import (
	"context"
	"slices"
)

// settleInfinite finds the nodes whose value is infinite, and returns the region of the
// others. In that, every node can surely leave, and a run that does not loses without end.
func (s *solver[V]) settleInfinite(ctx context.Context, c *collapsed) (*region, error) {
	if !c.cyclic && !slices.ContainsFunc(c.target, func(target int32) bool { return target < 0 && s.values[^target].IsInf() }) {
		return c.region, nil
	}
	wins := c.where(func(row int32) bool { return s.anyExit(c.region, row, s.isWon) })
	allowed := c.where(func(row int32) bool { return !s.anyExit(c.region, row, s.isLost) })
	safe, err := c.surelyLeave(ctx, allowed)
	if err != nil {
		return nil, err
	}
	winning := c.choose(func(row int32) bool { return wins[row] && allowed[row] })
	canWin := slices.Contains(wins, true)
	for node, m := range c.merged {
		if m.unbounded {
			winning[node], canWin = safe[node], true
		}
	}
	if s.query == Total && (len(c.mixed) > 0 || canWin && slices.Contains(safe, none)) {
		return nil, ErrUndefined
	}
	c.attract(winning, func(row int32) bool { return allowed[row] })
	var finite []int32
	for node := range c.nodes() {
		switch {
		case safe[node] == none:
			s.settle(c.region, node, s.infinity.Neg(), none)
		case winning[node] != none:
			s.settle(c.region, node, s.infinity, winning[node])
		default:
			finite = append(finite, node)
		}
	}
	if slices.ContainsFunc(c.mixed, func(state int32) bool { return !s.values[state].IsInf() }) {
		return nil, ErrUndefined
	}
	if len(finite) == len(safe) && !slices.Contains(allowed, false) {
		return c.region, nil
	}
	return c.restrict(finite, allowed), nil
}

func (s *solver[V]) anyExit(r *region, row int32, test func(V) bool) bool {
	return slices.ContainsFunc(r.targets(row), func(target int32) bool { return target < 0 && test(s.values[^target]) })
}

// settleExtremes finds the nodes that have exactly the value of the best exit or of the
// worst, such as a probability of 1 or 0. It returns the region of the others.
func (s *solver[V]) settleExtremes(r *region) *region {
	if r.nodes() == 0 {
		return r
	}
	worst, best := s.num.Ends(s.exits(r))
	sure, free := unchosen(r.nodes()), r.where(func(row int32) bool { return s.isFree(r, row) })
	keeps := func(row int32, level V) bool {
		return free[row] && !s.anyExit(r, row, func(x V) bool { return !s.num.Same(x, level) })
	}
	gains, losses := s.regionSigns(r)
	if !gains && s.hasExit(r, best) {
		sure = r.prune(r.where(func(row int32) bool { return keeps(row, best) }))
	}
	var hopeful []int32
	if s.hasExit(r, worst) {
		hopeful = r.choose(func(row int32) bool { return !keeps(row, worst) })
		r.attract(hopeful, anyRow)
	}
	open := make([]int32, 0, r.nodes())
	for node := range r.nodes() {
		switch first, _ := r.group(node); {
		case sure[node] != none:
			s.settle(r, node, best, sure[node])
		case hopeful != nil && hopeful[node] == none:
			s.settle(r, node, worst, first)
		default:
			open = append(open, node)
		}
	}
	// A row that leads straight to the worst, as staying for ever often does, only slows iteration.
	// So does one that is like the last, as those of interchangeable goroutines are.
	useful := r.where(func(row int32) bool {
		if row > 0 && free[row] && free[row-1] && r.repeats(row) {
			return false
		}
		return losses || hopeful == nil || slices.Max(r.targets(row)) >= 0 || !keeps(row, worst)
	})
	if len(open) == len(r.states) && !slices.Contains(useful, false) {
		return r
	}
	return r.restrict(open, useful)
}

func (s *solver[V]) hasExit(r *region, value V) bool {
	return slices.ContainsFunc(r.target, func(target int32) bool { return target < 0 && s.num.Same(s.values[^target], value) })
}

// exits returns the hull of the values of a region's exits. There must be one.
func (s *solver[V]) exits(r *region) V {
	hull := s.values[^slices.Min(r.target)]
	for _, target := range r.target {
		if target < 0 {
			hull = hull.Hull(s.values[^target])
		}
	}
	return hull
}

func (q *question) regionSigns(r *region) (gains, losses bool) {
	for row := int32(0); q.addsPay() && row < r.rows(); row++ {
		gain, loss := q.rowSigns(r, row)
		gains, losses = gains || gain, losses || loss
	}
	return gains, losses
}

// limits returns an interval that holds the value of every node.
func (s *solver[V]) limits(r *region) V {
	limits := s.exits(r)
	gains, losses := s.regionSigns(r)
	if gains {
		limits = limits.Hull(s.infinity)
	}
	if losses {
		limits = limits.Hull(s.infinity.Neg())
	}
	return limits
}
