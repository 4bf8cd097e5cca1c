package mdp

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/huge"
)

// none stands for no node, and for no row.
const none = -1

// A region is a copy of some states of a model and of some of their rows. It numbers its
// states, which it calls nodes, and its rows from 0.
type region struct {
	states     []int32 // for each node, the state of the model that stands for it
	groupStart []int32 // a node's first row
	owner      []int32 // a row's node
	source     []int   // a row's number in the model, or ^i for the ith stay
	rowStart   []int32
	target     []int32 // a node, or ^state for an exit
	prob       []uint32

	// These are made when they are first needed.
	entryStart, entry []int32 // for each node, the rows that lead to it
	index             []int32 // all none between uses
}

func newRegion(nodes, rows, transitions int) *region {
	return &region{
		states: make([]int32, 0, nodes), groupStart: make([]int32, 1, nodes+1),
		owner: make([]int32, 0, rows), source: make([]int, 0, rows), rowStart: make([]int32, 1, rows+1),
		target: make([]int32, 0, transitions), prob: make([]uint32, 0, transitions),
	}
}

// extract copies some states with all their rows. It borrows index, which is none for every state.
func extract(ctx context.Context, model *sparse.Model, states, index []int32) (*region, error) {
	rows, size := 0, 0
	for _, state := range states {
		first, end := model.Rows(int(state))
		rows, size = rows+end-first, size+model.RowStart[end]-model.RowStart[first]
	}
	if size+len(states) >= math.MaxInt32 {
		return nil, fmt.Errorf("a component has %d transitions, and the limit is %d", size, math.MaxInt32-len(states))
	}
	if size > checkEvery { // The estimate covers the work on the region too.
		if err := huge.Afford(ctx, 288*int64(len(states))+80*int64(rows)+36*int64(size)); err != nil {
			return nil, err
		}
	}
	defer numbered(states, index)()
	r := newRegion(len(states), rows, size)
	for _, state := range states {
		for row, end := model.Rows(int(state)); row < end; row++ {
			targets, probs := transitions(model, row)
			for _, target := range targets {
				node := index[target]
				if node == none {
					node = ^target
				}
				r.target = append(r.target, node)
			}
			r.endRow(row, probs)
		}
		r.endNode(state)
	}
	return r, nil
}

// numbered sets index to the place of each item, until undo is called.
func numbered(items, index []int32) (undo func()) {
	for i, item := range items {
		index[item] = int32(i)
	}
	return func() {
		for _, item := range items {
			index[item] = none
		}
	}
}

// endRow completes a row whose targets have been appended.
func (r *region) endRow(source int, probs []uint32) {
	r.prob = append(r.prob, probs...)
	r.owner, r.source = append(r.owner, r.nodes()), append(r.source, source)
	r.rowStart = append(r.rowStart, int32(len(r.target)))
}

// endNode completes a node whose rows have been appended.
func (r *region) endNode(state int32) {
	r.states, r.groupStart = append(r.states, state), append(r.groupStart, r.rows())
}

// copyRow appends a row of another region. Index gives that region's nodes their new
// numbers, and those with none become exits.
func (r *region) copyRow(from *region, row int32, index []int32) {
	targets, probs := from.row(row)
	for _, target := range targets {
		switch {
		case target < 0:
		case index[target] == none:
			target = ^from.states[target]
		default:
			target = index[target]
		}
		r.target = append(r.target, target)
	}
	r.endRow(from.source[row], probs)
}

// restrict returns the region of some nodes, with those of their rows that are allowed.
func (r *region) restrict(nodes []int32, allowed []bool) *region {
	if r.index == nil {
		r.index = unchosen(r.nodes())
	}
	defer numbered(nodes, r.index)()
	var rows, size int32
	for _, node := range nodes {
		first, end := r.group(node)
		rows, size = rows+end-first, size+r.rowStart[end]-r.rowStart[first]
	}
	part := newRegion(len(nodes), int(rows), int(size))
	for _, node := range nodes {
		for row, end := r.group(node); row < end; row++ {
			if allowed[row] {
				part.copyRow(r, row, r.index)
			}
		}
		part.endNode(r.states[node])
	}
	return part
}

func (r *region) nodes() int32 { return int32(len(r.states)) }

func (r *region) rows() int32 { return int32(len(r.source)) }

func (r *region) group(node int32) (first, end int32) {
	return r.groupStart[node], r.groupStart[node+1]
}

func (r *region) row(row int32) (targets []int32, probs []uint32) {
	start, end := r.rowStart[row], r.rowStart[row+1]
	return r.target[start:end], r.prob[start:end]
}

func (r *region) targets(row int32) []int32 { return r.target[r.rowStart[row]:r.rowStart[row+1]] }

// leaves reports whether a row has an exit.
func (r *region) leaves(row int32) bool {
	return slices.ContainsFunc(r.targets(row), func(target int32) bool { return target < 0 })
}

// loops reports whether a row leads only to its own node.
func (r *region) loops(row int32) bool { return onlyTo(r.targets(row), r.owner[row]) }

// repeats reports whether a row has the node and the transitions of the one before it.
func (r *region) repeats(row int32) bool {
	targets, probs := r.row(row)
	earlierTargets, earlierProbs := r.row(row - 1)
	return r.owner[row] == r.owner[row-1] && slices.Equal(targets, earlierTargets) && slices.Equal(probs, earlierProbs)
}

// where says for each row whether it passes a test.
func (r *region) where(test func(row int32) bool) []bool {
	passes := make([]bool, r.rows())
	for row := range r.rows() {
		passes[row] = test(row)
	}
	return passes
}

func anyRow(int32) bool { return true }

// unchosen returns a choice of no row for each node.
func unchosen(nodes int32) []int32 { return slices.Repeat([]int32{none}, int(nodes)) }
