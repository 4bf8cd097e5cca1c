package gain

import (
	"math/bits"

	"github.com/odds/odds/internal/sliced"
	"github.com/odds/odds/internal/sys/huge"
	"github.com/odds/odds/internal/sys/parallel"
)

// A Solver cuts its work into parts, whose number does not depend on the workers.
type Solver struct {
	Component
	parts  int
	row    []int32   // by state
	level  []int32   // by state
	levels []int     // the first row of each, and one more
	stay   []float64 // by row, 1 over the sum of its weights; 0 for one that only pads a slice
	// jumps makes a sweep over a pair.
	jumps   *sliced.Matrix
	chunks  []int // the first row of each, and one more
	earlier []int // by chunk, how many are in earlier stages of a sweep
}

// A pair is a vector by row, and then its image. A sweep reads the image of the earlier levels.
type pair struct{ whole, vector, image []float64 }

func (s *Solver) newPair() pair {
	rows := len(s.stay)
	whole := huge.Make[float64](2 * rows)
	return pair{whole, whole[:rows], whole[rows:]}
}

// NewSolver lays a component out for sweeps. Twice its rows must fit an int32.
func NewSolver(c Component) *Solver {
	const transitionsPerPart, mostParts = 1 << 20, 8
	transitions := 0
	for _, state := range c.States {
		transitions += c.Chain.RowStart[state+1] - c.Chain.RowStart[state]
	}
	s := &Solver{Component: c, parts: min(mostParts, 1<<bits.Len(uint(transitions/(2*transitionsPerPart))))}
	lengths := s.arrange()
	s.jumps, s.stay = sliced.New(lengths), huge.Make[float64](len(lengths))
	s.schedule()
	s.inParts(len(c.States), func(_, first, end int) {
		for _, state := range c.States[first:end] {
			s.fillRow(state)
		}
	})
	return s
}

func (s *Solver) transitions(state int32) (targets []int32, probs []uint32) {
	start, end := s.Chain.RowStart[state], s.Chain.RowStart[state+1]
	return s.Chain.Target[start:end], s.Chain.Prob[start:end]
}

func (s *Solver) fillRow(state int32) {
	targets, probs := s.transitions(state)
	sum := 0.0
	for k, target := range targets {
		if target != state {
			sum += s.Weights[probs[k]]
		}
	}
	row, rows, stay := s.row[state], int32(len(s.stay)), 1/sum
	s.stay[row] = stay
	swept := int32(s.levels[s.level[state]]) // the rows of a level may be swept at the same time
	cursor := s.jumps.Cursor(row)
	for k, target := range targets {
		if target == state {
			continue
		}
		column := s.row[target]
		if column < swept {
			column += rows
		}
		s.jumps.Put(&cursor, column, s.Weights[probs[k]]*stay)
	}
}

func (s *Solver) partSize(items int) int { return sliced.Padded((items + s.parts - 1) / s.parts) }

func (s *Solver) inParts(items int, visit func(part, first, end int)) {
	size := s.partSize(items)
	_ = parallel.Do(s.Workers, s.parts, func(_, part int) error { // no task fails
		visit(part, min(items, part*size), min(items, (part+1)*size))
		return nil
	})
}

// sums adds up two numbers over the parts of the rows.
func (s *Solver) sums(ofPart func(first, end int) (a, b float64)) (a, b float64) {
	terms := make([][2]float64, s.parts)
	s.inParts(len(s.stay), func(part, first, end int) { terms[part][0], terms[part][1] = ofPart(first, end) })
	for _, term := range terms {
		a, b = a+term[0], b+term[1]
	}
	return a, b
}

// schedule cuts the rows into chunks. Those of a large level make a stage, and so do small levels in a row.
func (s *Solver) schedule() {
	const share = 1024 // rows
	s.chunks = []int{0}
	addStage := func(end, size int) {
		earlier := len(s.earlier)
		for first := s.chunks[earlier]; first < end; first += size {
			s.chunks, s.earlier = append(s.chunks, min(end, first+size)), append(s.earlier, earlier)
		}
	}
	for level, end := range s.levels[1:] {
		if first := s.levels[level]; end-first >= 4*share {
			addStage(first, first)
			addStage(end, share)
		}
	}
	addStage(len(s.stay), len(s.stay))
}

func (s *Solver) sweep(p pair, base sliced.Base) {
	parallel.InStages(s.Workers, s.earlier, func(chunk int) {
		s.jumps.Multiply(p.image, p.whole, s.chunks[chunk], s.chunks[chunk+1], base)
	})
}

// change sets the image of a pair to what a Gauss-Seidel sweep adds to its vector, if each jump is
// paid base. It returns the product of the image with another vector, and with itself.
func (s *Solver) change(p pair, base sliced.Base, other []float64) (product, square float64) {
	s.sweep(p, base)
	return s.sums(func(first, end int) (product, square float64) {
		image := p.image[first:end]
		vector, other := p.vector[first:][:len(image)], other[first:][:len(image)]
		for i, swept := range image {
			change := swept - vector[i]
			image[i], product, square = change, product+change*other[i], square+change*change
		}
		return product, square
	})
}
