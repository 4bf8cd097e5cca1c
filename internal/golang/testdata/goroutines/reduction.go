package goroutines

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

// In each of these, a step that seems to commute with the others does not.

// want 1=0..1 panic:_sync:_RUnlock_of_unlocked_RWMutex=0..1
func ReleasesAReadLockThatMayNotBeTaken() int {
	var rw sync.RWMutex
	var group sync.WaitGroup
	group.Go(rw.RUnlock)
	rw.RLock()
	group.Wait()
	return 1
}

// want 1=1
func HandsAReadLockOn() int {
	var rw sync.RWMutex
	var group sync.WaitGroup
	rw.RLock()
	group.Go(rw.RUnlock)
	rw.RLock()
	group.Wait()
	return 1
}

// want false=0..1 true=0..1
func MeetsBeforeAClose() bool {
	meet, quit, met := make(chan int), make(chan struct{}), make(chan bool, 1)
	go func() {
		select {
		case meet <- 1:
		case <-quit:
		}
	}()
	go func() {
		select {
		case <-meet:
			met <- true
		case <-quit:
			met <- false
		}
	}()
	close(quit)
	return <-met
}

// want false=0..1 true=0..1
func IsOfferedAValueBeforeAClose() bool {
	meet, quit, met := make(chan int), make(chan struct{}), make(chan bool, 1)
	go func() {
		select {
		case <-meet:
			met <- true
		case <-quit:
			met <- false
		}
	}()
	go func() {
		select {
		case meet <- 1:
		default:
		}
	}()
	close(quit)
	return <-met
}

// want false=0..1 true=0..1
func TimesOutBeforeAClose() bool {
	quit := make(chan struct{})
	go close(quit)
	select {
	case <-time.After(time.Microsecond):
		return true
	case <-quit:
		return false
	}
}

// want false=0..1 true=0..1
func TimesOutBeforeASend() bool {
	c := make(chan int, 1)
	go func() { c <- 1 }()
	select {
	case <-time.After(time.Microsecond):
		return true
	case <-c:
		return false
	}
}

// The other goroutine's timer may have run for a millisecond before this one starts.
//
// want false=0..1 true=0..1
func ResetsATimerOfItsOwn() bool {
	var late atomic.Bool
	own := time.NewTimer(time.Hour)
	own.Stop()
	time.AfterFunc(2500*time.Microsecond, func() { late.Store(true) })
	go time.Sleep(time.Millisecond)
	own.Reset(2 * time.Millisecond)
	<-own.C
	return late.Load()
}

// want false=0..1 true=0..1 "leak"=0..1
func TakesATimerBeforeAnotherWaitsForIt() bool {
	timer := time.NewTimer(time.Microsecond)
	go func() { <-timer.C }()
	select {
	case <-timer.C:
		return true
	default:
		return false
	}
}

func readsTheClockFirst() bool {
	var readings [2]time.Time
	all(2, func(i int) { readings[i] = time.Now() })
	return readings[0].Before(readings[1])
}

func losesAnUpdate() int32 {
	var n atomic.Int32
	all(2, func(int) { n.Store(n.Load() + 1) })
	return n.Load()
}

// takesTurns returns the order in which one goroutine has taken three turns, and another two.
func takesTurns() (order int) {
	var mu sync.Mutex
	all(2, func(i int) {
		for range 3 - i {
			mu.Lock()
			order = 10*order + 1 + i
			mu.Unlock()
		}
	})
	return order
}

// want 0=0..1 1=0..1/2 2=0..1/2
func ConflictsBehindADraw() int32 {
	var n atomic.Int32
	var group sync.WaitGroup
	drawn := make(chan int32)
	group.Go(func() { n.Store(<-drawn) })
	drawn <- 1 + rand.Int32N(2)
	n.Store(0)
	group.Wait()
	return n.Load()
}
