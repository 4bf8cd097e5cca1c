package transient

import (
	"github.com/odds/odds/internal/sliced"
	"github.com/odds/odds/internal/sys/parallel"
)

// chunkRows is the share of a product that a worker takes at a time.
const chunkRows = 8192

// A matrix is square, and has no negative entry.
type matrix struct{ *sliced.Matrix }

// newMatrix calls entries twice. It numbers rows and columns anew, and returns the new number of each.
func newMatrix(n int, entries func(add func(row, column int32, value float64))) (matrix, []int32) {
	lengths, rows := make([]int32, n), make([]int32, n)
	entries(func(row, _ int32, _ float64) { lengths[row]++ })
	for row := range rows {
		rows[row] = int32(row)
	}
	sliced.SortByLength(rows, lengths)
	place, sorted := make([]int32, n), make([]int32, sliced.Padded(n))
	for i, row := range rows {
		place[row], sorted[i] = int32(i), lengths[row]
	}
	m, cursors := sliced.New(sorted), make([]sliced.Cursor, n)
	for row := range cursors {
		cursors[row] = m.Cursor(place[row])
	}
	entries(func(row, column int32, value float64) { m.Put(&cursors[row], place[column], value) })
	return matrix{m}, place
}

// vector returns zeros for every row, and for those that pad the last slice.
func (m matrix) vector() []float64 { return make([]float64, m.Rows()) }

func (m matrix) chunks() int { return (m.Rows() + chunkRows - 1) / chunkRows }

// apply sets y to floor + Mx. It calls beside, on any goroutine, for each chunk of rows.
func (m matrix) apply(y, x []float64, workers int, beside func(chunk, first, end int)) {
	m.applyWith(y, x, sliced.Base{Factor: floor}, workers, beside)
}

// applyWith is apply with another base, which may be y itself.
func (m matrix) applyWith(y, x []float64, base sliced.Base, workers int, beside func(chunk, first, end int)) {
	const fewEntries = 1 << 18
	do := func(_, chunk int) error {
		first, end := chunk*chunkRows, min(len(y), (chunk+1)*chunkRows)
		m.Multiply(y, x, first, end, base)
		beside(chunk, first, end)
		return nil
	}
	if m.Entries() > fewEntries {
		_ = parallel.Do(workers, m.chunks(), do) // no task fails
		return
	}
	for chunk := range m.chunks() {
		_ = do(0, chunk)
	}
}
