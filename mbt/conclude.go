package mbt

import (
	"cmp"
	"context"
	"slices"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt/internal/event"
)

// conclude turns what the tests found into the result.
func (r *run) conclude(ctx context.Context) {
	result := r.result
	stoppedShort := r.finished && len(result.Findings) > 0 && (!r.KeepGoing || r.dead)
	usable := slices.IndexFunc(r.connections, func(conn *connection) bool { return !conn.stuck })
	if r.Probe != nil && usable >= 0 {
		r.survives(ctx, r.connections[usable], nil)
	}
	r.judgeSuspects(ctx, r.connections[max(usable, 0)])
	result.Coverage, result.Dead = r.coverage(), r.dead && ctx.Err() == nil
	if r.frequencies != nil && !r.frequencies.Empty() {
		result.ErrorRate = r.ErrorRate
	}
	if monitor, ok := r.Monitor.(interface{ Notes() []string }); ok {
		result.Notes = append(result.Notes, monitor.Notes()...)
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int { return cmp.Compare(a.Level, b.Level) })
	if !stoppedShort {
		r.listMissed(ctx)
	}
	r.concludeTiming()
	r.concludeConcurrency()
	for i := range result.Findings {
		f := &result.Findings[i]
		f.Original = len(f.Steps)
		if f.Rule == ruleFrequency {
			continue // no single test shows it
		}
		if usable >= 0 && !r.dead && r.ShrinkTime > 0 {
			r.shrink(ctx, r.connections[usable], f)
		}
		if r.Failures != "" && f.Level == Must {
			if err := r.save(ctx, f); err != nil {
				r.note("the finding was not saved: " + err.Error())
			}
		}
	}
	switch {
	case len(result.Findings) > 0 && result.Findings[0].Level == Must:
		result.Verdict = Fail
	case result.Inconclusive > 0 || len(result.Missed) > 0:
		result.Verdict = Inconclusive
	default:
		result.Verdict = Pass
	}
}

func (r *run) listMissed(ctx context.Context) {
	if ctx.Err() != nil {
		r.miss("the run was cut short: %v", context.Cause(ctx))
	}
	if len(r.waiting) > 0 {
		r.miss("%s not run", show.Count(len(r.waiting), "scenario"))
	}
	if r.goal != nil && r.result.Reached == nil {
		r.miss("%s was not reached", show.Printable(r.Reach))
	}
	if r.UntilCovered && !r.covered {
		r.miss("the run ended before all was covered")
	}
	if r.result.Reached != nil || r.result.Inconclusive > 0 || len(r.result.Findings) > 0 && event.IsFatal(r.result.Findings[0].Rule) {
		return
	}
	unsent, coverage := r.unsent(), r.result.Coverage
	if coverage.Inputs.Covered > 0 { // a model may switch some of its inputs off, but not all
		unsent = slices.DeleteFunc(unsent, func(name string) bool { return slices.Contains(coverage.Dead, name) })
	}
	if r.free && len(unsent) > 0 {
		r.miss("%s %s never sent", event.JoinFew(unsent), map[bool]string{true: "was", false: "were"}[len(unsent) == 1])
	}
	if len(r.result.Findings) == 0 && !slices.ContainsFunc(r.classes.list, func(c *class) bool { return c.seen }) {
		r.miss("nothing was tested: no input was sent, and no output came")
	}
}
