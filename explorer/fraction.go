package explorer

import (
	"math/big"
	"math/bits"
)

// A mass is a sum of probabilities: num/den, not reduced, plus whatever did
// not fit in machine words.
type mass struct {
	num, den uint64
	large    *big.Rat // owned; nil for zero
}

func (m *mass) add(num, den uint64) {
	if den == m.den {
		if sum, carry := bits.Add64(m.num, num, 0); carry == 0 {
			m.num = sum
			return
		}
	} else if m.addUnlike(num, den) {
		return
	}
	m.addRat(ratio(m.num, m.den))
	m.num, m.den = num, den
}

// addUnlike adds over the least common denominator, unless that overflows.
func (m *mass) addUnlike(num, den uint64) bool {
	common := gcd(m.den, den)
	over1, multiple := bits.Mul64(m.den, den/common)
	over2, left := bits.Mul64(m.num, den/common)
	over3, right := bits.Mul64(num, m.den/common)
	sum, carry := bits.Add64(left, right, 0)
	if over1|over2|over3|carry != 0 {
		return false
	}
	m.num, m.den = sum, multiple
	return true
}

func (m *mass) addRat(p *big.Rat) {
	if m.large == nil {
		m.large = new(big.Rat).Set(p)
		return
	}
	m.large.Add(m.large, p)
}

func (m *mass) rat() *big.Rat {
	sum := ratio(m.num, m.den)
	if m.large != nil {
		sum.Add(sum, m.large)
	}
	return sum
}

func ratio(num, den uint64) *big.Rat {
	return new(big.Rat).SetFrac(new(big.Int).SetUint64(num), new(big.Int).SetUint64(den))
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func fitsWords(p *big.Rat) (num, den uint64, ok bool) {
	if !p.Num().IsUint64() {
		return 0, 0, false
	}
	if p.IsInt() { // Denom may allocate
		return p.Num().Uint64(), 1, true
	}
	return p.Num().Uint64(), p.Denom().Uint64(), p.Denom().IsUint64()
}

// A fractionTable numbers distinct probabilities.
type fractionTable struct {
	values []*big.Rat
	recent [1024]recentFraction // direct-mapped, keyed before reduction
	small  map[[2]uint64]uint32
	large  map[string]uint32
	bytes  int64 // of the fractions and the maps
}

type recentFraction struct {
	num, den uint64
	index    uint32
}

func (t *fractionTable) index(m *mass) uint32 {
	if m.large == nil {
		return t.indexSmall(m.num, m.den)
	}
	p := m.rat()
	if num, den, ok := fitsWords(p); ok {
		return t.indexSmall(num, den)
	}
	key := string(appendAmount(nil, p))
	index, ok := t.large[key]
	if !ok {
		index = uint32(len(t.values))
		t.values = append(t.values, p)
		t.large[key] = index
		t.bytes += ratBytes(p) + int64(len(key)) + mapEntryBytes
	}
	return index
}

func (t *fractionTable) indexSmall(num, den uint64) uint32 {
	recent := &t.recent[(num<<20+den)*0x9e3779b97f4a7c15>>54]
	if recent.num != num || recent.den != den {
		*recent = recentFraction{num, den, t.indexReduced(num, den)}
	}
	return recent.index
}

func (t *fractionTable) indexReduced(num, den uint64) uint32 {
	common := gcd(num, den)
	key := [2]uint64{num / common, den / common}
	index, ok := t.small[key]
	if !ok {
		index = uint32(len(t.values))
		t.values = append(t.values, ratio(key[0], key[1]))
		t.small[key] = index
		t.bytes += ratBytes(t.values[index]) + mapEntryBytes
	}
	return index
}
