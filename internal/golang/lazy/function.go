package lazy

import (
	"math/big"
	"slices"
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

// paired returns an atom for an operation on two integers of up to 65 bits.
func (s *Space) paired(operation uint64, a, b Value) Value {
	x, y := s.bounds(a), s.bounds(b)
	var lo, hi Number
	switch {
	case operation == product:
		lo, hi = x.times(y)
	case x.lo.Sign() >= 0 && y.lo.Sign() >= 0:
		hi = least(x.hi, y.hi)
	default:
		limit := powerOfTwo(greatest(x.magnitude(), y.magnitude()).bigNum().BitLen())
		lo, hi = limit.neg(), limit
	}
	return s.function(operation, s.combine(a, b, powerOfTwo(pairShift)), lo, hi)
}

// Derived returns a function of an unknown integer, of which only the range
// [lo,hi] is known. The same function of the same value is the same number.
func (s *Space) Derived(function uint32, of Value, lo, hi int64) Value {
	return s.function(firstNamedFunction+uint64(function), s.Observed(of), fromInt(lo), fromInt(hi))
}

func (s *Space) function(operation uint64, f Value, lo, hi Number) Value {
	switch {
	case lo.equal(hi):
		return lo.Value()
	case f.isConstant():
		return applied(operation, f.constant, lo, hi).Value()
	}
	id, ok := s.findAtom(functionAtom, f, func(x *variable) bool { return x.handle == operation && x.lo.equal(lo) && x.hi.equal(hi) })
	if !ok {
		id = s.newFunction(operation, f, lo, hi)
	}
	return s.single(id)
}

func (s *Space) newFunction(operation uint64, f Value, lo, hi Number) variableID {
	id := s.newAtom(functionAtom, f, hi.sub(lo).add(one))
	x := s.variables[id]
	x.handle, x.lo, x.hi = operation, lo, hi
	return id
}

// applied evaluates a function atom. A named function gets some value of its range.
func applied(operation uint64, argument, lo, hi Number) Number {
	if operation >= firstNamedFunction {
		return lo.add(argument.floor().mod(hi.sub(lo).add(one)))
	}
	b := argument.quo(powerOfTwo(pairShift)).add(half).floor()
	a := argument.sub(b.mul(powerOfTwo(pairShift)))
	if operation == product {
		return a.mul(b)
	}
	return fromBigInt(new(big.Int).And(a.bigNum(), b.bigNum()))
}

// neitherPins reports whether both a and b are lazy integers, one is opaque, and neither can be enumerated.
func (s *Space) neitherPins(a, b Value) bool {
	opaque := func(v Value) bool { return slices.ContainsFunc(v.terms, s.isOpaque) }
	pins := func(v Value) bool {
		n, _ := s.count(v)
		return !opaque(v) && !fromInt(minFusedSize).less(n)
	}
	return (opaque(a) || opaque(b)) && s.isInteger(a) && s.isInteger(b) && !pins(a) && !pins(b)
}
