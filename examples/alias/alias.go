// Package alias is Walker's alias method, with Vose's way to build the table: a
// weighted choice in constant time. Does the table keep the weights?
package alias

import "math/rand/v2"

// A Table has a column for each index, shared with at most one other.
type Table struct {
	keep  []float64
	alias []int
}

// New builds the table for weights that are not negative, and not all zero.
func New(weights ...float64) *Table {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	t := &Table{make([]float64, len(weights)), make([]int, len(weights))}
	var small, large []int
	file := func(i int) {
		if t.keep[i] < 1 {
			small = append(small, i)
		} else {
			large = append(large, i)
		}
	}
	for i, w := range weights {
		t.keep[i], t.alias[i] = w*float64(len(weights))/total, i
		file(i)
	}
	for len(small) > 0 && len(large) > 0 {
		s, l := small[0], large[0]
		small, large = small[1:], large[1:]
		t.alias[s] = l
		t.keep[l] -= 1 - t.keep[s]
		file(l)
	}
	return t
}

// Pick returns an index, with probability in proportion to its weight.
func (t *Table) Pick() int {
	i := rand.IntN(len(t.keep))
	if rand.Float64() < t.keep[i] {
		return i
	}
	return t.alias[i]
}
