package explorer

import (
	"math/big"

	"github.com/odds/odds/internal/num/rational"
)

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

func (t *fractionTable) index(w rational.Weight) uint32 {
	if w.Large != nil {
		w = rational.WeightOf(w.Rat())
	}
	if w.Large == nil {
		return t.indexSmall(w.Num, w.Den)
	}
	p := w.Large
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
	w := rational.Weight{Num: num, Den: den}.Reduced()
	key := [2]uint64{w.Num, w.Den}
	index, ok := t.small[key]
	if !ok {
		index = uint32(len(t.values))
		t.values = append(t.values, w.Rat())
		t.small[key] = index
		t.bytes += ratBytes(t.values[index]) + mapEntryBytes
	}
	return index
}
