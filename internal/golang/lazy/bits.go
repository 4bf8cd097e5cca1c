package lazy

import (
	"math/big"
	"slices"

	"github.com/odds/odds/internal/num/rational"
)

// The operations in this file take integers, and treat negative ones as having
// infinitely many leading one bits.

// And returns a & b.
func (s *Space) And(a, b Value) (Value, error) {
	a, b = s.resolve(a), s.resolve(b)
	switch {
	case a.isConstant():
		return s.masked(b, a.constant.Num())
	case b.isConstant():
		return s.masked(a, b.constant.Num())
	case a.identical(b):
		return a, nil
	}
	// Only the bits that both may have need to be known, and only on one side.
	shared := new(big.Int).And(s.possibleBits(a), s.possibleBits(b))
	a, err := s.masked(a, shared)
	if err != nil {
		return Value{}, err
	}
	if b, err = s.masked(b, shared); err != nil {
		return Value{}, err
	}
	a, b = s.fewerFirst(s.resolve(a), b)
	if a.identical(b) {
		return a, nil
	}
	if s.neitherPins(a, b) {
		return s.binaryAtom(bitwiseAnd, a, b), nil
	}
	if slices.ContainsFunc(a.terms, s.isOpaque) {
		a, b = b, a
	}
	mask, err := s.Pin(a)
	if err != nil {
		return Value{}, err
	}
	return s.masked(b, mask.Num())
}

// AndNot returns a &^ b.
func (s *Space) AndNot(a, b Value) (Value, error) {
	if mask, ok := s.Const(b); ok {
		return s.masked(a, new(big.Int).Not(mask.Num()))
	}
	both, err := s.And(a, b)
	if err != nil {
		return Value{}, err
	}
	return s.Sub(a, both)
}

// Or returns a | b.
func (s *Space) Or(a, b Value) (Value, error) {
	if _, ok := s.Const(a); ok {
		a, b = b, a
	}
	onlyA, err := s.AndNot(a, b)
	if err != nil {
		return Value{}, err
	}
	return s.Add(onlyA, b)
}

// Xor returns a ^ b.
func (s *Space) Xor(a, b Value) (Value, error) {
	onlyA, err := s.AndNot(a, b)
	if err != nil {
		return Value{}, err
	}
	onlyB, err := s.AndNot(b, a)
	if err != nil {
		return Value{}, err
	}
	return s.Add(onlyA, onlyB)
}

// masked returns v & mask, as a sum of bit fields.
func (s *Space) masked(v Value, mask *big.Int) (Value, error) {
	v = s.resolve(v)
	if v.isConstant() {
		return BigInt(new(big.Int).And(v.constant.Num(), mask)), nil
	}
	var sum Value
	length := mask.BitLen() // every bit from here up is the sign
	for from := 0; from <= length; from++ {
		if mask.Bit(from) == 0 {
			continue
		}
		to := from
		for to <= length && mask.Bit(to) == 1 {
			to++
		}
		field, err := s.Floor(s.scaled(v, rational.PowerOfTwo(from).Inv()))
		if err == nil && to <= length {
			field, err = s.modulo(field, rational.PowerOfTwo(to-from))
		}
		if err != nil {
			return Value{}, err
		}
		sum, from = s.combine(sum, field, rational.PowerOfTwo(from)), to
	}
	return s.resolve(sum), nil
}

// bitMask returns the mask of the bits that a multiple of step in [0,most] may have.
func bitMask(step, most Number) *big.Int {
	low := rational.PowerOfTwo(int(step.Num().TrailingZeroBits()))
	return rational.PowerOfTwo(most.Num().BitLen()).Sub(low).BigInt()
}

// possibleBits returns a mask outside which the lazy integer v has no bit set.
func (s *Space) possibleBits(v Value) *big.Int {
	r := s.bounds(v)
	// v is r.lo plus, for each term, a multiple of its coefficient that is not negative.
	mask := r.lo.BigInt()
	for _, t := range v.terms {
		lo, hi := s.termBounds(t)
		field := bitMask(t.coefficient, hi.Sub(lo))
		if new(big.Int).And(mask, field).Sign() != 0 {
			step := stride(v).GCD(v.constant)
			if r.lo.Sign() < 0 {
				return rational.PowerOfTwo(int(step.Num().TrailingZeroBits())).Neg().BigInt()
			}
			return bitMask(step, r.hi)
		}
		mask.Or(mask, field)
	}
	return mask
}

// BitLen returns the number of bits in the magnitude of v, as a constant.
// It asks about one length at a time, longest first.
func (s *Space) BitLen(v Value) (Value, error) {
	v, err := s.Abs(v)
	if err != nil {
		return Value{}, err
	}
	length := s.bounds(v).hi.Num().BitLen()
	for ; length > 0; length-- {
		shorter, err := s.Less(v, constant(rational.PowerOfTwo(length-1)))
		if err != nil {
			return Value{}, err
		}
		if !shorter {
			break
		}
	}
	return Int(int64(length)), nil
}

// TrailingZeros returns the number of low zero bits of v, up to bits, as a
// constant. It asks about one bit at a time, lowest first.
func (s *Space) TrailingZeros(v Value, bits int) (Value, error) {
	zeros := 0
	v = s.resolve(v)
	if step := stride(v).GCD(v.constant); !step.IsZero() {
		zeros = min(bits, int(step.Num().TrailingZeroBits()))
	}
	for ; zeros < bits; zeros++ {
		low, err := s.modulo(v, rational.PowerOfTwo(zeros+1))
		if err != nil {
			return Value{}, err
		}
		isZero, err := s.Equal(low, Value{})
		if err != nil {
			return Value{}, err
		}
		if !isZero {
			break
		}
	}
	return Int(int64(zeros)), nil
}
