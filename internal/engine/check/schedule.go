package check

import (
	"context"
	"time"

	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/sys/budget"
)

// checkGroups answers each group. Under a time limit they take turns, so that a
// chain that never finishes cannot starve the others: first a short turn each,
// which is all that most need, and then equal shares of what is left.
func (c *checker) checkGroups(ctx context.Context, groups []*job.Group) ([]*report.Report, error) {
	const shortTurns = 4 // together they take this fraction of the time
	deadline, limited := ctx.Deadline()
	limited = limited && c.MaxTime > 0 && len(groups) > 1
	short := time.Until(deadline) / time.Duration(shortTurns*len(groups))
	reports := make([]*report.Report, len(groups))
	var waiting []int
	for i, g := range groups {
		var cutShort bool
		var err error
		if limited {
			reports[i], cutShort, err = c.checkWithin(ctx, g, short)
		} else {
			reports[i], err = c.checkGroup(ctx, g)
		}
		if err != nil {
			return nil, err
		}
		if cutShort {
			waiting = append(waiting, i)
		}
	}
	for done, i := range waiting {
		share := time.Until(deadline) / time.Duration(len(waiting)-done)
		if share <= short || ctx.Err() != nil {
			continue
		}
		r, _, err := c.checkWithin(ctx, groups[i], share)
		if err != nil {
			return nil, err
		}
		if r.Answered || r.States >= reports[i].States {
			r.Seconds.Explore += reports[i].Seconds.Explore
			r.Seconds.Solve += reports[i].Seconds.Solve
			reports[i] = r
		}
	}
	return reports, nil
}

// checkWithin reports too whether more time might have helped.
func (c *checker) checkWithin(ctx context.Context, g *job.Group, length time.Duration) (r *report.Report, cutShort bool, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, length, budget.ErrTime)
	defer cancel()
	r, err = c.checkGroup(ctx, g)
	return r, err == nil && !r.Answered && ctx.Err() != nil, err
}
