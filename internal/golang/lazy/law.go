package lazy

import (
	"math"
	"math/big"

	"github.com/odds/odds/internal/num/rational"
)

// A Law is what is known of the distribution of a value. It belongs to no Space.
type Law struct {
	// Least and Most bound the value. They are tight if Mean is known.
	Least, Most *big.Rat
	// Mean and Variance are nil if they are not known.
	Mean, Variance *big.Rat
	// Pieces is the whole distribution, for [Law.AtMost], or nil if that is not known.
	Pieces []piece
	// Drift, unless nil, says that those three are for exact arithmetic, and bounds
	// the mean distance from that to what Go computes. Error bounds the greatest.
	Drift, Error *big.Rat
}

// A piece says that, with probability weight, a value is offset + scale*u, where
// u is uniform on the real interval [from, to), or is the floor of that.
type piece struct {
	weight, offset, scale, from, to Number
	floored                         bool
}

// Law describes v without splitting it.
func (s *Space) Law(v Value) Law {
	v = s.Observed(v)
	if !s.hasSteps(v) {
		return s.plainLaw(v)
	}
	law, r := s.plainLaw(s.idealOf(v)), s.hull(v)
	if drift := s.drift(v); drift > relativeTolerance/4*r.width().Float64() {
		law.Least, law.Most = r.lo.CopyRat(), r.hi.CopyRat()
		law.Drift, law.Error = rational.FromFloat(min(drift, math.MaxFloat64)).CopyRat(), rational.FromFloat(s.errorOf(v)).CopyRat()
	}
	return law
}

func (s *Space) plainLaw(v Value) Law {
	r := s.bounds(v)
	law := Law{Least: r.lo.CopyRat(), Most: r.hi.CopyRat()}
	if _, dependent := s.entangled(v); dependent {
		return law
	}
	lo, hi, mean, variance := v.constant, v.constant, v.constant, zero
	for _, t := range v.terms {
		pieces := s.pieces(Value{terms: []term{t}})
		if pieces == nil {
			return law
		}
		first, second := zero, zero
		for _, p := range pieces {
			m1, m2 := p.moments()
			first, second = first.Add(p.weight.Mul(m1)), second.Add(p.weight.Mul(m2))
		}
		low, high := extremes(pieces)
		lo, hi, mean, variance = lo.Add(low), hi.Add(high), mean.Add(first), variance.Add(second.Sub(first.Mul(first)))
	}
	return Law{Least: lo.CopyRat(), Most: hi.CopyRat(), Mean: mean.CopyRat(), Variance: variance.CopyRat(), Pieces: s.pieces(v)}
}

// pieces returns nil unless v is uniform, or is affine in the floor or the
// remainder of something uniform.
func (s *Space) pieces(v Value) []piece {
	if len(v.terms) != 1 || !s.isAtom(v.terms[0]) {
		if p, ok := s.evenPiece(v); ok {
			return []piece{p}
		}
		return nil
	}
	atom := s.variables[v.terms[0].id]
	inner, ok := s.evenPiece(atom.form)
	if !ok {
		return nil
	}
	over := func(weight, from, to Number) piece {
		return piece{weight, v.constant, v.terms[0].coefficient, from, to, true}
	}
	n := inner.to
	switch m := inner.scale.Inv(); {
	case atom.kind == floorAtom && !inner.floored:
		return []piece{over(one, inner.from, inner.to)}
	case atom.kind == floorAtom && m.IsInt():
		first := inner.offset.Mul(m).Floor()
		return []piece{over(one, first.Quo(m), first.Add(n).Quo(m))}
	case atom.kind == floorAtom || !inner.floored || !m.Equal(one):
		return nil
	}
	// Whole periods, and then a last stretch that may wrap round.
	m := atom.modulus()
	start, left := inner.offset.Mod(m), n.Mod(m)
	end := rational.Min(start.Add(left), m)
	wrapped := start.Add(left).Sub(end)
	var pieces []piece
	for _, p := range [...]piece{over(n.Sub(left).Quo(n), zero, m), over(end.Sub(start).Quo(n), start, end), over(wrapped.Quo(n), zero, wrapped)} {
		if !p.weight.IsZero() {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// evenPiece describes a form that spreads evenly over an interval, or over equally spaced points.
func (s *Space) evenPiece(v Value) (piece, bool) {
	if _, nested := s.deepest(v); nested || v.isConstant() || !s.Plain(v) {
		return piece{}, false
	}
	r := s.bounds(v)
	if r.continuous {
		return piece{one, zero, one, r.lo, r.hi, false}, true
	}
	step := stride(v)
	return piece{one, r.lo, step, zero, r.hi.Sub(r.lo).Quo(step).Add(one), true}, true
}

func extremes(pieces []piece) (lo, hi Number) {
	for i, p := range pieces {
		a, b := p.from, p.to
		if p.floored {
			a, b = interval{a, b, true}.floors()
		}
		a, b = p.offset.Add(p.scale.Mul(a)), p.offset.Add(p.scale.Mul(b))
		if i == 0 {
			lo, hi = a, a
		}
		lo, hi = rational.Min(lo, rational.Min(a, b)), rational.Max(hi, rational.Max(a, b))
	}
	return lo, hi
}

// moments returns the means of the value and of its square.
func (p piece) moments() (first, second Number) {
	// integrals are those of u and of u², from 0 to x.
	integrals := func(x Number) (Number, Number) {
		if !p.floored {
			return x.Mul(x).Mul(half), x.Mul(x).Mul(x).Quo(rational.Int(3))
		}
		k := x.Floor()
		sum, rest := k.Mul(k.Sub(one)).Mul(half), x.Sub(k).Mul(k)
		return sum.Add(rest), sum.Mul(k.Add(k).Sub(one)).Quo(rational.Int(3)).Add(rest.Mul(k))
	}
	a1, a2 := integrals(p.from)
	b1, b2 := integrals(p.to)
	width := p.to.Sub(p.from)
	first, second = b1.Sub(a1).Quo(width).Mul(p.scale), b2.Sub(a2).Quo(width).Mul(p.scale).Mul(p.scale)
	return first.Add(p.offset), second.Add(p.offset.Mul(two.Mul(first).Add(p.offset)))
}

// AtMost returns the probability that the value is at most x. It needs Pieces.
func (l *Law) AtMost(x *big.Rat) *big.Rat {
	total := zero
	for _, p := range l.Pieces {
		cut, rising := rational.FromRat(x).Sub(p.offset).Quo(p.scale), p.scale.Sign() > 0
		if p.floored && rising {
			cut = cut.IntAbove()
		} else if p.floored {
			cut = cut.Ceil()
		}
		share := rational.Clamp(cut.Sub(p.from).Quo(p.to.Sub(p.from)), zero, one)
		if !rising {
			share = one.Sub(share)
		}
		total = total.Add(share.Mul(p.weight))
	}
	return total.CopyRat()
}
