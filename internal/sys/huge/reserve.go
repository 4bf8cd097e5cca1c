package huge

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A Reserve is memory that only makes work quicker, and so is given up before
// the work is.
type Reserve struct {
	begin atomic.Pointer[func() <-chan struct{}]
}

type reserveKey struct{}

// WithReserve makes Offer put memory in the returned reserve.
func WithReserve(ctx context.Context) (context.Context, *Reserve) {
	r := new(Reserve)
	return context.WithValue(ctx, reserveKey{}, r), r
}

// Offer says that free, called at most once from another goroutine, makes some memory
// garbage. It replaces any earlier offer.
func Offer(ctx context.Context, free func()) (withdraw func()) {
	r, ok := ctx.Value(reserveKey{}).(*Reserve)
	if !ok {
		return func() {}
	}
	begin := sync.OnceValue(func() <-chan struct{} {
		done := make(chan struct{})
		go func() { free(); close(done) }()
		return done
	})
	r.begin.Store(&begin)
	return func() { r.begin.CompareAndSwap(&begin, nil) }
}

// Free takes up the offer, and reports whether there is one. It does not wait for
// ever, since the caller may hold a lock that freeing needs.
func (r *Reserve) Free() bool {
	const patience = 5 * time.Second
	begin := r.begin.Load()
	if begin == nil {
		return false
	}
	select {
	case <-(*begin)():
	case <-time.After(patience):
	}
	return true
}
