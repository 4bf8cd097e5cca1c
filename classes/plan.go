package classes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/odds/odds/classes/internal/model"
	"github.com/odds/odds/covering"
	"github.com/odds/odds/internal/factors"
	"github.com/odds/odds/internal/show"
)

// The strengths of Options that name none.
const (
	DefaultPrimary   = 3
	DefaultSecondary = 2
)

const maxTests = 1_000_000

// A row is one row of the primary array, with its secondary array.
type row struct {
	model     *Model
	number    int     // from 1
	picks     []int   // a class for each group
	secondary [][]int // a point for each class that has several
}

// plan builds both layers of arrays, and refuses a job that is too large before it does.
func plan(ctx context.Context, m *Model, options Options) ([]row, error) {
	primary, secondary := cmp.Or(options.Primary, DefaultPrimary), cmp.Or(options.Secondary, DefaultSecondary)
	var sizes []int
	for _, g := range m.groups {
		sizes = append(sizes, len(g.Classes))
	}
	if err := checkSize(leastRows(sizes, primary) * (1 + float64(options.Random))); err != nil {
		return nil, err
	}
	array, err := generate(ctx, sizes, primary, options.Seed)
	if err != nil {
		return nil, err
	}
	rows, tests := make([]row, len(array)), 0.0
	for i, picks := range array {
		rows[i] = row{model: m, number: i + 1, picks: picks}
		tests += leastRows(rows[i].shape(), secondary) + float64(options.Random)
	}
	if err := checkSize(tests); err != nil {
		return nil, err
	}
	byShape, varied := map[string][][]int{}, false
	for i := range rows {
		shape := rows[i].shape()
		key := fmt.Sprint(shape)
		if byShape[key] == nil {
			if byShape[key], err = generate(ctx, shape, secondary, options.Seed); err != nil {
				return nil, err
			}
		}
		rows[i].secondary, varied = byShape[key], varied || len(shape) > 0
		tests += float64(len(byShape[key])) - leastRows(shape, secondary)
		if err := checkSize(tests); err != nil {
			return nil, err
		}
	}
	if !varied {
		return nil, errors.New(m.name + ": no class has two values, so there is nothing to compare")
	}
	return rows, nil
}

func checkSize(tests float64) error {
	if tests > maxTests {
		return fmt.Errorf("that needs at least %.0f tests, and the limit is %d; lower a strength, or the number of random inputs", tests, maxTests)
	}
	return nil
}

// leastRows is the product of the largest sizes, which no array can beat.
func leastRows(sizes []int, strength int) float64 {
	product := 1.0
	for _, size := range slices.Sorted(slices.Values(sizes))[max(0, len(sizes)-strength):] {
		product *= float64(size)
	}
	return product
}

func generate(ctx context.Context, sizes []int, strength int, seed uint64) ([][]int, error) {
	if len(sizes) == 0 {
		return [][]int{{}}, nil
	}
	// A run needs an array for each shape, so a search for a few rows less would cost more than it saves.
	array, err := covering.Generate(ctx, factors.Model(sizes), covering.Options{Strength: min(strength, len(sizes)), Seed: seed, Work: -1})
	if err != nil {
		return nil, err
	}
	return array.Rows, nil
}

func (r row) class(group int) model.Class { return r.model.groups[group].Classes[r.picks[group]] }

// shape counts the points of the classes that have several.
func (r row) shape() (sizes []int) {
	for group := range r.picks {
		if size := len(r.class(group).Points); size > 1 {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// input is a row of the secondary array.
func (r row) input(points []int) Input {
	in := Input{names: r.model.parameters}
	for group := range r.picks {
		choices, point := r.class(group).Points, 0
		if len(choices) > 1 {
			point, points = points[0], points[1:]
		}
		in.values = append(in.values, choices[point]...)
	}
	return in
}

// inputs lists the secondary array and then the random inputs, each once.
func (r row) inputs(options Options) (inputs []Input) {
	seen := map[string]bool{}
	add := func(in Input) {
		if key := model.Key(in.values); !seen[key] {
			seen[key], inputs = true, append(inputs, in)
		}
	}
	for _, points := range r.secondary {
		add(r.input(points))
	}
	source := rand.NewPCG(options.Seed, uint64(r.number))
	for range options.Random {
		in := Input{names: r.model.parameters}
		for group := range r.picks {
			in.values = append(in.values, r.class(group).Draw(source)...)
		}
		add(in)
	}
	return inputs
}

func (r row) contains(in Input) bool {
	for i, g := range r.model.groups {
		if !r.class(i).Contains(g.Of(in.values)) {
			return false
		}
	}
	return true
}

// String lists the classes, as in day=weekend member=true.
func (r row) String() string {
	pairs := make([]string, len(r.picks))
	for i, g := range r.model.groups {
		pairs[i] = g.Name() + "=" + show.Escape(r.class(i).Name)
	}
	return strings.Join(pairs, " ")
}
