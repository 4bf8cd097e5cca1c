package goroutines

import (
	"context"
	"sync"
	"sync/atomic"
)

func after(f func()) {
	ctx, cancel := context.WithCancel(context.Background())
	context.AfterFunc(ctx, f)
	cancel()
}

func Atomic() bool {
	var ran atomic.Bool
	after(func() { ran.Store(true) })
	return ran.Load() // refused: races with
}

func Locked() (ran bool) {
	var mutex sync.Mutex
	after(func() { mutex.Lock(); ran = true; mutex.Unlock() })
	mutex.Lock() // refused: races with
	defer mutex.Unlock()
	return ran
}

func Polls() bool {
	done := make(chan bool)
	after(func() { close(done) })
	select { // refused: races with
	case <-done:
		return true
	default:
		return false
	}
}

func SendsToo() int {
	order := make(chan int, 2)
	after(func() { order <- 1 })
	order <- 2 // refused: races with
	return <-order
}
