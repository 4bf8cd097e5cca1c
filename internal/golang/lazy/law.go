package lazy

import (
	"math"
	"math/big"
)

// A Law is what is known of the distribution of a value. It belongs to no Space.
type Law struct {
	// Least and Most bound the value. They are tight if Mean is known.
	Least, Most *big.Rat
	// Mean and Variance are nil if they are not known.
	Mean, Variance *big.Rat
	// Pieces is the whole distribution, or nil if that is not known.
	Pieces []Piece
	// Drift, unless nil, says that those three are for exact arithmetic, and bounds
	// the mean distance from that to what Go computes. Error bounds the greatest.
	Drift, Error *big.Rat
}

// A Piece says that, with probability Weight, a value is Offset + Scale*u, where
// u is uniform on the real interval [From, To), or is the floor of that.
type Piece struct {
	Weight, Offset, Scale, From, To *big.Rat
	Floored                         bool
}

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
		law.Least, law.Most = r.lo.Rat(), r.hi.Rat()
		law.Drift, law.Error = exactly(min(drift, math.MaxFloat64)).Rat(), exactly(s.errorOf(v)).Rat()
	}
	return law
}

func (s *Space) plainLaw(v Value) Law {
	r := s.bounds(v)
	law := Law{Least: r.lo.Rat(), Most: r.hi.Rat()}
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
			first, second = first.add(p.weight.mul(m1)), second.add(p.weight.mul(m2))
		}
		low, high := extremes(pieces)
		lo, hi, mean, variance = lo.add(low), hi.add(high), mean.add(first), variance.add(second.sub(first.mul(first)))
	}
	law = Law{Least: lo.Rat(), Most: hi.Rat(), Mean: mean.Rat(), Variance: variance.Rat()}
	for _, p := range s.pieces(v) {
		law.Pieces = append(law.Pieces, Piece{p.weight.Rat(), p.offset.Rat(), p.scale.Rat(), p.from.Rat(), p.to.Rat(), p.floored})
	}
	return law
}

// pieces returns nil unless v is uniform, or is affine in the floor or the
// remainder of something uniform.
func (s *Space) pieces(v Value) []piece {
	if len(v.terms) != 1 || !s.isAtom(v.terms[0]) {
		if p, ok := s.even(v); ok {
			return []piece{p}
		}
		return nil
	}
	atom := s.variables[v.terms[0].id]
	inner, ok := s.even(atom.form)
	if !ok {
		return nil
	}
	over := func(weight, from, to Number) piece {
		return piece{weight, v.constant, v.terms[0].coefficient, from, to, true}
	}
	n := inner.to
	switch m := inner.scale.inverse(); {
	case atom.kind == floorAtom && !inner.floored:
		return []piece{over(one, inner.from, inner.to)}
	case atom.kind == floorAtom && m.IsInt():
		first := inner.offset.mul(m).floor()
		return []piece{over(one, first.quo(m), first.add(n).quo(m))}
	case atom.kind == floorAtom || !inner.floored || !m.equal(one):
		return nil
	}
	// Whole periods, and then a last stretch that may wrap round.
	m := atom.modulus()
	start, left := inner.offset.mod(m), n.mod(m)
	end := least(start.add(left), m)
	wrapped := start.add(left).sub(end)
	var pieces []piece
	for _, p := range [...]piece{over(n.sub(left).quo(n), zero, m), over(end.sub(start).quo(n), start, end), over(wrapped.quo(n), zero, wrapped)} {
		if !p.weight.isZero() {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// even describes a form that spreads evenly over an interval, or over equally spaced points.
func (s *Space) even(v Value) (piece, bool) {
	if _, nested := s.deepest(v); nested || v.isConstant() || !s.Plain(v) {
		return piece{}, false
	}
	r := s.bounds(v)
	if r.continuous {
		return piece{one, zero, one, r.lo, r.hi, false}, true
	}
	step := stride(v)
	return piece{one, r.lo, step, zero, r.hi.sub(r.lo).quo(step).add(one), true}, true
}

func extremes(pieces []piece) (lo, hi Number) {
	for i, p := range pieces {
		a, b := p.from, p.to
		if p.floored {
			a, b = interval{a, b, true}.floors()
		}
		a, b = p.offset.add(p.scale.mul(a)), p.offset.add(p.scale.mul(b))
		if b.less(a) {
			a, b = b, a
		}
		if i == 0 || a.less(lo) {
			lo = a
		}
		if i == 0 || hi.less(b) {
			hi = b
		}
	}
	return lo, hi
}

// moments returns the means of the value and of its square.
func (p piece) moments() (first, second Number) {
	// integrals are those of u and of u², from 0 to x.
	integrals := func(x Number) (Number, Number) {
		if !p.floored {
			return x.mul(x).mul(half), x.mul(x).mul(x).quo(fromInt(3))
		}
		k := x.floor()
		sum, rest := k.mul(k.sub(one)).mul(half), x.sub(k).mul(k)
		return sum.add(rest), sum.mul(k.add(k).sub(one)).quo(fromInt(3)).add(rest.mul(k))
	}
	a1, a2 := integrals(p.from)
	b1, b2 := integrals(p.to)
	width := p.to.sub(p.from)
	first, second = b1.sub(a1).quo(width).mul(p.scale), b2.sub(a2).quo(width).mul(p.scale).mul(p.scale)
	return first.add(p.offset), second.add(p.offset.mul(two.mul(first).add(p.offset)))
}

// AtMost returns the probability that the value is at most x. It needs Pieces.
func (l *Law) AtMost(x *big.Rat) *big.Rat {
	number := func(r *big.Rat) Number { return Rat(r).constant }
	total := zero
	for _, p := range l.Pieces {
		cut, from, rising := number(x).sub(number(p.Offset)).quo(number(p.Scale)), number(p.From), p.Scale.Sign() > 0
		if p.Floored && rising {
			cut = cut.above()
		} else if p.Floored {
			cut = cut.ceil()
		}
		share := clamp(cut.sub(from).quo(number(p.To).sub(from)), zero, one)
		if !rising {
			share = one.sub(share)
		}
		total = total.add(share.mul(number(p.Weight)))
	}
	return total.Rat()
}
