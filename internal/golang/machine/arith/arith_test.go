package arith_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
)

const least, count = -6, 13

func isNaN(word uint64) bool { return math.IsNaN(math.Float64frombits(word)) }

// agree holds an operation on a lazy integer from -6 to 6 to the native one, for each value.
// As the machine does, it starts again in each part of a split.
func agree(t *testing.T, name string, lazily func(*lazy.Space, lazy.Value) arith.Result, natively func(int64) uint64) {
	t.Helper()
	seen := map[int64]bool{}
	var explore func(parts []uint64)
	explore = func(parts []uint64) {
		s := lazy.NewSpace(1 << 10)
		x := arith.Must(s.Add(s.Uniform(count), lazy.Int(least)))
		attempt := func() (split *lazy.Split) {
			defer func() {
				if cause := recover(); cause != nil {
					split = cause.(*lazy.Split)
				}
			}()
			result := lazily(s, x)
			n, got := int64(arith.Must(s.Pin(x)).Uint64()), result.Word
			if !result.Concrete {
				got = result.Number.Bits(arith.Must(s.Pin(result.Number.Value)))
			}
			if want := natively(n); got != want && (!strings.HasPrefix(name, "float") || !isNaN(got) || !isNaN(want)) {
				t.Errorf("%s of %d gives %#x, want %#x", name, n, got, want)
			}
			seen[n] = true
			return nil
		}
		for _, part := range parts {
			s.Apply(attempt(), part)
		}
		if split := attempt(); split != nil {
			for part := range split.Parts() {
				explore(append(parts[:len(parts):len(parts)], part))
			}
		}
	}
	explore(nil)
	if len(seen) != count {
		t.Errorf("%s was tried on %d values of %d", name, len(seen), count)
	}
}

func TestLazyIntegersAreGos(t *testing.T) {
	for op, native := range map[code.Op]func(x, y int64) int64{
		code.Add: func(x, y int64) int64 { return x + y }, code.Sub: func(x, y int64) int64 { return x - y },
		code.Mul: func(x, y int64) int64 { return x * y }, code.DivS: func(x, y int64) int64 { return x / y },
		code.RemS: func(x, y int64) int64 { return x % y }, code.And: func(x, y int64) int64 { return x & y },
		code.Or: func(x, y int64) int64 { return x | y }, code.Xor: func(x, y int64) int64 { return x ^ y },
		code.AndNot: func(x, y int64) int64 { return x &^ y }, code.Shl: func(x, y int64) int64 { return x << y },
		code.ShrS: func(x, y int64) int64 { return x >> y },
	} {
		for _, y := range []int64{1, 3, 62, 64, math.MaxInt64} {
			agree(t, op.Picture(), func(s *lazy.Space, x lazy.Value) arith.Result {
				return arith.Integer(arith.IntegerOp(s, op, x, lazy.Int(y), true))
			}, func(x int64) uint64 { return uint64(native(x, y)) })
		}
	}
}

func TestLazyFloatsAreGosWithSignedZerosAndInfinities(t *testing.T) {
	bits := math.Float64bits
	for op, native := range map[code.Op]func(x, y float64) uint64{
		code.FAdd: func(x, y float64) uint64 { return bits(x + y) }, code.FSub: func(x, y float64) uint64 { return bits(x - y) },
		code.FMul: func(x, y float64) uint64 { return bits(x * y) }, code.FDiv: func(x, y float64) uint64 { return bits(x / y) },
		code.FEq: func(x, y float64) uint64 { return arith.Truth(x == y) }, code.FLt: func(x, y float64) uint64 { return arith.Truth(x < y) },
		code.FLe: func(x, y float64) uint64 { return arith.Truth(x <= y) },
	} {
		for _, y := range []float64{0, math.Copysign(0, -1), 2, -0.5, math.Inf(1), math.Inf(-1), math.NaN()} {
			agree(t, "float "+op.Picture(), func(s *lazy.Space, x lazy.Value) arith.Result {
				return arith.FloatOp(s, op, arith.Number{Value: x, FloatSize: 8}.Float(), arith.ConcreteFloat(y, 64), 64)
			}, func(x int64) uint64 { return native(float64(x), y) })
		}
	}
	agree(t, "-x", arith.Negate, func(x int64) uint64 { return bits(-float64(x)) })
}

func TestAnAlphabetIsReadAtALazyIndex(t *testing.T) {
	const alphabet = "0123456789abcdef"
	agree(t, "lookup", func(s *lazy.Space, x lazy.Value) arith.Result {
		letter, ok := arith.LookUp(s, []byte(alphabet), arith.Must(s.Sub(x, lazy.Int(least))))
		if !ok {
			t.Fatal("hexadecimal digits are no alphabet")
		}
		return arith.Integer(letter)
	}, func(x int64) uint64 { return uint64(alphabet[x-least]) })
}

// The exact sum is 2^24 + 1 + 2^-30, which is above the tie. Rounded to a float64 first, it would be on it.
func TestFMAOfFloat32sRoundsOnce(t *testing.T) {
	x, y := 1+0x1p-10, 1-0x1p-10+0x1p-20 // whose product is 1 + 2^-30
	if got := arith.FloatOf(arith.FMA(x, y, 1<<24, reflect.Float32), reflect.Float32); got != 1<<24+2 {
		t.Errorf("got %f, want 2^24 + 2", got)
	}
}
