// Package rand stands in for both math/rand and math/rand/v2.
package rand

import "oracle/tape"

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

func below[T integer](n T, name string) T {
	if n <= 0 {
		panic("invalid argument to " + name)
	}
	return T(tape.Draw(uint64(n)))
}

func N[T integer](n T) T      { return below(n, "N") }
func IntN(n int) int          { return below(n, "IntN") }
func Int32N(n int32) int32    { return below(n, "Int32N") }
func Int64N(n int64) int64    { return below(n, "Int64N") }
func UintN(n uint) uint       { return below(n, "UintN") }
func Uint32N(n uint32) uint32 { return below(n, "Uint32N") }
func Uint64N(n uint64) uint64 { return below(n, "Uint64N") }
func Intn(n int) int          { return below(n, "Intn") }
func Int31n(n int32) int32    { return below(n, "Int31n") }
func Int63n(n int64) int64    { return below(n, "Int63n") }

// Shuffle swaps each place, from the last, with one that is not after it.
func Shuffle(n int, swap func(i, j int)) {
	for left := n; left > 1; left-- {
		swap(left-1, IntN(left))
	}
}

// Perm inserts each number at a uniform place among those before it.
func Perm(n int) []int {
	order := make([]int, n)
	for i := 1; i < n; i++ {
		at := IntN(i + 1)
		copy(order[at+1:i+1], order[at:i])
		order[at] = i
	}
	return order
}

// Every generator is ideal, so none has a state.
type (
	Source struct{}
	Rand   struct{}
)

func NewSource(int64) Source    { return Source{} }
func NewPCG(_, _ uint64) Source { return Source{} }
func New(Source) *Rand          { return new(Rand) }

func (*Rand) IntN(n int) int                     { return IntN(n) }
func (*Rand) Intn(n int) int                     { return Intn(n) }
func (*Rand) Int31n(n int32) int32               { return Int31n(n) }
func (*Rand) Uint64N(n uint64) uint64            { return Uint64N(n) }
func (*Rand) Perm(n int) []int                   { return Perm(n) }
func (*Rand) Shuffle(n int, swap func(i, j int)) { Shuffle(n, swap) }
