//go:build !purego

package gth

import "golang.org/x/sys/cpu"

var hasKernel = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func addProduct(m *matrix[float64], rows, pivots, cols indexRange) {
	if !hasKernel {
		addProductPortably(m, rows, pivots, cols)
		return
	}
	if rows.len() <= 0 || pivots.len() <= 0 || cols.len() <= 0 {
		return
	}
	// The kernel checks no bounds.
	_ = m.data[(max(rows.end, pivots.end)-1)*m.stride+max(cols.end, pivots.end)-1]
	c, a, b := rows.first*m.stride+cols.first, rows.first*m.stride+pivots.first, pivots.first*m.stride+cols.first
	addProductAVX2(&m.data[c], &m.data[a], &m.data[b], m.stride, rows.len(), pivots.len(), cols.len())
}

// addProductAVX2 adds a·b to c, where a is rows × depth and b is depth × cols.
// All three have the same stride, and no size may be 0.
//
//go:noescape
func addProductAVX2(c, a, b *float64, stride, rows, depth, cols int)
