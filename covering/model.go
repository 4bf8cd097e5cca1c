// Package covering builds covering arrays: few rows in which every possible
// combination of the values of any t parameters appears.
//
// Build a [Model] in Go, or [Parse] a model file of PICT or ACTS. [Generate]
// makes an array for it, and [Verify] measures a table made elsewhere.
package covering

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/covering/internal/logic"
)

// A Model is the parameters of a test, and the rules that its rows obey.
type Model struct {
	Parameters []Parameter
	Groups     []Group
	// SubModels makes the groups PICT's sub-models, which can lower the strength
	// too: no combination then takes more parameters from a group than its strength.
	SubModels bool

	negativePrefix string
	warnings       []string
	constraints    []constraint
	required       []requirement
}

// A Parameter is a column of the array. Aliases, Negative and Weights are each
// nil, or have an entry for each value.
type Parameter struct {
	Name   string
	Values []string
	// Aliases are a value's other names. Its names take turns in the output.
	Aliases [][]string
	// Negative marks invalid inputs. A row has at most one, and such a row does
	// not count for combinations that a row without any could cover.
	Negative []bool
	// Weights, all positive, bias the cells that coverage leaves free.
	Weights []int
	// Strength, if above the array's, holds for combinations with this parameter.
	Strength int
}

// A Group is parameters that are covered at a higher strength among themselves.
type Group struct {
	Parameters []int
	Strength   int // 0 for the array's
}

// A Pair gives a parameter a value. Both are indices.
type Pair struct{ Parameter, Value int }

// Any is a cell without a value. In a required row, the generator chooses it.
const Any = logic.Any

type constraint struct {
	formula logic.Formula
	origin  string // where it comes from and what it says
}

type requirement struct {
	row    []int
	origin string // the file and line of a seeding row, which may be skipped
}

// Forbid rules out the rows that hold all the pairs.
func (m *Model) Forbid(tuple ...Pair) {
	terms := make([]logic.Formula, len(tuple))
	for i, pair := range tuple {
		terms[i] = logic.In(pair.Parameter, pair.Value)
	}
	origin := fmt.Sprintf("constraint %d: forbid %s", len(m.constraints)+1, m.Describe(tuple))
	m.constraints = append(m.constraints, constraint{logic.Not(logic.And(terms...)), origin})
}

// Require asks for a row: the index of a value, or Any, for each parameter.
// Generate fails if the constraints rule it out.
func (m *Model) Require(row []int) {
	m.required = append(m.required, requirement{row: slices.Clone(row)})
}

// Describe writes a tuple as "Name=value, Name=value".
func (m *Model) Describe(tuple []Pair) string {
	parts := make([]string, len(tuple))
	for i, pair := range tuple {
		parts[i] = fmt.Sprintf("#%d=#%d", pair.Parameter, pair.Value)
		if pair.Parameter >= 0 && pair.Parameter < len(m.Parameters) {
			if p := m.Parameters[pair.Parameter]; pair.Value >= 0 && pair.Value < len(p.Values) {
				parts[i] = p.Name + "=" + p.Values[pair.Value]
			}
		}
	}
	return strings.Join(parts, ", ")
}

func (p *Parameter) negative(value int) bool { return value < len(p.Negative) && p.Negative[value] }

func (m *Model) sizes() []int {
	sizes := make([]int, len(m.Parameters))
	for i, p := range m.Parameters {
		sizes[i] = len(p.Values)
	}
	return sizes
}

func (m *Model) validate() error {
	if len(m.Parameters) == 0 {
		return errors.New("the model has no parameters")
	}
	for _, p := range m.Parameters {
		if len(p.Values) == 0 {
			return fmt.Errorf("the parameter %q has no values", p.Name)
		}
		for _, n := range []int{len(p.Aliases), len(p.Negative), len(p.Weights)} {
			if n != 0 && n != len(p.Values) {
				return fmt.Errorf("the parameter %q has %d values, but aliases, negative marks or weights for %d", p.Name, len(p.Values), n)
			}
		}
		if slices.ContainsFunc(p.Weights, func(w int) bool { return w < 1 || w > 1<<30 }) {
			return fmt.Errorf("the parameter %q has a weight outside 1 to %d", p.Name, 1<<30)
		}
	}
	for i, g := range m.Groups {
		if g.Strength < 0 || len(g.Parameters) == 0 || slices.Min(g.Parameters) < 0 || slices.Max(g.Parameters) >= len(m.Parameters) {
			return fmt.Errorf("group %d needs a strength that is not negative, and parameters of the model", i+1)
		}
	}
	sizes := m.sizes()
	for _, c := range m.constraints {
		if !c.formula.Fits(sizes) {
			return fmt.Errorf("%s: no such parameter or value", c.origin)
		}
	}
	for i, r := range m.required {
		if err := m.validateRow(r.row); err != nil {
			return fmt.Errorf("required row %d: %w", i+1, err)
		}
	}
	return nil
}

func (m *Model) validateRow(row []int) error {
	if len(row) != len(m.Parameters) {
		return fmt.Errorf("%d cells for %d parameters", len(row), len(m.Parameters))
	}
	for c, v := range row {
		if v < Any || v >= len(m.Parameters[c].Values) {
			return fmt.Errorf("the parameter %q has no value number %d", m.Parameters[c].Name, v)
		}
	}
	return nil
}
