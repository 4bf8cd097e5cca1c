// Package construct builds the rows of a covering array: first greedily or from a known
// construction, and then by a local search that removes rows.
package construct

import (
	"math/rand/v2"
	"slices"

	"github.com/odds/odds/covering/internal/algebra"
	"github.com/odds/odds/covering/internal/logic"
	"github.com/odds/odds/covering/internal/tuples"
)

// The default budget, in units of work.
const (
	baseWork         = 2_000_000_000
	maxDefaultWork   = 6_000_000_000
	workPerTuple     = 20_000  // what a large job gets
	patiencePerTuple = 300_000 // how long to go on without saving a row
	smallJob         = 500     // tuples, below which patience falls with their square
)

// A Job is one array to build.
type Job struct {
	Space    *tuples.Space
	Wanted   []bool // by tuple; each must be possible
	Solver   *logic.Solver
	Required [][]int // possible rows, perhaps partial; they come first in the result
	Weights  [][]int // by column and value; nil for a column without
	Strength int     // at which Wanted is all that the constraints allow, or 0
	Lowered  bool    // Space lacks some sets of that strength
	Random   *rand.Rand
	Work     int64 // 0 for the default, negative for no search
}

// Run builds the array. It also returns a number of rows that any must have.
func (j *Job) Run() (rows [][]int, bound int, err error) {
	bound = j.lowerBound()
	budget, patience := max(j.Work, 0), j.Work
	if j.Work == 0 {
		count := int64(j.Space.Count)
		budget = min(max(baseWork, count*workPerTuple), maxDefaultWork)
		patience = count * patiencePerTuple * min(count, smallJob) / smallJob
	}
	if rows, err = j.greedy(nil); err != nil {
		return nil, 0, err
	}
	var known [][]int
	if len(rows) > bound {
		share := min(budget, patience) / 5
		left := share
		if start := j.algebraic(len(rows), &left); start != nil {
			if known, err = j.greedy(start); err != nil {
				return nil, 0, err
			}
		}
		budget -= share - max(left, 0)
	}
	// An algebraic array is often a dead end for search, so the greedy one gets its turn.
	if known != nil && len(known) < len(rows) {
		if len(known) > bound && budget > 0 {
			rows = newSearch(j, rows).shrink(bound, budget/2, patience)
			budget -= budget / 2
		}
		if len(known) <= len(rows) {
			rows = known
		}
	}
	if len(rows) > bound && budget > 0 {
		rows = newSearch(j, rows).shrink(bound, budget, patience)
	}
	if slices.ContainsFunc(j.Weights, func(w []int) bool { return w != nil }) {
		rows = newSearch(j, rows).reweigh()
	}
	return rows, bound, j.Solver.Err()
}

func (j *Job) lowerBound() int {
	bound := 0
	for _, set := range j.Space.Sets {
		count := 0
		for _, wanted := range j.Wanted[set.First:set.End] {
			if wanted {
				count++
			}
		}
		bound = max(bound, count)
	}
	if j.Strength == 2 && !j.Lowered {
		varying := 0
		for c, size := range j.Space.Sizes {
			if size > 1 && j.Solver.Component(c) < 0 {
				varying++
			}
		}
		if varying > 1 {
			bound = max(bound, algebra.BinaryRows(varying))
		}
	}
	return bound
}

// algebraic returns the valid part of a known array of fewer than limit rows, or nil.
func (j *Job) algebraic(limit int, work *int64) [][]int {
	if j.Strength < 2 {
		return nil
	}
	n := len(j.Space.Sizes)
	var columns []int
	usable, most := make([][]int, n), 0
	fixed := logic.Blank(n)
	for c, size := range j.Space.Sizes {
		component, scratch := j.Solver.Component(c), make([]int, n)
		for fixed[c] = range size {
			if component < 0 || j.Solver.CompleteComponent(component, fixed, scratch) {
				usable[c] = append(usable[c], fixed[c])
			}
		}
		fixed[c] = logic.Any
		if len(usable[c]) > 1 {
			columns, most = append(columns, c), max(most, len(usable[c]))
		}
	}
	if len(columns) <= j.Strength {
		return nil
	}
	var rows [][]int
	spend := func(units int) bool {
		*work -= int64(units)
		return *work > 0 && j.Solver.Err() == nil
	}
	for _, symbols := range algebra.Smallest(j.Strength, len(columns), most, limit, j.Random, spend) {
		row := logic.Blank(n)
		for i, c := range columns {
			if symbols[i] < len(usable[c]) {
				row[c] = usable[c][symbols[i]]
			}
		}
		if j.Solver.Possible(row) {
			rows = append(rows, row)
		}
	}
	return rows
}
