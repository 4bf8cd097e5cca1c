package collector

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"weak"
)

func PooledOnce() bool {
	var pool sync.Pool
	pool.Put(1)
	runtime.GC()
	return pool.Get() != nil // refused: sync.Pool
}

func PooledWhileAllocating() bool {
	var pool sync.Pool
	pool.Put(1)
	for range 4 {
		allocate(1 + rand.IntN(2))
	}
	return pool.Get() != nil // refused: sync.Pool
}

func WeakAlone() bool {
	p := weak.Make(new([4]int))
	allocate(8 * rand.IntN(2))
	return p.Value() == nil // refused: weak pointer
}

func Finalizes() bool {
	done := make(chan bool, 1)
	runtime.SetFinalizer(new([4]int), func(*[4]int) { done <- true })
	runtime.GC() // refused: finalizer
	return <-done
}

func CleansUp() bool {
	done := make(chan bool, 1)
	runtime.AddCleanup(new([4]int), func(c chan bool) { c <- true }, done)
	garbage = make([]byte, 8<<20) // refused: cleanup
	return <-done
}
