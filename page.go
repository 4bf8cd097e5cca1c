package odds

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/report/html"
)

// A Page writes a result as one HTML file, which needs no network. It changes
// nothing in the result, and its size is bounded.
type Page struct {
	Title string
	// Command, if set, is the command line to show.
	Command []string
	// Model, if set, is explored again for some seconds at most, to show its chain,
	// its source, witnesses, and how the bounds closed. Options are those of the run.
	Model   *Model
	Options Options
}

// WriteReport writes what [Model.Check] found. If ctx has ended, or has a deadline, it explores less.
func (p Page) WriteReport(ctx context.Context, w io.Writer, r *Report) error {
	extent := html.Fact{Name: "partial"}
	if r.Complete {
		extent.Name = "complete"
	}
	if r.Chains > 1 {
		extent.Name += " (the largest of " + count(r.Chains, "chain") + ")"
	}
	out := p.begin("check", r.Failed(), r.Answered, html.Count(r.States, "state"), html.Count(r.Transitions, "transition"), extent)
	s := p.newSurveyor(ctx)
	found := s.survey(len(r.Results) > 0 && len(r.Outcomes) == 0)
	closing, witnesses := s.retrace(r)
	distribution := r.distributionSection(r.text)
	if len(distribution.Parts) == 0 {
		distribution = found.distribution
	}
	out.Sections = []html.Section{
		r.answerSection(r.resultText), caveatSection(r.Assumptions, r.Notes),
		distribution, found.source, witnesses, found.chain, closing,
	}
	return out.Write(w)
}

// WriteSimulation writes what [Model.Simulate] found.
func (p Page) WriteSimulation(ctx context.Context, w io.Writer, s *Simulation) error {
	out := p.begin("simulate", s.Failed(), s.Answered, html.Count(int(s.Runs), "run"),
		html.Fact{Value: floatText(s.Confidence), Name: "confidence that all the sampled intervals hold together"},
		html.Fact{Name: "seed " + strconv.FormatUint(s.Seed, 10)})
	found := p.newSurveyor(ctx).survey(false)
	if found.source.Lead != "" {
		found.source.Lead += " These figures come from the chain, and not from the sample."
	}
	out.Sections = []html.Section{
		s.answerSection(func(r Result) string { return intervalText(r.Quantity) }), caveatSection(s.Assumptions, s.Notes),
		s.sampledSection(), found.source, s.closingSection(), found.chain,
	}
	return out.Write(w)
}

// WriteScenarios writes what [Model.Scenarios] chose.
func (p Page) WriteScenarios(ctx context.Context, w io.Writer, s *Scenarios) error {
	out := p.begin("scenarios", false, s.Answered, html.Count(len(s.Scenarios), "scenario"), html.Count(s.States, "state"), html.Count(s.Transitions, "transition"))
	found := p.newSurveyor(ctx).survey(false)
	out.Sections = []html.Section{s.coverageSection(), caveatSection(s.Assumptions, s.Notes), s.listSection(), found.source, found.chain}
	return out.Write(w)
}

// WriteTable writes what [Sweep] found. It needs no Model.
func (p Page) WriteTable(w io.Writer, t *Table) error {
	out := p.begin("check", t.Failed(), t.Answered(), html.Count(len(t.Runs), "run"))
	out.Sections = []html.Section{caveatSection(t.Assumptions(), t.Notes())}
	if len(t.Runs) > 0 {
		var witnesses []html.Part
		for _, row := range t.Runs {
			if len(witnesses) <= mostFindings {
				witnesses = append(witnesses, row.witnessParts(" with "+pointText(row.Constants))...)
			}
		}
		out.Sections = slices.Concat([]html.Section{t.plotSection()}, out.Sections, []html.Section{t.tableSection(), witnessSection(witnesses, "")})
	}
	return out.Write(w)
}

func (p Page) begin(kind string, failed, answered bool, facts ...html.Fact) html.Page {
	out := html.Page{Kind: kind, Title: cmp.Or(p.Title, "Report"), Facts: facts, Verdict: html.Cell{Text: "answered"}}
	if failed {
		out.Verdict = html.Cell{Text: "a property is false", Tone: html.Bad}
	} else if !answered {
		out.Verdict = html.Cell{Text: "unfinished", Tone: html.Warning}
	}
	words := make([]string, len(p.Command))
	for i, word := range p.Command {
		words[i] = shellQuote(word)
	}
	out.Command = strings.Join(words, " ")
	return out
}

// How much of a list a page shows.
const mostRows, mostFindings = 200, 50

// abridged keeps the first items of a list, and has a remark on the rest, if there are any.
func abridged[T any](items []T, most int, noun string) (kept []T, remark []html.Part) {
	if len(items) <= most {
		return items, nil
	}
	return items[:most:most], []html.Part{html.Text("These are the first " + count(most, noun) + "; --json lists all.")}
}

func caveatSection(assumptions, notes []string) html.Section {
	section := html.Section{Title: "Notes", Parts: html.Listed("", "", notes)}
	if len(assumptions) > 0 {
		section.Parts = append(html.Listed("The answers assume", html.Warning, assumptions), section.Parts...)
		section.Title = "Assumptions"
		if len(notes) > 0 {
			section.Title += " and notes"
		}
	}
	return section
}
