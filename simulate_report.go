package odds

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/engine/estimate"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/outcome"
)

// A Simulation holds what Simulate or Merge found. It marshals to the JSON that
// the command prints.
//
// The promise of its Report is weaker than Check's: with a chance of at least
// Confidence, all the intervals and verdicts are right together. It has no
// states, and is never Complete.
type Simulation struct {
	Report
	Runs       int64   `json:"runs"`
	Seed       uint64  `json:"seed,string"`
	Confidence float64 `json:"confidence"`
	// Unlisted bounds the probability of each outcome that Outcomes lack.
	Unlisted *Quantity `json:"unlisted,omitempty"`
	// SampleMean is that of a numeric result, over the runs that returned. It has
	// no interval, since a rare large value could put the true mean anywhere.
	SampleMean *float64 `json:"sample_mean,omitempty"`

	looks [][]estimate.Look // by question; a merge has none
}

// newSimulation suggests more runs only if all that were planned have finished.
func newSimulation(plan estimate.Plan, result *estimate.Result, finished bool) *Simulation {
	s := &Simulation{Runs: result.Runs, Seed: plan.Seed, Confidence: plan.Confidence, looks: result.Looks}
	s.Report = Report{Answered: true, Notes: []string{}, Assumptions: []string{}, Outcomes: []Outcome{}, Results: []Result{}, precision: plan.Precision}
	if result.Stopped != nil {
		s.note("sampling stopped: %s", explainStop(result.Stopped))
	}
	for i, q := range plan.Questions {
		e := result.Estimates[i]
		s.Answered = s.Answered && e.Answered
		s.explain(q, e, finished)
		if q.Kind == estimate.Distribution {
			s.listOutcomes(e)
			continue
		}
		answer := Answer{Numeric: true, Quantity: sampledQuantity(e.Interval)}
		switch {
		case q.Relation == "":
		case !e.Answered:
			answer.Holds = logic.Undecided
		case e.Holds:
			answer.Holds = logic.Holds
		default:
			answer.Holds = logic.Fails
		}
		s.Results = append(s.Results, Result{Property: q.Text, Name: q.Name, Answer: answer})
	}
	return s
}

func sampledQuantity(i estimate.Interval) Quantity {
	return Quantity{Value: min(max(i.Value, i.Lower), i.Upper), Lower: outward(i.Lower, math.Inf(-1)), Upper: outward(i.Upper, math.Inf(1))}
}

func (s *Simulation) listOutcomes(e estimate.Estimate) {
	var keys []outcome.Key
	for key := range e.Outcomes {
		keys = append(keys, outcome.Key(key))
	}
	naming, names := outcome.Name(slices.Values(keys)), make([]string, len(keys))
	for i, key := range keys {
		names[i] = naming.Of(key)
	}
	for _, i := range naturalOrder(names) {
		listed := Outcome{Quantity: sampledQuantity(e.Outcomes[string(keys[i])])}
		listed.name(keys[i], names[i])
		s.Outcomes = append(s.Outcomes, listed)
	}
	s.Unlisted, s.SampleMean = new(sampledQuantity(e.Interval)), e.SampleMean
}

func (s *Simulation) explain(q estimate.Question, e estimate.Estimate, finished bool) {
	subject := "the outcomes"
	if q.Kind != estimate.Distribution {
		subject = Escape(q.Text)
	}
	if e.Unknown > 0 {
		s.note("for %s, %d of %d runs were cut short; they count as unknown, which the bounds allow for", subject, e.Unknown, e.Runs)
	}
	if e.Crowded {
		s.note("there are more than %d different outcomes, so the rare ones are not listed", estimate.MostOutcomes)
	}
	if e.Excluded > 0 {
		s.note("%s is a conditional probability, and %d of %d runs fail its condition", subject, e.Excluded, e.Runs)
	}
	switch {
	case e.Answered:
	case math.IsInf(e.Upper, 1):
		s.note("%s has no upper bound, since no sample rules out a rare huge value; give --reward-bound, or use odds check", subject)
	case !finished || e.Unknown > 0:
	case q.Relation != "":
		s.note("%s is too close to call after %d runs; a smaller --precision or a larger --max-runs samples for longer", subject, e.Runs)
	default:
		s.note("for %s, %d runs did not reach the precision; a larger --max-runs samples for longer", subject, e.Runs)
	}
}

// WriteText writes the intervals, their confidence and the assumptions behind
// them. It leaves out the notes, and abridges a long list of outcomes.
func (s *Simulation) WriteText(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s; with confidence %s, all these intervals hold together\n", count(int(s.Runs), "run"), floatText(s.Confidence))
	var rows [][]string
	for _, result := range s.Results {
		text := intervalText(result.Quantity)
		if result.Holds != 0 {
			text = verdictWords[result.Holds] + "  " + text
		}
		rows = append(rows, []string{result.title(), text})
	}
	writeTable(&b, "", rows)
	if s.Unlisted != nil {
		s.writeOutcomes(&b)
	}
	if s.SampleMean != nil {
		fmt.Fprintf(&b, "sample mean %s (of the runs that returned; it has no interval)\n", strconv.FormatFloat(*s.SampleMean, 'g', 6, 64))
	}
	writeAssumptions(&b, s.Assumptions)
	_, err := io.WriteString(w, b.String())
	return err
}

func (s *Simulation) writeOutcomes(b *strings.Builder) {
	const longest, abridged, barWidth = 40, 20, 20
	shown, rest := s.Outcomes, s.Unlisted.Upper
	if len(shown) > longest {
		var hidden float64
		shown, hidden = likeliest(shown, abridged)
		shown = slices.DeleteFunc(shown, func(o Outcome) bool { // seen once
			if o.Lower == 0 {
				hidden = max(hidden, o.Upper)
			}
			return o.Lower == 0
		})
		rest = max(rest, hidden)
	}
	var tallest float64
	for _, outcome := range shown {
		tallest = max(tallest, outcome.Value)
	}
	var rows [][]string
	for _, outcome := range shown {
		bar := strings.Repeat("█", int(math.Round(outcome.Value/cmp.Or(tallest, 1)*barWidth)))
		rows = append(rows, []string{Escape(outcome.Outcome), intervalText(outcome.Quantity), bar})
	}
	writeTable(b, "  ", rows)
	others := "any other outcome"
	if hidden := len(s.Outcomes) - len(shown); hidden > 0 {
		others = fmt.Sprintf("each of %d more (--json lists them), and any other", hidden)
	}
	fmt.Fprintf(b, "%s: at most %s\n", others, roundOutward(rest, 3, +1))
}

// intervalText rounds outward, to about three digits of the width.
func intervalText(q Quantity) string {
	if q.Lower == q.Upper {
		return floatText(q.Lower)
	}
	digits := 4
	if width := q.Upper - q.Lower; width < q.Upper {
		digits = min(15, 3+int(math.Log10(q.Upper/width)))
	}
	return fmt.Sprintf("[%s, %s]", roundOutward(q.Lower, digits, -1), roundOutward(q.Upper, digits, +1))
}
