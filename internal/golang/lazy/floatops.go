package lazy

import (
	"math"
	"slices"

	"github.com/odds/odds/internal/num/rational"
)

// A Grid says how a generator makes a float from its random bits.
type Grid uint8

// The grids. Those of math/rand divide 63 bits by 2^63, round, and reject 1.
const (
	NoGrid Grid = iota // the value is not a bare draw
	Grid64             // a multiple of 2^-53
	Grid32             // a multiple of 2^-24
	OldGrid64
	OldGrid32
)

// RandomFloat draws a real from [0,1), which [Space.OnGrid] makes a float.
func (s *Space) RandomFloat(grid Grid) Value {
	if grid == Grid32 {
		return s.Real(24)
	}
	return s.Real(53)
}

// OnGrid returns the float that a generator makes of a real draw.
func (s *Space) OnGrid(draw Value, grid Grid) Value {
	draw = s.resolve(draw)
	switch grid {
	case Grid64:
		return s.stepOf(operation{kind: gridStep, constant: 0x1p-53}, draw)
	case Grid32:
		return s.stepOf(operation{kind: gridStep, constant: 0x1p-24}, draw)
	case OldGrid64:
		return s.stepOf(operation{constantBits: 64, bits: 64}, s.stepOf(operation{kind: gridStep, constant: 0x1p-63}, draw))
	case OldGrid32:
		// What rounds to 1 is drawn again. The constant means 1, as a float32 of that value does.
		return s.stepOf(operation{kind: multiplyStep, constant: 1 - 0x1p-25, constantBits: 32, bits: 32}, draw)
	}
	return draw
}

// An Operand is a finite float. Unless it is lazy, its Value is what it means, as by [Float].
type Operand struct {
	Value
	Lazy  bool
	Grid  Grid    // if it is a bare draw, still to be put on that
	Float float64 // unless it is lazy
	Bits  int
}

// Exact returns the number that Go holds for x.
func (s *Space) Exact(x Operand) Value {
	if !x.Lazy {
		return constant(rational.FromFloat(x.Float))
	}
	return s.OnGrid(x.Value, x.Grid)
}

// An Overflow is the error of an operation whose result is an infinity, of that sign.
type Overflow int

func (Overflow) Error() string { return "a float overflows" }

func (x Operand) negated(s *Space) Operand {
	if x.Lazy {
		return Operand{Value: s.scaled(s.Exact(x), minusOne), Lazy: true}
	}
	return Operand{Value: constant(x.constant.Neg()), Float: -x.Float, Bits: x.Bits}
}

// FloatAdd returns x + y as a float64. One of them is lazy.
func (s *Space) FloatAdd(x, y Operand) (Value, error) {
	if !x.Lazy {
		x, y = y, x
	}
	if !y.Lazy {
		return s.rounded(operation{addStep, y.Float, uint8(y.Bits), 64}, s.Exact(x))
	}
	sum := s.plus(s.Exact(x), s.Exact(y))
	if len(s.idealOf(sum).terms) > maxTerms {
		return Value{}, tooLong()
	}
	return s.Round64(sum)
}

// FloatSub returns x - y as a float64. One of them is lazy.
func (s *Space) FloatSub(x, y Operand) (Value, error) { return s.FloatAdd(x, y.negated(s)) }

// FloatMul returns x * y as a float64, for a y that is not lazy.
func (s *Space) FloatMul(x, y Operand) (Value, error) {
	if y.Float == 0 {
		return Value{}, nil
	}
	return s.rounded(operation{multiplyStep, y.Float, uint8(y.Bits), 64}, s.Exact(x))
}

// FloatQuo returns x / y as a float64, for a y that is neither lazy nor zero.
func (s *Space) FloatQuo(x, y Operand) (Value, error) {
	return s.rounded(operation{divideStep, y.Float, uint8(y.Bits), 64}, s.Exact(x))
}

// Round64 returns the float64 nearest to v.
func (s *Space) Round64(v Value) (Value, error) {
	return s.rounded(operation{constantBits: 64, bits: 64}, s.resolve(v))
}

// Round32 returns the float32 nearest to v.
func (s *Space) Round32(v Value) (Value, error) {
	return s.rounded(operation{constantBits: 64, bits: 32}, s.resolve(v))
}

func (s *Space) rounded(op operation, f Value) (Value, error) {
	magnitude := s.bounds(f).magnitude().Approx()
	switch op.kind {
	case addStep:
		magnitude += math.Abs(op.constant)
	case multiplyStep:
		magnitude *= math.Abs(op.constant)
	default:
		magnitude /= math.Abs(op.constant)
	}
	if magnitude > largest(op.bits)/2 {
		if err := s.checkOverflow(s.argument(op, f), op.bits); err != nil {
			return Value{}, err
		}
	} else if s.isExact(op, f, magnitude) {
		return s.argument(op, f), nil
	}
	f, err := s.limitDepth(f)
	if err != nil {
		return Value{}, err
	}
	return s.limitSteps(s.stepOf(op, f)), nil
}

func (s *Space) checkOverflow(v Value, bits uint8) error {
	half := spacing(largest(bits), bits) / 2
	limit := rational.FromFloat(largest(bits)).Add(rational.FromFloat(half)) // which rounds up, to a power of two
	for _, sign := range []int64{+1, -1} {
		past := s.scaled(v, rational.Int(sign)).shifted(limit.Neg())
		within, err := s.roundedNegative(question{form: past, ideal: s.idealOf(past).shifted(rational.FromFloat(-half)), error: half})
		if err != nil {
			return err
		}
		if !within {
			return Overflow(sign)
		}
	}
	return nil
}

// isExact reports whether op evidently never rounds, given the magnitude of its result.
func (s *Space) isExact(op operation, f Value, magnitude float64) bool {
	precision, tiny := 53, 0x1p-900
	if op.bits == 32 {
		precision, tiny = 24, 0x1p-60
	}
	if magnitude < tiny || op.kind == divideStep && !isPowerOfTwo(op.constant) {
		return false
	}
	if scales := op.kind != addStep && isPowerOfTwo(op.constant); scales || op.constant == 0 {
		// A float keeps its digits, but for a negligible few that underflow.
		if t := f.terms; len(t) == 1 && f.constant.IsZero() && s.precisionOf(t[0].id) <= precision {
			if factor, ok := t[0].coefficient.ExactFloat64(); ok && isPowerOfTwo(factor) {
				return true
			}
		}
	}
	if slices.ContainsFunc(f.terms, s.isFraction) {
		return false
	}
	v := s.argument(op, f)
	unit, ok := stride(v).GCD(v.constant).ExactFloat64()
	if !ok || unit == 0 {
		return ok
	}
	if meaning, _ := Float(op.constant, int(op.constantBits)); !meaning.constant.Equal(rational.FromFloat(op.constant)) {
		return false
	}
	mantissa, exponent := math.Frexp(unit)
	for mantissa != math.Trunc(mantissa) {
		mantissa, exponent = 2*mantissa, exponent-1
	}
	return exponent > -126 && !rational.FromFloat(math.Ldexp(1, min(exponent+precision, 1023))).Less(s.bounds(v).magnitude())
}

// precisionOf returns the most significant bits that a variable has, if it is a step that says.
func (s *Space) precisionOf(id variableID) int {
	switch x := s.variables[id]; {
	case x.kind != stepAtom || x.step.kind > gridStep:
		return math.MaxInt
	case x.step.kind == gridStep:
		return -math.Ilogb(x.step.constant)
	case x.step.bits == 32:
		return 24
	}
	return 53
}

func isPowerOfTwo(f float64) bool {
	mantissa, _ := math.Frexp(f)
	return math.Abs(mantissa) == 0.5
}

// difference describes x - y, before any rounding.
func (s *Space) difference(x, y Operand) question {
	var d question
	for i, operand := range [...]Operand{x, y} {
		exact, ideal := s.Exact(operand), operand.Value
		if operand.Lazy {
			ideal = s.idealOf(exact)
		} else if !exact.identical(ideal) {
			d.error += spacing(math.Abs(operand.Float), uint8(operand.Bits)) / 2
		}
		sign := rational.Int(int64(1 - 2*i))
		d.form, d.ideal = s.combine(d.form, exact, sign), s.combine(d.ideal, ideal, sign)
	}
	return d
}

// FloatLess reports whether x < y.
func (s *Space) FloatLess(x, y Operand) (bool, error) {
	if less, ok, err := s.lessForDraw(x, y); ok {
		return less, err
	}
	return s.roundedNegative(s.difference(x, y))
}

// FloatEqual reports whether x == y.
func (s *Space) FloatEqual(x, y Operand) (bool, error) { return s.roundedZero(s.difference(x, y)) }

// lessForDraw is a short way for the commonest comparison, of a fresh float64 with a constant.
func (s *Space) lessForDraw(x, y Operand) (less, ok bool, err error) {
	draw, constant := x, y
	if y.Lazy {
		draw, constant = y, x
	}
	if constant.Lazy || constant.Bits != 64 || draw.Grid != Grid64 && draw.Grid != OldGrid64 {
		return false, false, nil
	}
	const mostError = 0x1p-53 * 1.5 // the grid, and the constant's meaning
	d := s.resolve(s.minus(x.Value, y.Value))
	if len(d.terms) != 1 || !s.isReal(d.terms[0]) {
		return false, false, nil
	}
	s.question = question{ideal: d, error: mostError}
	less, err = s.negative(d)
	s.question = question{}
	margins := s.variables[d.terms[0].id].margins
	return less, err == nil && min(margins.low, margins.high) >= 2 || isSplit(err), err
}
