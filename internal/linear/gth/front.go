package gth

import (
	"context"
	"slices"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/sys/huge"
)

// update is what a front leaves for its parent: a square matrix over members,
// with a further column of exits.
type update struct {
	members []int32
	offset  int // in eliminator.stack
}

// An eliminator takes fronts in postorder, on one goroutine.
type eliminator[T any] struct {
	*factoring[T]
	front   dense[T]
	local   []int32 // a position's index in the current front
	columns []int32 // where a child's columns go
	updates []update
	stack   []T
}

// finish takes the fronts that are in none of the parts, given what each part left.
func (e *eliminator[T]) finish(ctx context.Context, parts []subtree, left [][]T) error {
	startingAt := make(map[int]int, len(parts))
	for part, tree := range parts {
		startingAt[tree.first] = part
	}
	for i := 0; i < len(e.plan.Fronts); i++ {
		if part, done := startingAt[i]; done {
			i = parts[part].end - 1
			e.leaveUpdate(e.plan.Fronts[i])
			e.stack, left[part] = append(e.stack, left[part]...), nil
		} else if err := e.eliminate(ctx, i); err != nil {
			return err
		}
	}
	return nil
}

// leaveUpdate says that what comes next on the stack is the update of a front.
func (e *eliminator[T]) leaveUpdate(front ordering.Front) {
	e.updates = append(e.updates, update{front.Members[front.Pivots:], len(e.stack)})
}

func (e *eliminator[T]) eliminate(ctx context.Context, index int) error {
	front, m := e.plan.Fronts[index], &e.front
	size, pivots := len(front.Members), int(front.Pivots)
	e.assemble(front)
	if err := m.eliminate(ctx, pivots); err != nil {
		return err
	}
	stored := e.entries[e.offsets[index]:e.offsets[index+1]]
	for k := range pivots {
		later := size - k - 1
		copy(stored, m.row(k)[k:])
		at, column := k*m.stride+k, stored[later+2:][:later]
		for i := range column {
			at += m.stride
			column[i] = m.data[at]
		}
		if !e.numbers.InRange(stored[:2*later+2]) {
			return errRange
		}
		stored = stored[2*later+2:]
	}
	e.leaveUpdate(front)
	e.stack = huge.Grow(e.stack, (size-pivots)*(size-pivots+1))
	for i := pivots; i < size; i++ {
		e.stack = append(e.stack, m.row(i)[pivots:]...)
	}
	return nil
}

// assemble fills the matrix with a front's transitions and its children's updates.
func (e *eliminator[T]) assemble(front ordering.Front) {
	size, first := len(front.Members), front.Members[0]
	m := &e.front.matrix
	*m = matrix[T]{rows: size, cols: size + 1, stride: size + 1, data: huge.Grow(m.data[:0], size*(size+1))[:size*(size+1)]}
	clear(m.data)
	for i, member := range front.Members {
		e.local[member] = int32(i)
	}
	exit := int32(size)
	for _, t := range e.transitions[e.start[first]:e.start[first+front.Pivots]] {
		row, column := m.row(int(e.local[t.from])), exit
		if t.to != linear.Exit {
			column = e.local[t.to]
		}
		row[column] = e.numbers.Add(row[column], e.numbers.Weight(t.prob))
	}
	for range front.Children {
		child := e.updates[len(e.updates)-1]
		width := len(child.members) + 1
		e.columns = slices.Grow(e.columns[:0], width)
		for _, member := range child.members {
			e.columns = append(e.columns, e.local[member])
		}
		e.columns = append(e.columns, exit)
		for i, row := range e.columns[:width-1] {
			e.numbers.AddAt(m.row(int(row)), e.columns, e.stack[child.offset+i*width:][:width])
		}
		e.updates, e.stack = e.updates[:len(e.updates)-1], e.stack[:child.offset]
	}
}
