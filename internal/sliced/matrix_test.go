package sliced

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Small integers make every sum exact.
func TestProductOfRowsOfAnyLength(t *testing.T) {
	for _, columns := range []int32{1000, 2 * cachedLength} {
		testProduct(t, columns)
	}
}

func testProduct(t *testing.T, columns int32) {
	const n = 1000
	random := rand.New(rand.NewPCG(24, 1))
	lengths, x, base := make([]int32, n), make([]float64, columns), make([]float64, n)
	for column := range x {
		x[column] = float64(random.IntN(99))
	}
	for row := range n {
		lengths[row], base[row] = random.Int32N(longRow+9), float64(random.IntN(99))
	}
	m, sums := New(lengths), make([]float64, n)
	for row := range int32(n) {
		cursor := m.Cursor(row)
		for range lengths[row] {
			column, value := random.Int32N(columns), float64(random.IntN(99))
			m.Put(&cursor, column, value)
			sums[row] += value * x[column]
		}
	}
	plain, based, portable := make([]float64, n), make([]float64, n), make([]float64, n)
	m.Multiply(plain, x, 0, n, Base{Factor: 7})
	m.Multiply(based, x, 0, 400, Base{-2, base})
	m.Multiply(based, x, 400, n, Base{-2, base})
	multiplyPortably(portable, x, stretch{m.widths, m.columns, m.values, -2, base, Lanes})
	for row, sum := range sums {
		if want := sum - 2*base[row]; plain[row] != sum+7 || based[row] != want || lengths[row] <= longRow && portable[row] != want {
			t.Fatalf("row %d, whose product is %g, gives %g, %g and portably %g", row, sum, plain[row], based[row], portable[row])
		}
	}
}

func TestARowSeesTheSlicesBeforeIt(t *testing.T) {
	const n = 40
	lengths := slices.Repeat([]int32{1, longRow + 1, 1, longRow + 1, 1}, n/5)
	m, x := New(lengths), make([]float64, n)
	for row := int32(Lanes); row < n; row++ {
		cursor := m.Cursor(row)
		m.Put(&cursor, row-Lanes, 1)
	}
	m.Multiply(x, x, 0, n, Base{Factor: 1})
	for row, got := range x {
		if want := float64(row/Lanes + 1); got != want {
			t.Fatalf("row %d is %g, want %g", row, got, want)
		}
	}
}
