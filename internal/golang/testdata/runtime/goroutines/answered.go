// Package goroutines uses context.AfterFunc, which starts a goroutine.
package goroutines

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

func WaitsOnChannel() int {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan int, 1)
	context.AfterFunc(ctx, func() { done <- 5 })
	cancel()
	<-ctx.Done()
	if ctx.Err() == nil {
		return 0
	}
	return rand.IntN(2) + <-done
}

func WaitsOnGroup() int32 {
	ctx, cancel := context.WithCancel(context.Background())
	var group sync.WaitGroup
	var count atomic.Int32
	for range 2 {
		group.Add(1)
		context.AfterFunc(ctx, func() { count.Add(1); group.Done() })
	}
	cancel()
	group.Wait()
	return count.Load()
}
