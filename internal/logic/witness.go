package logic

import (
	"context"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/label"
)

// An Event is that a run reaches Goal, and is in Stay until then. The sets suit
// [dtmc.Chain.LikeliestPaths].
type Event struct {
	Stay, Goal *label.Set
	// Satisfies says whether such a run satisfies the path formula, or violates
	// it. Either is so with probability 1, whatever is still unexplored.
	Satisfies bool
}

// Witness returns the runs that show a property, or nil unless it is one P over
// F, G, U, W or R with no bound. For a threshold they are the runs that count
// against it. For P=? they satisfy F or U, and violate G, W or R.
func (q *Query) Witness(ctx context.Context) (*Event, error) {
	path := q.property.path()
	if path == nil {
		return nil, nil
	}
	c := q.checker(ctx, dtmc.Options{})
	f, ok := c.simple(path, false)
	if !ok || f.first > 0 || f.last != unbounded {
		return nil, c.err
	}
	event := &Event{Satisfies: !f.release}
	if root := q.property.root; root.op == expr.Threshold {
		event.Satisfies = root.relation == expr.Less || root.relation == expr.AtMost
	}
	if !event.Satisfies {
		f = f.not()
	}
	event.Stay, event.Goal = f.a.sure, f.b.sure
	if f.release { // it holds once it can no longer fail
		failure := c.reach(f.not(), c.all, signs)
		event.Stay, event.Goal = f.b.sure, where(c.all, func(state int) bool { return failure(state).IsZero() })
	}
	if c.err != nil {
		return nil, c.err
	}
	return event, nil
}

// Reaches returns the probability of coming to one of states while the answer
// may still depend on them.
func (q *Query) Reaches(ctx context.Context, states *label.Set) (dtmc.Value, error) {
	through := q.all
	if path := q.plainPath(); path != nil {
		f, _ := q.checker(ctx, dtmc.Options{}).simple(path, false)
		through = f.undecided().maybe.Or(f.b.doubtful())
	} else if measure := q.property.measure(); measure.op == expr.ReachReward && !measure.operands[0].computed {
		through = q.known[measure.operands[0]].sure.Not()
	} else if answer, err := q.Answer(ctx, dtmc.Options{}); err != nil || answer.Complete {
		return interval.Int(0).Value(), err
	}
	return q.solver.Until(ctx, q.model.Initial, through, through.And(states), dtmc.Options{})
}

// Straddles reports whether the property is a threshold that must stay
// undecided if the given unexplored states are never explored. It may miss a
// case, but is never wrong when it says yes.
func (q *Query) Straddles(ctx context.Context, lost *label.Set) (bool, error) {
	path := q.plainPath()
	if path == nil || !q.property.HasThreshold() {
		return false, nil
	}
	bound := limitsOf(q.property.root.operands[1])
	f, _ := q.checker(ctx, dtmc.Options{}).simple(path, false)
	if f.release {
		f, bound = f.not(), interval.Int(1).Sub(bound)
	}
	through := f.undecided().maybe.Or(f.b.doubtful())
	lost = lost.And(through)
	worst, err := q.solver.Until(ctx, q.model.Initial, minus(through, lost), f.b.sure, dtmc.Options{})
	if err != nil {
		return false, err
	}
	best, err := q.solver.Until(ctx, q.model.Initial, through, f.b.sure.Or(lost), dtmc.Options{})
	return err == nil && interval.Of(worst).Upper.Cmp(bound.Lower) < 0 && interval.Of(best).Lower.Cmp(bound.Lower) > 0, err
}
