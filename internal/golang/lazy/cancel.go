package lazy

import "slices"

// An opaque atom cannot be forced, so sums that have one are simplified further.

// cancelled returns v with what cancels among its opaque terms taken out.
func (s *Space) cancelled(v Value) Value {
	if !slices.ContainsFunc(v.terms, s.isOpaque) {
		return v
	}
	const deepest = 4 // enough for arithmetic on times, and too little for a hash
	if atom, ok := s.deepest(v); ok && atom.depth <= deepest && len(v.terms) > 1 {
		w := s.withoutMods(v)
		if len(w.terms) < len(v.terms) && !s.bounds(v).width().Less(s.bounds(w).width()) {
			v = w
		}
		v = s.withMods(v)
	}
	return s.withoutMarks(v)
}

// withoutMods spells each x mod m, at any depth, as x - m*floor(x/m).
func (s *Space) withoutMods(v Value) Value {
	sum := constant(v.constant)
	for _, t := range v.terms {
		part := s.single(t.id)
		switch x := s.variables[t.id]; x.kind {
		case floorAtom:
			part = s.floorOf(s.withoutMods(x.form))
		case modAtom:
			f := s.withoutMods(x.form)
			part = s.combine(f, s.floorOf(s.scaled(f, x.modulus().Inv())), x.modulus().Neg())
		default:
		}
		sum = s.combine(sum, part, t.coefficient)
	}
	return sum
}

// withMods spells x - m*floor(x/m) as x mod m wherever that narrows the range of v.
func (s *Space) withMods(v Value) Value {
	for _, t := range v.terms {
		x := s.variables[t.id]
		if x.kind != floorAtom || !x.opaque || s.isContinuous(x.form) {
			continue
		}
		m := stride(x.form).GCD(x.form.constant).Denom()
		spelled := s.combine(x.form, s.modOf(s.scaled(x.form, m), m), m.Inv().Neg())
		w := s.combine(v, s.minus(spelled, s.single(t.id)), t.coefficient)
		if s.isInteger(w) && s.bounds(w).width().Mul(two).Less(s.bounds(v).width()) {
			return s.withMods(w)
		}
	}
	return v
}

// withoutMarks drops the marks of a form that has nothing else opaque, such as the
// difference of two readings of a clock.
func (s *Space) withoutMarks(v Value) Value {
	if !s.hasSamples || slices.ContainsFunc(v.terms, func(t term) bool { return s.isOpaque(t) && !s.variables[t.id].isMark() }) {
		return v
	}
	return s.filtered(v, func(t term) bool { return !s.isOpaque(t) }).shifted(v.constant)
}
