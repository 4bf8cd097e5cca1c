// Package tuples numbers the combinations of values that an array must cover,
// and finds those that the constraints allow.
package tuples

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// The limits on a job.
const (
	MaxTuples = 30e6
	MaxSets   = 3e6 // of parameters
	maxRows   = 1e6
	maxCells  = 30e6 // rows times columns
	maxBits   = 2e9  // rows times values
	maxSteps  = 2e10 // of the greedy construction
)

// A Demand asks for every combination of Strength of the Columns, each joined
// with all of the Anchors.
type Demand struct {
	Columns, Anchors []int
	Strength         int
}

// A Set is some columns whose combinations are numbered from First to End-1.
type Set struct {
	First, End int32
	Terms      []Term // by ascending column
}

// A Term says what one step in a column's value adds to a tuple's number.
type Term struct{ Column, Stride int32 }

// A Cell is a column with a value.
type Cell struct{ Column, Value int32 }

// A Space is all the tuples of a job.
type Space struct {
	Sizes []int
	Sets  []Set
	Count int // of tuples
	Width int // of the widest set
}

// New lays out the tuples of the demands, or refuses if they are too many.
func New(sizes []int, demands []Demand) (*Space, error) {
	if err := measure(sizes, demands); err != nil {
		return nil, err
	}
	s := &Space{Sizes: sizes}
	known := map[string]bool{}
	for _, d := range demands {
		subset := make([]int, d.Strength)
		for subsets := combin.NewCombinationGenerator(len(d.Columns), d.Strength); subsets.Next(); {
			columns := slices.Clone(d.Anchors)
			for _, i := range subsets.Combination(subset) {
				columns = append(columns, d.Columns[i])
			}
			slices.Sort(columns)
			set := newSet(sizes, columns, s.Count)
			if len(demands) > 1 {
				key := set.key()
				if known[key] {
					continue
				}
				known[key] = true
			}
			s.Sets, s.Count, s.Width = append(s.Sets, set), int(set.End), max(s.Width, len(columns))
		}
	}
	return s, nil
}

func newSet(sizes, columns []int, first int) Set {
	terms, stride := make([]Term, len(columns)), 1
	for i, c := range slices.Backward(columns) {
		terms[i] = Term{int32(c), int32(stride)}
		stride *= sizes[c]
	}
	return Set{int32(first), int32(first + stride), terms}
}

// key is the same for sets of the same columns.
func (s *Set) key() string {
	key := make([]byte, 0, 16)
	for _, term := range s.Terms {
		key = binary.AppendUvarint(key, uint64(term.Column))
	}
	return string(key)
}

// measure sizes a job without listing its sets.
func measure(sizes []int, demands []Demand) error {
	var count, sets, rows, steps, values float64
	for _, size := range sizes {
		values += float64(size)
	}
	for _, d := range demands {
		// Elementary symmetric sums give the totals over all subsets.
		sums, ways, largest := make([]float64, d.Strength+1), make([]float64, d.Strength+1), make([]float64, d.Strength+1)
		sums[0], ways[0] = 1, 1
		for _, c := range d.Anchors {
			sums[0] *= float64(sizes[c])
		}
		largest[0] = sums[0]
		for i, c := range d.Columns {
			for j := min(d.Strength, i+1); j > 0; j-- {
				sums[j] += float64(sums[j-1] * float64(sizes[c])) // the conversion forbids fusing
				ways[j] += ways[j-1]
				largest[j] = max(largest[j], largest[j-1]*float64(sizes[c]))
			}
		}
		count, sets, rows = count+sums[d.Strength], sets+ways[d.Strength], max(rows, largest[d.Strength])
		width := float64(d.Strength + len(d.Anchors))
		steps += float64(ways[d.Strength] * (width + math.Round(math.Pow(sums[d.Strength]/ways[d.Strength], 1/width))))
	}
	var limit string
	switch {
	case count > MaxTuples:
		limit = fmt.Sprintf("%.0f combinations", MaxTuples)
	case sets > MaxSets:
		limit = fmt.Sprintf("%.0f sets of parameters", MaxSets)
	default:
		most := math.Floor(min(maxRows, maxCells/float64(len(sizes)), maxBits/values, maxSteps/steps))
		if rows <= most {
			return nil
		}
		limit = fmt.Sprintf("%.0f rows for such a model", most)
	}
	return fmt.Errorf("the job is too large: %.12g combinations in %.12g sets of parameters, and %.12g rows or more before constraints; the limit is %s; lower the strength, or raise it only for a group",
		count, sets, rows, limit)
}

// Index numbers the tuple that a full row holds.
func (s *Set) Index(row []int) int32 {
	index := s.First
	for _, term := range s.Terms {
		index += term.Stride * int32(row[term.Column])
	}
	return index
}

// Filled reports whether a partial row has a value in each column of the set.
func (s *Set) Filled(row []int) bool {
	for _, term := range s.Terms {
		if row[term.Column] < 0 {
			return false
		}
	}
	return true
}

// Cells appends the cells of a tuple.
func (s *Set) Cells(index int32, cells []Cell) []Cell {
	index -= s.First
	for _, term := range s.Terms {
		cells = append(cells, Cell{term.Column, index / term.Stride})
		index %= term.Stride
	}
	return cells
}
