// Package timers is apart from package schedules, since time takes long to load.
package timers

import (
	"math/rand/v2"
	"sync/atomic"
	"time"
)

// Timeout leaves its goroutine blocked for ever, one time in three.
func Timeout() bool {
	reply := make(chan bool)
	go func() {
		time.Sleep(time.Duration(1+rand.IntN(3)) * time.Second)
		reply <- true
	}()
	select {
	case <-reply:
		return true
	case <-time.After(2500 * time.Millisecond):
		return false
	}
}

// Ticks leaks one goroutine, and leaves another that ticks for ever.
func Ticks() {
	go func() { select {} }()
	go func() {
		for range time.Tick(time.Second) {
		}
	}()
}

// Hasty is true if its timer fires while it can still run.
func Hasty() bool {
	var fired atomic.Bool
	time.AfterFunc(time.Microsecond, func() { fired.Store(true) })
	return fired.Load()
}
