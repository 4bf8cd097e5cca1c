package lazy

import (
	"math/big"
	"slices"

	"github.com/odds/odds/internal/num/rational"
)

// A function atom stands for an operation on opaque values that is not linear,
// as when a program mixes the bits of the time to make a seed.

// The operations of a function atom. Any greater number is one that the caller names.
const (
	bitwiseAnd = iota
	product
	firstNamedFunction
)

// pairShift leaves room for the first of two operands, which has up to 65 bits and a sign.
const pairShift = 68

// binaryAtom returns an atom for an operation on two integers of up to 65 bits.
func (s *Space) binaryAtom(operation uint64, a, b Value) Value {
	x, y := s.bounds(a), s.bounds(b)
	var lo, hi Number
	switch {
	case operation == product:
		lo, hi = x.times(y)
	case x.lo.Sign() >= 0 && y.lo.Sign() >= 0:
		hi = rational.Min(x.hi, y.hi)
	default:
		limit := rational.PowerOfTwo(rational.Max(x.magnitude(), y.magnitude()).Num().BitLen())
		lo, hi = limit.Neg(), limit
	}
	return s.function(operation, s.combine(a, b, rational.PowerOfTwo(pairShift)), lo, hi)
}

// Derived returns a function of an unknown integer, of which only the range
// [lo,hi] is known. The same function of the same value is the same number.
func (s *Space) Derived(function uint32, of Value, lo, hi int64) Value {
	return s.function(firstNamedFunction+uint64(function), s.Observed(of), rational.Int(lo), rational.Int(hi))
}

func (s *Space) function(operation uint64, f Value, lo, hi Number) Value {
	switch {
	case lo.Equal(hi):
		return constant(lo)
	case f.isConstant():
		return constant(applied(operation, f.constant, lo, hi))
	}
	id, ok := s.findAtom(functionAtom, f, func(x *variable) bool { return x.handle == operation && x.lo.Equal(lo) && x.hi.Equal(hi) })
	if !ok {
		id = s.newFunction(operation, f, lo, hi)
	}
	return s.single(id)
}

func (s *Space) newFunction(operation uint64, f Value, lo, hi Number) variableID {
	id := s.newAtom(functionAtom, f, hi.Sub(lo).Add(one))
	x := s.variables[id]
	x.handle, x.lo, x.hi = operation, lo, hi
	return id
}

// applied evaluates a function atom. A named function gets some value of its range.
func applied(operation uint64, argument, lo, hi Number) Number {
	if operation >= firstNamedFunction {
		return lo.Add(argument.Floor().Mod(hi.Sub(lo).Add(one)))
	}
	b := argument.Quo(rational.PowerOfTwo(pairShift)).Add(half).Floor()
	a := argument.Sub(b.Mul(rational.PowerOfTwo(pairShift)))
	if operation == product {
		return a.Mul(b)
	}
	return rational.FromBigInt(new(big.Int).And(a.Num(), b.Num()))
}

// neitherPins reports whether both a and b are lazy integers, one is opaque, and neither can be enumerated.
func (s *Space) neitherPins(a, b Value) bool {
	opaque := func(v Value) bool { return slices.ContainsFunc(v.terms, s.isOpaque) }
	pins := func(v Value) bool {
		n, _ := s.count(v)
		return !opaque(v) && !rational.Int(minFusedSize).Less(n)
	}
	return (opaque(a) || opaque(b)) && s.isInteger(a) && s.isInteger(b) && !pins(a) && !pins(b)
}
