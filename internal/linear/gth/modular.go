package gth

import "math/bits"

// prime is the modulus of exact solving. It has no special form, so the
// determinants of ordinary chains have no reason to be its multiples.
const prime = 0x3a5c9e1b7d04f639

// residues is arithmetic modulo prime over a table of weights. It stores the
// inverse of each pivot in its place.
type residues struct {
	weights  []uint64
	singular bool // a pivot was 0
}

func mulAddMod(sum, x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	low, carry := bits.Add64(low, sum, 0)
	_, remainder := bits.Div64(high+carry, low, prime)
	return remainder
}

// inverseMod uses Fermat's little theorem.
func inverseMod(x uint64) uint64 {
	result := uint64(1)
	for exponent := uint64(prime - 2); exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			result = mulAddMod(0, result, x)
		}
		x = mulAddMod(0, x, x)
	}
	return result
}

func (r *residues) Weight(prob uint32) uint64 { return r.weights[prob] }

func (*residues) One() uint64 { return 1 }

func (*residues) Add(x, y uint64) uint64 { return min(x+y, x+y-prime) }

func (r *residues) Normalize(row []uint64) uint64 {
	var sum uint64
	for _, x := range row {
		sum = r.Add(sum, x)
	}
	r.singular = r.singular || sum == 0
	inverse := inverseMod(sum)
	for i, x := range row {
		row[i] = mulAddMod(0, x, inverse)
	}
	return inverse
}

func (*residues) addScaled(dst []uint64, factor uint64, src []uint64) {
	if factor == 0 {
		return
	}
	for i, x := range src {
		dst[i] = mulAddMod(dst[i], factor, x)
	}
}

func (r *residues) AddAt(dst []uint64, at []int32, src []uint64) {
	for i, x := range src {
		dst[at[i]] = r.Add(dst[at[i]], x)
	}
}

func (r *residues) AddProduct(m *matrix[uint64], rows, pivots, cols indexRange) {
	addProductByRows(m, rows, pivots, cols, r.addScaled)
}

func (r *residues) InRange([]uint64) bool { return !r.singular }

func (*residues) Scatter(vector []uint64, at []int32, x uint64, weights []uint64) {
	for i, w := range weights {
		vector[at[i]] = mulAddMod(vector[at[i]], x, w)
	}
}

func (r *residues) Gather(vector []uint64, at []int32, x uint64, weights []uint64, inversePivot uint64) uint64 {
	for i, w := range weights {
		x = r.Add(x, mulAddMod(0, vector[at[i]], w))
	}
	return mulAddMod(0, x, inversePivot)
}
