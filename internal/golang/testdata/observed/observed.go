// Package observed changes variables between draws, for labels to see.
package observed

import (
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/odds/odds/choice"
)

var (
	left, right = 0, 1
	flash       bool
	stack       []int
	mu          sync.Mutex
)

func heads() bool { return rand.IntN(2) == 0 }

func Flash() {
	if heads() {
		flash = true
		flash = false
	}
}

func Swap() {
	left, right = right, left
	a, b := 0, 1
	if heads() {
		a, b = b, a
	}
	_, _ = a, b
}

func Count(n int) (total int) {
	for i := range n {
		if heads() {
			bonus := i
			total += bonus
		}
	}
	return total * 100
}

func Captured() int {
	n := 0
	add := func() { n += 1 + rand.IntN(2) }
	add()
	add()
	n = 0
	return n
}

func Descend(depth int) {
	if depth < 3 && heads() {
		Descend(depth + 1)
	}
}

func Shadowed() {
	x := 1
	if heads() {
		x := 2
		_ = x
	}
	_ = x
}

func pick[T any](a, b T) T {
	tries := 1
	for heads() && tries < 3 {
		tries++
	}
	return a
}

func Generic() int { return pick(1, 2) }

func push(v int) int {
	mu.Lock()
	defer mu.Unlock()
	stack = append(stack, v)
	return len(stack)
}

func size() int {
	mu.Lock()
	defer mu.Unlock()
	return len(stack)
}

// Merging ends in one state, whether or not it has called push.
func Merging() bool {
	if rand.IntN(4) == 0 {
		push(rand.IntN(2) - 1)
		stack = nil
	}
	return heads()
}

func Panics() {
	defer func() { _ = recover() }()
	switch rand.IntN(4) {
	case 0:
		panic(errors.New("on purpose"))
	case 1:
		stack[0] = 1
	case 2:
		panic("text")
	}
}

func Annotated() {
	choice.Cost("price", 0.5)
	for choice.Coin(0.25) {
		choice.Label("again")
		choice.Cost("price", 3)
	}
}

func Jitter() {
	delay := time.Duration(rand.Float64() * float64(time.Second))
	time.Sleep(delay)
}

func Mixed() (int, bool, bool) {
	early := rand.Uint32()
	rand.IntN(5)
	return rand.IntN(3), rand.Float64() < 1e-3, early%7 == 3
}

// ReadsLate reads n after the call, as gc does, whether or not n is watched.
func ReadsLate() int {
	n := 0
	raise := func() int { n++; return 0 }
	read := n + raise()
	n = 10 * read
	return n
}
