// Package sliced is the kernel for repeated products of a sparse matrix and a vector.
//
// A matrix is stored in sliced ELLPACK form (Kreutzer and others, 2014). Four rows make a
// slice, which holds the first entry of each, then the second, and so on. So the loops are
// regular, and the four sums are found side by side.
package sliced

import (
	"slices"

	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sys/huge"
)

const (
	// Lanes is how many rows make up a slice.
	Lanes = 4
	// A row above longRow entries is summed by itself, with compensation.
	longRow = 32
	// Rows are sorted by length within a window, so that a slice needs little padding.
	window = 64
	// A vector above cachedLength does not stay in a core's cache. The kernel then fetches
	// its entries early, by reading the columns that are readAhead further on.
	cachedLength, readAhead = 1 << 17, 128
)

// A Matrix has a multiple of Lanes rows.
type Matrix struct {
	widths  []uint8 // of each slice
	starts  []int   // of each slice, in columns and values
	columns []int32
	values  []float64
	long    []int32 // the long rows, in order
	ends    []int   // where each of those begins, and one more
	// Roundings is the most that a product adds to an entry, if no term is negative.
	Roundings int
}

// SortByLength brings rows of like length together, and moves none far.
func SortByLength(rows, lengths []int32) {
	var sorted [window]int32
	for part := range slices.Chunk(rows, window) {
		var starts [longRow + 3]int
		for _, row := range part {
			starts[min(lengths[row], longRow+1)+1]++
		}
		for i := 1; i < len(starts); i++ {
			starts[i] += starts[i-1]
		}
		for _, row := range part {
			at := &starts[min(lengths[row], longRow+1)]
			sorted[*at] = row
			*at++
		}
		copy(part, sorted[:])
	}
}

// Padded rounds a number of rows up to whole slices.
func Padded(rows int) int { return (rows + Lanes - 1) / Lanes * Lanes }

// New returns a matrix of zeros, with room for so many entries in each row.
func New(lengths []int32) *Matrix {
	count := len(lengths) / Lanes
	m := &Matrix{widths: make([]uint8, count), starts: make([]int, count), Roundings: 4}
	size := 0
	for i := range count {
		for row := i * Lanes; row < (i+1)*Lanes; row++ {
			if lengths[row] > longRow {
				m.long = append(m.long, int32(row))
			} else {
				m.widths[i] = max(m.widths[i], uint8(lengths[row]))
			}
		}
		m.starts[i], m.Roundings = size, max(m.Roundings, int(m.widths[i])+1)
		size += Lanes * int(m.widths[i])
	}
	m.ends = append(m.ends, size)
	for _, row := range m.long {
		size += int(lengths[row])
		m.ends = append(m.ends, size)
	}
	m.columns, m.values = huge.Make[int32](size+1+readAhead), huge.Make[float64](size+1) // a slice may start at the end
	return m
}

// Rows returns the number of rows.
func (m *Matrix) Rows() int { return Lanes * len(m.widths) }

// Entries returns how many entries are stored, padding included.
func (m *Matrix) Entries() int { return len(m.values) - 1 }

// A Cursor is where the next entry of a row goes.
type Cursor struct{ at, stride int }

// Cursor returns the place of a row's first entry.
func (m *Matrix) Cursor(row int32) Cursor {
	if i, isLong := slices.BinarySearch(m.long, row); isLong {
		return Cursor{m.ends[i], 1}
	}
	return Cursor{m.starts[row/Lanes] + int(row%Lanes), Lanes}
}

// Put sets the next entry of a row. Different rows may be filled at the same time.
func (m *Matrix) Put(c *Cursor, column int32, value float64) {
	m.columns[c.at], m.values[c.at] = column, value
	c.at += c.stride
}

// Multiply sets y to base + Mx, from the row first up to end. Both are multiples of Lanes.
//
// Slices are taken in order. So if y is a part of x, a row sees the new values of the
// slices before its own, which makes the product a Gauss-Seidel sweep.
func (m *Matrix) Multiply(y, x []float64, first, end int, base Base) {
	i, _ := slices.BinarySearch(m.long, int32(first))
	for ; i < len(m.long) && int(m.long[i]) < end; i++ {
		row := int(m.long[i])
		m.multiplySlices(y, x, first, Padded(row+1), base)
		first = Padded(row + 1)
		var sum wide.Accumulator
		values := m.values[m.ends[i]:m.ends[i+1]]
		for k, column := range m.columns[m.ends[i]:m.ends[i+1]] {
			sum.Add(float64(values[k] * x[column])) // The conversion forbids fusing.
		}
		y[row] += sum.Sum()
	}
	m.multiplySlices(y, x, first, end, base)
}

// A Base is Factor times a vector, which is all ones if it is nil.
type Base struct {
	Factor float64
	Vector []float64
}

var ones = [Lanes]float64{1, 1, 1, 1}

// A stretch is some slices in a row, as the kernels take them.
type stretch struct {
	widths  []uint8
	columns []int32
	values  []float64
	factor  float64
	base    []float64
	stride  int // by which base advances for each slice
}

func (m *Matrix) multiplySlices(y, x []float64, first, end int, base Base) {
	if first == end {
		return
	}
	start := m.starts[first/Lanes]
	s := stretch{m.widths[first/Lanes : end/Lanes], m.columns[start:], m.values[start:], base.Factor, ones[:], 0}
	if base.Vector != nil {
		s.base, s.stride = base.Vector[first:end], Lanes
	}
	multiply(y[first:end], x, s)
}

func multiplyPortably(y, x []float64, s stretch) {
	columns, values := s.columns, s.values
	for i, width := range s.widths {
		base := (*[Lanes]float64)(s.base[i*s.stride:])
		a, b, c, d := s.factor*base[0], s.factor*base[1], s.factor*base[2], s.factor*base[3]
		for range width {
			at, v := (*[Lanes]int32)(columns), (*[Lanes]float64)(values)
			a, b, c, d = a+v[0]*x[at[0]], b+v[1]*x[at[1]], c+v[2]*x[at[2]], d+v[3]*x[at[3]]
			columns, values = columns[Lanes:], values[Lanes:]
		}
		*(*[Lanes]float64)(y[Lanes*i:]) = [Lanes]float64{a, b, c, d}
	}
}
