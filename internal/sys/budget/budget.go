// Package budget keeps work to --max-time and --max-memory. A budget ends a context, whose
// cause then says which one it was.
package budget

import (
	"context"
	"errors"
	"time"
)

// The causes with which a budget ends a context.
var (
	ErrTime   = errors.New("--max-time allows no more")
	ErrMemory = errors.New("--max-memory allows no more")
)

// Spent reports whether err is the end of a budget.
func Spent(err error) bool { return errors.Is(err, ErrTime) || errors.Is(err, ErrMemory) }

// Why says what ended a context.
func Why(ctx context.Context) string {
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause.Error()
	}
	return "interrupted"
}

// WithTime returns a context that ends after limit, if that is positive.
func WithTime(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit <= 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, limit, ErrTime)
}

// Grace is how long after a limit on time a run may go on, to make use of what it has found.
func Grace(limit time.Duration) time.Duration { return max(5*time.Second, limit) }

// A Budget is the limits of one run. A limit that is zero does not apply.
type Budget struct {
	Start    time.Time
	Time     time.Duration
	BaseHeap int64
	Memory   int64 // above BaseHeap
}

// Overtime returns a context that ends once the time is up, and a share of the grace too.
// If ctx has already ended, that asked for the results so far, so the work goes on.
func (b Budget) Overtime(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	if b.Time <= 0 {
		return ctx, func() {}
	}
	extra := time.Duration(share * float64(Grace(b.Time)))
	return context.WithDeadlineCause(ctx, b.Start.Add(b.Time).Add(extra), ErrTime)
}

// Stage is Overtime, for work that must keep to the memory as well.
func (b Budget) Stage(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	ctx, cancel := b.Overtime(ctx, share)
	if b.Memory <= 0 {
		return ctx, cancel
	}
	ctx, release := WithHeap(ctx, b.BaseHeap, func() int64 { return b.Memory })
	return ctx, func() { release(); cancel() }
}

// Ended reports whether err only says that ctx has ended.
func Ended(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx)))
}

// Explain words an error of work that ctx may have ended.
func Explain(ctx context.Context, err error) string {
	if Ended(ctx, err) {
		return Why(ctx)
	}
	return err.Error()
}

// Await returns what work does, or the cause for which ctx ends first. It is for work that
// cannot be told to stop, and leaves that running.
func Await[T any](ctx context.Context, work func() (T, error)) (value T, err error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := work()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
}
