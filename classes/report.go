package classes

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/odds/odds/internal/report/junit"
	"github.com/odds/odds/internal/show"
)

// The most that the text of a report shows.
const maxFindings, maxExcerpt = 10, 300

// A Report holds what Run found. It marshals to the JSON that the command prints.
type Report struct {
	Rows int `json:"rows"` // of the primary array
	// Tests counts the inputs of the rows. Runs also counts those that went into
	// minimising and repeating findings, and into probing neighbours.
	Tests int `json:"tests"`
	Runs  int `json:"runs"`
	// Complete means that every row passed or has a finding. If not, Notes say why.
	Complete bool `json:"complete"`
	// Findings has at most one for each row.
	Findings []Finding `json:"findings"`
	// Indistinct is looked for only if every row passes. Notes mention it too.
	Indistinct []Neighbours `json:"indistinct"`
	Notes      []string     `json:"notes"`
	// Assumptions are those of a Distribution; see [odds.Report].
	Assumptions []string `json:"assumptions"`

	name     string
	verdicts []verdict
	elapsed  time.Duration
}

// A Finding is two inputs from the same classes whose outputs are not equivalent.
type Finding struct {
	Row     int    `json:"row"` // from 1
	Classes string `json:"classes"`
	// Unstable means that the program disagrees with itself: A and B have the same input.
	Unstable bool `json:"unstable"`
	// Differing names the parameters in which the inputs differ.
	Differing []string    `json:"differing"`
	A         Observation `json:"a"`
	B         Observation `json:"b"`
}

// An Observation is one run.
type Observation struct {
	Input  Input  `json:"input"`
	Output Output `json:"output"`
	// Command repeats the run in a POSIX shell. A Func has none.
	Command string `json:"command,omitempty"`
}

func newReport(name string, verdicts []verdict) *Report {
	r := &Report{
		Rows: len(verdicts), Complete: true, name: name, verdicts: verdicts,
		Findings: []Finding{}, Indistinct: []Neighbours{}, Notes: []string{}, Assumptions: []string{},
	}
	for _, v := range verdicts {
		r.Complete = r.Complete && v.first != nil
		if v.finding != nil {
			r.Findings = append(r.Findings, *v.finding)
		} else if v.undecided != "" {
			r.Notes = append(r.Notes, fmt.Sprintf("row %d (%s) is undecided: %s", v.row.number, v.row, v.undecided))
		}
	}
	return r
}

// WriteText writes the first ten findings, the assumptions and the totals. It leaves out the notes.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, f := range r.Findings[:min(maxFindings, len(r.Findings))] {
		fmt.Fprintf(&text, "row %d: %s\n%s\n", f.Row, f.Classes, f.describe())
	}
	if more := len(r.Findings) - maxFindings; more > 0 {
		fmt.Fprintf(&text, "... and %d more, which --json and --junit list\n", more)
	}
	for _, assumption := range r.Assumptions {
		fmt.Fprintln(&text, "assuming", assumption)
	}
	open := 0
	for _, v := range r.verdicts {
		if v.first == nil {
			open++
		}
	}
	fmt.Fprintf(&text, "%d tests in %d rows: %d passed, %d failed", r.Tests, r.Rows, r.Rows-open-len(r.Findings), len(r.Findings))
	if open > 0 {
		fmt.Fprintf(&text, ", %d undecided", open)
	}
	_, err := fmt.Fprintln(w, text.String())
	return err
}

// WriteJUnit writes JUnit XML, with a test case for each row.
func (r *Report) WriteJUnit(w io.Writer) error {
	suite := junit.Suite{Name: r.name, Elapsed: r.elapsed, Output: strings.Join(r.Notes, "\n")}
	for _, assumption := range r.Assumptions {
		suite.Output += "\nassuming " + assumption
	}
	for _, v := range r.verdicts {
		c := junit.Case{Name: v.row.String()}
		switch {
		case v.finding != nil:
			c.Failure = &junit.Problem{Message: v.finding.message(), Detail: v.finding.describe()}
		case v.undecided != "":
			c.Error = &junit.Problem{Message: v.undecided}
		case v.first == nil:
			c.Skipped = &junit.Problem{Message: "interrupted"}
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite.Write(w)
}

func (f Finding) message() string {
	if f.Unstable {
		return "The program disagrees with itself: one input gave two outputs."
	}
	return fmt.Sprintf("Either the code or the classes are wrong: these inputs differ only in %s.", strings.Join(f.Differing, ", "))
}

func (f Finding) describe() string {
	if f.A.Output.Text == f.B.Output.Text && f.A.Output.Detail != f.B.Output.Detail {
		f.A.Output.Text = cmp.Or(f.A.Output.Detail, f.A.Output.Text)
		f.B.Output.Text = cmp.Or(f.B.Output.Detail, f.B.Output.Text)
	}
	a, b := f.A.Output.Text, f.B.Output.Text
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	from := 0
	if common > maxExcerpt/2 && a != b {
		from = common - maxExcerpt/4
	}
	return "  " + f.message() + "\n" + f.A.describe(from) + f.B.describe(from)
}

// describe shows a long output from the byte at from.
func (o Observation) describe(from int) string {
	var text strings.Builder
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&text, "  %-8s%s\n", name, value)
		}
	}
	field("input", o.Input.String())
	if o.Output.Text != "" || o.Output.Ending == "" {
		field("output", excerpt(o.Output.Text, from))
	}
	if o.Output.Ending != "" {
		field("ending", show.Escape(o.Output.Ending))
	}
	if o.Output.Stderr != "" {
		field("stderr", excerpt(o.Output.Stderr, 0))
	}
	field("repeat", o.Command)
	return text.String()
}

// excerpt quotes text, so that a difference in white space shows.
func excerpt(text string, from int) string {
	boundary := func(at int) int {
		for back := 1; back < utf8.UTFMax && 0 < at && at < len(text) && !utf8.RuneStart(text[at]); back++ {
			at--
		}
		return min(at, len(text))
	}
	start, end := boundary(from), boundary(from+maxExcerpt)
	quoted := strconv.Quote(text[start:end])
	if end-start < len(text) {
		quoted += fmt.Sprintf(" (bytes %d to %d of %d)", start, end, len(text))
	}
	return quoted
}
