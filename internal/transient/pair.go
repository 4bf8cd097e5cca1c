package transient

import (
	"math"
	"math/big"

	"github.com/odds/odds/internal/num/wide"
)

// A pair is a number as the sum of two float64s: about 106 bits. An operation that does not underflow
// errs by less than pairUnit of what its result would be if no operand were negative (Joldes, Muller and Popescu,
// "Tight and Rigorous Error Bounds for Basic Building Blocks of Double-Word Arithmetic", 2017).
type pair struct{ high, low float64 }

const pairUnit = 0x1p-100

func pairOf(x *big.Float) pair {
	high, _ := x.Float64()
	low, _ := new(big.Float).Sub(x, big.NewFloat(high)).Float64()
	return pair{high, low}
}

// ample is a precision at which a big.Float's rounding is nothing beside a pair's.
const ample = 192

func pairsOf(fractions []*big.Rat) ([]pair, error) {
	pairs := make([]pair, len(fractions))
	for i, r := range fractions {
		nearest := wide.FromRat(r).Float64()
		if nearest < leastRate || nearest > greatestRate {
			return nil, ErrRange
		}
		if r.Num().BitLen() > 53 || r.Denom().BitLen() > 53 {
			pairs[i] = pairOf(new(big.Float).SetPrec(ample).SetRat(r))
			continue
		}
		num, den := float64(r.Num().Int64()), float64(r.Denom().Int64())
		pairs[i] = pair{nearest, math.FMA(-nearest, den, num) / den}
	}
	return pairs, nil
}

func normalised(high, low float64) pair {
	sum := high + low
	return pair{sum, low - (sum - high)}
}

func (x pair) add(y pair) pair {
	sum := x.high + y.high
	taken := sum - x.high
	return normalised(sum, (x.high-(sum-taken))+(y.high-taken)+(x.low+y.low))
}

func (x pair) mul(y pair) pair {
	product := float64(x.high * y.high) // The conversion forbids fusing.
	return normalised(product, math.FMA(x.high, y.high, -product)+(x.high*y.low+x.low*y.high))
}

// times takes a power of two, or its negative.
func (x pair) times(power float64) pair { return pair{float64(x.high * power), float64(x.low * power)} }

// addScaled adds factor times x to sum.
func addScaled(sum []pair, factor pair, x []pair) {
	for i, entry := range x {
		if entry.high != 0 {
			sum[i] = sum[i].add(factor.mul(entry))
		}
	}
}
