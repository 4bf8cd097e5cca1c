package mbt

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/odds/odds/internal/report/junit"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt/internal/event"
)

// String writes the rule, the test that breaks it, and how often it does.
func (f Finding) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "broken %s\n", f.Rule)
	event.WriteSteps(&b, f.Steps)
	event.Indented(&b, "  ", f.Message)
	event.Indented(&b, "  ", f.Stack)
	for _, steps := range f.Suspects {
		b.WriteString("  or the cause was this test:\n")
		event.WriteSteps(&b, steps)
	}
	var facts []string
	if f.Count > 1 {
		facts = append(facts, "seen "+show.Count(f.Count, "time"))
	}
	if f.Original > len(f.Steps) {
		facts = append(facts, "shrunk from "+show.Count(f.Original, "step"))
	}
	if f.Repeats > 0 {
		facts = append(facts, fmt.Sprintf("recurs in %d of %s", f.Recurred, show.Count(f.Repeats, "repeat")))
	}
	if f.File != "" {
		facts = append(facts, "saved as "+f.File)
	}
	event.Indented(&b, "  ", strings.Join(facts, "; "))
	return b.String()
}

func (r Ratio) of(noun string) string {
	if r.Total == 0 {
		return show.Count(r.Covered, noun)
	}
	return fmt.Sprintf("%d of %s", r.Covered, show.Count(r.Total, noun))
}

// String writes the counts, and what is missing.
func (c Coverage) String() string {
	text := "covered "
	if c.States != (Ratio{}) {
		text += fmt.Sprintf("%s, %s, ", c.States.of("state"), c.Transitions.of("transition"))
	}
	text += fmt.Sprintf("%s and %s\n", c.Inputs.of("input"), c.Outputs.of("output"))
	unreached := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Labels)), func(name string) bool { return c.Labels[name] > 0 })
	for i, list := range [][]string{c.Unsent, c.Unseen, unreached} {
		if len(list) > 0 {
			text += [...]string{"never sent: ", "allowed but never seen: ", "labels never reached: "}[i] + show.Printable(event.JoinFew(list)) + "\n"
		}
	}
	return text
}

// gaps says what a pass says nothing about.
func (c Coverage) gaps() string {
	var gaps []string
	if len(c.Absent) > 0 {
		gaps = append(gaps, "never saw "+show.Printable(event.JoinFew(c.Absent)))
	}
	if len(c.Dead) > 0 {
		gaps = append(gaps, "never sent "+event.JoinFew(c.Dead)+", which no state enables")
	}
	return strings.Join(gaps, ", and ")
}

// String writes the verdict, the findings and the coverage.
func (r *Result) String() string {
	var b strings.Builder
	verdict := string(r.Verdict)
	if gaps := r.Coverage.gaps(); r.Verdict == Pass && gaps != "" {
		verdict += ", but " + gaps + ","
	}
	fmt.Fprintf(&b, "%s: %s after %s, %s, seed %d\n", show.Printable(r.Model), verdict, show.Count(r.Tests, "test"), show.Count(r.Steps, "step"), r.Seed)
	for _, f := range r.Findings {
		b.WriteString(f.String())
	}
	if r.Reached != nil {
		b.WriteString("the goal was reached\n")
		event.WriteSteps(&b, r.Reached)
	}
	b.WriteString(r.inconclusiveText() + r.Coverage.String())
	if r.Overlaps > 0 {
		fmt.Fprintf(&b, "%s began while another ran\n", show.Count(r.Overlaps, "call"))
	}
	if r.ErrorRate > 0 && r.finding(ruleFrequency) == nil {
		fmt.Fprintf(&b, "no frequency departs from the weights, at an error rate of %g\n", r.ErrorRate)
	}
	for _, note := range r.Notes {
		event.Indented(&b, "note: ", note)
	}
	return b.String()
}

// inconclusiveText says what keeps the run from a verdict.
func (r *Result) inconclusiveText() string {
	var b strings.Builder
	if r.Inconclusive > 0 {
		fmt.Fprintf(&b, "%s had no verdict\n", show.Count(r.Inconclusive, "test"))
	}
	event.Indented(&b, "  ", strings.Join(r.Causes, "\n"))
	event.Indented(&b, "missed: ", strings.Join(r.Missed, "\n"))
	return b.String()
}

// WriteJUnit writes JUnit XML, with a case for the run and one for each finding. A broken
// Should, and a goal that was missed, are skipped cases.
func (r *Result) WriteJUnit(w io.Writer) error {
	whole := junit.Case{Name: "the run"}
	if problem := (&junit.Problem{Message: string(Inconclusive), Detail: r.inconclusiveText()}); r.Inconclusive > 0 {
		whole.Error = problem
	} else if len(r.Missed) > 0 {
		whole.Skipped = problem
	}
	suite := junit.Suite{Name: r.Model, Elapsed: time.Duration(r.Seconds * float64(time.Second)), Cases: []junit.Case{whole}, Output: r.String()}
	for _, f := range r.Findings {
		c, problem := junit.Case{Name: f.Name}, &junit.Problem{Message: "broken " + f.Rule.String(), Detail: f.String()}
		if f.Level == Must {
			c.Failure = problem
		} else {
			c.Skipped = problem
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite.Write(w)
}
