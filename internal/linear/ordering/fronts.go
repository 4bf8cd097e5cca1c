package ordering

import (
	"context"
	"slices"
)

// fronts finds which states each pivot touches, and lets a pivot share the
// front of the one before it where that stores few zeros.
func fronts(ctx context.Context, g *graph, order []int32, budget Budget) (*Plan, error) {
	plan := &Plan{Order: postorder(order, eliminationTree(g, order)), Fronts: make([]Front, 0, len(order)/2)}
	position := inverse(plan.Order)
	var (
		front   Front                     // the one being built
		zeros   int                       // stored in it only because pivots share it
		next    int32                     // its least member that is not a pivot
		waiting [][]int32                 // what finished fronts leave for their parents
		fresh   []int32                   // what a pivot would add to front
		leafOf  = make([]int32, g.size()) // equals leaf for the members of front
		leaf    int32
		arena   []int32 // the members of finished fronts
		work    float64
	)
	finish := func() []int32 {
		slices.Sort(front.Members)
		if len(front.Members) > cap(arena)-len(arena) {
			arena = make([]int32, 0, max(len(front.Members), g.size()))
		}
		arena = append(arena, front.Members...)
		front.Members = slices.Clip(arena[len(arena)-len(front.Members):])
		plan.Fronts = append(plan.Fronts, front)
		rest := front.Members[front.Pivots:]
		work += cliqueWork(len(front.Members)) - cliqueWork(len(rest))
		return rest
	}
	add := func(member int32) {
		if leafOf[member] != leaf {
			leafOf[member] = leaf
			fresh = append(fresh, member)
		}
	}
	for _, v := range plan.Order {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		scratch := front.Members[:0]
		// A pivot is in the front before it exactly if that front is its child.
		if next == 0 || leafOf[next] != leaf {
			if next > 0 {
				waiting = append(waiting, finish())
			}
			front, zeros = Front{Members: scratch}, 0
			leaf++
		}
		fresh = fresh[:0]
		add(next)
		for _, w := range g.neighbors(v) {
			if position[w] > next {
				add(position[w])
			}
		}
		children := int32(0)
		for ; len(waiting) > 0 && startsWith(waiting[len(waiting)-1], next); children++ {
			for _, member := range waiting[len(waiting)-1] {
				add(member)
			}
			waiting = waiting[:len(waiting)-1]
		}
		zeros += int(front.Pivots) * len(fresh)
		if size := len(front.Members) + len(fresh); size > smallFront && zeros*zeroShare > int(front.Pivots)*size {
			front, zeros = Front{Members: append(scratch, finish()...), Children: 1}, 0
		}
		front.Members = append(front.Members, fresh...)
		front.Children += children
		front.Pivots++
		next++
		if work+cliqueWork(len(front.Members)) > budget.Work {
			return nil, ErrBudget
		}
	}
	finish()
	if plan.Entries() > budget.Entries {
		return nil, ErrBudget
	}
	return plan, nil
}

// A front may grow while it is small, or while at most one entry in zeroShare is a zero.
const (
	smallFront = 8
	zeroShare  = 8
)

func startsWith(list []int32, v int32) bool { return len(list) > 0 && list[0] == v }

func inverse(order []int32) []int32 {
	position := make([]int32, len(order))
	for i, v := range order {
		position[v] = int32(i)
	}
	return position
}

// eliminationTree returns for each position the first later one that it touches
// when it is eliminated, by Liu's algorithm.
func eliminationTree(g *graph, order []int32) (parent []int32) {
	position := inverse(order)
	parent = slices.Repeat([]int32{none}, len(order))
	shortcut := slices.Clone(parent) // to an ancestor
	for i, v := range order {
		root := int32(i)
		for _, w := range g.neighbors(v) {
			for at := position[w]; at != none && at < root; {
				if shortcut[at] == none {
					parent[at] = root
				}
				at, shortcut[at] = shortcut[at], root
			}
		}
	}
	return parent
}

// postorder rearranges an order so that every subtree is a run, which changes no fill.
func postorder(order, parent []int32) []int32 {
	size := slices.Repeat([]int32{1}, len(order))
	for i, p := range parent {
		if p != none {
			size[p] += size[i]
		}
	}
	// Each subtree hands out its run from the end: first to its root, then to its children.
	free, freeForRoots := make([]int32, len(order)), int32(len(order))
	result := make([]int32, len(order))
	for i, p := range slices.Backward(parent) {
		end := &freeForRoots
		if p != none {
			end = &free[p]
		}
		free[i] = *end - 1
		result[free[i]] = order[i]
		*end -= size[i]
	}
	return result
}
