package covering

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/odds/odds/covering/internal/tuples"
)

// subModels decides which parameters are combined when some sub-models have a
// lower strength than the array.
type subModels struct {
	all      []Group // with sorted parameters, and their strengths as used
	lowered  []Group
	strength int // of the array
}

func newSubModels(all, lowered []Group, strength int) *subModels {
	s := &subModels{all: all, strength: strength}
	for _, g := range lowered {
		// Sub-models of strength 1 that overlap act as one, since a shared parameter ties their rows together.
		var apart []Group
		for _, earlier := range s.lowered {
			if g.Strength == 1 && earlier.Strength == 1 && slices.ContainsFunc(earlier.Parameters, g.has) {
				g.Parameters = sortedSet(slices.Concat(g.Parameters, earlier.Parameters))
			} else {
				apart = append(apart, earlier)
			}
		}
		s.lowered = append(apart, g)
	}
	return s
}

// groups returns the model's groups with sorted parameters, and their strengths as used.
func (m *Model) groups(asked int) []Group {
	inherited := cmp.Or(asked, defaultStrength)
	if m.SubModels && (asked == 0 || asked == MaxStrength) {
		inherited = min(inherited, m.units())
	}
	groups := make([]Group, len(m.Groups))
	for i, g := range m.Groups {
		columns := sortedSet(g.Parameters)
		groups[i] = Group{columns, min(cmp.Or(g.Strength, inherited), len(columns))}
	}
	return groups
}

// units counts what PICT combines: the sub-models, and the parameters outside them.
// Unless PICT is given a number, that is the most that it takes for its strength.
func (m *Model) units() int {
	var bundled []int
	for _, g := range m.Groups {
		bundled = append(bundled, g.Parameters...)
	}
	return len(m.Groups) + len(m.Parameters) - len(sortedSet(bundled))
}

func sortedSet(columns []int) []int { return slices.Compact(slices.Sorted(slices.Values(columns))) }

// demands asks for every combination at the array's strength that takes no more
// parameters from a lowered sub-model than its own strength.
func (s *subModels) demands(sizes []int) ([]tuples.Demand, error) {
	var free, bundled []int
	for c := range sizes {
		if slices.ContainsFunc(s.lowered, func(g Group) bool { return g.has(c) }) {
			bundled = append(bundled, c)
		} else {
			free = append(free, c)
		}
	}
	var demands []tuples.Demand
	var sets, combinations float64 // of the bundled columns, so far
	tooLarge := func() bool { return sets > tuples.MaxSets || combinations > tuples.MaxTuples }
	var extend func(chosen, rest []int, size float64)
	extend = func(chosen, rest []int, size float64) {
		room, extended := s.strength-len(chosen), false
		fits := func(c int) bool { return !slices.Contains(chosen, c) && s.allow(append(chosen, c)) }
		for i := 0; room > 0 && i < len(rest) && !tooLarge(); i++ {
			if fits(rest[i]) {
				extend(append(chosen, rest[i]), rest[i+1:], size*float64(sizes[rest[i]]))
				extended = true
			}
		}
		sets++
		// A combination of fewer parameters is needed only if it is part of no other.
		if room <= len(free) || !extended && !slices.ContainsFunc(bundled, fits) {
			demands = append(demands, tuples.Demand{Columns: free, Anchors: slices.Clone(chosen), Strength: min(room, len(free))})
			combinations += size
		}
	}
	extend(make([]int, 0, len(sizes)), bundled, 1)
	if tooLarge() {
		return nil, fmt.Errorf("the job is too large: the sub-models give more than %.0f combinations or %.0f sets of parameters; lower a strength",
			tuples.MaxTuples, tuples.MaxSets)
	}
	return demands, nil
}

// allow reports whether the columns may be combined, given that all but the last may.
// Where sub-models overlap, the one that asks for more prevails.
func (s *subModels) allow(columns []int) bool {
	var buffer [8]int
	for _, g := range s.lowered {
		if !g.has(columns[len(columns)-1]) {
			continue
		}
		part := slices.DeleteFunc(append(buffer[:0], columns...), func(c int) bool { return !g.has(c) })
		if !g.combines(part) && !slices.ContainsFunc(s.all, func(other Group) bool { return other.combines(part) }) {
			return false
		}
	}
	return true
}

// has needs the parameters to be sorted.
func (g Group) has(column int) bool {
	_, found := slices.BinarySearch(g.Parameters, column)
	return found
}

// combines reports whether the group covers the combinations of the columns.
func (g Group) combines(columns []int) bool {
	return len(columns) <= g.Strength && !slices.ContainsFunc(columns, func(c int) bool { return !g.has(c) })
}
