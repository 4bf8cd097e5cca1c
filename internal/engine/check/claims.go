package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/search"
)

// checkSpecified takes each property that is a bare predicate for a claim. With no property, the claims are the target's own.
func (c *checker) checkSpecified(ctx context.Context) (*report.Report, error) {
	specification := c.Names.Specification
	if len(c.Properties) == 0 && len(c.File.Names()) == 0 {
		return c.checkClaims(ctx, specification.Claims)
	}
	rest := *c.Job
	rest.Properties = nil
	var claims []target.Claim
	var places []int // from the end, since the properties of a file come first
	for i, text := range c.Properties {
		if specification.CheckPredicate(text) == nil {
			claims, places = append(claims, target.Claim{Text: text, Label: text}), append(places, len(c.Properties)-i)
		} else {
			rest.Properties = append(rest.Properties, text)
		}
	}
	if len(claims) == 0 {
		return c.checkAll(ctx)
	} else if len(rest.Properties) == 0 && len(c.File.Names()) == 0 {
		return c.checkClaims(ctx, claims)
	}
	total, err := (&checker{Job: &rest}).checkAll(ctx)
	if err != nil {
		return nil, err
	}
	part, err := c.checkClaims(ctx, claims)
	if err != nil {
		return nil, err
	}
	count := len(total.Results) + len(claims)
	for i := range places {
		places[i] = count - places[i]
		total.Results = slices.Insert(total.Results, places[i], report.Result{})
	}
	merge(total, part, places)
	total.Results, total.Deadlock = append(total.Results, part.Results[len(claims):]...), part.Deadlock
	return total, nil
}

// checkClaims needs no solver: the system judges each state as it expands it.
func (c *checker) checkClaims(ctx context.Context, claims []target.Claim) (*report.Report, error) {
	g := &job.Group{Job: c.Job}
	for _, claim := range claims {
		g.View.Claims = append(g.View.Claims, claim.Label)
	}
	frontier, err := g.NewFrontier()
	if err != nil {
		return nil, err
	}
	start := time.Now()
	system, err := c.Target.System(ctx, g.View)
	if err != nil {
		return nil, err
	}
	machine := system.(target.Machine)
	e, err := g.ExploreSystem(ctx, system, func(_ context.Context, options *explorer.Options) {
		options.Frontier = frontier
		stopOnceBroken(machine, options)
	})
	if budget.Ended(ctx, err) || errors.Is(err, job.ErrNoState) {
		return c.noState(claims, c.ExplainEarlyStop(ctx, err)), nil
	} else if err != nil {
		return nil, err
	}
	machine.Finish()
	r := c.EmptyReport()
	r.Seconds.Explore = time.Since(start).Seconds()
	return r, judge(e, machine, claims, r)
}

// stopOnceBroken explores a small machine whole, which finds all that is wrong with it.
func stopOnceBroken(machine target.Machine, options *explorer.Options) {
	const first, manyBytes = 1024, 64 << 20
	options.FirstCheckpoint = explorer.Due{States: first}
	options.Checkpoint = func(c *explorer.Checkpoint) (explorer.Due, error) {
		if isBroken(machine.Findings()) && (c.States >= search.Large || options.Progress.Bytes() >= manyBytes) {
			return explorer.Due{}, explorer.ErrEnough
		}
		return explorer.Due{States: c.States + c.States/4}, nil
	}
}

func isBroken(found target.Findings) bool {
	return cmp.Or(cmp.Or(found.Broken...), found.Undefined) != nil
}

func (c *checker) noState(claims []target.Claim, why string) *report.Report {
	r := c.EmptyReport()
	for _, claim := range claims {
		r.Results = append(r.Results, report.Result{Property: claim.Text, Answer: report.Answer{Holds: logic.Undecided}})
	}
	report.Note(r, "the run ended before the first state: %s", why)
	return r
}

func judge(e *job.Exploration, machine target.Machine, claims []target.Claim, r *report.Report) error {
	found, refusals := machine.Findings(), e.Graph.Refusals()
	if len(refusals) > 0 && !isBroken(found) {
		return refusals[0].Cause
	}
	r.States, r.Transitions, r.Chains = e.Graph.Len()-len(refusals), e.Graph.Transitions(), 1
	r.Complete, r.Answered = e.Graph.Stopped() == nil && len(refusals) == 0, true
	r.Notes, r.Assumptions = append(r.Notes, e.Notes()...), append(r.Assumptions, machine.Assumptions()...)
	traces := tracer{Exploration: e, machine: machine}
	for i, claim := range claims {
		result := report.Result{Property: claim.Text, Answer: report.Answer{Holds: logic.Holds}}
		if broken := found.Broken[i]; broken != nil {
			result.Holds, result.Witnesses = logic.Fails, []report.Witness{traces.to(broken)}
		} else if !r.Complete || found.Undecided[i] != nil {
			result.Holds, r.Answered = logic.Undecided, false
		}
		if undecided := found.Undecided[i]; undecided != nil {
			report.Note(r, "%s", undecided.Cause)
		}
		r.Results = append(r.Results, result)
	}
	if found.Undefined != nil {
		answer := report.Answer{Holds: logic.Fails}
		r.Results = append(r.Results, report.Result{Property: "well-definedness", Answer: answer, Witnesses: []report.Witness{traces.to(found.Undefined)}})
	}
	if found.Deadlock != nil {
		r.Deadlock = new(traces.to(found.Deadlock))
		report.Note(r, "the machine can deadlock, after %s", show.Count(len(r.Deadlock.Steps)-1, "step"))
	}
	if errors.Is(e.Graph.Stopped(), explorer.ErrEnough) {
		report.Note(r, "exploration stopped at %d states, since something is already false", r.States)
	} else if e.Graph.Stopped() != nil {
		report.Note(r, "exploration stopped at %d states: %s", r.States, e.WhyStopped())
	}
	if !r.Complete && cmp.Or(e.Search, "bfs") != "bfs" && isBroken(found) {
		report.Note(r, "a trace through unexplored states may be shorter")
	}
	e.NoteRefusals(r)
	return machine.Err()
}

// A tracer finds shortest ways from the initial states.
type tracer struct {
	*job.Exploration
	machine target.Machine
}

func (t tracer) bytesOf(state int32) []byte {
	bytes, _ := t.Graph.State(int(state))
	return bytes
}

func (t tracer) to(finding *target.Finding) report.Witness {
	w := report.Witness{Cause: finding.Cause, Draws: []target.Draw{}}
	path := t.search(finding.State)
	for i, state := range path {
		step := report.Step{State: t.machine.Describe(t.bytesOf(state)), Commands: []string{}}
		if i > 0 {
			from := t.bytesOf(path[i-1])
			first, end := t.Transitions.Transitions(int(path[i-1]))
			call, _ := t.machine.Call(from, slices.Index(t.Transitions.Target[first:end], state))
			step.Commands, step.Changes = []string{call.Text}, new(t.machine.Changes(from, t.bytesOf(state)))
		}
		w.Steps = append(w.Steps, step)
	}
	return w
}

// search goes breadth first. It returns nothing for a nil goal.
func (t tracer) search(goal []byte) (path []int32) {
	if goal == nil {
		return nil
	}
	const unmet, root = 0, -1
	parents := make([]int32, t.Graph.Len()) // each is 1 + the state
	var queue []int32
	for state := range int32(t.Graph.Initial()) {
		parents[state], queue = root, append(queue, state)
	}
	for ; len(queue) > 0 && !slices.Equal(t.bytesOf(queue[0]), goal); queue = queue[1:] {
		first, end := t.Transitions.Transitions(int(queue[0]))
		for _, next := range t.Transitions.Target[first:end] {
			if parents[next] == unmet {
				parents[next], queue = queue[0]+1, append(queue, next)
			}
		}
	}
	if len(queue) == 0 {
		panic(fmt.Sprintf("a finding in no state of the graph: %s", t.machine.Describe(goal)))
	}
	for path = queue[:1]; parents[path[len(path)-1]] != root; {
		path = append(path, parents[path[len(path)-1]]-1)
	}
	slices.Reverse(path)
	return path
}
