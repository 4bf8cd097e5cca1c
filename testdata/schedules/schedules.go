// Package schedules has programs with goroutines, for the tests of witnesses and of simulation.
package schedules

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/odds/odds/choice"
)

// Lost is true if both goroutines load before either stores.
func Lost() bool {
	var n atomic.Int32
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			seen := n.Load()
			n.Store(seen + 1)
		})
	}
	group.Wait()
	return n.Load() != 2
}

// Racy has a data race one time in ten.
func Racy() bool {
	n, done := 0, make(chan bool)
	go func() {
		n = 1
		close(done)
	}()
	early := rand.IntN(10) == 0 && n == 1
	<-done
	return early
}

// Closed may send on a closed channel.
func Closed() {
	c := make(chan int, 1)
	go func() { close(c) }()
	c <- 1
}

// Busy is blocked for ever, while two goroutines go on.
func Busy() {
	var n atomic.Int32
	for i := range int32(2) {
		go func() {
			for {
				n.Store(i)
			}
		}()
	}
	select {}
}

// Stall returns if its adversary lets it.
func Stall() {
	for choice.Any(2) == 1 {
	}
}

// Late is true if the goroutine takes no step during n of the main one's.
func Late(n int) bool {
	var started atomic.Bool
	go func() { started.Store(true) }()
	for range n {
		if started.Load() {
			return false
		}
	}
	return true
}

// Spin waits for a flag, and so needs a scheduler that is fair.
func Spin() {
	var flag atomic.Bool
	go func() { flag.Store(true) }()
	for !flag.Load() {
	}
}

// Wide panics after a draw of a float, and a choice of a key.
func Wide() {
	done := make(chan float64)
	go func() { n := int64(rand.NormFloat64() * 1e15); done <- float64(n * n) }()
	for key := range map[int]bool{1: true, 2: true} {
		if <-done > 0 && key == 2 && choice.Any(2) == 1 {
			panic("found")
		}
		return
	}
}

// Order panics if its map begins with 3 and then 1.
func Order() {
	seen := 0
	for key := range map[int]bool{1: true, 2: true, 3: true} {
		seen = 10*seen + key
		if seen == 31 {
			panic("found")
		}
	}
}
