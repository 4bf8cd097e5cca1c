//go:build !amd64 || purego

package gth

func addProduct(m *matrix[float64], rows, pivots, cols run) {
	addProductPortably(m, rows, pivots, cols)
}
