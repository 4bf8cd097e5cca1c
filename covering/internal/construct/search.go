package construct

import (
	"math"
	"math/bits"
	"slices"

	"github.com/odds/odds/covering/internal/logic"
	"github.com/odds/odds/covering/internal/tuples"
)

const (
	tenure    = 1    // the least number of steps for which a changed cell rests
	jumpOdds  = 1000 // one step in so many is a jump
	weighOdds = 30   // one step in so many makes the gaps heavier; more often unsettles large arrays
	maxWeight = 1 << 30
)

// A search drops a row and then moves cells until nothing is uncovered. As in
// TCA (Lin et al., 2015) a step covers one random gap by the best change of one
// cell that is not tabu. Gaps also gain weight for as long as they last.
type search struct {
	*Job
	coverage
	steps   int64
	tabu    [][]int64 // by row and column: the step until which the cell rests
	saved   [][]int   // the last complete array
	dirty   []int     // the rows changed since
	isDirty []bool

	// Scratch space.
	target        []tuples.Cell
	related       [][]*gap // by cell of the target: the gaps that share it
	relatedWeight []int64  // their total weight
	slot          []int    // by column: 1 + its place in the target, or 0
	words         []uint64
}

func newSearch(j *Job, rows [][]int) *search {
	width := j.Space.Width
	s := &search{
		Job: j, coverage: newCoverage(j.Space, j.Wanted, rows), isDirty: make([]bool, len(rows)),
		related: make([][]*gap, width), relatedWeight: make([]int64, width), words: make([]uint64, width), slot: make([]int, len(j.Space.Sizes)),
	}
	for _, row := range rows {
		s.saved, s.tabu = append(s.saved, slices.Clone(row)), append(s.tabu, make([]int64, len(row)))
	}
	return s
}

// shrink stops at bound rows, at the end of the budget, or after patience
// units of work that saved no row.
func (s *search) shrink(bound int, budget, patience int64) [][]int {
	start := s.Solver.Work
	size, progress := len(s.rows), int64(0)
	for {
		spent := s.work + s.Solver.Work - start
		if len(s.gaps) == 0 {
			s.save()
			progress = spent
			if size <= max(bound, len(s.Required)) {
				break
			}
		}
		if spent >= budget || spent-progress >= patience || s.Solver.Err() != nil {
			break
		}
		if len(s.gaps) > 0 {
			s.step()
			continue
		}
		cheapest := -1
		for r := len(s.Required); r < len(s.rows); r++ {
			if s.rows[r] != nil && (cheapest < 0 || s.rowLoss[r] < s.rowLoss[cheapest]) {
				cheapest = r
			}
		}
		s.work += int64(2 * len(s.rows))
		s.drop(cheapest)
		s.touch(cheapest)
		size--
	}
	return slices.DeleteFunc(s.saved, func(row []int) bool { return row == nil })
}

func (s *search) touch(r int) {
	if !s.isDirty[r] {
		s.isDirty[r], s.dirty = true, append(s.dirty, r)
	}
}

func (s *search) save() {
	for _, r := range s.dirty {
		s.saved[r], s.isDirty[r] = slices.Clone(s.rows[r]), false
	}
	s.dirty = s.dirty[:0]
}

func (s *search) locked(r, c int) bool { return r < len(s.Required) && s.Required[r][c] != logic.Any }

func (s *search) move(r, c, v int) {
	s.change(r, c, v)
	s.touch(r)
	s.tabu[r][c] = s.steps + 1 + int64(tenure+s.Random.IntN(3))
}

func (s *search) step() {
	s.steps++
	s.work += 100
	s.target = append(s.target[:0], s.gaps[s.Random.IntN(len(s.gaps))].cells...)
	if s.Random.IntN(jumpOdds) == 0 || !s.bestMove() {
		s.jump()
	}
	if s.Random.IntN(weighOdds) == 0 {
		for _, g := range s.gaps {
			t := &s.tallies[g.index]
			t.weight = min(t.weight+1, maxWeight)
		}
	}
}

// relate finds the gaps that a move towards the target might also close.
func (s *search) relate() {
	for i, cell := range s.target {
		s.slot[cell.Column], s.related[i], s.relatedWeight[i] = i+1, s.related[i][:0], 0
	}
	for g := range s.gaps {
		for _, cell := range s.gaps[g].cells {
			if i := s.slot[cell.Column] - 1; i >= 0 && s.target[i] == cell {
				s.related[i] = append(s.related[i], &s.gaps[g])
				s.relatedWeight[i] += int64(s.tallies[s.gaps[g].index].weight)
			}
		}
	}
	for _, cell := range s.target {
		s.slot[cell.Column] = 0
	}
	s.work += int64(len(s.gaps) * (4 + 3*len(s.target)))
}

// bestMove covers the target in a row that lacks only one of its cells.
func (s *search) bestMove() bool {
	s.relate()
	bestRow, bestCell, bestScore, bestAge := -1, 0, int64(math.MinInt64), int64(0)
	for w := range (len(s.rows) + 63) / 64 {
		all, allButOne := ^uint64(0), uint64(0)
		for i, cell := range s.target {
			word := s.having[cell.Column][cell.Value].Word(w)
			all, allButOne, s.words[i] = all&word, allButOne&word|all&^word, word
		}
		s.work += int64(5 * len(s.target))
		for i, cell := range s.target {
			c := int(cell.Column)
			for word := allButOne &^ s.words[i]; word != 0; word &= word - 1 {
				r := 64*w + bits.TrailingZeros64(word)
				s.work += 8
				if r >= len(s.rows) || s.relatedWeight[i]-s.loss[r][c] < bestScore || s.rows[r] == nil || s.tabu[r][c] > s.steps || s.locked(r, c) {
					continue
				}
				score, age := s.gain(s.rows[r], i)-s.loss[r][c], s.tabu[r][c]
				if (score > bestScore || score == bestScore && age < bestAge) && s.Solver.Allows(s.rows[r], c, int(cell.Value)) {
					bestRow, bestCell, bestScore, bestAge = r, i, score, age
				}
			}
		}
	}
	if bestRow >= 0 {
		s.move(bestRow, int(s.target[bestCell].Column), int(s.target[bestCell].Value))
	}
	return bestRow >= 0
}

// gain weighs the gaps that the row would close by taking cell i of the target.
func (s *search) gain(row []int, i int) (gain int64) {
	s.work += int64(8 * len(s.related[i]))
gaps:
	for _, g := range s.related[i] {
		for _, cell := range g.cells {
			if cell.Column != s.target[i].Column && row[cell.Column] != int(cell.Value) {
				continue gaps
			}
		}
		gain += int64(s.tallies[g.index].weight)
	}
	return gain
}

// jump writes the whole target into a cheap row, and lets the solver mend the rest of it.
func (s *search) jump() {
	const samples = 16
	chosen, least := -1, int64(math.MaxInt64)
rows:
	for range samples {
		r := s.Random.IntN(len(s.rows))
		if s.rows[r] == nil {
			continue
		}
		cost := int64(0)
		for _, cell := range s.target {
			if c := int(cell.Column); s.rows[r][c] != int(cell.Value) {
				if s.locked(r, c) {
					continue rows
				}
				cost += s.loss[r][c]
			}
		}
		if cost < least {
			chosen, least = r, cost
		}
	}
	s.work += int64(20*samples + 4*len(s.Space.Sizes))
	if chosen < 0 {
		return
	}
	fixed, row := logic.Blank(len(s.Space.Sizes)), slices.Clone(s.rows[chosen])
	if chosen < len(s.Required) {
		copy(fixed, s.Required[chosen])
	}
	for _, cell := range s.target {
		fixed[cell.Column] = int(cell.Value)
	}
	if s.Solver.Complete(fixed, row) {
		for c, v := range row {
			if v != s.rows[chosen][c] {
				s.move(chosen, c, v)
			}
		}
	}
}

// reweigh draws by weight each cell that coverage does not depend on.
func (s *search) reweigh() [][]int {
	for r, row := range s.rows {
		for c, weights := range s.Weights {
			if weights == nil || s.loss[r][c] > 0 || s.locked(r, c) {
				continue
			}
			chosen, total := row[c], int64(0)
			for v, weight := range weights {
				if s.Solver.Allows(row, c, v) {
					total += int64(weight)
					if s.Random.Int64N(total) < int64(weight) {
						chosen = v
					}
				}
			}
			if chosen != row[c] {
				s.change(r, c, chosen)
			}
		}
	}
	return s.rows
}
