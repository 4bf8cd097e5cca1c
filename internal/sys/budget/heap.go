package budget

import (
	"context"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/odds/odds/internal/sys/huge"
)

// HeapBytes returns the size of the heap's objects, garbage included.
func HeapBytes() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// WithHeap returns a context that ends once the live heap is nearly an
// allowance above base, or once a solver says that it is about to pass that.
// The explorer's workers are given up first.
func WithHeap(ctx context.Context, base int64, allowance func() int64) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	ctx, reserve := huge.WithReserve(ctx)
	// Garbage does not count. A margin keeps collections rare.
	over := func(coming, margin int64) bool {
		room := base + allowance() - coming
		if HeapBytes() <= room {
			return false
		}
		runtime.GC()
		return HeapBytes() > room-margin
	}
	check := func(coming, margin int64) {
		if over(coming, margin) && (!reserve.Free() || over(coming, margin)) {
			cancel(ErrMemory)
		}
	}
	go func() {
		ticker := time.NewTicker(10 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				check(0, allowance()/4)
			}
		}
	}()
	return huge.WithGuard(ctx, func(bytes int64) { check(bytes, 0) }), func() { cancel(nil) }
}
