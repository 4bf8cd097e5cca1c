package html

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"
)

// A Graph is a few dozen nodes, drawn from left to right by their distance from
// the starts.
type Graph struct {
	Nodes []Node
	Edges []Edge
}

// A Node has one or two short lines. Text is shown under the pointer.
type Node struct {
	Label, Detail, Text string
	Start, End          bool
	Open                bool // not all that leaves it is drawn
	Tone                Tone
}

// An Edge joins two nodes by their indices. Weight, from 0 to 1, is how heavily it is drawn.
type Edge struct {
	From, To int
	Label    string
	Weight   float64
}

type drawnGraph struct {
	Width, Height int
	Nodes         []drawnNode
	Edges         []drawnEdge
}

type drawnNode struct {
	Node
	X, Y, Width, Height int // of its top left corner
	Middle              int
	LabelY, DetailY     int

	column int
}

type drawnEdge struct {
	Path, Width, Text string
	Label             string // if there is room
	X, Y              int
}

const margin, rowGap, columnGap, characterWidth, longestLabel = 40, 8, 76, 7.3, 26

func (g Graph) draw() drawnGraph {
	const mostLabelled, longestEdgeLabel, roomyWidth, roomyHeight = 56, 9, 980, 480
	columns, labelled := g.columns(), len(g.Edges) <= mostLabelled
	d := drawnGraph{Nodes: make([]drawnNode, len(g.Nodes))}
	height, widths, used := 24, make([]int, len(columns)), 0
	for c, column := range columns {
		for _, i := range column {
			n := &d.Nodes[i]
			n.Node, n.column = g.Nodes[i], c
			n.Label, n.Detail = shorten(n.Label, longestLabel), shorten(n.Detail, longestLabel)
			widths[c] = max(widths[c], 20+int(characterWidth*float64(max(utf8.RuneCountInString(n.Label), utf8.RuneCountInString(n.Detail)))))
			if n.Detail != "" {
				height = 38
			}
		}
		used += widths[c]
	}
	tallest := 1
	for _, column := range columns {
		tallest = max(tallest, len(column))
	}
	pitch := min(height+margin, max(height+rowGap, roomyHeight/tallest))
	d.Height = tallest * pitch
	gap := min(2*columnGap, max(columnGap, (roomyWidth-2*margin-used)/max(1, len(columns)-1)))
	x := margin / 2
	for c, column := range columns {
		step := min(2*pitch, d.Height/len(column))
		for row, i := range column {
			n := &d.Nodes[i]
			n.X, n.Width, n.Height, n.Middle = x, widths[c], height, x+widths[c]/2
			n.Y = margin/2 + (d.Height-step*(len(column)-1)-height)/2 + row*step
			n.LabelY = n.Y + height/2 + 4
			if n.Detail != "" {
				n.LabelY, n.DetailY = n.Y+16, n.Y+30
			}
		}
		x += widths[c] + gap
	}
	d.Width, d.Height = x-gap+2*margin, d.Height+margin
	for _, e := range g.Edges {
		from, to := d.Nodes[e.From], d.Nodes[e.To]
		drawn := route(from, to, d.Height/2, labelled)
		drawn.Width, drawn.Text = fmt.Sprintf("%.1f", 0.7+1.6*e.Weight), from.Label+" → "+to.Label+": "+e.Label
		if labelled && len(e.Label) <= longestEdgeLabel {
			drawn.Label = e.Label
		}
		d.Edges = append(d.Edges, drawn)
	}
	return d
}

// columns goes breadth first, and sorts each column by where its parents stand,
// so that few edges cross.
func (g Graph) columns() [][]int {
	placed := make([]bool, len(g.Nodes))
	var columns [][]int
	var column []int
	for i, n := range g.Nodes {
		if n.Start || i == 0 {
			column, placed[i] = append(column, i), true
		}
	}
	for len(column) > 0 {
		columns = append(columns, column)
		var next []int
		sums, counts := map[int]float64{}, map[int]float64{}
		for _, e := range g.Edges {
			if row := slices.Index(column, e.From); row >= 0 {
				sums[e.To], counts[e.To] = sums[e.To]+float64(row), counts[e.To]+1
				if !placed[e.To] {
					next, placed[e.To] = append(next, e.To), true
				}
			}
		}
		slices.SortStableFunc(next, func(a, b int) int { return cmp.Compare(sums[a]/counts[a], sums[b]/counts[b]) })
		if stray := slices.Index(placed, false); len(next) == 0 && stray >= 0 {
			next, placed[stray] = []int{stray}, true
		}
		column = next
	}
	return columns
}

// route draws a Bézier curve, and finds a place on it for the label. One that
// leads back bends away from the middle.
func route(from, to drawnNode, middle int, roomy bool) drawnEdge {
	const arch = 26
	type point struct{ x, y int }
	start, end := point{from.X + from.Width, from.Y + from.Height/2}, point{to.X, to.Y + to.Height/2}
	var first, second point
	t := 0.5
	switch {
	case from.column < to.column:
		first, second, t = point{(start.x + end.x) / 2, start.y}, point{(start.x + end.x) / 2, end.y}, 0.56
		if max(start.y-end.y, end.y-start.y) > 3*margin { // steep edges are apart only near their ends
			t = 0.75
		}
	case from.column == to.column+1 && !roomy: // arches would tangle
		start, end = point{from.X, start.y + 7}, point{to.X + to.Width, end.y + 7}
		first, second = point{(start.x + end.x) / 2, start.y}, point{(start.x + end.x) / 2, end.y}
	case from.column == to.column && from.Y == to.Y:
		start, end = point{from.Middle + 10, from.Y}, point{from.Middle - 10, from.Y}
		first, second = point{start.x + 14, from.Y - 22}, point{end.x - 14, from.Y - 22}
	case from.column == to.column:
		bulge := 30
		if from.Y > to.Y {
			bulge = 64
		}
		end.x = start.x
		first, second = point{start.x + bulge, start.y}, point{start.x + bulge, end.y}
	case from.Y+to.Y+from.Height <= 2*middle:
		start, end = point{from.Middle - 14, from.Y}, point{to.Middle + 14, to.Y}
		first, second = point{start.x - 20, min(start.y, end.y) - arch}, point{end.x + 20, min(start.y, end.y) - arch}
	default:
		start, end = point{from.Middle - 14, from.Y + from.Height}, point{to.Middle + 14, to.Y + to.Height}
		first, second = point{start.x - 20, max(start.y, end.y) + arch}, point{end.x + 20, max(start.y, end.y) + arch}
	}
	along := func(a, b, c, d int) int {
		u := 1 - t
		return int(math.Round(u*u*u*float64(a) + 3*u*u*t*float64(b) + 3*u*t*t*float64(c) + t*t*t*float64(d)))
	}
	return drawnEdge{
		Path: fmt.Sprintf("M%d %dC%d %d %d %d %d %d", start.x, start.y, first.x, first.y, second.x, second.y, end.x, end.y),
		X:    along(start.x, first.x, second.x, end.x), Y: along(start.y, first.y, second.y, end.y) + 4,
	}
}
