package generated

import (
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
)

// Generated functions are appended to this file, and may or may not use these.
var _ = []any{binary.LittleEndian, maps.Clone[map[int]int], math.Pi, bits.UintSize, slices.Clip[[]int], strconv.IntSize}

var (
	paths int // how many more ways the run may branch
	total int
	table [4]int
)

func reset(limit int) { paths, total, table = limit, 0, [4]int{} }

// draw stops drawing before there are too many sequences to run them all.
func draw(n int) int {
	if n > paths {
		return n - 1
	}
	paths /= n
	return rand.IntN(n)
}

// settled returns its argument, bit by bit. A float made straight from a wide
// draw would be exact under odds, and rounded in Go.
func settled[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](n T) (same T) {
	for bit := T(1); bit != 0; bit <<= 1 {
		if n&bit != 0 {
			same |= bit
		}
	}
	return same
}

// bounded keeps a float where every conversion to an integer is defined.
func bounded(x float64) float64 {
	if x >= 0 && x < 127 {
		return x
	}
	return 5.5
}

func choose[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func sum[T cmp.Ordered](terms ...T) (result T) {
	for _, term := range terms {
		result += term
	}
	return result
}

func swap[T any](a, b *T)                { *a, *b = *b, *a }
func both[A, B any](a A, b B) (A, B)     { return a, b }
func trim[T any](s []T) []T              { return s[:min(len(s), 5)] }
func short(s string) string              { return s[:min(len(s), 7)] }
func tail(s string, from int) string     { return s[uint(from)%uint(len(s)+1):] }
func double(n int) int                   { return 2 * n }
func at[T any](s []T, index int) T       { return *place(s, index) }
func window(s []int, from, to int) []int { return s[:min(to&7, cap(s))][min(from&1, to&7, cap(s)):] }

func place[T any](s []T, index int) *T {
	if len(s) == 0 {
		return new(T)
	}
	return &s[uint(index)%uint(len(s))]
}

func countdown(n int) int {
	if n == 0 {
		return draw(2)
	}
	return n*countdown(n-1) + draw(2)
}

func raise(by int) int { total += by; return total }

func counter() func(int) int {
	count := 0
	return func(n int) int { count += n; return count }
}

func offset(f func(int) int, by int) func(int) int {
	return func(n int) int { return f(n) + by }
}

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i+draw(2)); i++ {
		}
	}
}

func rescue(out *any) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*out = cause.Error()
	default:
		*out = cause
	}
}

type (
	shape interface{ area() int }
	pair  struct {
		small int8
		big   int
		cells [3]int16
		name  string
	}
	square int16
	framed struct {
		pair
		border uint8
	}
	wrapped struct{ shape }
	node    struct {
		value int
		next  *node
	}
)

func (s square) area() int { return int(s * s) }

func (p pair) area() int        { return p.big*int(p.small) + draw(2) }
func (p pair) plus(n int) int   { return p.big + n }
func (p pair) grown(n int) pair { p.big += n; return p }
func (p *pair) scale(n int)     { p.big *= n }

func (n *node) rest() *node {
	if n == nil {
		return nil
	}
	return n.next
}

func (n *node) push(value int) int {
	if n != nil {
		n.next = &node{value, n.next}
	}
	return n.sum()
}

// sum stops early, since a list may be a ring.
func (n *node) sum() (result int) {
	for i := 0; n != nil && i < 4; i, n = i+1, n.next {
		result = 3*result + n.value
	}
	return result
}
