// Package collector depends on what Go's collector does, or only seems to.
package collector

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync"
	"unique"
	"weak"
)

var garbage []byte

func allocate(megabytes int) {
	for range 16 * megabytes {
		garbage = make([]byte, 64<<10)
	}
	garbage = nil
}

func Pooled() string {
	var pool sync.Pool
	pool.Put(1)
	pool.Put(2)
	if rand.IntN(2) == 0 {
		runtime.GC()
		debug.FreeOSMemory()
	}
	pool.Put(3)
	pool.Put(4)
	return fmt.Sprint(pool.Get(), pool.Get(), pool.Get(), pool.Get(), pool.Get())
}

func PooledAcrossDraws() string {
	pool := sync.Pool{New: func() any { return "new" }}
	pool.Put("old")
	runtime.GC()
	coin := rand.IntN(2)
	runtime.GC()
	return fmt.Sprint(pool.Get(), coin)
}

func BusyPool() int {
	pool := sync.Pool{New: func() any { return new([1]int) }}
	total := rand.IntN(2)
	for range 100 {
		item := pool.Get().(*[1]int)
		item[0], garbage = 1, make([]byte, 64<<10)
		total += item[0]
		pool.Put(item)
	}
	garbage = nil
	return total
}

var kept struct{ values []*[4]int }

func WeakButHeld() string {
	local, stored := &[4]int{1}, &[4]int{2}
	kept.values = []*[4]int{stored}
	a, b := weak.Make(local), weak.Make(&stored[0])
	coin := rand.IntN(2)
	runtime.GC()
	text := fmt.Sprint(a.Value()[coin], *b.Value(), a == weak.Make(local), weak.Pointer[int]{}.Value())
	runtime.KeepAlive(local)
	kept.values = nil
	return text
}

func Unique() bool {
	handle := unique.Make(rand.IntN(2))
	runtime.GC()
	return handle == unique.Make(1)
}

func FinalizerWithoutCollection() int {
	p := new([4]int)
	runtime.SetFinalizer(p, func(*[4]int) {})
	return rand.IntN(2)
}
