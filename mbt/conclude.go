package mbt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// conclude turns what the tests found into the result.
func (r *run) conclude(ctx context.Context) {
	result := r.result
	stoppedShort := r.finished && len(result.Findings) > 0 && (!r.KeepGoing || r.dead)
	usable := slices.IndexFunc(r.lines, func(l *line) bool { return !l.stuck })
	if r.Probe != nil && usable >= 0 {
		r.survives(ctx, r.lines[usable], nil)
	}
	result.Coverage, result.Dead = r.coverage(), r.dead && ctx.Err() == nil
	if r.frequencies != nil && len(r.frequencies.tallies) > 0 {
		result.ErrorRate = r.ErrorRate
	}
	if monitor, ok := r.Monitor.(interface{ Notes() []string }); ok {
		result.Notes = append(result.Notes, monitor.Notes()...)
	}
	if !stoppedShort {
		r.listMissed(ctx)
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int { return cmp.Compare(a.Level, b.Level) })
	for i := range result.Findings {
		f := &result.Findings[i]
		if f.Original = len(f.Steps); f.Rule == ruleFrequency {
			continue // no single test shows it
		}
		if usable >= 0 && !r.dead && r.ShrinkTime > 0 {
			r.shrink(ctx, r.lines[usable], f)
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
	miss := func(format string, arguments ...any) {
		r.result.Missed = append(r.result.Missed, fmt.Sprintf(format, arguments...))
	}
	if ctx.Err() != nil {
		miss("the run was cut short: %v", context.Cause(ctx))
	}
	if len(r.waiting) > 0 {
		miss("%s not run", count(len(r.waiting), "scenario"))
	}
	if r.goal != nil && r.result.Reached == nil {
		miss("%s was not reached", printable(r.Reach))
	}
	if r.UntilCovered && !r.covered {
		miss("the run ended before all was covered")
	}
	if len(r.Scenarios) == 0 && r.result.Reached == nil && r.result.Inconclusive == 0 && !slices.ContainsFunc(r.classes, func(c *class) bool { return c.seen }) && len(r.result.Findings) == 0 {
		miss("nothing was tested: no input was sent, and no output came")
	}
}

func (r *run) coverage() Coverage {
	c := Coverage{Labels: map[string]int{}, Unseen: []string{}, Unsent: []string{}}
	for _, n := range r.nodes {
		if n.visited {
			c.States.Covered++
		}
	}
	var transitions int
	everything := lookahead{atlas: r.atlas, from: []*node{r.root()}, passable: func(e *edge) bool { return e.allowed() }, wanted: func(*node) *edge { return nil }}
	_, whole := everything.search(r.Horizon)
	if whole {
		c.States.Covered = 0 // a broken Should, or a scenario, may have led outside
	}
	for _, n := range r.nodes {
		if _, inside := everything.via[n]; whole && !inside {
			continue
		} else if whole && n.visited {
			c.States.Covered++
		}
		for _, e := range n.edges {
			if e.allowed() {
				if transitions++; e.taken {
					c.Transitions.Covered++
				}
			}
		}
	}
	if whole {
		c.States.Total, c.Transitions.Total = len(everything.via), transitions
	}
	for _, class := range r.classes {
		ratio, missing := &c.Inputs, &c.Unsent
		if class.kind == Output {
			ratio, missing = &c.Outputs, &c.Unseen
		}
		if class.kind == Hidden || !class.allowed {
			continue
		}
		if ratio.Total++; class.seen {
			ratio.Covered++
		} else {
			*missing = append(*missing, class.name)
		}
	}
	slices.Sort(c.Unseen)
	slices.Sort(c.Unsent)
	for i, l := range r.labels {
		if !l.invariant {
			c.Labels[l.name] = r.reached[i]
		}
	}
	return c
}
