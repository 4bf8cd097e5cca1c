package odds

import (
	"context"
	"time"

	"github.com/odds/odds/internal/sys/budget"
)

// checkGroups answers each group. Under a time limit they take turns, so that a
// chain that never finishes cannot starve the others: first a short turn each,
// which is all that most need, and then equal shares of what is left.
func (j *job) checkGroups(ctx context.Context, groups []*group) ([]*Report, error) {
	const shortTurns = 4 // together they take this fraction of the time
	deadline, limited := ctx.Deadline()
	limited = limited && j.MaxTime > 0 && len(groups) > 1
	short := time.Until(deadline) / time.Duration(shortTurns*len(groups))
	reports := make([]*Report, len(groups))
	var waiting []int
	for i, g := range groups {
		var cutShort bool
		var err error
		if limited {
			reports[i], cutShort, err = g.takeTurn(ctx, short)
		} else {
			reports[i], err = g.checkOrGiveUp(ctx)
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
		report, _, err := groups[i].takeTurn(ctx, share)
		if err != nil {
			return nil, err
		}
		if report.Answered || report.States >= reports[i].States {
			report.Seconds.Explore += reports[i].Seconds.Explore
			report.Seconds.Solve += reports[i].Seconds.Solve
			reports[i] = report
		}
	}
	return reports, nil
}

// takeTurn reports too whether more time might have helped.
func (g *group) takeTurn(ctx context.Context, length time.Duration) (report *Report, cutShort bool, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, length, budget.ErrTime)
	defer cancel()
	report, err = g.checkOrGiveUp(ctx)
	return report, err == nil && !report.Answered && ctx.Err() != nil, err
}
