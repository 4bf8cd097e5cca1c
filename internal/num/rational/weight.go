package rational

import (
	"math/big"
	"math/bits"
)

// A Weight is a probability, or a sum of them: Num/Den, which need not be in lowest
// terms, plus Large if that is set. Den is not 0, and Large is positive and never modified.
type Weight struct {
	Num, Den uint64
	Large    *big.Rat
}

// WeightOf returns r, which is not negative and must not be modified afterwards.
func WeightOf(r *big.Rat) Weight {
	switch {
	case !r.Num().IsUint64():
	case r.IsInt(): // Denom may allocate
		return Weight{Num: r.Num().Uint64(), Den: 1}
	case r.Denom().IsUint64():
		return Weight{Num: r.Num().Uint64(), Den: r.Denom().Uint64()}
	}
	return Weight{Den: 1, Large: r}
}

// Weight returns x, which is not negative.
func (x Number) Weight() Weight {
	if x.large != nil {
		return WeightOf(x.large)
	}
	return Weight{Num: uint64(x.num), Den: uint64(x.den())}
}

// IsZero reports whether w is 0.
func (w Weight) IsZero() bool { return w.Num == 0 && w.Large == nil }

// Rat returns w as a big.Rat that must not be modified.
func (w Weight) Rat() *big.Rat {
	if w.Num == 0 && w.Large != nil {
		return w.Large
	}
	r := new(big.Rat).SetFrac(new(big.Int).SetUint64(w.Num), new(big.Int).SetUint64(w.Den))
	if w.Large != nil {
		r.Add(r, w.Large)
	}
	return r
}

// Approx returns w, to within 1e-15 of itself.
func (w Weight) Approx() float64 {
	if w.Large == nil {
		return float64(w.Num) / float64(w.Den)
	}
	nearest, _ := w.Rat().Float64()
	return nearest
}

// Reduced returns w with Num/Den in lowest terms.
func (w Weight) Reduced() Weight {
	common := GCD(w.Num, w.Den)
	return Weight{w.Num / common, w.Den / common, w.Large}
}

// Add returns w + v. What overflows goes to Large, so that a long sum goes on in words.
func (w Weight) Add(v Weight) Weight {
	sum, carry := bits.Add64(w.Num, v.Num, 0)
	if w.Den == v.Den && carry == 0 && v.Large == nil {
		return Weight{sum, w.Den, w.Large}
	}
	common := GCD(w.Den, v.Den)
	over1, den := bits.Mul64(w.Den, v.Den/common)
	over2, left := bits.Mul64(w.Num, v.Den/common)
	over3, right := bits.Mul64(v.Num, w.Den/common)
	sum, carry = bits.Add64(left, right, 0)
	if over1|over2|over3|carry != 0 {
		return Weight{v.Num, v.Den, addRats(w.Rat(), v.Large)}
	}
	return Weight{sum, den, addRats(w.Large, v.Large)}
}

// addRats takes and gives nil for 0.
func addRats(a, b *big.Rat) *big.Rat {
	switch {
	case a == nil || a.Sign() == 0:
		return b
	case b == nil:
		return a
	}
	return new(big.Rat).Add(a, b)
}

// Mul returns w · v. It reduces only if the product would overflow.
func (w Weight) Mul(v Weight) Weight {
	if w.Large == nil && v.Large == nil {
		if product, ok := mulWords(w, v); ok {
			return product
		}
		w, v = w.Reduced(), v.Reduced()
		if product, ok := mulWords(Weight{Num: w.Num, Den: v.Den}.Reduced(), Weight{Num: v.Num, Den: w.Den}.Reduced()); ok {
			return product
		}
	}
	return WeightOf(new(big.Rat).Mul(w.Rat(), v.Rat()))
}

func mulWords(w, v Weight) (product Weight, ok bool) {
	over1, num := bits.Mul64(w.Num, v.Num)
	over2, den := bits.Mul64(w.Den, v.Den)
	return Weight{Num: num, Den: den}, over1|over2 == 0
}
