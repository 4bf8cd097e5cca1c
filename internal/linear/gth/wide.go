package gth

import "github.com/odds/odds/internal/num/wide"

// wideFloats is the arithmetic of wide.Float over a table of weights.
type wideFloats []wide.Float

func (w wideFloats) Weight(prob uint32) wide.Float { return w[prob] }

func (wideFloats) Add(x, y wide.Float) wide.Float { return x.Add(y) }

func (wideFloats) Normalize(row []wide.Float) wide.Float {
	sum := wide.Sum(row)
	for i := range row {
		row[i] = row[i].Div(sum)
	}
	return sum
}

func (wideFloats) addScaled(dst []wide.Float, factor wide.Float, src []wide.Float) {
	if factor.IsZero() {
		return
	}
	for i, x := range src {
		dst[i] = dst[i].Add(factor.Mul(x))
	}
}

func (wideFloats) AddAt(dst []wide.Float, at []int32, src []wide.Float) {
	for i, x := range src {
		dst[at[i]] = dst[at[i]].Add(x)
	}
}

func (w wideFloats) AddProduct(m *matrix[wide.Float], rows, pivots, cols indexRange) {
	addProductByRows(m, rows, pivots, cols, w.addScaled)
}

func (wideFloats) InRange([]wide.Float) bool { return true }
