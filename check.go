package odds

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/internal/sys/huge"
)

// Check explores the model and answers what options ask. Properties that need
// different labels, variables or rewards get chains of their own, so no answer
// depends on what else was asked.
//
// When a budget or ctx ends the exploration, Check goes on to solve what it
// has, and reports those bounds; see Report.Answered. It returns an error for a
// bad property, and for a program that it cannot model well enough.
func (m *Model) Check(ctx context.Context, options Options) (*Report, error) {
	j, err := m.newJob(options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := budget.WithTime(ctx, j.MaxTime)
	defer cancel()
	return j.checkAll(ctx)
}

func (j *job) checkAll(ctx context.Context) (*Report, error) {
	properties, err := j.parse()
	if err != nil {
		return nil, err
	}
	if len(properties) == 0 {
		return j.outcomeGroup().checkOrGiveUp(ctx)
	}
	total := j.emptyReport()
	total.Complete, total.Answered, total.Results = true, true, make([]Result, len(properties))
	groups := j.groups(properties)
	groups[0].outcomes = j.Outcomes
	reports, err := j.checkGroups(ctx, groups)
	if err != nil {
		return nil, err
	}
	for i, report := range reports {
		total.merge(report, groups[i].places)
	}
	if len(j.Watch) > 0 && j.vector == nil && !slices.ContainsFunc(properties, func(p *logic.Property) bool { return printsStates.MatchString(p.String()) }) {
		total.note("--watch changes no answer: a property watches the variables that it names")
	}
	return total, nil
}

// outcomeGroup is for a check with no property.
func (j *job) outcomeGroup() *group {
	g := j.wholeGroup(j.names.givenLabels)
	if result, ok := j.numericResult(); ok {
		g.watch(result.Name)
		g.view.resultLaw = true
	}
	return g
}

func (g *group) checkOrGiveUp(ctx context.Context) (*Report, error) {
	report, err := g.checkBothOrders(ctx)
	if ended(ctx, err) || errors.Is(err, errNoState) {
		return g.unexplored(ctx, g.explainEarlyStop(ctx, err))
	}
	return report, err
}

func (g *group) checkBothOrders(ctx context.Context) (*Report, error) {
	g.answering = true
	g.view.descendingMaps, g.view.witnesses = g.MapOrder == descending, g.Witnesses > 0
	report, mapRanges, err := g.check(ctx)
	if err == nil && g.MapOrder == "" && len(mapRanges) > 0 {
		err = g.checkOtherOrder(ctx, report, mapRanges)
	}
	if err != nil {
		return nil, err
	}
	return report, nil
}

func (g *group) check(ctx context.Context) (report *Report, mapRanges []string, err error) {
	e, err := g.explore(ctx)
	if err != nil {
		return nil, nil, err
	}
	start := time.Now()
	ctx, release := e.solving(ctx)
	defer release()
	report = e.newReport()
	report.Complete, report.Answered = true, true
	if err := e.answer(ctx, report); err != nil {
		return nil, nil, err
	}
	e.noteRefusals(report)
	report.Seconds.Solve = time.Since(start).Seconds()
	g.vector.offer(e)
	return report, e.system.MapRanges(), e.vouch(report)
}

// explainEarlyStop says what ended a run before its first state.
func (j *job) explainEarlyStop(ctx context.Context, err error) string {
	switch {
	case ctx.Err() != nil:
		return budget.Why(ctx)
	case errors.Is(err, explorer.ErrStateLimit) && j.stateLimit() == j.MaxStates:
		return explainStop(err)
	}
	return budget.ErrMemory.Error()
}

// unexplored gives the bounds that hold whatever the chain, for a group that a
// budget stopped before its first state.
func (g *group) unexplored(ctx context.Context, why string) (*Report, error) {
	model := logic.Model{
		Chain: &dtmc.Chain{RowStart: []int{0, 0}},
		State: func(int) ([]byte, bool) { return nil, false },
		Reward: func(index int) (dtmc.Reward, error) {
			return dtmc.Reward{NeverNegative: g.names.rewards[g.names.Rewards[index]].neverNegative}, nil
		},
	}
	report := g.emptyReport()
	report.Chains = 0
	if len(g.properties) == 0 {
		report.Unexplored = &Quantity{Value: 1, Lower: 1, Upper: 1}
		report.note("the run ended before the first state: %s", why)
	}
	for _, p := range g.properties {
		query, err := p.On(model)
		if err != nil {
			return nil, err
		}
		answer, err := query.Answer(context.WithoutCancel(ctx), dtmc.Options{})
		if err != nil {
			return nil, err
		}
		if g.names.prism {
			answer.Result = beforeInitialStates(p, answer.Result)
		}
		report.Results = append(report.Results, Result{Property: p.String(), Name: p.Name(), Answer: g.convert(answer.Result)})
		report.note("the run ended before the chain for %s was begun: %s", Escape(p.String()), why)
	}
	return report, nil
}

func (e *exploration) answer(ctx context.Context, report *Report) error {
	e.cache = new(dtmc.Cache)
	defer func() { e.cache = nil }()
	if err := e.refuseIfHopeless(ctx); err != nil && !ended(ctx, err) {
		return err
	}
	for _, p := range e.properties {
		if err := e.answerProperty(ctx, p, report); err != nil {
			return err
		}
	}
	if e.outcomes {
		if err := e.answerOutcomes(ctx, report); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		report.note("solving stopped: %s", budget.Why(ctx))
	}
	return nil
}

func (e *exploration) answerProperty(ctx context.Context, p *logic.Property, report *Report) error {
	query, err := p.On(e.model)
	if err != nil {
		return err
	}
	if note := query.Note(); note != "" {
		report.note("%s", note)
	}
	if e.countsSteps(p) && !e.names.ownSteps {
		report.note(`%s depends on the steps of its chain, which has a state at each random branch and each change of what it observes; `+
			`to count what the program does, use a reward bound such as F{"draws"}<=3, or a reward on calls`, Escape(p.String()))
	}
	answer, err := query.Answer(ctx, e.solver(e.Exact))
	if err != nil && !ended(ctx, err) {
		return err
	}
	if err != nil {
		answer = e.lookout.better(p, answer)
	}
	for _, note := range answer.Notes {
		report.note("%s", note)
	}
	result := e.result(p, answer)
	if result.Printed, err = e.list(ctx, answer.Printed); err != nil {
		report.Answered = false
		report.note("the states of %s are not listed: %s", Escape(p.String()), budget.Why(ctx))
	}
	if e.view.witnesses && (answer.Verdict == 0 || answer.Verdict == logic.Fails) {
		result.Witnesses = e.witnessProperty(ctx, p, query, report)
	}
	report.Results = append(report.Results, result)
	report.Complete = report.Complete && answer.Complete
	if answer.Precise || answer.Verdict == 0 && answer.Numeric && !answer.Complete && e.precise(answer.Value, false) {
		return nil
	}
	return e.fallShort(ctx, report, answer.Complete, query.Reaches)
}

func (e *exploration) result(p *logic.Property, answer logic.Answer) Result {
	result := Result{Property: p.String(), Name: p.Name(), Answer: e.convert(answer.Result)}
	if answer.Range != nil {
		result.Range = []Quantity{e.quantity(answer.Range[0]), e.quantity(answer.Range[1])}
	}
	return result
}

// list returns the rows of each filter(print, ...). It fails only if ctx ends.
func (e *exploration) list(ctx context.Context, vectors []logic.Vector) (lists [][]StateAnswer, err error) {
	const bytesPerRow = 600 // with its text or JSON
	for _, vector := range vectors {
		if err := huge.Afford(ctx, bytesPerRow*int64(vector.States.Count())); err != nil {
			return nil, err
		}
		rows := []StateAnswer{}
		for state := range vector.States.All() {
			if len(rows)%1024 == 1023 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			rows = append(rows, StateAnswer{state, e.describe(state), e.convert(vector.At(state))})
		}
		lists = append(lists, rows)
	}
	return lists, nil
}

// precise reports whether a probability is as good as was asked for.
func (j *job) precise(value dtmc.Value, complete bool) bool {
	const underflow = 0x1p-1022 // below this, floats have no relative precision
	switch width := value.Upper - value.Lower; {
	case j.Exact || value.Exact != nil:
		return value.Exact != nil
	case complete || j.Relative:
		return width <= j.Precision*value.Lower || complete && value.Upper < underflow
	default:
		return width <= j.Precision
	}
}

// fallShort deals with an answer that is not good enough. If nothing but refused
// paths can be to blame, it refuses.
func (e *exploration) fallShort(ctx context.Context, report *Report, complete bool, reaches reach) error {
	report.Answered = false
	switch {
	case ctx.Err() != nil:
	case complete && e.Exact:
		report.note("an answer could not be found as a fraction, so only its bounds are given")
	case complete:
		report.note("floating point could not reach the precision; --exact can")
	case e.graph.Stopped() == nil && len(e.graph.Refusals()) > 0:
		return e.refuse(ctx, reaches)
	}
	return nil
}
