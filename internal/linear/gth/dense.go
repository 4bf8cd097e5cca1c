package gth

import (
	"context"

	"github.com/odds/odds/internal/sys/parallel"
)

// matrix is a view of a dense matrix, stored by rows.
type matrix[T any] struct {
	rows, cols, stride int
	data               []T
}

func (m *matrix[T]) row(i int) []T { return m.data[i*m.stride:][:m.cols] }

// A indexRange is the indices from first up to end.
type indexRange struct{ first, end int }

func (r indexRange) len() int { return r.end - r.first }

// halves splits a run that is longer than basePivots. The first part is a
// multiple of that, so that few blocks are ragged.
func (r indexRange) halves() (early, late indexRange) {
	middle := r.first + (r.len()/2+basePivots-1)/basePivots*basePivots
	return indexRange{r.first, middle}, indexRange{middle, r.end}
}

const (
	basePivots  = 4       // taken one by one, and not by halves
	stripHeight = 96      // rows updated together, between checks of the context
	sharedWork  = 1 << 21 // multiplications that are worth waking another worker for
)

// A dense is a front under elimination. Each pivot is left on the diagonal, with
// its normalized row to the right and its column below. The rest of the diagonal
// collects self-loops, and is never used.
//
// However the work is split into blocks, an entry takes its pivots one at a time
// and in order. The error bound needs that, and it makes the result the same for
// any number of workers.
type dense[T any] struct {
	matrix[T]
	numbers arithmetic[T]
	workers int
}

// eliminate removes the first pivots states.
func (d *dense[T]) eliminate(ctx context.Context, pivots int) error {
	if err := d.finishRows(ctx, indexRange{0, pivots}); err != nil {
		return err
	}
	return d.apply(ctx, indexRange{pivots, d.rows}, indexRange{0, pivots})
}

// finishRows normalizes the rows of some pivots, which have taken all earlier ones.
func (d *dense[T]) finishRows(ctx context.Context, pivots indexRange) error {
	if pivots.len() > basePivots {
		early, late := pivots.halves()
		if err := d.finishRows(ctx, early); err != nil {
			return err
		}
		if err := d.apply(ctx, late, early); err != nil {
			return err
		}
		return d.finishRows(ctx, late)
	}
	for k := pivots.first; k < pivots.end; k++ {
		row := d.row(k)
		row[k] = d.numbers.Normalize(row[k+1:])
		d.numbers.AddProduct(&d.matrix, indexRange{k + 1, pivots.end}, indexRange{k, k + 1}, indexRange{k + 1, d.cols})
	}
	return ctx.Err()
}

// apply lets rows take pivots whose own rows are finished.
func (d *dense[T]) apply(ctx context.Context, rows, pivots indexRange) error {
	if rows.len() <= stripHeight {
		return d.applyToStrip(ctx, rows, pivots)
	}
	workers := d.workers
	if float64(rows.len())*float64(pivots.len())*float64(d.cols-pivots.first) < sharedWork {
		workers = 1
	}
	return parallel.Do(workers, (rows.len()+stripHeight-1)/stripHeight, func(_, strip int) error {
		first := rows.first + strip*stripHeight
		return d.applyToStrip(ctx, indexRange{first, min(first+stripHeight, rows.end)}, pivots)
	})
}

func (d *dense[T]) applyToStrip(ctx context.Context, rows, pivots indexRange) error {
	const panelWidth = 96 // keeps the strip's columns, and a few of the pivots', in the cache
	for first := pivots.first; first < pivots.end; first += panelWidth {
		if err := ctx.Err(); err != nil {
			return err
		}
		panel := indexRange{first, min(first+panelWidth, pivots.end)}
		d.finishColumns(rows, panel)
		d.numbers.AddProduct(&d.matrix, rows, panel, indexRange{panel.end, d.cols})
	}
	return nil
}

// finishColumns lets rows take pivots in the columns of those pivots alone.
func (d *dense[T]) finishColumns(rows, pivots indexRange) {
	if pivots.len() > basePivots {
		early, late := pivots.halves()
		d.finishColumns(rows, early)
		d.numbers.AddProduct(&d.matrix, rows, early, late)
		d.finishColumns(rows, late)
		return
	}
	for k := pivots.first; k < pivots.end-1; k++ {
		d.numbers.AddProduct(&d.matrix, rows, indexRange{k, k + 1}, indexRange{k + 1, pivots.end})
	}
}

// addProductByRows is AddProduct, given a way to add factor·src to dst.
func addProductByRows[T any](m *matrix[T], rows, pivots, cols indexRange, addScaled func(dst []T, factor T, src []T)) {
	for i := rows.first; i < rows.end; i++ {
		row := m.row(i)
		for k := pivots.first; k < pivots.end; k++ {
			addScaled(row[cols.first:cols.end], row[k], m.row(k)[cols.first:cols.end])
		}
	}
}
