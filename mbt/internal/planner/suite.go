package planner

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
	"github.com/odds/odds/mbt/internal/stored"
)

// A Suite is what [Choose] chose, and what that covers. In JSON it is a file
// for [Read], where each scenario also has its probability in a random test.
type Suite struct {
	Scenarios []event.Scenario
	report.Coverage

	model       string
	annotations []annotation // by scenario
}

type annotation struct {
	Probability *report.Probability `json:"probability,omitempty"`
	Exact       string              `json:"exact,omitempty"`
	Covers      []string            `json:"covers,omitempty"`
}

// annotation returns nothing once the caller has added or removed scenarios.
func (s *Suite) annotation(i int) annotation {
	if len(s.annotations) != len(s.Scenarios) {
		return annotation{}
	}
	return s.annotations[i]
}

// MarshalJSON writes the scenarios and the coverage as one object, with a version.
func (s *Suite) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := s.WriteJSON(&text)
	return text.Bytes(), err
}

// WriteJSON writes the same on one line, without holding all of it in memory.
func (s *Suite) WriteJSON(w io.Writer) error {
	type annotated struct {
		event.Scenario
		annotation
	}
	rest := struct {
		stored.Heading
		Scenarios []annotated `json:"scenarios"`
		report.Coverage
	}{stored.Scenarios.Heading(s.model), []annotated{}, s.Coverage}
	return report.WriteJSON(w, rest, len(s.Scenarios), func(i int) annotated { return annotated{s.Scenarios[i], s.annotation(i)} })
}

// WriteText writes the scenarios for a reader, and then what they cover.
func (s *Suite) WriteText(w io.Writer) error {
	var b strings.Builder
	for i, one := range s.Scenarios {
		if err := report.Spill(w, &b); err != nil {
			return err
		}
		fmt.Fprintf(&b, "scenario %d: %s", i+1, show.Count(len(one.Steps), "step"))
		if r := s.annotation(i); r.Covers != nil {
			fmt.Fprintf(&b, ", probability %s, covers %q", r.Probability, r.Covers)
		} else if r.Probability != nil {
			fmt.Fprintf(&b, ", probability %s", r.Probability)
		}
		b.WriteString("\n")
		event.WriteSteps(&b, trimAllowed(one.Steps))
	}
	b.WriteString(report.CoverageText(s.Coverage, len(s.Scenarios)))
	_, err := io.WriteString(w, b.String())
	return err
}

// trimAllowed keeps the allowed replies only where the steps do not show them all.
func trimAllowed(steps []event.Step) []event.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		next := slices.IndexFunc(steps[i+1:], func(s event.Step) bool { return s.Kind != event.Hidden })
		answered := next >= 0 && steps[i+1+next].Kind == event.Output
		sole := len(step.Allowed) == 1 && (step.Kind == event.Output || step.Allowed[0].Action == event.Silence)
		if step.Kind == event.Hidden || step.Kind == event.Input && answered || sole {
			steps[i].Allowed = nil
		}
	}
	return steps
}

// Read reads a file of scenarios, and checks that they are made of the events of a model.
func Read(d *spec.Definition, file string) ([]event.Scenario, error) {
	var f struct {
		stored.Heading
		Scenarios []event.Scenario `json:"scenarios"`
	}
	if err := stored.Read(file, stored.Scenarios, &f); err != nil {
		return nil, err
	}
	if f.Model != "" && f.Model != d.Name {
		return nil, fmt.Errorf("%s has scenarios of the model %q, not of %q", file, f.Model, d.Name)
	}
	if len(f.Scenarios) == 0 {
		return nil, fmt.Errorf(`%s has no "scenarios"`, file)
	}
	for i, one := range f.Scenarios {
		if one.Steps == nil {
			return nil, fmt.Errorf(`%s: scenario %d has no "steps"`, file, i+1)
		}
		if _, err := d.Resolve(one.Steps); err != nil {
			return nil, fmt.Errorf("%s: scenario %d, %w", file, i+1, err)
		}
	}
	return f.Scenarios, nil
}
