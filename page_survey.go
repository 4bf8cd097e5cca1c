package odds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/report/html"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/internal/target/sites"
	"github.com/odds/odds/label"
	"github.com/odds/odds/search"
)

// The most of a chain that is explored for a page.
const surveyStates, surveyBytes = 50_000, 64 << 20

// A surveyor explores a model for a page. It begins once the run is over, on
// chains of its own, so it can change no answer.
type surveyor struct {
	ctx    context.Context
	stage  time.Duration // the time for each stage of its work
	budget budget.Budget // of memory
	groups []*group      // none if there is no model
	err    error
}

func (p Page) newSurveyor(ctx context.Context) *surveyor {
	s := &surveyor{ctx: context.WithoutCancel(ctx), stage: 3 * time.Second}
	if ctx.Err() != nil || p.Options.MaxTime > 0 && p.Options.MaxTime < s.stage {
		s.stage = time.Second
	}
	if deadline, ok := ctx.Deadline(); ok {
		const stages, shortest = 4, 250 * time.Millisecond
		s.stage = min(s.stage, max(shortest, time.Until(deadline)/stages))
	}
	if p.Model == nil {
		return s
	}
	options := p.Options
	options.Progress, options.Record, options.Witnesses = nil, nil, 0
	j, err := p.Model.newJob(options)
	if err != nil {
		return &surveyor{err: err}
	}
	properties, err := j.parse()
	if err != nil {
		return &surveyor{err: err}
	}
	s.groups = j.groups(properties)
	if len(properties) == 0 {
		s.groups = []*group{j.outcomeGroup()}
	}
	for _, g := range s.groups {
		g.view.descendingMaps, g.view.witnesses = j.MapOrder == descending, true
	}
	j.Witnesses, s.budget = 1, budget.Budget{BaseHeap: j.baseHeap, Memory: j.MaxMemory / 2}
	return s
}

// stages returns contexts that end after one stage, and after two.
func (s *surveyor) stages() (exploring, solving context.Context, release func()) {
	cause := errors.New("the page allows no more time")
	limited, unwatch := s.budget.Stage(s.ctx, 0)
	solving, release = context.WithTimeoutCause(limited, 2*s.stage, cause)
	context.AfterFunc(solving, unwatch)
	exploring, cancel := context.WithTimeoutCause(solving, s.stage, cause)
	context.AfterFunc(solving, cancel)
	return exploring, solving, release
}

// exploreBriefly explores through, which is shown or stands in for it.
func (g *group) exploreBriefly(ctx context.Context, shown system, through explorer.System, options explorer.Options) (*exploration, error) {
	options.MaxBytes = min(surveyBytes, g.MaxMemory/3)
	options.MaxStates = min(surveyStates, cmp.Or(g.MaxStates, surveyStates))
	if g.names.readWhole {
		options.MaxStates, options.Frontier = 0, search.BreadthFirst()
	}
	if !g.names.prism {
		options.Absorbing = func(state []byte) bool { return shown.Holds(label.End, state) }
	}
	ctx, release := budget.WithHeap(ctx, g.baseHeap, func() int64 { return g.MaxMemory / 3 })
	defer release()
	graph, err := explorer.Explore(ctx, through, options)
	if err != nil {
		return nil, err
	}
	return g.over(shown, graph)
}

// A survey is what one chain shows.
type survey struct{ chain, source, distribution html.Section }

// survey explores the likeliest states of the first chain.
func (s *surveyor) survey(distribution bool) survey {
	if s.err == nil && len(s.groups) == 0 {
		return survey{}
	}
	found, err := survey{}, s.err
	if err == nil {
		found, err = golang.Restarting(func() (survey, error) { return s.surveyFirst(distribution) })
	}
	if err != nil {
		return survey{chain: html.Section{Title: "Chain", Parts: []html.Part{html.Text("The chain is not shown: " + err.Error())}}}
	}
	return found
}

func (s *surveyor) surveyFirst(distribution bool) (found survey, err error) {
	exploring, solving, release := s.stages()
	defer release()
	g := s.groups[0]
	shown, err := g.target.system(solving, g.view)
	if err != nil {
		return found, err
	}
	var log sites.Log
	var through explorer.System = shown
	if p, ok := shown.(*golang.System); ok {
		through = p.Sited(&log)
	}
	e, err := g.exploreBriefly(exploring, shown, through, explorer.Options{Frontier: search.Flow()})
	if err != nil {
		return found, cmp.Or(context.Cause(solving), err)
	}
	found.chain = e.chainSection()
	if len(s.groups) > 1 {
		found.chain.Lead += " It is the chain for " + Escape(g.properties[0].String()) + "."
	}
	if e.names.prism {
		found.source = e.modelSection(solving)
	} else {
		found.source = e.sourceSection(solving, &log)
	}
	report := e.emptyReport()
	if distribution && e.answerOutcomes(solving, report) == nil {
		found.distribution = report.distributionSection(report.text)
	}
	for _, section := range []*html.Section{&found.source, &found.distribution} {
		if len(section.Parts) > 0 && section.Lead != "" { // so it has figures
			section.Parts = append(section.Parts, e.surveyRemarks()...)
		}
	}
	return found, e.vouch(report)
}

// surveyRemarks says what the figures from a survey lean on.
func (e *exploration) surveyRemarks() []html.Part {
	var parts []html.Part
	if e.graph.Stopped() != nil {
		parts = append(parts, html.Text(fmt.Sprintf("The bounds allow for all that lies beyond the %s explored for this page.", count(e.graph.Len(), "state"))))
	}
	if refusals := e.graph.Refusals(); len(refusals) > 0 {
		parts = append(parts, html.Text(fmt.Sprintf("The bounds allow for paths that were left unexplored: %v", refusals[0].Cause)))
	}
	assumptions := e.system.Assumptions()
	if e.MapOrder == "" && len(e.system.MapRanges()) > 0 {
		assumptions = slices.Concat(assumptions, []string{"maps range in ascending order; these figures were not tried in any other"})
	}
	return append(parts, html.Listed("These figures assume", html.Warning, assumptions)...)
}
