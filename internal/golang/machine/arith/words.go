package arith

import (
	"encoding/binary"
	"math"
	"reflect"

	"github.com/odds/odds/internal/golang/code"
)

var le = binary.LittleEndian

// Truth returns the word of a bool.
func Truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// NumberIn returns the number in 1, 2, 4 or 8 bytes, extended to a word.
func NumberIn(b []byte, signed bool) uint64 {
	var word uint64
	switch len(b) {
	case 1:
		word = uint64(b[0])
	case 2:
		word = uint64(le.Uint16(b))
	case 4:
		word = uint64(le.Uint32(b))
	default:
		return le.Uint64(b)
	}
	if spare := 64 - 8*len(b); signed {
		return uint64(int64(word<<spare) >> spare)
	}
	return word
}

// FloatIn returns the float in 4 or 8 bytes.
func FloatIn(b []byte) float64 {
	if len(b) == 4 {
		return float64(math.Float32frombits(le.Uint32(b)))
	}
	return math.Float64frombits(le.Uint64(b))
}

// ComplexIn returns the complex number in 8 or 16 bytes.
func ComplexIn(b []byte) complex128 {
	return complex(FloatIn(b[:len(b)/2]), FloatIn(b[len(b)/2:]))
}

// FloatOf returns the float of some kind that a register holds.
func FloatOf(word uint64, kind reflect.Kind) float64 {
	if kind == reflect.Float32 {
		return float64(math.Float32frombits(uint32(word)))
	}
	return math.Float64frombits(word)
}

// FloatWord undoes FloatOf.
func FloatWord(f float64, kind reflect.Kind) uint64 {
	if kind == reflect.Float32 {
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}

// IsFloat reports whether kind is Float32 or Float64.
func IsFloat(kind reflect.Kind) bool { return kind == reflect.Float32 || kind == reflect.Float64 }

// Convert converts to or from a float. Where the language leaves the
// result to the processor, it is the host's.
func Convert(word uint64, from, to reflect.Kind) uint64 {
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

// FMA returns x*y+z with one rounding, as a float of the given kind.
func FMA(x, y, z float64, kind reflect.Kind) uint64 {
	sum := math.FMA(x, y, z)
	if kind == reflect.Float32 {
		sum = roundedToOdd(sum, float64(x*y), z) // the product is exact
	}
	return FloatWord(sum, kind)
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
