package page

import (
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/report/html"
	"github.com/odds/odds/internal/show"
)

const mostPlots = 6

func exploredClosing(r *report.Report, survey *report.Survey) html.Section {
	var plots []html.Plot
	for _, curve := range survey.Curves {
		plots = append(plots, closingPlot(curve.Title, curve.Readings, func(reading report.Reading) string {
			return report.StyleOf(r).Decimal(reading.Quantity) + " at " + show.Count(int(reading.After), "transition")
		}))
	}
	lead := "The true value lies in the band at every point."
	if len(r.Results) == 0 {
		lead = "At each point, the interval of every outcome was about this wide."
	}
	if survey.Abridged {
		lead += " Only the beginning of the run was retraced for this page, so the last step stands for all the rest."
	}
	return closingSection(plots, "transitions explored", lead)
}

func sampledClosing(s *report.Simulation) html.Section {
	var plots []html.Plot
	for i, readings := range s.History {
		title, text := "the width of the widest interval", func(q report.Quantity) string { return "at most " + report.RoundOutward(q.Upper, 3, +1) }
		if len(s.Results) > 0 {
			title, text = report.Title(s.Results[i]), report.IntervalText
		}
		plot := closingPlot(title, readings, func(reading report.Reading) string {
			return text(reading.Quantity) + " after " + show.Count(int(reading.After), "run")
		})
		plot.Y.Log = len(s.Results) == 0
		plots = append(plots, plot)
	}
	return closingSection(plots, "runs", "The confidence covers the intervals at every point together.")
}

func closingPlot(title string, readings []report.Reading, text func(report.Reading) string) html.Plot {
	var points []html.Point
	for _, reading := range readings {
		points = append(points, html.Point{X: float64(reading.After), Lower: reading.Lower, Upper: reading.Upper, Text: text(reading)})
	}
	return html.Plot{Title: title, Series: []html.Series{{Points: points}}}
}

func closingSection(plots []html.Plot, axis, lead string) html.Section {
	const longestLinear = 200
	section := html.Section{Title: "How the bounds closed", Lead: lead}
	for _, plot := range plots {
		if len(plot.Series[0].Points) < 2 || len(section.Parts) == mostPlots {
			continue
		}
		points := plot.Series[0].Points
		plot.Style, plot.X = html.Steps, html.Axis{Name: axis, Log: points[len(points)-1].X > longestLinear}
		section.Parts = append(section.Parts, plot)
	}
	return section
}
