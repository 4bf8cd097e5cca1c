//go:build !purego

package sliced

import "golang.org/x/sys/cpu"

var hasKernel = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func multiply(y, x []float64, s stretch) {
	if !hasKernel {
		multiplyPortably(y, x, s)
		return
	}
	multiplyAVX2(&y[0], &x[0], &s.widths[0], len(s.widths), &s.columns[0], &s.values[0], s.factor, &s.base[0], s.stride, len(x) > cachedLength)
}

// multiplyAVX2 checks no bounds, and needs at least one slice.
//
//go:noescape
func multiplyAVX2(y, x *float64, widths *uint8, slices int, columns *int32, values *float64, factor float64, base *float64, stride int, prefetch bool)
