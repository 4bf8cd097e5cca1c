// Package language draws in the middle of every construct of sequential Go.
// Each exported function is compared with what the Go compiler makes of it.
package language

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

func pick[T any](options ...T) T { return options[rand.IntN(len(options))] }

func flip() bool { return rand.IntN(2) == 1 }

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

func operators[T integer](top T) []any {
	a, b := pick(top, ^top, 5), pick(^T(0), 3)
	return []any{a + b, a - b, a * b, a / b, a % b, a &^ b, a | b, a ^ b, -a, a < b, a >= b,
		a << 3, a >> 3, a << uint8(b), a >> uint8(b), a / 4, a % 4, min(a, b),
		int8(a), uint16(a), int32(a), uint64(a), float32(a), float64(a)}
}

func Int() any     { return operators[int](math.MaxInt) }
func Int8() any    { return operators[int8](math.MaxInt8) }
func Int16() any   { return operators[int16](math.MaxInt16) }
func Int32() any   { return operators[int32](math.MaxInt32) }
func Int64() any   { return operators[int64](math.MaxInt64) }
func Uint() any    { return operators[uint](math.MaxInt) }
func Uint8() any   { return operators[uint8](200) }
func Uint16() any  { return operators[uint16](40000) }
func Uint32() any  { return operators[uint32](3e9) }
func Uint64() any  { return operators[uint64](1<<63 + 1<<39 + 1) }
func Uintptr() any { return operators[uintptr](1 << 63) }

func floats[T float32 | float64]() []any {
	var zero T
	a, b := pick(0.1, -zero, 1/zero, zero/zero), pick(zero, 3)
	return []any{a + b, a - b, a * b, a / b, -a, a == a, a < b, a >= b, min(a, b), max(a, b), float32(a), float64(a)}
}

func Float32() any { return floats[float32]() }
func Float64() any { return floats[float64]() }

func FloatToInteger() any {
	x := pick(-2.9, 0.999, 126.5)
	return []any{int(x), int8(x), int64(float32(x)), uint64(math.Abs(x) * 1e17), math.Float64bits(x)}
}

func Complex() any {
	a, b := complex(pick(1.0, -0.5), 2), pick(2i, 0, 4)
	return []any{a + b, a * b, a / b, -a, a == b, complex64(a) * complex64(b), real(a), imag(b)}
}

func Bits() any {
	x := pick[uint64](0, 12, 1<<63+5)
	high, low := bits.Mul64(x, pick[uint64](3, 1<<40))
	return []any{high, low, bits.LeadingZeros64(x), bits.OnesCount64(x), bits.RotateLeft64(x, 7)}
}

func ArithmeticPanics() int { return 12 / pick(0, 5) << pick(-1, 1, 70) }

func WideDrawReduced() any {
	x := rand.IntN(300)
	table := [4]int{10, 20, 30, 40}
	if table[x&3]++; x < 100 {
		return table
	}
	return []any{x % 7, uint8(x) > 200, x >> 6}
}

func WideDrawReturned() int8 { return int8(rand.IntN(260)) / 3 }
