package odds

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/report/html"
	"github.com/odds/odds/internal/sys/textfile"
	"github.com/odds/odds/internal/target/sites"
	"github.com/odds/odds/label"
)

// briefly solves for a figure of the page, as a fraction if that was asked for and is cheap.
func (e *exploration) briefly(solve func(dtmc.Options) (dtmc.Value, error)) Quantity {
	const cheapStates = 2000
	if e.Exact && e.graph.Len() <= cheapStates {
		if value, err := solve(e.solver(true)); err == nil {
			return e.quantity(value).brief()
		}
	}
	value, _ := solve(e.solver(false)) // the bounds are true all the same
	return e.quantity(value).brief()
}

func (e *exploration) sourceSection(ctx context.Context, log *sites.Log) html.Section {
	const mostLines = 60
	section := html.Section{Title: "Source", Narrow: true, Lead: "P is the probability that a run draws on the line at least once."}
	var paid dtmc.Reward
	paid.Edge, paid.Amounts = e.graph.Payments(len(e.view.rewards))
	reach := func(line int) Quantity {
		return e.briefly(func(options dtmc.Options) (dtmc.Value, error) {
			return log.Reach(ctx, line, e.model.Chain, paid, options)
		})
	}
	report, unlisted := e.emptyReport(), reach(sites.Unlisted)
	var files []string
	notes := map[string]map[int]string{}
	for i, line := range log.Lines[:min(len(log.Lines), mostLines)] {
		if notes[line.File] == nil {
			notes[line.File], files = map[int]string{}, append(files, line.File)
		}
		notes[line.File][line.Number] = probabilityText(report.text(reach(i)))
	}
	for _, file := range files {
		text := log.Listings[file]
		if file == "CALL" {
			text = e.target.(*goTarget).config.Call
		}
		section.Parts = append(section.Parts, excerpt(file, text, notes[file]))
	}
	switch more := len(log.Lines) - mostLines; {
	case more > 0:
		section.Parts = append(section.Parts, html.Text(fmt.Sprintf("Of the lines that draw, %d more have no figure here.", more)))
	case len(files) > 0 && unlisted.Upper == 0:
		section.Parts = append(section.Parts, html.Text("No run draws on any other line."))
	case len(files) > 0 && unlisted.Upper >= 1:
		section.Parts = append(section.Parts, html.Text("Other lines may draw too."))
	case len(files) > 0:
		section.Parts = append(section.Parts, html.Text("For any other line, it is at most "+roundOutward(unlisted.Upper, 3, +1)+"."))
	}
	return section
}

func probabilityText(number string) string {
	if strings.HasPrefix(number, "[") {
		return "P in " + number
	}
	return "P = " + number
}

// excerpt shows the declaration around each line that has a note, or the nearby part of a long one.
func excerpt(name, text string, notes map[int]string) html.Source {
	const around, longestDeclaration = 4, 48
	source, numbers := html.Source{Name: name}, slices.Sorted(maps.Keys(notes))
	if text == "" {
		source.Name += " (its text is not to be had, or has changed)"
		for _, number := range numbers {
			source.Lines = append(source.Lines, html.Line{Number: number, Note: notes[number]})
		}
		return source
	}
	lines, declarations := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n"), declarationLines(text)
	next := 0 // the first line that is not yet shown
	for _, number := range numbers {
		first, last := number-around, number+around
		for _, d := range declarations {
			if d[0] <= number && number <= d[1] {
				first, last = max(first, d[0]), min(last, d[1])
				if d[1]-d[0] < longestDeclaration {
					first, last = d[0], d[1]
				}
			}
		}
		if next > 0 && first <= next+1 {
			first = next
		} else if next > 0 {
			source.Lines = append(source.Lines, html.Line{})
		}
		for next = max(first, 1); next <= min(last, len(lines)); next++ {
			source.Lines = append(source.Lines, html.Line{Number: next, Text: strings.TrimSuffix(lines[next-1], "\r"), Note: notes[next]})
		}
	}
	return source
}

// declarationLines returns the first and last line of each declaration, with its comment.
func declarationLines(text string) (spans [][2]int) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for _, declaration := range file.Decls {
		start := declaration.Pos()
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Doc != nil {
			start = function.Doc.Pos()
		}
		spans = append(spans, [2]int{files.PositionFor(start, false).Line, files.PositionFor(declaration.End(), false).Line})
	}
	return spans
}

// modelSection shows a model's text. It has no draws, so the figures are for its labels.
func (e *exploration) modelSection(ctx context.Context) html.Section {
	const mostLabels, mostLines = 40, 300
	section, report := html.Section{Title: "Model", Narrow: true}, e.emptyReport()
	bars := html.Bars{Full: 1}
	for _, name := range e.system.Labels() {
		if len(bars.Bars) == mostLabels || ctx.Err() != nil {
			break
		}
		if states := e.statesWith(name); name != label.Deadlock || states.Count() > 0 {
			q := e.briefly(func(options dtmc.Options) (dtmc.Value, error) {
				value, err := e.model.Chain.Until(ctx, e.model.Initial, label.NewSet(e.graph.Len()).Not(), states, options)
				if err != nil {
					value = dtmc.Value{Interval: dtmc.Interval{Upper: 1}}
				}
				return value, err
			})
			bars.Bars = append(bars.Bars, html.Bar{Label: fmt.Sprintf("%q", name), Value: report.text(q), Lower: q.Lower, Upper: q.Upper})
		}
	}
	if len(bars.Bars) > 0 {
		section.Lead, section.Parts = "The probability that a run ever comes to each label", []html.Part{bars}
		if e.model.Initials != nil {
			section.Lead += ", from the first of the initial states, " + e.describe(e.model.Initial)[0]
		}
		section.Lead += "."
	}
	model, ok := e.target.(*prismTarget)
	if !ok || e.names.readWhole {
		return section
	}
	path, _ := modelPath(model.config)
	var text []byte
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() { // a pipe cannot be read again
		text, _ = os.ReadFile(path)
	}
	source := html.Source{Name: model.config.Target}
	for line := range strings.Lines(textfile.Decode(text)) {
		if len(source.Lines) == mostLines {
			source.Lines = append(source.Lines, html.Line{})
			break
		}
		source.Lines = append(source.Lines, html.Line{Number: len(source.Lines) + 1, Text: strings.TrimSuffix(line, "\n")})
	}
	if len(source.Lines) > 0 {
		section.Parts = append(section.Parts, source)
	}
	return section
}
