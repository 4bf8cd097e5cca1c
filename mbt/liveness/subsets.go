package liveness

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
)

// A set holds ascending states, four bytes each, so that it can be a key.
type set string

func setOf(states []int32) set {
	slices.Sort(states)
	packed := make([]byte, 0, 4*len(states))
	for _, state := range states {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(state))
	}
	return set(packed)
}

func (s set) first() int32 { return int32(binary.LittleEndian.Uint32([]byte(s[:4]))) }

func (s set) all() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for rest := s; rest != "" && yield(rest.first()); {
			rest = rest[4:]
		}
	}
}

// subsets is the subset construction on a graph, seen through a map of its letters.
type subsets struct {
	*budget
	graph  *graph
	image  []letter // by letter; nil leaves each as it is
	member []bool
	moves  []edge
	states []int32
}

func newSubsets(b *budget, g *graph, image []letter) *subsets {
	return &subsets{budget: b, graph: g, image: image, member: make([]bool, g.len())}
}

// closure returns some states with all that hidden letters lead to.
func (s *subsets) closure(seeds ...int32) set {
	s.states = s.states[:0]
	for _, state := range seeds {
		s.include(state)
	}
	return s.finish()
}

func (s *subsets) include(state int32) {
	if !s.member[state] {
		s.member[state], s.states = true, append(s.states, state)
	}
}

func (s *subsets) finish() set {
	for i := 0; i < len(s.states) && s.image != nil; i++ {
		for _, e := range s.graph.row(s.states[i]) {
			if s.image[e.letter] == hidden {
				s.include(e.to)
			}
		}
	}
	for _, state := range s.states {
		s.member[state] = false
	}
	s.work += len(s.states) - 1
	return setOf(s.states)
}

// expand adds the successors of a set, in ascending order of letter.
func (s *subsets) expand(from set, add func(letter, set)) error {
	s.moves = s.moves[:0]
	for state := range from.all() {
		for _, e := range s.graph.row(state) {
			if s.image != nil {
				e.letter = s.image[e.letter]
			}
			if e.letter != hidden {
				s.moves = append(s.moves, e)
			}
		}
	}
	slices.SortFunc(s.moves, func(a, b edge) int { return cmp.Compare(a.letter, b.letter) })
	for moves := s.moves; len(moves) > 0; {
		l := moves[0].letter
		for s.states = s.states[:0]; len(moves) > 0 && moves[0].letter == l; moves = moves[1:] {
			s.include(moves[0].to)
		}
		add(l, s.finish())
		if err := s.check(0); err != nil {
			return err
		}
	}
	return nil
}
