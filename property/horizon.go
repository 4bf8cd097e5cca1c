package property

import (
	"cmp"
	"math/big"

	"github.com/odds/odds/internal/ltl"
	"github.com/odds/odds/internal/span"
	"github.com/odds/odds/label"
)

// probability returns that of a formula. A product has a copy of the chain for each unit of
// a bound. So a huge bound is first cut at a short horizon, which gives a formula that is
// stronger and one that is weaker. Once the chain has settled, their probabilities meet.
func (tr *translator) probability(t *term, f ltl.Formula, from *label.Set, e effort) numbers {
	const firstHorizon, hugeBound, leastSaving = 64, 1 << 14, 8
	for horizon := int64(firstHorizon); tr.err == nil; horizon *= 4 {
		if stronger, weaker := tr.Cut(f, max(hugeBound, leastSaving*horizon)); stronger == weaker {
			break
		}
		stronger, weaker := tr.Cut(f, horizon)
		low, high := tr.uncut(t, stronger, from, e), tr.uncut(t, weaker, from, e)
		apart := where(from, func(state int) bool { return !tr.meet(low(state), high(state), e) })
		if apart.Count() == 0 {
			return func(state int) number {
				x, y := low(state), high(state)
				return number{Span: x.Hull(y.Span), open: x.open || y.open}
			}
		}
	}
	return tr.uncut(t, f, from, e)
}

// meet reports whether any probability between two would serve as well as another.
func (c *checker) meet(low, high number, e effort) bool {
	agree := func(a, b span.End) bool {
		both := span.Point(a).Hull(span.Point(b))
		switch e {
		case signs:
			return a.Sign() == b.Sign()
		case exact:
			return both.IsPoint()
		}
		return both.Within(cmp.Or(c.options.Precision, 1e-6)/2) || negligible(both)
	}
	if low.open || high.open {
		return agree(low.Lower, high.Lower) && agree(low.Upper, high.Upper)
	}
	return agree(low.Lower, high.Upper)
}

var leastNormal = span.Float(big.NewFloat(0x1p-1022))

// negligible reports a number so near 0 that a float64 has no relative precision for it.
func negligible(x span.Span) bool { return x.Lower.Sign() >= 0 && x.Upper.Cmp(leastNormal) < 0 }
