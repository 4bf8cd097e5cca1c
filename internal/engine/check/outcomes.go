package check

import (
	"context"

	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/sys/budget"
)

// AnswerOutcomes adds the distribution of outcomes to a report.
func (e Solver) AnswerOutcomes(ctx context.Context, r *report.Report) error {
	if !e.Names.Outcomes { // so with no property its size is the answer
		if len(e.Asked) == 0 {
			r.Complete, r.Answered, r.SizeOnly = e.Graph.Stopped() == nil, e.Graph.Stopped() == nil, true
		}
		return nil
	}
	names, values, unexplored, err := e.Distribution(ctx, false)
	if err == nil && e.Exact && unexplored.Upper == 0 {
		// If this is cut short, the intervals still stand.
		if exactNames, exactValues, _, exactErr := e.Distribution(ctx, true); exactErr == nil {
			names, values = exactNames, exactValues
		} else if !budget.Ended(ctx, exactErr) {
			return exactErr
		}
	}
	if err != nil && !budget.Ended(ctx, err) {
		return err
	}
	complete := unexplored.Upper == 0
	precise := unexplored.Upper <= e.Precision && (complete || !e.Exact)
	r.Outcomes = make([]report.Outcome, len(names))
	for i, class := range outcome.NaturalOrder(names) {
		r.Outcomes[i] = report.NewOutcome(e.OutcomeKey(names[class]), names[class], e.Quantity(values[class]))
		precise = precise && e.Precise(values[class], complete)
	}
	if !complete {
		r.Unexplored = new(e.Quantity(unexplored))
	}
	if len(e.Asked) > 0 {
		return nil
	}
	if err == nil {
		e.summarise(ctx, names, values, unexplored, r)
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
