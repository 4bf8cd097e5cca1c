package odds

import (
	"encoding/csv"
	"fmt"
	"go/constant"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/odds/odds/internal/num/interval"
)

// Notes lists the notes of all rows, each once. One that is not in every row
// names the first point that has it.
func (t *Table) Notes() []string {
	const most = 20
	var notes []string
	first, counts := map[string]Point{}, map[string]int{}
	for _, row := range t.Runs {
		for _, note := range row.Notes {
			counts[note]++
			if counts[note] == 1 {
				notes, first[note] = append(notes, note), row.Constants
			}
		}
	}
	for i, note := range notes {
		if n := counts[note]; n == 1 && len(t.Runs) > 1 {
			notes[i] = fmt.Sprintf("with %s: %s", pointText(first[note]), note)
		} else if n < len(t.Runs) {
			notes[i] = fmt.Sprintf("with %s and %d more: %s", pointText(first[note]), n-1, note)
		}
	}
	if len(notes) > most {
		notes = append(notes[:most], fmt.Sprintf("--json has %d more notes", len(notes)-most))
	}
	if !t.Finished {
		notes = append(notes, strings.TrimSuffix("the sweep stopped after "+count(len(t.Runs), "run")+": "+t.Stopped, ": "))
	}
	return notes
}

// Assumptions lists the assumptions of all rows, each once.
func (t *Table) Assumptions() []string {
	var all []string
	for _, row := range t.Runs {
		all = appendNew(all, row.Assumptions...)
	}
	return all
}

// WriteText writes a column for each constant and property, with the largest
// and smallest numbers marked. With no property, each outcome has a row.
func (t *Table) WriteText(w io.Writer) error {
	if len(t.Runs) == 0 {
		return nil
	}
	header := t.constantNames()
	var marks [][]string
	var extremes [][]string
	for i, result := range t.Runs[0].Results {
		header, marks = append(header, result.title()), append(marks, make([]string, len(t.Runs)))
		extremes = slices.Concat(extremes, t.mark(i, "largest", marks[i]), t.mark(i, "smallest", marks[i]))
	}
	if t.Runs[0].sizeOnly {
		header = append(header, sizeColumns...)
	} else if len(marks) == 0 {
		header = append(header, "outcome", "probability")
	}
	rows := [][]string{header}
	for r, row := range t.Runs {
		var cells []string
		for _, c := range row.Constants {
			cells = append(cells, constantText(c.Value))
		}
		for i, result := range row.Results {
			cells = append(cells, row.resultText(result)+marks[i][r])
		}
		if len(marks) > 0 || row.sizeOnly {
			rows = append(rows, append(cells, row.sizeCells()...))
			continue
		}
		for _, outcome := range row.outcomeRows() {
			rows = append(rows, slices.Concat(cells, []string{Escape(outcome.Outcome), row.text(outcome.Quantity)}))
		}
	}
	var b strings.Builder
	writeTable(&b, "", rows)
	if len(extremes) > 0 {
		b.WriteString("\n")
		writeTable(&b, "", extremes)
	}
	for _, row := range t.Runs {
		row.writeDetails(&b, " with "+pointText(row.Constants))
	}
	writeAssumptions(&b, t.Assumptions())
	_, err := io.WriteString(w, b.String())
	return err
}

var sizeColumns = []string{"states", "transitions", "complete"}

func (r *Report) sizeCells() []string {
	if !r.sizeOnly {
		return nil
	}
	return []string{fmt.Sprint(r.States), fmt.Sprint(r.Transitions), fmt.Sprint(r.Complete)}
}

func (t *Table) constantNames() []string {
	var names []string
	for _, c := range t.Runs[0].Constants {
		names = append(names, c.Name)
	}
	return names
}

// outcomeRows lists the outcomes, and then what they leave out or add up to.
func (r *Report) outcomeRows() []Outcome {
	rows := slices.Clone(r.Outcomes)
	if r.Unexplored != nil {
		rows = append(rows, Outcome{Outcome: "(unexplored)", Quantity: *r.Unexplored})
	}
	return rows
}

// mark marks each row that may be the largest or the smallest in a column, and
// returns a line that names them. It is silent if it can rule out no row.
func (t *Table) mark(column int, word string, marks []string) [][]string {
	spans := make([]interval.Interval, len(t.Runs))
	for i, row := range t.Runs {
		result := row.Results[column]
		if !result.Numeric || result.Holds != 0 || result.Range != nil {
			return nil
		}
		spans[i] = result.span()
		if word == "smallest" {
			spans[i] = spans[i].Neg()
		}
	}
	floor := slices.MaxFunc(spans, func(a, b interval.Interval) int { return a.Lower.Cmp(b.Lower) }).Lower
	var candidates []int
	precise := true
	for i, s := range spans {
		if s.Upper.Cmp(floor) >= 0 {
			candidates, precise = append(candidates, i), precise && t.Runs[i].Answered && t.Runs[i].Complete
		}
	}
	if len(candidates) == len(spans) {
		return nil
	}
	if len(candidates) > 1 && !precise {
		word = "perhaps " + word
	}
	for _, i := range candidates {
		marks[i] += "  ← " + word
	}
	first := t.Runs[candidates[0]]
	where := "at " + pointText(first.Constants)
	if len(candidates) > 1 {
		where += fmt.Sprintf(" and %d more", len(candidates)-1)
	}
	return [][]string{{word, first.Results[column].title(), first.resultText(first.Results[column]), where}}
}

// WriteCSV writes the constants and, for each property, its value and bounds.
// Text that a spreadsheet would take for a formula or a date gets a leading
// apostrophe. The assumptions are left out.
func (t *Table) WriteCSV(w io.Writer) error {
	if len(t.Runs) == 0 {
		return nil
	}
	exact := slices.ContainsFunc(t.Runs, func(row Row) bool {
		return slices.ContainsFunc(row.Results, func(r Result) bool { return r.json().Exact != "" }) ||
			slices.ContainsFunc(row.Outcomes, func(o Outcome) bool { return o.Exact != nil })
	})
	header := t.constantNames()
	addColumns := func(title string) {
		header = append(header, csvText(title), csvText(title+" lower"), csvText(title+" upper"))
		if exact {
			header = append(header, csvText(title+" exact"))
		}
	}
	for _, result := range t.Runs[0].Results {
		addColumns(result.title())
	}
	if t.Runs[0].sizeOnly {
		header = append(header, sizeColumns...)
	} else if len(t.Runs[0].Results) == 0 {
		header = append(header, "outcome")
		addColumns("probability")
	}
	records := [][]string{header}
	for _, row := range t.Runs {
		var cells []string
		for _, c := range row.Constants {
			if c.Value.Kind() == constant.String {
				cells = append(cells, csvText(constant.StringVal(c.Value)))
			} else {
				cells = append(cells, decimalText(c.Value))
			}
		}
		for _, result := range row.Results {
			cells = append(cells, result.csvCells(exact)...)
		}
		if len(row.Results) > 0 || row.sizeOnly {
			records = append(records, append(cells, row.sizeCells()...))
			continue
		}
		for _, outcome := range row.outcomeRows() {
			records = append(records, slices.Concat(cells, []string{csvText(outcome.Outcome)}, Answer{Numeric: true, Quantity: outcome.Quantity}.csvCells(exact)))
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (a Answer) csvCells(exact bool) []string {
	cells := make([]string, 3)
	for i, x := range []float64{a.Value, a.Lower, a.Upper} {
		if a.Numeric {
			cells[i] = strings.Replace(floatText(x), "-inf", "'-inf", 1)
		}
	}
	if a.Holds != 0 {
		cells[0] = verdictWords[a.Holds]
	}
	if exact {
		cells = append(cells, csvText(a.json().Exact))
	}
	return cells
}

var (
	shortNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d+)?$`)
	notText     = regexp.MustCompile(`^(\s*[-=+@'\d]|\s)`)
)

func csvText(text string) string {
	if notText.MatchString(text) && !shortNumber.MatchString(text) {
		return "'" + text
	}
	return text
}
