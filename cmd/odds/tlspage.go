package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/odds/odds/internal/report/html"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt"
	"github.com/odds/odds/mbt/tls13"
)

func tlsPage(r *tls13.Report) html.Page {
	verdict := html.Cell{Text: "passed", Tone: html.Good}
	if r.Failed() {
		verdict = html.Cell{Text: "a MUST is broken", Tone: html.Bad}
	} else if !r.Complete {
		verdict = html.Cell{Text: "unfinished", Tone: html.Warning}
	}
	findings := html.Section{Title: "Findings", Lead: "Each is a rule of TLS 1.3 that the " + r.Peer + " breaks, with the smallest test that shows it."}
	for _, f := range r.Findings {
		findings.Parts = append(findings.Parts, tlsFinding(f))
	}
	notes := slices.Clone(r.Notes)
	if !r.Complete {
		notes = append(notes, "the run is not complete, so there may be more to find")
	}
	return html.Page{
		Kind: "tls " + r.Peer, Title: r.Target, Command: show.Command(append([]string{"odds"}, os.Args[1:]...)...), Verdict: verdict,
		Facts: []html.Fact{html.Count(r.Tests, "test"), html.Count(len(r.Findings), "finding"), {Value: fmt.Sprint(r.Inconclusive), Name: "inconclusive"}},
		Sections: append([]html.Section{
			findings, {Title: "Notes", Parts: slices.Concat(html.Listed("", "", notes), html.Listed("Some tests had no verdict", html.Warning, r.Causes))},
		}, tlsCoverage(r.Coverage)...),
	}
}

func tlsFinding(f tls13.Finding) html.Finding {
	finding := html.Finding{
		Badge: html.Cell{Text: fmt.Sprintf("%s §%s", f.Level, f.Section), Tone: html.Warning},
		Title: f.Rule, Aside: f.ID, Preformatted: f.Repeat, Open: !f.Accepted,
	}
	if f.Accepted {
		finding.Badge.Text, finding.Badge.Tone = finding.Badge.Text+", accepted", ""
	} else if f.Level == mbt.Must {
		finding.Badge.Tone = html.Bad
	}
	tests := html.Count(f.Count, "test")
	for _, row := range [][2]string{
		{"sections", f.Sections()}, {"input", f.Input}, {"or else", strings.Join(f.Suspects, "\n")}, {"exchange", strings.Join(f.Exchange, "\n")},
		{"came back", f.Got}, {"allowed", f.Allowed}, {"seen in", tests.Value + " " + tests.Name},
	} {
		if row[1] != "" {
			finding.Table.Rows = append(finding.Table.Rows, []html.Cell{{Text: row[0]}, {Text: row[1], Code: true}})
		}
	}
	return finding
}

func tlsCoverage(c tls13.Coverage) []html.Section {
	share := func(name string, part, whole int) html.Bar {
		return html.Bar{Label: name, Value: fmt.Sprintf("%d of %d", part, whole), Lower: float64(part) / float64(whole)}
	}
	bars := html.Bars{Full: 1, Bars: []html.Bar{share("violations", len(c.Planted), len(c.Planted)+len(c.NotPlanted))}}
	values := html.Table{Header: []string{"Parameter", "Went through", "Did not"}, Folded: "The values of each parameter"}
	for _, p := range c.Parameters {
		bars.Bars = append(bars.Bars, share(p.Name, len(p.Supported), len(p.Supported)+len(p.Others)))
		values.Rows = append(values.Rows, html.Code(p.Name, strings.Join(p.Supported, ", "), strings.Join(p.Others, ", ")))
	}
	planted := html.Table{Header: []string{"Violation", "Tests"}, Folded: "The tests of each violation"}
	for _, name := range slices.Concat(c.NotPlanted, slices.Sorted(maps.Keys(c.Planted))) {
		planted.Rows = append(planted.Rows, html.Code(name, fmt.Sprint(c.Planted[name])))
	}
	summary, _, _ := strings.Cut(strings.TrimPrefix(c.String(), "coverage: "), "\n")
	sections := []html.Section{{
		Title: "Coverage", Narrow: true, Parts: []html.Part{bars, values, planted},
		Lead: summary + ". The bars count the violations planted, and the values with which a handshake went through.",
	}}
	var alerts html.Bars
	for _, name := range slices.Sorted(maps.Keys(c.Alerts)) {
		alerts.Bars = append(alerts.Bars, html.Bar{Label: name, Value: fmt.Sprint(c.Alerts[name]), Lower: float64(c.Alerts[name])})
	}
	if len(alerts.Bars) > 0 {
		sections = append(sections, html.Section{Title: "Alerts seen", Narrow: true, Parts: []html.Part{alerts}})
	}
	return sections
}
