package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/odds/odds/internal/page"
	"github.com/odds/odds/internal/process"
	"github.com/odds/odds/mbt"
	"github.com/odds/odds/mbt/tls13"
)

func tlsPage(r *tls13.Report) page.Page {
	verdict := page.Cell{Text: "passed", Tone: page.Good}
	if r.Failed() {
		verdict = page.Cell{Text: "a MUST is broken", Tone: page.Bad}
	} else if !r.Complete {
		verdict = page.Cell{Text: "unfinished", Tone: page.Warning}
	}
	findings := page.Section{Title: "Findings", Lead: "Each is a rule of RFC 8446 that the " + r.Peer + " breaks, with the smallest test that shows it."}
	for _, f := range r.Findings {
		findings.Parts = append(findings.Parts, tlsFinding(f))
	}
	notes := slices.Clone(r.Notes)
	if !r.Complete {
		notes = append(notes, "the run is not complete, so there may be more to find")
	}
	return page.Page{
		Kind: "tls " + r.Peer, Title: r.Target, Command: process.Line(append([]string{"odds"}, os.Args[1:]...)...), Verdict: verdict,
		Facts: []page.Fact{page.Count(r.Tests, "test"), page.Count(len(r.Findings), "finding"), {Value: fmt.Sprint(r.Inconclusive), Name: "inconclusive"}},
		Sections: append([]page.Section{
			findings, {Title: "Notes", Parts: slices.Concat(page.Listed("", "", notes), page.Listed("Some tests had no verdict", page.Warning, r.Causes))},
		}, tlsCoverage(r.Coverage)...),
	}
}

func tlsFinding(f tls13.Finding) page.Finding {
	finding := page.Finding{
		Badge: page.Cell{Text: fmt.Sprintf("%s §%s", f.Level, f.Section), Tone: page.Warning},
		Title: f.Rule, Aside: f.ID, Preformatted: f.Repeat, Open: !f.Accepted,
	}
	if f.Accepted {
		finding.Badge.Text, finding.Badge.Tone = finding.Badge.Text+", accepted", ""
	} else if f.Level == mbt.Must {
		finding.Badge.Tone = page.Bad
	}
	tests := page.Count(f.Count, "test")
	for _, row := range [][2]string{
		{"input", f.Input}, {"or else", strings.Join(f.Suspects, "\n")}, {"exchange", strings.Join(f.Exchange, "\n")},
		{"came back", f.Got}, {"allowed", f.Allowed}, {"seen in", tests.Value + " " + tests.Name},
	} {
		if row[1] != "" {
			finding.Table.Rows = append(finding.Table.Rows, []page.Cell{{Text: row[0]}, {Text: row[1], Code: true}})
		}
	}
	return finding
}

func tlsCoverage(c tls13.Coverage) []page.Section {
	share := func(name string, part, whole int) page.Bar {
		return page.Bar{Label: name, Value: fmt.Sprintf("%d of %d", part, whole), Lower: float64(part) / float64(whole)}
	}
	bars := page.Bars{Full: 1, Bars: []page.Bar{share("violations", len(c.Planted), len(c.Planted)+len(c.NotPlanted))}}
	values := page.Table{Header: []string{"Parameter", "Went through", "Did not"}, Folded: "The values of each parameter"}
	for _, p := range c.Parameters {
		bars.Bars = append(bars.Bars, share(p.Name, len(p.Supported), len(p.Supported)+len(p.Others)))
		values.Rows = append(values.Rows, page.Code(p.Name, strings.Join(p.Supported, ", "), strings.Join(p.Others, ", ")))
	}
	planted := page.Table{Header: []string{"Violation", "Tests"}, Folded: "The tests of each violation"}
	for _, name := range slices.Concat(c.NotPlanted, slices.Sorted(maps.Keys(c.Planted))) {
		planted.Rows = append(planted.Rows, page.Code(name, fmt.Sprint(c.Planted[name])))
	}
	summary, _, _ := strings.Cut(strings.TrimPrefix(c.String(), "coverage: "), "\n")
	sections := []page.Section{{
		Title: "Coverage", Narrow: true, Parts: []page.Part{bars, values, planted},
		Lead: summary + ". The bars count the violations planted, and the values with which a handshake went through.",
	}}
	var alerts page.Bars
	for _, name := range slices.Sorted(maps.Keys(c.Alerts)) {
		alerts.Bars = append(alerts.Bars, page.Bar{Label: name, Value: fmt.Sprint(c.Alerts[name]), Lower: float64(c.Alerts[name])})
	}
	if len(alerts.Bars) > 0 {
		sections = append(sections, page.Section{Title: "Alerts seen", Narrow: true, Parts: []page.Part{alerts}})
	}
	return sections
}
