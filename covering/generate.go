package covering

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/odds/odds/covering/internal/construct"
)

const defaultStrength = 2

// MaxStrength asks for all combinations, like PICT's /o:max.
const MaxStrength = math.MaxInt32

// Options tune Generate.
type Options struct {
	// Strength is how many parameters are combined: 2 if it is 0. Above the
	// number of parameters, it gives all combinations.
	Strength int
	// Seed picks the array. It gives the same one on any machine.
	Seed uint64
	// Work is the budget of local search, in units of about a nanosecond. If it
	// is 0 the budget suits the model, and if negative there is no search.
	Work int64
}

// An Array is a covering array.
type Array struct {
	Rows       [][]int // for each parameter, the index of its value; required rows come first
	LowerBound int     // no covering array of the model has fewer rows
	Census
}

// Generate builds a covering array for the model, and checks it. It fails at
// once if the job is too large, and names constraints that contradict each other.
func Generate(ctx context.Context, m *Model, options Options) (*Array, error) {
	p, err := newProblem(ctx, m, options.Strength)
	if err != nil {
		return nil, err
	}
	required, order, err := p.sortRequired(ctx)
	if err != nil {
		return nil, err
	}
	weights := make([][]int, len(m.Parameters))
	for c, parameter := range m.Parameters {
		if len(parameter.Weights) > 0 {
			weights[c] = parameter.Weights
		}
	}
	array := &Array{Census: p.Census}
	random := rand.New(rand.NewPCG(options.Seed, 0))
	parts := make([][][]int, len(p.layers))
	for i, l := range p.layers {
		job := construct.Job{Space: p.space, Wanted: l.wanted, Solver: l.solver, Required: required[i], Weights: weights, Random: random, Work: options.Work}
		if l.plain {
			job.Strength, job.Lowered = p.Strength, len(p.Lowered) > 0
		}
		if job.Work > 0 {
			job.Work = max(1, job.Work/int64(len(p.layers)))
		}
		rows, bound, err := job.Run()
		if err != nil {
			return nil, err
		}
		parts[i], array.LowerBound = rows, array.LowerBound+bound
	}
	for _, i := range order {
		array.Rows, parts[i] = append(array.Rows, parts[i][0]), parts[i][1:]
	}
	array.Rows = distinct(append(array.Rows, slices.Concat(parts...)...))
	coverage, err := p.verify(ctx, array.Rows)
	if err != nil {
		return nil, err
	}
	if !coverage.Complete() {
		return nil, errors.New("internal error: the array fails its own check")
	}
	return array, nil
}

// sortRequired returns the required rows of each layer, and the layer of each in turn.
func (p *problem) sortRequired(ctx context.Context) (byLayer [][][]int, order []int, err error) {
	byLayer = make([][][]int, len(p.layers))
	seen, skipped := map[string]bool{}, 0
	for n, r := range p.model.required {
		i, err := p.layerOf(r.row)
		if err != nil {
			return nil, nil, err
		}
		if i >= 0 {
			if key := fmt.Sprint(r.row); !seen[key] {
				seen[key] = true
				byLayer[i] = append(byLayer[i], r.row)
				order = append(order, i)
			}
			continue
		}
		causes := []string{"a constraint"}
		skipped++
		if skipped <= maxExamples || r.origin == "" {
			if causes, err = p.conflicting(ctx, r.row); err != nil {
				return nil, nil, err
			}
		}
		if r.origin == "" {
			return nil, nil, fmt.Errorf("required row %d breaks %s", n+1, strings.Join(causes, " and "))
		}
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s: the row is skipped, since it breaks %s", r.origin, strings.Join(causes, " and ")))
	}
	return byLayer, order, nil
}

func distinct(rows [][]int) [][]int {
	seen := map[string]bool{}
	return slices.DeleteFunc(rows, func(row []int) bool {
		key := fmt.Sprint(row)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
