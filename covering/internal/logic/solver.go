package logic

import (
	"context"
	"errors"
	"slices"
)

const (
	maxWork   = 2_000_000_000 // for one question
	maxLearnt = 20_000        // clauses kept between questions
)

// A Solver answers questions about the rows that satisfy some formulas.
type Solver struct {
	Work int64 // done so far, in the units of local search

	ctx           context.Context
	sizes         []int
	components    []*component
	owner         []int       // by column: its component, or -1
	reading       [][]Formula // by column
	unsatisfiable bool        // a formula without columns is false
	err           error
}

// NewSolver prepares a solver for columns of the given sizes.
func NewSolver(ctx context.Context, sizes []int, formulas []Formula) *Solver {
	s := &Solver{ctx: ctx, sizes: sizes, reading: make([][]Formula, len(sizes)), owner: slices.Repeat([]int{-1}, len(sizes))}
	parent := make([]int, len(sizes))
	for c := range parent {
		parent[c] = c
	}
	root := func(c int) int {
		for ; parent[c] != c; c = parent[c] {
			parent[c] = parent[parent[c]]
		}
		return c
	}
	byFirstColumn := make([][]Formula, len(sizes))
	for _, f := range And(formulas...).conjuncts() {
		columns := f.columns()
		if len(columns) == 0 {
			s.unsatisfiable = s.unsatisfiable || !f.holds(nil, &s.Work)
			continue
		}
		byFirstColumn[columns[0]] = append(byFirstColumn[columns[0]], f)
		for _, c := range columns {
			s.reading[c] = append(s.reading[c], f)
			parent[root(c)] = root(columns[0])
		}
	}
	for c := range sizes {
		if len(s.reading[c]) == 0 {
			continue
		}
		if s.owner[root(c)] < 0 {
			s.owner[root(c)] = len(s.components)
			s.components = append(s.components, &component{})
		}
		s.owner[c] = s.owner[root(c)]
		part := s.components[s.owner[c]]
		part.columns, part.formulas = append(part.columns, c), append(part.formulas, byFirstColumn[c]...)
	}
	for _, part := range s.components {
		part.encode(sizes, &s.Work)
	}
	return s
}

// Err reports why the solver gave up. If it did, its refusals mean nothing.
func (s *Solver) Err() error {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	return s.err
}

// Free reports whether no constraint reads any column.
func (s *Solver) Free() bool { return len(s.components) == 0 }

// Component numbers the sets of columns that constraints link. It is -1 for a
// column that none reads.
func (s *Solver) Component(column int) int { return s.owner[column] }

// Linked returns the columns of a component.
func (s *Solver) Linked(component int) []int { return s.components[component].columns }

// Allows reports whether a valid row stays valid with one cell changed.
func (s *Solver) Allows(row []int, column, value int) bool {
	old, allowed := row[column], true
	row[column] = value
	for i := 0; allowed && i < len(s.reading[column]); i++ {
		allowed = s.reading[column][i].holds(row, &s.Work)
	}
	row[column] = old
	return allowed
}

// Complete reports whether some valid row agrees with fixed, whose cells may be
// Any. If so it turns row, which must be full, into one, keeping what it can.
func (s *Solver) Complete(fixed, row []int) bool {
	if s.unsatisfiable {
		return false
	}
	for i := range s.components {
		if !s.CompleteComponent(i, fixed, row) {
			return false
		}
	}
	for c, v := range fixed {
		if v != Any {
			row[c] = v
		}
	}
	return true
}

// CompleteComponent is Complete for the columns of one component. If it fails,
// row is unchanged.
func (s *Solver) CompleteComponent(component int, fixed, row []int) bool {
	part, limit := s.components[component], s.Work+maxWork
	if part.learnt > maxLearnt {
		part.encode(s.sizes, &s.Work)
	}
	return s.err == nil && part.solve(fixed, row, func() bool {
		if s.Work > limit {
			s.err = errors.New("the constraints are too hard to solve")
		}
		return s.Err() != nil
	})
}

// Possible reports whether some valid row agrees with fixed.
func (s *Solver) Possible(fixed []int) bool { return s.Complete(fixed, make([]int, len(fixed))) }

// Conflict is given formulas that no row agreeing with fixed satisfies. It
// returns the indices of a subset of which that is true, and none can be spared.
func Conflict(ctx context.Context, sizes []int, formulas []Formula, fixed []int) ([]int, error) {
	core := make([]int, len(formulas))
	for i := range core {
		core[i] = i
	}
	for chunk := len(core); chunk > 0; chunk /= 2 {
		for at := 0; at < len(core); {
			rest := slices.Concat(core[:at], core[min(at+chunk, len(core)):])
			var subset []Formula
			for _, i := range rest {
				subset = append(subset, formulas[i])
			}
			s := NewSolver(ctx, sizes, subset)
			if s.Possible(fixed) {
				at += chunk
			} else {
				core = rest
			}
			if err := s.Err(); err != nil {
				return nil, err
			}
		}
	}
	return core, nil
}
