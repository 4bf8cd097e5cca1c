package gth

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The error bound needs each entry to take its pivots in order, each with a
// fused multiply-add or with two roundings. Nothing outside the block may change.
func TestProductsTakePivotsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		const size = 48
		pivots := indexRange{random.IntN(3), 3 + random.IntN(10)}
		later := func() indexRange {
			first := pivots.end + random.IntN(4)
			return indexRange{first, first + random.IntN(size-first+1)}
		}
		rows, cols, data := later(), later(), make([]float64, size*size)
		for i := range data {
			data[i] = random.Float64()
		}
		fused, rounded := slices.Clone(data), slices.Clone(data)
		for i := rows.first; i < rows.end; i++ {
			for j := cols.first; j < cols.end; j++ {
				for k := pivots.first; k < pivots.end; k++ {
					fused[i*size+j] = math.FMA(data[i*size+k], data[k*size+j], fused[i*size+j])
					rounded[i*size+j] += float64(data[i*size+k] * data[k*size+j])
				}
			}
		}
		for name, product := range map[string]func(*matrix[float64], indexRange, indexRange, indexRange){"portable": addProductPortably, "chosen": addProduct} {
			m := matrix[float64]{size, size, size, slices.Clone(data)}
			product(&m, rows, pivots, cols)
			if !slices.Equal(m.data, fused) && !slices.Equal(m.data, rounded) {
				t.Fatalf("%s: rows %v, pivots %v, columns %v are wrong", name, rows, pivots, cols)
			}
		}
	}
}
