package odds

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/report/html"
)

const mostPlots = 6

// retrace explores the run's chains again, in the run's order, and solves them
// as they grow. It finds witnesses too, if the run was asked for none.
func (s *surveyor) retrace(r *Report) (closing, witnesses html.Section) {
	exploring, solving, release := s.stages()
	defer release()
	given := r.witnessParts("")
	plots, found := make([]html.Plot, max(1, len(r.Results))), Report{precision: r.precision, Results: slices.Clone(r.Results)}
	remark, short := "", false
	for _, g := range s.groups {
		if exploring.Err() != nil || len(g.places) > 0 && slices.Max(g.places) >= len(r.Results) || len(g.places) == 0 && g.names.prism {
			break
		}
		e, err := g.replot(exploring, solving, r, plots)
		short = short || err == nil && e.graph.Stopped() != nil && e.graph.Transitions() < r.Transitions*4/5
		if err != nil || len(given) > 0 {
			continue
		}
		e.findWitnesses(solving, r, &found)
		if e.graph.Stopped() != nil {
			remark = "These are the likeliest among the states explored for this page; --witness looks among all that the run explores."
		}
	}
	if len(given) == 0 {
		given = found.witnessParts("")
	}
	lead := "The true value lies in the band at every point."
	if len(r.Results) == 0 {
		lead = "At each point, the interval of every outcome was about this wide."
	}
	if short {
		lead += " Only the beginning of the run was retraced for this page, so the last step stands for all the rest."
	}
	return closingSection(plots, "transitions explored", lead), witnessSection(given, remark)
}

// replot fills the plots at the group's places, or the first with what is unexplored.
func (g *group) replot(exploring, solving context.Context, r *Report, plots []html.Plot) (*exploration, error) {
	shown, err := g.target.system(solving, g.view)
	if err != nil {
		return nil, err
	}
	frontier, err := g.frontier()
	if err != nil {
		return nil, err
	}
	points := make([][]html.Point, min(mostPlots, max(1, len(g.properties))))
	add := func(i, transitions int, q Quantity) {
		points[i] = append(points[i], html.Point{X: float64(transitions), Lower: q.Lower, Upper: q.Upper, Text: r.decimal(q) + " at " + count(transitions, "transition")})
	}
	finals, reached := make([]Result, len(points)), make([]bool, len(points))
	for i := range finals {
		if len(g.properties) > 0 {
			finals[i] = r.Results[g.places[i]]
		} else {
			finals[i] = Result{Property: "the probability of coming to an unexplored state", Answer: Answer{Numeric: true, Quantity: *cmp.Or(r.Unexplored, new(Quantity))}}
		}
	}
	look := func(c *explorer.Checkpoint) (explorer.Due, error) {
		if c.Transitions >= r.Transitions {
			return explorer.Due{}, nil
		}
		e, err := g.over(shown, c.Graph())
		for i := 0; i < len(points) && err == nil; i++ {
			if reached[i] {
				continue // the run went no further for this one
			}
			if value, ok := e.boundsSoFar(exploring, i); ok {
				q := e.quantity(value)
				add(i, c.Transitions, q)
				reached[i] = r.Chains > 1 && q.Lower >= finals[i].Lower && q.Upper <= finals[i].Upper
			}
		}
		return explorer.Due{Transitions: c.Transitions + c.Transitions/4 + 1}, err
	}
	limited := *g.job
	limited.MaxStates, g.job = max(1, r.States), &limited
	e, err := g.exploreBriefly(exploring, shown, shown, explorer.Options{Frontier: frontier, Checkpoint: look, FirstCheckpoint: explorer.Due{Transitions: 1}})
	if err == nil {
		err = e.vouch(new(Report))
	}
	if err != nil {
		return nil, err
	}
	for i, last := range finals {
		place := 0
		if len(g.places) > 0 {
			place = g.places[i]
		}
		if !last.Numeric || last.Range != nil {
			continue
		}
		if r.Chains == 1 {
			add(i, r.Transitions, last.Quantity)
		} else if e.graph.Stopped() == nil && !reached[i] { // the report measures only the largest chain
			add(i, e.graph.Transitions(), last.Quantity)
		}
		plots[place] = html.Plot{Title: last.title(), Series: []html.Series{{Points: points[i]}}}
	}
	return e, nil
}

// boundsSoFar solves for a property or, with none, for what is unexplored.
func (e *exploration) boundsSoFar(ctx context.Context, i int) (dtmc.Value, bool) {
	if len(e.properties) == 0 {
		value, err := e.unexploredProbability(ctx)
		return value, err == nil
	}
	query, err := e.properties[i].On(e.model)
	if err != nil {
		return dtmc.Value{}, false
	}
	answer, err := query.Answer(ctx, e.solver(false))
	return answer.Value, err == nil && answer.Numeric && answer.Range == nil
}

func (e *exploration) findWitnesses(ctx context.Context, r, found *Report) {
	const mostOutcomes = 4
	if len(e.properties) == 0 {
		failures := slices.DeleteFunc(slices.Clone(r.Outcomes), func(o Outcome) bool { return outcomeTone(o.Detail()) == "" })
		failures, _ = likeliest(failures, min(len(failures), mostOutcomes/2))
		likely, _ := likeliest(r.Outcomes, min(len(r.Outcomes), mostOutcomes-len(failures)))
		slices.SortStableFunc(likely, func(a, b Outcome) int { return cmp.Compare(float32(b.Lower), float32(a.Lower)) })
		found.Outcomes = slices.Concat(failures, slices.DeleteFunc(likely, func(o Outcome) bool { return outcomeTone(o.Detail()) != "" }))
		e.witnessOutcomes(ctx, found)
	}
	for i, p := range e.properties {
		result := &found.Results[e.places[i]]
		if query, err := p.On(e.model); err == nil && ctx.Err() == nil && (result.Holds == 0 || result.Holds == logic.Fails) {
			result.Witnesses = e.witnessProperty(ctx, p, query, found)
		}
	}
}

func (s *Simulation) closingSection() html.Section {
	var plots []html.Plot
	for i, looks := range s.looks {
		plot := html.Plot{Title: "the width of the widest interval", Y: html.Axis{Log: true}}
		if len(s.Results) > 0 {
			plot = html.Plot{Title: s.Results[i].title()}
		}
		var points []html.Point
		for _, look := range looks {
			q := sampledQuantity(look.Interval)
			text := intervalText(q)
			if len(s.Results) == 0 {
				q, text = Quantity{Lower: look.Widest, Upper: look.Widest}, "at most "+roundOutward(look.Widest, 3, +1)
			}
			points = append(points, html.Point{X: float64(look.Runs), Lower: q.Lower, Upper: q.Upper, Text: fmt.Sprintf("%s after %s", text, count(int(look.Runs), "run"))})
		}
		plot.Series = []html.Series{{Points: points}}
		plots = append(plots, plot)
	}
	return closingSection(plots, "runs", "The confidence covers the intervals at every point together.")
}

func closingSection(plots []html.Plot, axis, lead string) html.Section {
	const longestLinear = 200
	section := html.Section{Title: "How the bounds closed", Lead: lead}
	for _, plot := range plots {
		if len(plot.Series) == 0 || len(plot.Series[0].Points) < 2 || len(section.Parts) == mostPlots {
			continue
		}
		points := plot.Series[0].Points
		plot.Style, plot.X = html.Steps, html.Axis{Name: axis, Log: points[len(points)-1].X > longestLinear}
		section.Parts = append(section.Parts, plot)
	}
	return section
}
