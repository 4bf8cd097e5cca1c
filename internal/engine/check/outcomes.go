package check

import (
	"context"

	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/label"
)

// AnswerOutcomes adds the distribution of outcomes to a report.
func (e Solver) AnswerOutcomes(ctx context.Context, r *report.Report) error {
	if !e.Names.Outcomes { // so with no property its size is the answer
		if len(e.Asked) == 0 {
			r.Complete, r.Answered, r.SizeOnly = e.Graph.Stopped() == nil, e.Graph.Stopped() == nil, true
		}
		return nil
	}
	d, err := e.Distribution(ctx, false)
	if err == nil && e.Exact && d.Unexplored.Upper == 0 {
		// If this is cut short, the intervals still stand.
		if exact, exactErr := e.Distribution(ctx, true); exactErr == nil {
			d = exact
		} else if !budget.Ended(ctx, exactErr) {
			return exactErr
		}
	}
	if err != nil && !budget.Ended(ctx, err) {
		return err
	}
	complete := d.Unexplored.Upper == 0
	precise := d.Unexplored.Upper <= e.Precision && (complete || !e.Exact)
	r.Outcomes = make([]report.Outcome, len(d.Names))
	for i, class := range outcome.NaturalOrder(d.Names) {
		r.Outcomes[i] = report.NewOutcome(e.OutcomeKey(d.Names[class]), d.Names[class], e.Ranged(d.Result(class)))
		precise = precise && e.Settled(d.Result(class), complete)
	}
	if !complete {
		r.Unexplored = new(e.Quantity(d.Unexplored))
	}
	if len(d.Ranges) > 0 {
		e.explainRanges(ctx, d, r)
	}
	if len(e.Asked) > 0 {
		return nil
	}
	found := forecast{possible: interval.Everything}
	if err == nil && e.mayCount(d) {
		found = e.forecast(ctx)
	}
	if e.stoppedTooSoon(found) && !complete {
		return errMayEnd
	}
	if err == nil {
		e.summarise(ctx, d, found, r)
	}
	if e.Exact && found.endless && d.Unexplored.Upper <= e.Precision {
		precise = true
		report.Note(r, "a count has no bound, so the outcomes are given to the precision")
	}
	if e.View.Witnesses {
		e.WitnessOutcomes(ctx, r)
	}
	r.Complete = complete
	if precise {
		return nil
	}
	return e.fallShort(ctx, r, complete, e.ReachAtAll)
}

// explainRanges names the choice behind the ranges of the first few outcomes.
func (e Solver) explainRanges(ctx context.Context, d job.Distribution, r *report.Report) {
	const most = 8
	culprit := e.NewCulprit()
	var unexplained []*report.Outcome
	for i, ranged := 0, 0; i < len(r.Outcomes) && ranged < most; i++ {
		o := &r.Outcomes[i]
		if o.Range == nil {
			continue
		}
		ranged++
		state, found := d.Decisive[o.Outcome]
		o.By = culprit.Name(func() (int, bool) { return state, found })
		if o.By == "" {
			unexplained = append(unexplained, o)
		}
	}
	if len(unexplained) == 0 {
		return
	}
	goals, err := e.statesOf(ctx, unexplained)
	if err != nil {
		return // the ranges stand without a name
	}
	for _, o := range unexplained {
		o.By = culprit.OfGoal(ctx, goals[o.Outcome])
	}
}

// statesOf returns, for each of some outcomes, the states in which a run has come to it.
func (e Solver) statesOf(ctx context.Context, outcomes []*report.Outcome) (map[string]*label.Set, error) {
	goals := map[string]*label.Set{}
	for _, o := range outcomes {
		goals[o.Outcome] = label.NewSet(e.Graph.Len())
	}
	endings, err := e.Endings(ctx)
	for _, states := range endings {
		bytes, _ := e.Graph.State(states[0])
		if goal := goals[e.OutcomeName(bytes)]; goal != nil {
			for _, state := range states {
				goal.Add(state)
			}
		}
	}
	return goals, err
}
