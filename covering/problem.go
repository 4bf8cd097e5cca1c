package covering

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/covering/internal/logic"
	"github.com/odds/odds/covering/internal/tuples"
)

// maxExamples bounds each list of tuples in a result.
const maxExamples = 20

// A Census counts the combinations of a model at some strength.
type Census struct {
	Strength  int      // as used: at most the number of parameters
	Possible  int      // combinations that some valid row holds
	Forbidden int      // the others, ruled out directly or by implication
	Examples  [][]Pair // up to 20 of the forbidden ones
	Lowered   []Group  // the sub-models that are covered at a lower strength
	Warnings  []string // values that no row can hold, and what was skipped
}

// A problem is a model whose constraints are worked out.
type problem struct {
	Census
	model       *Model
	space       *tuples.Space
	constraints []constraint
	// The rows without negative values, if there can be any, and then all rows.
	// Each tuple belongs to the first layer that can hold it.
	layers []layer
}

type layer struct {
	solver *logic.Solver
	wanted []bool
	plain  bool // no earlier layer has taken tuples
}

func newProblem(ctx context.Context, m *Model, strength int) (*problem, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	if strength < 0 {
		return nil, fmt.Errorf("the strength must be positive, not %d", strength)
	}
	p := &problem{model: m, constraints: slices.Clip(m.constraints)}
	p.Warnings = slices.Clone(m.warnings)
	p.Strength = min(cmp.Or(strength, defaultStrength), len(m.Parameters))
	demands, err := p.demands(m.groups(strength))
	if err != nil {
		return nil, err
	}
	p.space, err = tuples.New(m.sizes(), demands)
	if err != nil {
		return nil, err
	}
	var negatives []logic.Formula
	for c, parameter := range m.Parameters {
		if slices.Contains(parameter.Negative, true) {
			negatives = append(negatives, logic.Where(c, len(parameter.Values), parameter.negative))
		}
	}
	var variants [][]logic.Formula
	if len(negatives) > 0 {
		variants = append(variants, append(p.formulas(), logic.Not(logic.Or(negatives...))))
		p.constraints = append(p.constraints, constraint{logic.AtMostOne(negatives), "a row holds at most one negative value"})
	}
	blank := logic.Blank(len(m.Parameters))
	var possible []bool
	for _, formulas := range append(variants, p.formulas()) {
		solver := logic.NewSolver(ctx, p.space.Sizes, formulas)
		if solver.Possible(blank) {
			earlier := possible
			if possible, err = p.space.Possible(solver); err != nil {
				return nil, err
			}
			wanted := slices.Clone(possible)
			for i, taken := range earlier {
				wanted[i] = wanted[i] && !taken
			}
			p.layers = append(p.layers, layer{solver, wanted, earlier == nil})
		}
		if err := solver.Err(); err != nil {
			return nil, err
		}
	}
	if len(p.layers) == 0 {
		causes, err := p.conflicting(ctx, blank)
		if err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("the constraints are contradictory; no row satisfies:\n  %s", strings.Join(causes, "\n  "))
	}
	p.count(possible)
	return p, nil
}

func (p *problem) demands(groups []Group) ([]tuples.Demand, error) {
	all := make([]int, len(p.model.Parameters))
	for c := range all {
		all[c] = c
	}
	demands := []tuples.Demand{{Columns: all, Strength: p.Strength}}
	for i, g := range groups {
		switch {
		case g.Strength >= min(p.Strength, len(g.Parameters)):
		case p.model.SubModels:
			p.Lowered = append(p.Lowered, g)
		default:
			p.Warnings = append(p.Warnings, fmt.Sprintf("group %d asks for strength %d, but is covered at %d like the rest", i+1, g.Strength, p.Strength))
		}
	}
	if len(p.Lowered) > 0 {
		var err error
		demands, err = newSubModels(groups, p.Lowered, p.Strength).demands(p.model.sizes())
		if err != nil {
			return nil, err
		}
	}
	for _, g := range groups {
		if g.Strength > p.Strength {
			demands = append(demands, tuples.Demand{Columns: g.Parameters, Strength: g.Strength})
		}
	}
	for c, parameter := range p.model.Parameters {
		if strength := min(parameter.Strength, len(all)); strength > p.Strength {
			demands = append(demands, tuples.Demand{Columns: slices.Concat(all[:c], all[c+1:]), Anchors: []int{c}, Strength: strength - 1})
		}
	}
	return demands, nil
}

func (p *problem) formulas() []logic.Formula {
	var formulas []logic.Formula
	for _, c := range p.constraints {
		formulas = append(formulas, c.formula)
	}
	return formulas
}

// conflicting names constraints that together rule out a row, none of them needlessly.
func (p *problem) conflicting(ctx context.Context, row []int) ([]string, error) {
	core, err := logic.Conflict(ctx, p.space.Sizes, p.formulas(), row)
	var causes []string
	for _, i := range core {
		causes = append(causes, p.constraints[i].origin)
	}
	return causes, err
}

// layerOf returns the first layer that can hold a row, or -1.
func (p *problem) layerOf(row []int) (int, error) {
	for i, l := range p.layers {
		if l.solver.Possible(row) {
			return i, nil
		}
		if err := l.solver.Err(); err != nil {
			return 0, err
		}
	}
	return -1, nil
}

func (p *problem) count(possible []bool) {
	p.Forbidden, p.Examples = p.list(func(index int32) bool { return !possible[index] })
	p.Possible = p.space.Count - p.Forbidden
	// Any one set of a column tells which of its values are possible.
	seen := make([]bool, len(p.space.Sizes))
	var cells []tuples.Cell
	for _, set := range p.space.Sets {
		for i, term := range set.Terms {
			if p.Forbidden == 0 || seen[term.Column] {
				continue
			}
			seen[term.Column] = true
			usable := make([]bool, p.space.Sizes[term.Column])
			for index := set.First; index < set.End; index++ {
				if possible[index] {
					cells = set.Cells(index, cells[:0])
					usable[cells[i].Value] = true
				}
			}
			for v, ok := range usable {
				if !ok {
					p.Warnings = append(p.Warnings, "no valid row holds "+p.model.Describe([]Pair{{int(term.Column), v}}))
				}
			}
		}
	}
}

// list counts the tuples that pass a test, and returns the first few.
func (p *problem) list(test func(index int32) bool) (count int, examples [][]Pair) {
	for _, set := range p.space.Sets {
		for index := set.First; index < set.End; index++ {
			if !test(index) {
				continue
			}
			count++
			if count <= maxExamples {
				var tuple []Pair
				for _, cell := range set.Cells(index, nil) {
					tuple = append(tuple, Pair{int(cell.Column), int(cell.Value)})
				}
				examples = append(examples, tuple)
			}
		}
	}
	return count, examples
}
