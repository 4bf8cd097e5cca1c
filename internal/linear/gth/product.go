package gth

// addProductPortably is AddProduct for float64 in plain Go. It takes four pivots
// in one pass over a row, but still adds them one at a time.
func addProductPortably(m *matrix[float64], rows, pivots, cols indexRange) {
	part := func(i int) []float64 { return m.row(i)[cols.first:cols.end] }
	for i := rows.first; i < rows.end; i++ {
		a, c, k := m.row(i), part(i), pivots.first
		for ; k+4 <= pivots.end; k += 4 {
			a0, a1, a2, a3 := a[k], a[k+1], a[k+2], a[k+3]
			b0, b1, b2, b3 := part(k)[:len(c)], part(k + 1)[:len(c)], part(k + 2)[:len(c)], part(k + 3)[:len(c)]
			for j := range c {
				c[j] = (((c[j] + a0*b0[j]) + a1*b1[j]) + a2*b2[j]) + a3*b3[j]
			}
		}
		for ; k < pivots.end; k++ {
			factor := a[k]
			for j, b := range part(k) {
				c[j] += factor * b
			}
		}
	}
}
