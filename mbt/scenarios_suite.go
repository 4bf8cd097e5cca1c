package mbt

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/show"
)

// A Suite is what [Model.Scenarios] chose, and what that covers. In JSON it is a file
// for [Model.ReadScenarios], where each scenario also has its probability in a random test.
type Suite struct {
	Scenarios []Scenario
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
		Scenario
		annotation
	}
	rest := struct {
		heading
		Scenarios []annotated `json:"scenarios"`
		report.Coverage
	}{scenarioFormat.heading(s.model), []annotated{}, s.Coverage}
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
		writeSteps(&b, trimAllowed(one.Steps))
	}
	b.WriteString(report.CoverageText(s.Coverage, len(s.Scenarios)))
	_, err := io.WriteString(w, b.String())
	return err
}

// trimAllowed keeps the allowed replies only where the steps do not show them all.
func trimAllowed(steps []Step) []Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		next := slices.IndexFunc(steps[i+1:], func(s Step) bool { return s.Kind != Hidden })
		answered := next >= 0 && steps[i+1+next].Kind == Output
		sole := len(step.Allowed) == 1 && (step.Kind == Output || step.Allowed[0].Action == Silence)
		if step.Kind == Hidden || step.Kind == Input && answered || sole {
			steps[i].Allowed = nil
		}
	}
	return steps
}

// ReadScenarios reads the JSON of a [Suite], or any object of the form
//
//	{"scenarios": [{"name": "optional", "steps": [{"action": "put", "params": {"n": 1}}]}]}
func (m *Model[S]) ReadScenarios(file string) ([]Scenario, error) { return m.readScenarioFile(file) }

func (d *definition) readScenarioFile(file string) ([]Scenario, error) {
	var f struct {
		heading
		Scenarios []Scenario `json:"scenarios"`
	}
	if err := readFile(file, scenarioFormat, &f); err != nil {
		return nil, err
	}
	if f.Model != "" && f.Model != d.name {
		return nil, fmt.Errorf("%s has scenarios of the model %q, not of %q", file, f.Model, d.name)
	}
	if len(f.Scenarios) == 0 {
		return nil, fmt.Errorf(`%s has no "scenarios"`, file)
	}
	for i, one := range f.Scenarios {
		if one.Steps == nil {
			return nil, fmt.Errorf(`%s: scenario %d has no "steps"`, file, i+1)
		}
		if _, err := d.resolve(one.Steps); err != nil {
			return nil, fmt.Errorf("%s: scenario %d, %w", file, i+1, err)
		}
	}
	return f.Scenarios, nil
}
