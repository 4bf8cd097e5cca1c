package algebra

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// A family is a covering perfect hash family of permutation vectors (Sherwood,
// Martirosyan and Colbourn, 2006). Each column has a vector in each block, and
// any t columns are independent in some block. All vectors start with 1, so the
// blocks share their constant rows.
type family struct {
	*field
	t, blocks int
	columns   [][]vector // by column and block
	random    *rand.Rand
	spend     func(int) bool
}

// findFamily adds columns one by one, and gives up an old one when none fits.
func findFamily(f *field, t, k, blocks int, random *rand.Rand, spend func(int) bool) *family {
	h := &family{field: f, t: t, blocks: blocks, random: random, spend: spend}
	for setbacks := 0; len(h.columns) < k; {
		if !spend(1) || setbacks > 20*k {
			return nil
		}
		if column := h.extension(); column != nil {
			h.columns = append(h.columns, column)
		} else if len(h.columns) > 0 {
			i := random.IntN(len(h.columns))
			h.columns = slices.Delete(h.columns, i, i+1)
			setbacks++
		}
	}
	return h
}

func (h *family) draw(v vector) vector {
	v[0] = 1
	for i := 1; i < len(v); i++ {
		v[i] = uint8(h.random.IntN(h.q))
	}
	return v
}

// hyperplanes returns, for each t-1 columns, the normal of their span in each block.
func (h *family) hyperplanes() [][]vector {
	if len(h.columns) < h.t-1 {
		return nil
	}
	subset, matrix := make([]int, h.t-1), make([]vector, h.t-1)
	var planes [][]vector
	for subsets := combin.NewCombinationGenerator(len(h.columns), h.t-1); subsets.Next(); {
		subsets.Combination(subset)
		normals := make([]vector, h.blocks)
		for b := range normals {
			for i, c := range subset {
				matrix[i] = append(matrix[i][:0], h.columns[c][b]...)
			}
			normals[b] = h.normal(matrix)
		}
		planes = append(planes, normals)
	}
	return planes
}

// extension looks for a column that, for each t-1 others, is off their
// hyperplane in some block. It improves one block's vector at a time.
func (h *family) extension() []vector {
	const rounds, draws = 6, 200
	planes := h.hyperplanes()
	column := make([]vector, h.blocks)
	for b := range column {
		column[b] = h.draw(make(vector, h.t))
	}
	work, trial := len(planes)*h.blocks*(60+3*h.t*h.t*h.t), make(vector, h.t)
	var critical []vector // the hyperplanes that no other block avoids
	for round := 0; round < rounds*h.blocks && h.spend(work); round++ {
		block := round % h.blocks
		critical, work = critical[:0], len(planes)*6*h.t
	planes:
		for _, normals := range planes {
			for b, normal := range normals {
				if b != block && h.dot(normal, column[b]) != 0 {
					continue planes
				}
			}
			critical = append(critical, normals[block])
		}
		least := len(critical)
		copy(trial, column[block])
		for range min(draws, power(h.q, h.t)) {
			hits := 0
			for i := 0; i < len(critical) && hits <= least; i++ {
				work += 3 * h.t
				if h.dot(critical[i], trial) == 0 {
					hits++
				}
			}
			if hits <= least {
				least = hits
				copy(column[block], trial)
			}
			if hits == 0 {
				h.spend(work)
				return column
			}
			h.draw(trial)
			work += 8 * h.t
		}
	}
	return nil
}

func (h *family) array() [][]int {
	var rows [][]int
	for b := range h.blocks {
		vectors := make([]vector, len(h.columns))
		for c, column := range h.columns {
			vectors[c] = column[b]
		}
		rows = append(rows, h.span(vectors)[min(b, 1)*h.q:]...)
	}
	return rows
}
