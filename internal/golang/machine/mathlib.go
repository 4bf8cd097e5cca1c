package machine

import (
	"math"
	"math/bits"

	"github.com/odds/odds/internal/golang/lazy"
)

// The host's math gives the bits that the program would get on this machine,
// assembly routines included, and is many times quicker than its own source.
var (
	unaryMath = map[string]func(float64) float64{
		"Acos": math.Acos, "Acosh": math.Acosh, "Asin": math.Asin, "Asinh": math.Asinh, "Atan": math.Atan,
		"Atanh": math.Atanh, "Cbrt": math.Cbrt, "Cos": math.Cos, "Cosh": math.Cosh, "Erf": math.Erf, "Erfc": math.Erfc,
		"Exp": math.Exp, "Exp2": math.Exp2, "Expm1": math.Expm1, "Log": math.Log, "Log10": math.Log10,
		"Log1p": math.Log1p, "Log2": math.Log2, "Sin": math.Sin, "Sinh": math.Sinh, "Sqrt": math.Sqrt,
		"Tan": math.Tan, "Tanh": math.Tanh,
	}
	binaryMath = map[string]func(float64, float64) float64{
		"Atan2": math.Atan2, "Hypot": math.Hypot, "Pow": math.Pow, "Remainder": math.Remainder,
	}
)

type lazyUnary func(*lazy.Space, lazy.Value) (lazy.Value, error)

// exactly is a function of package math that has an exact meaning on lazy values.
func exactly(concrete func(float64) float64, symbolic lazyUnary) routine {
	givesNegativeZero := concrete(-0.25) == 0
	return func(c call) {
		if x := c.lazyReal(0); x.Lazy {
			v := c.must(symbolic(c.space, c.exact(x)))
			c.setSigned(c.result(), v, givesNegativeZero && c.vanishesFromBelow(v, x))
		} else {
			c.giveFloat(concrete(c.float(0)))
		}
	}
}

// lazyReal is real, but does no work for a concrete argument.
func (c call) lazyReal(i int) realOperand {
	if !c.tagged(c.arg(i)) {
		return realOperand{}
	}
	return c.real(i)
}

// signOnly is real, for a caller that needs no more of a concrete argument than its sign.
func (c call) signOnly(i int) realOperand {
	if x := c.lazyReal(i); x.Lazy {
		return x
	}
	return realOperand{Operand: lazy.Operand{Float: c.float(i)}}
}

func mathExtreme(concrete func(float64, float64) float64, sign int) routine {
	return func(c call) {
		if c.tagged(c.arg(0)) || c.tagged(c.arg(1)) {
			extreme(c, sign)
		} else {
			c.giveFloat(concrete(c.float(0), c.float(1)))
		}
	}
}

func mathMod(c call) {
	if x := c.lazyReal(0); x.Lazy && c.float(1) != 0 && c.real(1).finite {
		rest := c.must(c.space.Rem(c.exact(x), c.exact(c.real(1))))
		c.setSigned(c.result(), rest, c.vanishesFromBelow(rest, x))
		return
	}
	c.giveFloat(math.Mod(c.float(0), c.float(1)))
}

func mathModf(c call) {
	whole, _ := c.resultPart(0)
	fraction, _ := c.resultPart(1)
	x := c.lazyReal(0)
	if !x.Lazy {
		i, f := math.Modf(c.float(0))
		c.give(math.Float64bits(i), math.Float64bits(f))
		return
	}
	truncated, rest := c.must(c.space.Trunc(c.exact(x))), c.must(c.space.Rem(c.exact(x), lazy.Int(1)))
	wholeVanishes, restVanishes := c.vanishesFromBelow(truncated, x), c.vanishesFromBelow(rest, x)
	c.setSigned(whole, truncated, wholeVanishes)
	c.setSigned(fraction, rest, restVanishes)
}

func mathCopysign(c call) {
	x, negative := c.lazyReal(0), c.signbit(c.signOnly(1))
	switch {
	case !x.Lazy && negative:
		c.giveFloat(math.Copysign(c.float(0), -1))
	case !x.Lazy:
		c.giveFloat(math.Abs(c.float(0)))
	case negative:
		v := c.must(c.space.Neg(c.must(c.space.Abs(c.exact(x)))))
		c.setSigned(c.result(), v, c.isZero(v))
	default:
		c.giveLazy(c.must(c.space.Abs(c.exact(x))))
	}
}

// bitCount is a function of package math/bits on an unsigned integer.
func bitCount(concrete func(word uint64, width int) int, symbolic func(c call, width int) lazy.Value) routine {
	return func(c call) {
		if width := 8 * c.Args[0].Type.Size; c.tagged(c.arg(0)) {
			c.giveLazy(symbolic(c, width))
		} else {
			c.giveInt(concrete(c.word(0), width))
		}
	}
}

func multiplyWide(c call) {
	if !c.tagged(c.arg(0)) && !c.tagged(c.arg(1)) {
		c.give(bits.Mul64(c.word(0), c.word(1)))
		return
	}
	product := c.must(c.space.Mul(c.integer(0), c.integer(1)))
	c.giveHalves(c.must(c.space.FloorDiv(product, powerOfTwo(64))), c.must(c.space.Wrap(product, 64, false)))
}

// carrying is bits.Add64 or bits.Sub64.
func carrying(concrete func(x, y, carry uint64) (uint64, uint64), sign int64) routine {
	return func(c call) {
		if !c.tagged(c.arg(0)) && !c.tagged(c.arg(1)) && !c.tagged(c.arg(2)) {
			c.give(concrete(c.word(0), c.word(1), c.word(2)))
			return
		}
		s := c.space
		total := c.must(s.Add(c.integer(0), c.must(s.Mul(c.must(s.Add(c.integer(1), c.integer(2))), lazy.Int(sign)))))
		c.giveHalves(c.must(s.Wrap(total, 64, false)), c.must(s.Mul(c.must(s.FloorDiv(total, powerOfTwo(64))), lazy.Int(sign))))
	}
}

func (c call) giveHalves(first, second lazy.Value) {
	for i, half := range [...]lazy.Value{first, second} {
		part, _ := c.resultPart(i)
		c.setLazy(part, lazyValue{Value: half})
	}
}

func divideWide(c call) {
	divisor := c.word(2)
	switch {
	case divisor == 0:
		c.panicDivide()
	case c.tagged(c.arg(0)) || c.tagged(c.arg(1)):
		if s, d := c.space, lazy.Uint(divisor); c.decided(s.Less(c.integer(0), d)) {
			dividend := c.must(s.Add(c.must(s.Mul(c.integer(0), powerOfTwo(64))), c.integer(1)))
			c.giveHalves(c.must(s.FloorDiv(dividend, d)), c.must(s.Mod(dividend, d)))
			return
		}
	case c.word(0) < divisor:
		c.give(bits.Div64(c.word(0), c.word(1), divisor))
		return
	}
	c.panicRuntime("integer overflow")
}

// floatBits is math.Float64bits and its kin. The bits of a lazy float mean nothing.
func floatBits(c call) { c.give(numberIn(c.concrete(c.value(0)), false)) }

// floatFromBits keeps random bits lazy under the exponent of 1, which is how
// some generators make a float in [1,2).
func floatFromBits(mantissaBits, bias uint64) routine {
	return func(c call) {
		if c.tagged(c.arg(0)) {
			s, unit := c.space, powerOfTwo(mantissaBits)
			v := c.must(s.Sub(c.must(s.Quo(c.integer(0), unit)), lazy.Uint(bias-1)))
			if low, high, _ := s.Range(v); s.Count(v) > fewValues && !s.HasAddress(v) && low.Float64() >= 1 && high.Float64() < 2 {
				c.giveLazy(v)
				return
			}
		}
		floatBits(c)
	}
}

func init() {
	named := map[string]routine{
		"math.Floor":       exactly(math.Floor, (*lazy.Space).Floor),
		"math.Ceil":        exactly(math.Ceil, (*lazy.Space).Ceil),
		"math.Trunc":       exactly(math.Trunc, (*lazy.Space).Trunc),
		"math.Round":       exactly(math.Round, (*lazy.Space).Round),
		"math.RoundToEven": exactly(math.RoundToEven, (*lazy.Space).RoundToEven),
		"math.Abs":         exactly(math.Abs, (*lazy.Space).Abs),
		"math.Max":         mathExtreme(math.Max, +1),
		"math.Min":         mathExtreme(math.Min, -1),
		"math.Mod":         mathMod,
		"math.Modf":        mathModf,
		"math.FMA":         func(c call) { c.giveFloat(math.FMA(c.float(0), c.float(1), c.float(2))) },
		"math.Signbit":     func(c call) { c.giveBool(c.signbit(c.signOnly(0))) },
		"math.Copysign":    mathCopysign,
		"math.Float64bits": floatBits, "math.Float64frombits": floatFromBits(52, 1023),
		"math.Float32bits": floatBits, "math.Float32frombits": floatFromBits(23, 127),
	}
	for name, f := range unaryMath {
		named["math."+name] = func(c call) { c.giveFloat(f(c.float(0))) }
	}
	for name, f := range binaryMath {
		named["math."+name] = func(c call) { c.giveFloat(f(c.float(0), c.float(1))) }
	}
	for _, size := range []string{"", "8", "16", "32", "64"} {
		named["math/bits.Len"+size] = bitCount(
			func(word uint64, _ int) int { return bits.Len64(word) },
			func(c call, _ int) lazy.Value { return c.must(c.space.BitLen(c.integer(0))) })
		named["math/bits.TrailingZeros"+size] = bitCount(
			func(word uint64, width int) int { return min(bits.TrailingZeros64(word), width) },
			func(c call, width int) lazy.Value { return c.must(c.space.TrailingZeros(c.integer(0), width)) })
		named["math/bits.OnesCount"+size] = bitCount(func(word uint64, _ int) int { return bits.OnesCount64(word) }, lazyOnes)
	}
	for _, size := range []string{"", "64"} {
		named["math/bits.Mul"+size], named["math/bits.Div"+size] = multiplyWide, divideWide
		named["math/bits.Add"+size], named["math/bits.Sub"+size] = carrying(bits.Add64, +1), carrying(bits.Sub64, -1)
	}
	define(named)
}

// lazyOnes adds up the bits of a lazy integer, which leaves them lazy.
func lazyOnes(c call, width int) lazy.Value {
	var sum lazy.Value
	x, two := c.integer(0), lazy.Int(2)
	if c.space.Count(x) <= fewValues {
		return lazy.Int(int64(bits.OnesCount64(c.pin(x).Uint64())))
	}
	for range width {
		sum = c.must(c.space.Add(sum, c.must(c.space.Mod(x, two))))
		x = c.must(c.space.FloorDiv(x, two))
	}
	return sum
}
