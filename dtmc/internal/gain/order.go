package gain

import (
	"github.com/odds/odds/internal/sliced"
	"github.com/odds/odds/internal/sys/huge"
	"github.com/odds/odds/internal/sys/parallel"
)

// arrange gives each state of the component a row, and returns the length of each row. A state
// is in a later level than its likeliest successor, so a sweep carries values all
// along the usual paths. States of one level keep their order, so memory is read nearly in order too.
func (s *Solver) arrange() (rowLengths []int32) {
	next, lengths := s.likeliest()
	levels, sizes := levelsOf(s.States, next)
	starts := make([]int, len(sizes)+1)
	for level, size := range sizes {
		starts[level+1] = starts[level] + sliced.Padded(size)
	}
	rows := huge.Make[int32](starts[len(sizes)])
	clear(sizes)
	for _, state := range s.States {
		level := levels[state]
		rows[starts[level]+sizes[level]] = state
		sizes[level]++
	}
	s.levels, s.level = starts, levels
	s.row, rowLengths = next, huge.Make[int32](len(rows))
	_ = parallel.Do(s.Workers, len(sizes), func(_, level int) error { // no task fails
		states := rows[starts[level]:][:sizes[level]]
		sliced.SortByLength(states, lengths)
		for i, state := range states {
			s.row[state], rowLengths[starts[level]+i] = int32(starts[level]+i), lengths[state]
		}
		return nil
	})
	return rowLengths
}

// likeliest returns the likeliest other successor of each state, and how many transitions leave it.
func (s *Solver) likeliest() (next, lengths []int32) {
	next, lengths = huge.Make[int32](len(s.Chain.RowStart)), huge.Make[int32](len(s.Chain.RowStart))
	s.inParts(len(s.States), func(_, first, end int) {
		for _, state := range s.States[first:end] {
			most := 0.0
			targets, probs := s.transitions(state)
			for k, target := range targets {
				if target == state {
					continue
				}
				lengths[state]++
				if weight := s.Weights[probs[k]]; weight > most {
					most, next[state] = weight, target
				}
			}
		}
	})
	return next, lengths
}

// levelsOf puts each state one level above its next, but for one state of each cycle. It also counts the states of each level.
func levelsOf(states, next []int32) (levels []int32, sizes []int) {
	const unseen, onPath = 0, -1
	levels, sizes = huge.Make[int32](len(next)), []int{0}
	var path []int32
	for _, state := range states {
		for ; levels[state] == unseen; state = next[state] {
			levels[state], path = onPath, append(path, state)
		}
		for level := max(0, levels[state]) + 1; len(path) > 0; level++ {
			if int(level) == len(sizes) {
				sizes = append(sizes, 0)
			}
			levels[path[len(path)-1]], path = level, path[:len(path)-1]
			sizes[level]++
		}
	}
	return levels, sizes
}
