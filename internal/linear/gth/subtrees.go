package gth

import (
	"cmp"
	"slices"

	"github.com/odds/odds/internal/linear/ordering"
)

// A subtree is a front and all below it, which make a run of the plan.
type subtree struct {
	indexRange
	work float64
}

// independentSubtrees returns the parts of a plan that are worth giving to one
// worker each, heaviest first. The fronts above them are large, and are shared by rows.
func independentSubtrees(plan *ordering.Plan, workers int) []subtree {
	// A front takes about as long to assemble and store as to take this many pivots.
	const overhead, partsEach = 64, 8
	work := func(f ordering.Front) float64 {
		return float64(len(f.Members)) * float64(len(f.Members)) * float64(f.Pivots+overhead)
	}
	total := 0.0
	for _, front := range plan.Fronts {
		total += work(front)
	}
	if workers <= 1 || total < 16*sharedWork {
		return nil
	}
	most := total / (partsEach * float64(workers))
	var parts, roots []subtree
	offer := func(trees []subtree) {
		for _, tree := range trees {
			if most/1024 < tree.work && tree.work <= most {
				parts = append(parts, tree)
			}
		}
	}
	for i, front := range plan.Fronts {
		tree, children := subtree{indexRange{i, i + 1}, work(front)}, roots[len(roots)-int(front.Children):]
		for _, child := range children {
			tree.first, tree.work = min(tree.first, child.first), tree.work+child.work
		}
		if tree.work > most {
			offer(children)
		}
		roots = append(roots[:len(roots)-len(children)], tree)
	}
	offer(roots)
	slices.SortFunc(parts, func(a, b subtree) int { return cmp.Compare(b.work, a.work) })
	return parts
}
