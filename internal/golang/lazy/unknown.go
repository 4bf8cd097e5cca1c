package lazy

import (
	"slices"

	"github.com/odds/odds/internal/num/rational"
)

// An unknown is an integer that is not random, and differs between real runs,
// such as the time at which a program starts. Arithmetic carries it along, and
// an observation that its range does not decide is refused.
//
// An unknown may have a sample value. Observations then use that, and the
// variable only records where a number came from.

// A Name identifies an unknown across states. Zero names none.
type Name uint32

// Unknown returns the integer in [0,size) that has the given name.
func (s *Space) Unknown(name Name, size uint64) Value {
	id, ok := s.unknowns[name]
	if !ok {
		id = s.newUnknown(name, rational.Uint(size))
	}
	return s.single(id)
}

// Sampled is Unknown, with a sample value. Without a name it is a new variable.
// A size of 0 means 2^64.
func (s *Space) Sampled(name Name, size, value uint64) Value {
	id, ok := s.unknowns[name]
	if !ok {
		id = s.newUnknown(name, sizeOf(size))
		s.setSample(id, rational.Uint(value))
	}
	return s.single(id)
}

// Mark returns a zero that can be told from every other, in whatever is computed from it.
func (s *Space) Mark() Value { return s.Sampled(0, 1, 0) }

// DiffersByMarks reports whether only marks tell x from y.
func (s *Space) DiffersByMarks(x, y Value) bool {
	d := s.resolve(s.minus(x, y))
	return len(d.terms) > 0 && d.constant.IsZero() && !slices.ContainsFunc(d.terms, func(t term) bool { return !s.variables[t.id].isMark() })
}

func (s *Space) newUnknown(name Name, size Number) variableID {
	id, x := s.newVariable(unknownVariable)
	x.size, x.hi, x.handle, x.opaque = size, size.Sub(one), uint64(name), true
	if name != 0 {
		s.unknowns[name] = id
	}
	return id
}

func (s *Space) setSample(id variableID, value Number) {
	x := s.variables[id]
	x.sample, x.sampled, s.hasSamples = value, true, true
}

func (x *variable) isMark() bool { return x.kind == unknownVariable && x.size == one && x.handle == 0 }

// Observed returns v with the sample value of each unknown that has one.
func (s *Space) Observed(v Value) Value {
	v = s.resolve(v)
	if !s.hasSamples || !slices.ContainsFunc(v.terms, s.isSampled) {
		return v
	}
	return s.instantiate(v, map[variableID]Value{})
}

func (s *Space) instantiate(v Value, done map[variableID]Value) Value {
	sum := constant(v.constant)
	for _, t := range v.terms {
		x := s.variables[t.id]
		value, ok := done[t.id]
		switch {
		case ok:
		case !x.sampled:
			value = s.single(t.id)
		case x.isAtom():
			value = s.rebuild(x, s.instantiate(x.form, done))
			done[t.id] = value
		default:
			value = constant(x.sample)
		}
		sum = s.combine(sum, value, t.coefficient)
	}
	return sum
}

// IsUnknown reports whether v depends on an address, or on an unknown without a sample value.
func (s *Space) IsUnknown(v Value) bool { return slices.ContainsFunc(s.Observed(v).terms, s.isOpaque) }

// DependsOn reports whether v was computed from the named unknown.
func (s *Space) DependsOn(v Value, name Name) bool {
	id, ok := s.unknowns[name]
	return ok && slices.Contains(s.leaves(v), id)
}

// opaque is the refusal to observe f.
func (s *Space) opaque(f Value) error {
	for _, id := range s.leaves(f) {
		if x := s.variables[id]; x.kind == unknownVariable && !x.sampled {
			return &Refusal{Kind: Unknown, Cause: "the result depends on a number that is not known", Name: Name(x.handle)}
		}
	}
	return &Refusal{Kind: Opaque, Cause: "the result depends on a memory address"}
}
