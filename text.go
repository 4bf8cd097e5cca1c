package odds

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/outcome"
)

// WriteText writes the report for a reader: its size, the answers, and the
// assumptions behind them. It leaves out the notes, and abridges a long list of
// outcomes to the likeliest.
func (r *Report) WriteText(w io.Writer) error {
	var b strings.Builder
	extent := "partial"
	if r.Complete {
		extent = "complete"
	}
	if r.Chains > 1 {
		extent += fmt.Sprintf(" (the largest of %d chains)", r.Chains)
	}
	fmt.Fprintf(&b, "%s, %s, %s\n", count(r.States, "state"), count(r.Transitions, "transition"), extent)
	var rows [][]string
	for _, result := range r.Results {
		rows = append(rows, []string{result.title(), r.resultText(result)})
	}
	writeTable(&b, "", rows)
	r.writeHistogram(&b)
	r.writeSummary(&b)
	r.writeDetails(&b, "")
	for _, name := range r.Files {
		fmt.Fprintf(&b, "wrote %s\n", Escape(name))
	}
	rows = nil
	const longestLegend = 80
	for _, entry := range r.Legend[:min(len(r.Legend), longestLegend)] {
		rows = append(rows, []string{entry.Exported, Escape(entry.Meaning)})
	}
	writeTable(&b, "  ", rows)
	if len(r.Legend) > longestLegend {
		fmt.Fprintf(&b, "  ... and %d more, which the files list\n", len(r.Legend)-longestLegend)
	}
	if r.Command != "" {
		fmt.Fprintf(&b, "load with: %s\n", r.Command)
	}
	writeAssumptions(&b, r.Assumptions)
	_, err := io.WriteString(w, b.String())
	return err
}

func writeAssumptions(b *strings.Builder, assumptions []string) {
	for _, assumption := range assumptions {
		fmt.Fprintf(b, "assuming %s\n", Escape(assumption))
	}
}

// Escape makes text safe to show on one line of a terminal. Text that is empty,
// or has a space at either end or a character that does not print, comes back
// as a Go string literal, and any other unchanged.
func Escape(text string) string {
	return outcome.Escape(text)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (r Result) title() string {
	if r.Name != "" {
		return strconv.QuoteToGraphic(r.Name) + ": " + Escape(r.Property)
	}
	return Escape(r.Property)
}

var verdictWords = map[logic.Verdict]string{logic.Holds: "true", logic.Fails: "false", logic.Undecided: "undecided"}

func (r *Report) resultText(result Result) string {
	if result.Range != nil {
		return fmt.Sprintf("from %s to %s", r.text(result.Range[0]), r.text(result.Range[1]))
	}
	return r.answerText(result.Answer)
}

func (r *Report) answerText(a Answer) string {
	switch {
	case !a.Numeric:
		return cmp.Or(verdictWords[a.Holds], "no value")
	case a.Holds == 0:
		return r.text(a.Quantity)
	case a.Exact != nil:
		return fmt.Sprintf("%s  (%s)", verdictWords[a.Holds], a.Exact.RatString())
	}
	return fmt.Sprintf("%s  (%s)", verdictWords[a.Holds], r.decimal(a.Quantity))
}

func (r *Report) writeSummary(b *strings.Builder) {
	s := r.Summary
	if s == nil {
		return
	}
	if s.Conditional {
		b.WriteString("of the runs that return:\n")
	}
	writeTable(b, "", [][]string{{"mean", r.text(s.Mean)}, {"variance", r.text(s.Variance)}, {"quantiles", r.quantileText()}})
}

func (r *Report) quantileText() string {
	var quantiles []string
	for _, q := range r.Summary.Quantiles {
		name := cmp.Or(map[float64]string{0: "min", 0.5: "median", 1: "max"}[q.Level], fmt.Sprintf("%.0f%%", 100*q.Level))
		quantiles = append(quantiles, name+" "+r.decimal(q.Quantity))
	}
	return strings.Join(quantiles, ", ")
}

// writeDetails writes printed states and witnesses. Each title ends in suffix.
func (r *Report) writeDetails(b *strings.Builder, suffix string) {
	for _, result := range r.Results {
		for _, printed := range result.Printed {
			fmt.Fprintf(b, "\n%s%s\n", result.title(), suffix)
			var rows [][]string
			for _, state := range printed {
				rows = append(rows, []string{strconv.Itoa(state.State), strings.Join(state.Facts, ", "), r.answerText(state.Answer)})
			}
			writeTable(b, "  ", rows)
		}
		for _, witness := range result.Witnesses {
			relation := "that satisfies the path of "
			if witness.Violates {
				relation = "that violates the path of "
			}
			r.writeWitness(b, relation+result.title()+suffix, witness)
		}
	}
	for _, outcome := range r.Outcomes {
		for _, witness := range outcome.Witnesses {
			r.writeWitness(b, "to "+Escape(outcome.Outcome)+suffix, witness)
		}
	}
}

func (r *Report) writeWitness(b *strings.Builder, title string, w Witness) {
	fmt.Fprintf(b, "\nwitness %s, probability %s\n", title, r.text(w.Probability))
	writeTable(b, "  ", w.rows())
	if w.Command != "" {
		fmt.Fprintf(b, "  %s\n", w.Command)
	}
}

func (w Witness) rows() [][]string {
	var rows [][]string
	for _, draw := range w.Draws {
		rows = append(rows, []string{Escape(draw.Where), draw.Value})
	}
	for _, step := range w.Steps {
		rows = append(rows, step.row())
	}
	return endsOf(rows)
}

// endsOf leaves out the middle of a long path.
func endsOf(rows [][]string) [][]string {
	const longest, end = 40, 15
	if len(rows) <= longest {
		return rows
	}
	return slices.Concat(rows[:end], [][]string{{fmt.Sprintf("... %d more", len(rows)-2*end)}}, rows[len(rows)-end:])
}

func (r *Report) writeHistogram(b *strings.Builder) {
	const longest, abridged, barWidth = 40, 20, 20
	shown, rest := r.Outcomes, 0.0
	if len(shown) > longest {
		shown, rest = likeliest(shown, abridged)
	}
	tallest := math.SmallestNonzeroFloat64
	for _, outcome := range shown {
		tallest = max(tallest, outcome.Lower)
	}
	var rows [][]string
	for _, outcome := range shown {
		bar := strings.Repeat("█", int(math.Round(outcome.Lower/tallest*barWidth)))
		rows = append(rows, []string{Escape(outcome.Outcome), r.text(outcome.Quantity), bar})
	}
	writeTable(b, "  ", rows)
	if hidden := len(r.Outcomes) - len(shown); hidden > 0 {
		fmt.Fprintf(b, "  ... and %d more, none above %s; --json lists all\n", hidden, roundOutward(rest, r.digits(), +1))
	}
	if r.Unexplored != nil {
		fmt.Fprintf(b, "unexplored: %s\n", r.decimal(*r.Unexplored))
	}
}

// likeliest keeps n outcomes, in their order, and bounds each of the others.
func likeliest(outcomes []Outcome, n int) (kept []Outcome, bound float64) {
	// Equal probabilities differ in their last bits, which must not rank them.
	rank := func(i int) float32 { return float32(outcomes[i].Lower) }
	order := make([]int, len(outcomes))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(rank(b), rank(a)), a-b) })
	slices.Sort(order[:n])
	for _, i := range order[:n] {
		kept = append(kept, outcomes[i])
	}
	for _, i := range order[n:] {
		bound = max(bound, outcomes[i].Upper)
	}
	return kept, bound
}

// writeTable aligns columns. A very long cell overflows, and widens no other row.
func writeTable(b *strings.Builder, indent string, rows [][]string) {
	const widest = 72
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			if width := utf8.RuneCountInString(cell); width <= widest {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			line += fmt.Sprintf("%-*s  ", widths[i], cell)
		}
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}
