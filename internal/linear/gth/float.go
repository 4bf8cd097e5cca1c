package gth

import "github.com/odds/odds/internal/num/wide"

// smallestFactor keeps the product of two entries of the factors a normal
// float64. Nothing else can underflow: sums grow, and no pivot is much above 1.
const smallestFactor = 0x1p-510

// float64s is the arithmetic of float64 over a table of weights.
type float64s []wide.Float

func (w float64s) Weight(prob uint32) float64 { return w[prob].Float64() }

func (float64s) Add(x, y float64) float64 { return x + y }

func (float64s) Normalize(row []float64) float64 {
	var total wide.Accumulator
	for _, x := range row {
		total.Add(x)
	}
	sum := total.Sum()
	for i := range row {
		row[i] /= sum
	}
	return sum
}

func (float64s) AddAt(dst []float64, at []int32, src []float64) {
	for i, column := range at[:len(src)] {
		dst[column] += src[i]
	}
}

func (float64s) AddProduct(m *matrix[float64], rows, pivots, cols indexRange) {
	addProduct(m, rows, pivots, cols)
}

func (float64s) InRange(entries []float64) bool {
	for _, x := range entries {
		if x < smallestFactor && x != 0 {
			return false
		}
	}
	return true
}
