// Package algebra builds covering arrays by known constructions, without a search. They
// are for parameters that all have the same number of values, and no constraints.
package algebra

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// A plan is an array that is not built yet.
type plan struct {
	rows  int
	build func() [][]int
}

var noPlan = plan{rows: 1 << 24}

func better(a, b plan) plan {
	if b.rows < a.rows {
		return b
	}
	return a
}

// Smallest returns the smallest array it knows of strength t, k columns and v
// symbols, or nil if that has limit rows or more. A cell of v or above may take
// any value. It needs 2 <= t <= k. Searching goes on while spend accepts its work.
func Smallest(t, k, v, limit int, random *rand.Rand, spend func(work int) bool) [][]int {
	best := better(plan{rows: limit}, direct(t, k, v))
	if q := order(v); t > 2 && q <= maxOrder {
		f, block := newField(q), power(q, t)-q
		for n := (best.rows - 1 - q) / block; n >= 2; n-- {
			family := findFamily(f, t, k, n, random, spend)
			if family == nil {
				break
			}
			best = plan{n*block + q, family.array}
		}
	}
	if best.build == nil {
		return nil
	}
	return best.build()
}

// order returns the least prime power that is at least v.
func order(v int) int {
	for characteristic(v) == 0 {
		v++
	}
	return v
}

func direct(t, k, v int) plan {
	best := noPlan
	switch {
	case k <= t+1:
		return plan{power(v, t), func() [][]int { return checksum(t, k, v) }}
	case t == 2 && v == 2:
		return plan{BinaryRows(k), func() [][]int { return binary(k) }}
	case t == 3 && v == 2 && k <= 11:
		return plan{12, func() [][]int { return paley(k) }}
	case t == 3:
		three, two := direct(3, (k+1)/2, v), direct(2, (k+1)/2, v)
		if three.build != nil && two.build != nil && two.rows < noPlan.rows/v {
			best = plan{three.rows + (v-1)*two.rows, func() [][]int { return roux(three.build(), two.build(), k, v) }}
		}
	}
	for q := order(v); q <= min(maxOrder, 2*v); q = order(q + 1) {
		if t <= q && (k <= q+1 || k == q+2 && t == 3 && q%2 == 0) {
			best = better(best, plan{power(q, t), func() [][]int { return bush(newField(q), t, k) }})
		} else if t == 2 {
			n := 2
			for productColumns(q, n) < k {
				n++
			}
			best = better(best, plan{n*(q*q-q) + q, func() [][]int { return product(newField(q), n, k) }})
		}
	}
	return best
}

// checksum is every combination of t columns, and their sum.
func checksum(t, k, v int) [][]int {
	rows := make([][]int, power(v, t))
	for r := range rows {
		row := make([]int, t+1)
		for c, rest := 0, r; c < t; c, rest = c+1, rest/v {
			row[c], row[t] = rest%v, (row[t]+rest)%v
		}
		rows[r] = row[:k]
	}
	return rows
}

// bush is the orthogonal array of polynomials of degree below t (Bush, 1952).
func bush(f *field, t, k int) [][]int {
	columns := make([]vector, k)
	for c := range columns {
		column := make(vector, t)
		switch c {
		case f.q:
			column[t-1] = 1
		case f.q + 1:
			column[1] = 1 // the nucleus of the conic, when q is even
		default:
			column[0] = 1
			for i := 1; i < t; i++ {
				column[i] = f.product[column[i-1]][c]
			}
		}
		columns[c] = column
	}
	return f.span(columns)
}

func productColumns(q, n int) int { return power(q, n) + n*power(q, n-1) }

// product stacks n orthogonal arrays that share their q constant rows. A column
// is a word of n points of the projective line, so two columns differ in some
// block. At most one point is infinite: such a column is 0 in the shared rows,
// and the blocks' own rows must be able to stand in for those.
func product(f *field, n, k int) [][]int {
	q := f.q
	var rows [][]int
	for block := range n {
		columns := make([]vector, k)
		for c := range columns {
			infinite, word := -1, c
			if finite := power(q, n); c >= finite {
				infinite, word = (c-finite)/power(q, n-1), (c-finite)%power(q, n-1)
			}
			digit := block
			if infinite >= 0 && block > infinite {
				digit--
			}
			columns[c] = vector{1, uint8(word / power(q, digit) % q)}
			if block == infinite {
				columns[c] = vector{0, 1}
			}
		}
		span := f.span(columns)
		if block == 0 {
			rows = span
			continue
		}
		rows = append(rows, span[q:]...)
		for r := range q {
			for c, column := range columns {
				if column[0] == 0 {
					rows[r][c] = 0
				}
			}
		}
	}
	return rows
}

// BinaryRows is the least number of rows that cover all pairs of k binary
// columns (Katona, 1973; Kleitman and Spencer, 1973).
func BinaryRows(k int) int {
	n := 4
	for combin.Binomial(n-1, (n+1)/2) < k {
		n++
	}
	return n
}

// binary has a row of zeros, and distinct columns that are half ones.
func binary(k int) [][]int {
	n := BinaryRows(k)
	rows := make([][]int, n)
	for column := uint(0); len(rows[0]) < k; column++ {
		if bits.OnesCount(column) == (n+1)/2 {
			for r := range rows {
				rows[r] = append(rows[r], int(column>>r&1))
			}
		}
	}
	return rows
}

// paley is the Hadamard matrix of order 12, from the squares modulo 11.
func paley(k int) [][]int {
	rows := [][]int{slices.Repeat([]int{1}, k)}
	for shift := range 11 {
		row := make([]int, 11)
		for x := 1; x < 11; x++ {
			row[(x*x+shift)%11] = 1
		}
		rows = append(rows, row[:k])
	}
	return rows
}

// roux doubles the columns of an array of strength 3, with the help of one of
// strength 2 (Roux, 1987; Chateauneuf and Kreher, 2002).
func roux(three, two [][]int, k, v int) [][]int {
	var rows [][]int
	for shift := range v {
		source := two
		if shift == 0 {
			source = three
		}
		for _, half := range source {
			row := make([]int, k)
			for c := range row {
				row[c] = (half[c/2] + c%2*shift) % v
			}
			rows = append(rows, row)
		}
	}
	return rows
}
