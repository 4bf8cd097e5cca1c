package search

import (
	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sys/huge"
)

// A summary describes a set of candidates. The zero value is the empty set's.
type summary[S any] interface{ join(S) S }

// A tree keeps candidates at the leaves of a complete binary tree, and at each
// node a summary of those below. Summaries are recomputed, never subtracted
// from, so a large weight that leaves does not take the small ones with it.
type tree[S summary[S]] struct {
	leaves []candidate // packed to the left
	nodes  []S         // the root is 1, and the second half are the leaves'
}

func (t *tree[S]) insert(c candidate, s S) {
	if width := len(t.nodes) / 2; len(t.leaves) == width {
		old := t.nodes[width:]
		width = max(1, 2*width)
		t.nodes = make([]S, 2*width)
		copy(t.nodes[width:], old)
		for i := width - 1; i > 0; i-- {
			t.nodes[i] = t.nodes[2*i].join(t.nodes[2*i+1])
		}
	}
	t.leaves = append(t.leaves, c)
	t.set(len(t.leaves)-1, s)
}

// remove walks down from the root and takes the candidate that it comes to. It
// asks goRight only where both sides hold some.
func (t *tree[S]) remove(goRight func(left, right S) bool) (candidate, bool) {
	last, width := len(t.leaves)-1, len(t.nodes)/2
	if last < 0 {
		return candidate{}, false
	}
	node, leaf := 1, 0
	for half := width / 2; half > 0; half /= 2 {
		node *= 2
		if leaf+half <= last && goRight(t.nodes[node], t.nodes[node+1]) {
			node++
			leaf += half
		}
	}
	chosen := t.leaves[leaf]
	t.leaves[leaf] = t.leaves[last]
	t.leaves = t.leaves[:last]
	var empty S
	t.set(leaf, t.nodes[width+last])
	t.set(last, empty)
	return chosen, true
}

func (t *tree[S]) set(leaf int, s S) {
	node := len(t.nodes)/2 + leaf
	t.nodes[node] = s
	for node /= 2; node > 0; node /= 2 {
		t.nodes[node] = t.nodes[2*node].join(t.nodes[2*node+1])
	}
}

func (t *tree[S]) total() (sum wide.Float) {
	for _, c := range t.leaves {
		sum = sum.Add(c.probability)
	}
	return sum
}

func (t *tree[S]) bytes() int64 { return huge.Held(t.leaves) + huge.Held(t.nodes) }
