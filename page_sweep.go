package odds

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/internal/report/html"
)

func (t *Table) tableSection() html.Section {
	first, section := t.Runs[0], html.Section{Title: "Answers"}
	table := html.Table{Header: t.constantNames()}
	var extremes html.Table
	results, _ := abridged(first.Results, mostFindings, "answer")
	for i, result := range results {
		table.Header = append(table.Header, result.title())
		marks := make([]string, len(t.Runs))
		for _, line := range slices.Concat(t.mark(i, "largest", marks), t.mark(i, "smallest", marks)) {
			extremes.Rows = append(extremes.Rows, append([]html.Cell{{Text: line[0]}}, html.Code(line[1:]...)...))
		}
	}
	if first.sizeOnly {
		table.Header = append(table.Header, sizeColumns...)
	} else if len(results) == 0 {
		table.Header = append(table.Header, "outcome", "probability")
	}
	for _, row := range t.Runs {
		if len(table.Rows) > mostRows {
			break
		}
		var cells []html.Cell
		for _, c := range row.Constants {
			cells = append(cells, html.Code(constantText(c.Value))...)
		}
		for _, result := range row.Results[:len(results)] {
			cells = append(cells, html.Cell{Text: row.resultText(result.brief()), Tone: verdictTones[result.Holds], Code: true})
		}
		if len(results) > 0 || row.sizeOnly {
			table.Rows = append(table.Rows, append(cells, html.Code(row.sizeCells()...)...))
			continue
		}
		outcomes := row.outcomeRows()
		for _, o := range outcomes[:min(len(outcomes), mostRows+1)] {
			table.Rows = append(table.Rows, slices.Concat(cells, html.Code(Escape(o.Outcome), row.text(o.brief()))))
		}
	}
	if len(extremes.Rows) > 0 {
		section.Parts = append(section.Parts, extremes)
	}
	var remark []html.Part
	table.Rows, remark = abridged(table.Rows, mostRows, "row")
	section.Parts = slices.Concat(section.Parts, []html.Part{table}, remark)
	return section
}

// A measure is a number that a run of a sweep may have.
type measure struct {
	name string
	of   func(*Report) (Quantity, bool)
}

// measures are the properties or, with none, the mean and the first few outcomes.
func (t *Table) measures() (measures []measure) {
	first := t.Runs[0]
	for i, result := range first.Results {
		measures = append(measures, measure{result.title(), func(r *Report) (Quantity, bool) {
			return r.Results[i].Quantity, r.Results[i].Numeric && r.Results[i].Range == nil
		}})
	}
	if first.sizeOnly {
		return []measure{{"states", func(r *Report) (Quantity, bool) {
			return Quantity{Lower: float64(r.States), Upper: float64(r.States)}, r.Complete
		}}}
	}
	if len(measures) > 0 {
		return measures
	}
	if first.Summary != nil {
		measures = append(measures, measure{"the mean of the results returned", func(r *Report) (Quantity, bool) {
			return cmp.Or(r.Summary, new(Summary)).Mean, r.Summary != nil
		}})
	}
	var names []string
	for _, row := range t.Runs {
		for _, o := range row.Outcomes {
			names = appendNew(names, o.Outcome)
			if len(names) > mostPlots && len(measures) > 0 {
				return measures
			} else if len(names) > mostPlots {
				break
			}
		}
	}
	for _, name := range names[:min(len(names), mostPlots)] {
		measures = append(measures, measure{"the probability of " + Escape(name), func(r *Report) (Quantity, bool) {
			if i := slices.IndexFunc(r.Outcomes, func(o Outcome) bool { return o.Outcome == name }); i >= 0 {
				return r.Outcomes[i].Quantity, true
			}
			return Quantity{Upper: cmp.Or(r.Unexplored, new(Quantity)).Upper}, true
		}})
	}
	return measures
}

// plotSection plots against the constant that takes the most values, with a
// series for each value of the others.
func (t *Table) plotSection() html.Section {
	const mostPoints = 400
	section, axis := html.Section{Title: "Sweep"}, -1
	distinct := make([]int, len(t.Runs[0].Constants))
	for i := range distinct {
		seen := map[string]bool{}
		for _, row := range t.Runs {
			seen[row.Constants[i].Value.ExactString()] = true
		}
		distinct[i] = len(seen)
		if len(seen) > 1 && (axis < 0 || len(seen) > distinct[axis]) {
			axis = i
		}
	}
	if axis < 0 {
		return section
	}
	var names []string
	rows := map[string][]Row{}
	for _, row := range t.Runs {
		var others Point
		for i, c := range row.Constants {
			if i != axis && distinct[i] > 1 {
				others = append(others, c)
			}
		}
		name := pointText(others)
		if rows[name] == nil {
			names = append(names, name)
		}
		rows[name] = append(rows[name], row)
	}
	var leads []string
	if len(names) > html.MostSeries {
		leads, names = append(leads, fmt.Sprintf("Of %d series, the first %d are drawn.", len(names), html.MostSeries)), names[:html.MostSeries]
	}
	stride := (distinct[axis] + mostPoints - 1) / mostPoints
	if stride > 1 {
		leads = append(leads, fmt.Sprintf("One run in %d is drawn.", stride))
	}
	for _, m := range t.measures() {
		plot := html.Plot{Title: m.name, X: html.Axis{Name: t.Runs[0].Constants[axis].Name}}
		for _, name := range names {
			if points := m.points(rows[name], axis, stride); len(points) > 0 {
				plot.Series = append(plot.Series, html.Series{Name: name, Points: points})
			}
		}
		plot.Y.Log = spansDecades(plot.Series)
		if len(plot.Series) > 0 && len(section.Parts) < mostPlots {
			section.Parts = append(section.Parts, plot)
		}
	}
	section.Lead = strings.Join(append(leads, "The lines only join the runs. A band is the room between bounds."), " ")
	return section
}

func (m measure) points(rows []Row, axis, stride int) (points []html.Point) {
	for i := 0; i < len(rows); i += stride {
		if q, ok := m.of(rows[i].Report); ok {
			x, _ := ratOf(rows[i].Constants[axis].Value).Float64()
			points = append(points, html.Point{X: x, Lower: q.Lower, Upper: q.Upper, Text: rows[i].decimal(q) + " at " + pointText(rows[i].Constants)})
		}
	}
	slices.SortStableFunc(points, func(a, b html.Point) int { return cmp.Compare(a.X, b.X) })
	return points
}

// spansDecades reports whether a logarithmic axis would show more.
func spansDecades(series []html.Series) bool {
	var values []float64
	for _, s := range series {
		for _, p := range s.Points {
			values = append(values, p.Upper)
		}
	}
	return len(values) > 0 && slices.Max(values) > 1000*slices.Min(values)
}
