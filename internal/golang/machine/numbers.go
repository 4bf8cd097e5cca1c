package machine

import (
	"math"
	"reflect"

	"github.com/odds/odds/internal/golang/code"
)

const float32Kind, float64Kind = reflect.Float32, reflect.Float64

func kindOf(k int64) reflect.Kind { return reflect.Kind(k) }

func isFloat(kind reflect.Kind) bool { return kind == reflect.Float32 || kind == reflect.Float64 }

// convertNumber converts to or from a float. Where the language leaves the
// result to the processor, it is the host's.
func convertNumber(word uint64, from, to reflect.Kind) uint64 {
	switch {
	case from == reflect.Float32:
		return convertFrom(math.Float32frombits(uint32(word)), to)
	case from == reflect.Float64:
		return convertFrom(math.Float64frombits(word), to)
	case code.Signed(from):
		return convertFrom(int64(word), to)
	}
	return convertFrom(word, to)
}

func convertFrom[N int64 | uint64 | float32 | float64](n N, to reflect.Kind) uint64 {
	switch to {
	case reflect.Float32:
		return uint64(math.Float32bits(float32(n)))
	case reflect.Float64:
		return math.Float64bits(float64(n))
	case reflect.Int8:
		return uint64(int8(n))
	case reflect.Int16:
		return uint64(int16(n))
	case reflect.Int32:
		return uint64(int32(n))
	case reflect.Int, reflect.Int64:
		return uint64(int64(n))
	case reflect.Uint8:
		return uint64(uint8(n))
	case reflect.Uint16:
		return uint64(uint16(n))
	case reflect.Uint32:
		return uint64(uint32(n))
	}
	return uint64(n)
}

func floatIn(b []byte) float64 {
	if len(b) == 4 {
		return float64(math.Float32frombits(le.Uint32(b)))
	}
	return math.Float64frombits(le.Uint64(b))
}

func complexIn(b []byte) complex128 {
	return complex(floatIn(b[:len(b)/2]), floatIn(b[len(b)/2:]))
}

func (c call) complex(i int) complex128 { return complexIn(c.bytes(i)) }

func (c call) giveComplex(z complex128) {
	if c.Result.Type.Kind == reflect.Complex64 {
		c.give(floatWord(real(z), reflect.Float32) | floatWord(imag(z), reflect.Float32)<<32)
	} else {
		c.give(math.Float64bits(real(z)), math.Float64bits(imag(z)))
	}
}

func init() {
	define(map[string]routine{
		"complex":        func(c call) { c.giveComplex(complex(c.float(0), c.float(1))) },
		"real":           func(c call) { c.giveFloat(real(c.complex(0))) },
		"imag":           func(c call) { c.giveFloat(imag(c.complex(0))) },
		"complexNegate":  func(c call) { c.giveComplex(-c.complex(0)) },
		"complexConvert": func(c call) { c.giveComplex(c.complex(0)) },
		"complexBinary":  complexBinary,
		"fuse": func(c call) {
			if sum, ok := c.fused(); ok {
				c.give(sum)
			}
		},
		"checkFusion": func(c call) {
			if sum, ok := c.fused(); ok && sum != c.word(3) && !math.IsNaN(c.float(3)) {
				c.refuse("the sum depends on whether Go's compiler fuses it with the product, which it may under GOAMD64=v3 or later",
					"round the product, as in float64(x*y) + z, or set GOAMD64=v1")
			}
		},
		"min": func(c call) { extreme(c, -1) },
		"max": func(c call) { extreme(c, +1) },
	})
}

// fused takes x, y, z and the unfused result. It returns x*y+z with one rounding, where Text has the
// signs of the two terms. Lazy arithmetic does not round, so it stays as it is.
func (c call) fused() (word uint64, concrete bool) {
	for i := range c.Args {
		if c.tagged(c.arg(i)) {
			return 0, false
		}
	}
	x, y, z := c.float(0), c.float(1), c.float(2)
	if c.Text[0] == '-' {
		x = -x
	}
	if c.Text[1] == '-' {
		z = -z
	}
	sum := math.FMA(x, y, z)
	kind := c.Args[3].Type.Kind
	if kind == reflect.Float32 {
		sum = roundedToOdd(sum, float64(x*y), z) // the product is exact
	}
	return floatWord(sum, kind), true
}

// roundedToOdd corrects the sum of a and b so that rounding it again, to a float32,
// is as good as rounding once. The error is Knuth's TwoSum.
func roundedToOdd(sum, a, b float64) float64 {
	part := sum - a
	lost := (a - (sum - part)) + (b - part)
	if lost == 0 || math.IsNaN(lost) || math.Float64bits(sum)&1 == 1 {
		return sum
	}
	return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
}

// complexBinary works in complex128, as Go does for complex64 too.
func complexBinary(c call) {
	x, y := c.complex(0), c.complex(1)
	switch c.Text {
	case "+":
		c.giveComplex(x + y)
	case "-":
		c.giveComplex(x - y)
	case "*":
		c.giveComplex(x * y)
	default:
		c.giveComplex(x / y)
	}
}

// extreme gives the argument that lies furthest in the direction of sign.
func extreme(c call, sign int) {
	t, best := c.Result.Type, 0
	for i := 1; i < len(c.Args); i++ {
		if c.beyond(t, c.value(i), c.value(best), sign) {
			best = i
		}
	}
	c.copy(c.result(), c.arg(best))
}

func (m *Machine) beyond(t *code.Type, x, best view, sign int) bool {
	if m.tagged(x) || m.tagged(best) {
		if t.Float() && (m.isNaN(x) || m.isNaN(best)) {
			return m.isNaN(x)
		}
		if sign > 0 {
			x, best = best, x
		}
		return m.lazyLess(t, x, best)
	}
	if !t.Float() {
		return m.compare(t, x.bytes, best.bytes) == sign
	}
	a, b := floatIn(x.bytes), floatIn(best.bytes)
	winner := max(a, b) // which knows about NaN and the two zeros
	if sign < 0 {
		winner = min(a, b)
	}
	return math.IsNaN(a) || math.Float64bits(winner) == math.Float64bits(a)
}

func (m *Machine) isNaN(v view) bool { return !m.tagged(v) && math.IsNaN(floatIn(v.bytes)) }
