package html

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// MostSeries is how many series of a plot have colours of their own.
const MostSeries = 8

// A Plot shows intervals against a number.
type Plot struct {
	Title  string
	Style  Style
	X, Y   Axis
	Series []Series
}

// A Style is how the points of a series are drawn.
type Style int

// The styles.
const (
	Lines Style = iota // dots, joined, with a band for the intervals
	Steps              // a band that keeps each interval until the next point
	Stems              // a column for each point
)

// An Axis is scaled to its points.
type Axis struct {
	Name string // of X; the plot's title names Y
	Log  bool   // if every value is positive
}

// A Series has points in order of X.
type Series struct {
	Name   string
	Points []Point
}

// A Point is an interval, whose ends may be infinite. Text is shown under the pointer.
type Point struct {
	X, Lower, Upper float64
	Text            string
}

// A drawnPlot is placed in percentages, so that it fits any width and its text keeps its size.
type drawnPlot struct {
	Plot
	XTicks, YTicks []tick
	Drawn          []drawnSeries
}

type tick struct{ At, Text string }

type drawnSeries struct {
	Name       string
	Colour     int
	Band, Line string // paths in a square of 100
	Columns    string
	Dots       []dot
}

type dot struct{ X, Y, Text string }

func (p Plot) draw() drawnPlot {
	var xs, ys []float64
	for _, s := range p.Series {
		for _, point := range s.Points {
			xs, ys = append(xs, point.X), append(ys, point.Lower, point.Upper)
		}
	}
	half := 0.0 // of the width of a column
	if p.Style == Stems && len(xs) > 1 {
		half = narrowestGap(xs) / 2
		xs, ys = append(xs, slices.Min(xs)-half, slices.Max(xs)+half), append(ys, 0)
	}
	x, y := newScale(xs, p.X.Log, false), newScale(ys, p.Y.Log, true)
	d := drawnPlot{Plot: p, XTicks: x.ticks(), YTicks: y.ticks()}
	for i, s := range p.Series {
		drawn := drawnSeries{Name: s.Name, Colour: i % MostSeries}
		if p.Style == Stems {
			drawn.Band, drawn.Columns = columns(s.Points, x, y, half)
		} else {
			drawn.Band, drawn.Line, drawn.Dots = curves(s.Points, x, y, p.Style)
		}
		d.Drawn = append(d.Drawn, drawn)
	}
	return d
}

func narrowestGap(xs []float64) float64 {
	sorted, gap := slices.Compact(slices.Sorted(slices.Values(xs))), math.MaxFloat64
	for i := 1; i < len(sorted); i++ {
		gap = min(gap, sorted[i]-sorted[i-1])
	}
	return gap
}

func columns(points []Point, x, y scale, half float64) (pale, solid string) {
	const fill, thinnest = 0.85, 0.08
	var upper, lower strings.Builder
	for _, p := range points {
		middle := 100 * x.place(p.X)
		reach := max(thinnest, fill*(100*x.place(p.X+half)-middle))
		fmt.Fprintf(&upper, "M%.2f 100V%.2fh%.2fV100z", middle-reach, 100*y.place(p.Upper), 2*reach)
		fmt.Fprintf(&lower, "M%.2f 100V%.2fh%.2fV100z", middle-reach, 100*y.place(p.Lower), 2*reach)
	}
	return upper.String(), lower.String()
}

// curves draws an infinite end at the mark for infinity, and gives it no dot.
func curves(points []Point, x, y scale, style Style) (band, line string, dots []dot) {
	const mostDots = 120
	var lower, upper []string
	at := func(px, py float64) string { return fmt.Sprintf("%.2f %.2f", 100*x.place(px), 100*y.place(py)) }
	for i, p := range points {
		if style == Steps && i > 0 {
			lower, upper = append(lower, at(p.X, points[i-1].Lower)), append(upper, at(p.X, points[i-1].Upper))
		}
		lower, upper = append(lower, at(p.X, p.Lower)), append(upper, at(p.X, p.Upper))
		for _, end := range slices.Compact([]float64{p.Lower, p.Upper}) {
			if d := (dot{percent(x.place(p.X)), percent(y.place(end)), p.Text}); len(points) <= mostDots && !math.IsInf(end, 0) && !slices.Contains(dots, d) {
				dots = append(dots, d)
			}
		}
	}
	if len(points) == 0 {
		return "", "", nil
	}
	slices.Reverse(upper)
	below, above := strings.Join(lower, "L"), strings.Join(upper, "L")
	return "M" + below + "L" + above + "z", "M" + below + "M" + above, dots
}

// A scale maps numbers, or their logarithms, to [0,1].
type scale struct {
	low, high, step float64
	log, vertical   bool
	// A vertical scale has a further step for each infinity that it shows.
	below, above bool
}

func newScale(values []float64, log, vertical bool) scale {
	const largest = 1e300 // so that differences stay finite
	s := scale{low: largest, high: -largest, vertical: vertical}
	whole := true
	for _, v := range values {
		if math.Abs(v) <= largest {
			s.low, s.high, whole = min(s.low, v), max(s.high, v), whole && v == math.Trunc(v)
		}
	}
	s.log = log && s.low > 1/largest && s.high >= 10*s.low
	switch {
	case s.low > s.high:
		s.low, s.high = 0, 1
	case s.log:
		s.low, s.high = math.Log10(s.low), math.Log10(s.high)
	case vertical && s.low > 0 && s.low < s.high/2:
		s.low = 0
	}
	if size := max(s.high, -s.low); s.high-s.low <= max(1e-9*size, 1/largest) {
		if size < 1/largest {
			size = 0
			s.high = 1
		}
		s.low, s.high = s.low-size/2, s.high+size/2
	}
	s.step = roundStep((s.high - s.low) / 5)
	if s.log || whole && !vertical {
		s.step = math.Ceil(s.step)
	}
	if vertical {
		const slack = 1e-6 // a bound a hair above 1 needs no further step
		s.low, s.high = math.Floor(s.low/s.step+slack)*s.step, math.Ceil(s.high/s.step-slack)*s.step
		s.below = slices.Min(append(values, 0)) < -largest
		if s.below {
			s.low -= s.step
		}
		s.above = slices.Max(append(values, 0)) > largest
		if s.above {
			s.high += s.step
		}
	}
	return s
}

// roundStep returns the next 1, 2 or 5 times a power of ten.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least*(1-1e-6) {
			return factor * power
		}
	}
	return 10 * power
}

func (s scale) place(v float64) float64 {
	if s.log {
		v = math.Log10(max(v, 0))
	}
	return s.share(v)
}

func (s scale) share(v float64) float64 {
	share := min(1, max(0, (v-s.low)/(s.high-s.low)))
	if s.vertical {
		return 1 - share
	}
	return share
}

func (s scale) ticks() []tick {
	const slack = 1e-6
	var ticks []tick
	for i := math.Ceil(s.low/s.step - slack); i <= s.high/s.step+slack; i++ {
		value := i*s.step + 0 // not -0
		if s.log {
			value = math.Pow(10, value)
		}
		text := strconv.FormatFloat(value, 'g', 12, 64)
		if rounded, _ := strconv.ParseFloat(text, 64); math.Abs(rounded) >= 1e6 {
			text = strconv.FormatFloat(rounded, 'g', -1, 64)
		}
		ticks = append(ticks, tick{percent(s.share(i * s.step)), strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(text)})
	}
	if s.below {
		ticks[0].Text = "-∞"
	}
	if s.above {
		ticks[len(ticks)-1].Text = "∞"
	}
	return ticks
}
