// Package alike returns values that differ, and yet print alike.
package alike

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"os"
	"reflect"
	"time"
)

func pick[T any](values ...T) T { return values[rand.IntN(len(values))] }

// Types returns 1 as three types.
func Types() any { return pick[any](1, "1", 1.0) }

// Boxed returns a pointer to a die.
func Boxed(sides int) *int { return new(rand.IntN(sides)) }

func words() []string { return pick([]string{"a b"}, []string{"a", "b"}, []string{"c d"}) }

func empty() []string { return pick(nil, []string{}, []string{""}) }

func tables() map[string]any {
	return pick(nil, map[string]any{}, map[string]any{"a": 1}, map[string]any{"a": "1"})
}

func pair() (string, string) {
	p := pick([2]string{"a, b", "c"}, [2]string{"a", "b, c"})
	return p[0], p[1]
}

func quoted() any { return pick[any](1, "1", `"1"`) }

func tokens() string {
	token := make([]byte, 4)
	for i := range token {
		token[i] = byte(rand.Uint32())
	}
	return pick(string(token), "????")
}

func typedNil() any { return pick[any](nil, (*int)(nil), "<nil>") }

// Endings ends in three ways, or returns the text of one.
func Endings() string {
	switch rand.IntN(6) {
	case 0:
		panic("x")
	case 1:
		os.Exit(3)
	case 2:
		select {}
	}
	return pick("panic: x", "exit 3", "never returns")
}

func panics() {
	var zero int
	if rand.IntN(2) == 0 {
		panic(pick[any](1, "1", errors.New("1")))
	}
	if rand.IntN(2) == 0 {
		panic("runtime error: integer divide by zero")
	}
	_ = 1 / zero
}

type colour int

func (c colour) String() string { return map[bool]string{true: "red", false: "unknown"}[c == 0] }

func colours() colour { return colour(rand.IntN(3)) }

type failure struct{ code int }

func (*failure) Error() string { return "failed" }

func failures() (int, error) { return 0, pick[error](nil, &failure{1}, &failure{2}, &failure{2}) }

type node struct {
	value int
	next  *node
}

func rings() *node {
	first := &node{next: &node{value: 1}}
	first.next.next = pick(first, first.next, nil)
	return first
}

type fork struct {
	left, right *fork
	leaf        int
}

// forks has 2^60 paths through 61 nodes.
func forks() *fork {
	f := &fork{leaf: rand.IntN(2)}
	for range 60 {
		f = &fork{left: f, right: f}
	}
	return f
}

func double(n int) int { return 2 * n }

func adder(k int) func(int) int { return func(n int) int { return n + k } }

func functions() func(int) int { return pick(double, adder(1), adder(2), adder(2)) }

func channels() chan int {
	c := make(chan int, 1)
	if n := rand.IntN(3); n == 2 {
		close(c)
	} else {
		c <- n
	}
	return c
}

func localTypes() any {
	first := func() any { type id int; return id(1) }
	second := func() any { type id int; return id(1) }
	return pick(first, second)()
}

// equal returns one value, by two ways that leave different bytes in memory.
func equal() (*big.Int, *big.Rat, []*int, map[[1]*int]bool, reflect.Type, time.Duration) {
	one, two := new(1), new(2)
	if rand.IntN(2) == 0 {
		return new(big.Int), big.NewRat(2, 1), []*int{one, one}, map[[1]*int]bool{{two}: true}, reflect.TypeOf(1), time.Second
	}
	five := big.NewInt(5)
	return five.Sub(five, five), new(big.Rat).SetInt(big.NewInt(2)), []*int{one, new(1)}, map[[1]*int]bool{{new(2)}: true}, reflect.TypeOf(2), time.Second
}

type set struct{ members *map[*int]bool }

func sets() set {
	members := map[*int]bool{}
	for _, n := range rand.Perm(3) {
		members[&n] = true
	}
	return set{&members}
}
