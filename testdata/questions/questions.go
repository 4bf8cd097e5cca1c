// Package questions has small programs whose answers can be worked out by hand.
package questions

import (
	"math/rand/v2"
	"strconv"
	"sync"

	"github.com/odds/odds/choice"
)

var (
	queue []int
	alarm bool
	lock  sync.Mutex
)

type overflow struct{}

// Serve gets a job in each tick with probability 1/2, and has room for two.
func Serve(ticks int) (dropped int) {
	for tick := range ticks {
		if rand.IntN(2) == 0 && !admit(tick) {
			dropped++
			choice.Label("dropped")
		}
	}
	return dropped
}

func admit(job int) (ok bool) {
	lock.Lock()
	defer lock.Unlock()
	defer func() {
		_ = recover()
		alarm = false
	}()
	if len(queue) == 2 {
		alarm = true
		panic(overflow{})
	}
	queue = append(queue, job)
	choice.Cost("fee", 0.25)
	return true
}

// Uneven has a row whose floats do not add up to 1.
func Uneven() int { return choice.Weighted(0.06, 0.94) }

// Sticky stays where it is with probability 1 - 1e-9.
func Sticky() bool {
	for !choice.Coin(1e-9) {
	}
	return choice.Coin(0.3)
}

// Almost fails with probability 1e-20.
func Almost() bool { return !choice.Coin(1e-20) }

// Bet wins 1 with probability 1/4, and otherwise loses 2.
func Bet() {
	if choice.Coin(0.25) {
		choice.Cost("gain", 1)
	} else {
		choice.Cost("gain", -2)
	}
}

// Merge calls visit on one path of three, and then all are in the same state.
func Merge() int {
	if rand.IntN(3) == 0 {
		visit()
	}
	return rand.IntN(2)
}

func visit() {}

// Risky panics on a roll of 1, and otherwise returns the roll.
func Risky() int {
	roll := choice.Die(4)
	if roll == 1 {
		panic("it's\tone")
	}
	return roll
}

// Flips counts the tails before the first head.
func Flips() (n int) {
	for rand.IntN(2) == 0 {
		n++
	}
	return n
}

// Cents prints as a number that is not its value.
type Cents int

func (c Cents) String() string { return strconv.Itoa(int(c) / 100) }

func Price() Cents { return Cents(100 * choice.Die(2)) }

// Cut breaks a stick at a uniform point.
func Cut() (left, right float64) {
	left = rand.Float64()
	return left, 1 - left
}

type box[T any] struct{ held T }

func (b *box[T]) put(v T) { b.held = same(v) }

func same[T any](v T) T { return v }

// Boxes stores two integers and a string.
func Boxes() {
	new(box[int]).put(1)
	new(box[int]).put(choice.Die(2))
	new(box[string]).put("a")
}
