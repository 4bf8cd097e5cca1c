package mbt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/pprof"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/odds/odds/mbt/internal/spec"
)

// grace is how long a call has to notice that its time is up.
const grace = 2 * time.Second

// errHung is a call that did not return in time.
var errHung = errors.New("no return")

// A hang is errHung, with where the system was.
type hang struct {
	error
	stack string
}

func (h hang) Unwrap() error { return h.error }

// A timeoutError says what an adapter was waiting for when its time ran out.
type timeoutError struct{ error }

// A connection is an adapter in use.
type connection struct {
	Adapter
	stuck bool   // a call has not returned, so there can be no other
	last  []Step // of its last test that sent something
	label string // of the goroutines that the calls of its current test start
}

// resets numbers the tests of the whole process, for their labels.
var resets atomic.Uint64

func (conn *connection) reset(ctx context.Context, limit time.Duration) error {
	conn.label = strconv.FormatUint(resets.Add(1), 10)
	_, err := conn.call(ctx, limit, func(ctx context.Context) (Event, error) { return Event{}, conn.Reset(ctx) })
	return err
}

// call gives f until limit, and then the grace.
func (conn *connection) call(ctx context.Context, limit time.Duration, f func(context.Context) (Event, error)) (Event, error) {
	if conn.stuck {
		return Event{}, fmt.Errorf("%w: an earlier call has not returned", ErrInconclusive)
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	overdue := make(chan struct{})
	defer context.AfterFunc(limited, func() { time.AfterFunc(grace, func() { close(overdue) }) })()

	// A call that heeds its context has gone by the limit, so its stack is taken before.
	label, lateStack := conn.label, make(chan string, 1)
	late := time.AfterFunc(limit-limit/10, func() { lateStack <- stacksOf(conn.Adapter, label) })
	event, err := await(overdue, func() (Event, error) {
		labelled := pprof.WithLabels(limited, pprof.Labels(testLabel, label))
		pprof.SetGoroutineLabels(labelled)
		return f(labelled)
	})
	var stack string
	if !late.Stop() {
		stack = <-lateStack
	}

	conn.stuck = errors.Is(err, errHung)
	timeout, timedOut := errors.AsType[timeoutError](err)
	switch {
	case conn.stuck:
		err = hang{fmt.Errorf("%w within %v; the call still runs, so its adapter gets no other", errHung, limit), stacksOf(conn.Adapter, label)}
	case timedOut:
		err = fmt.Errorf("%w within %v: %w", errHung, limit, timeout.error)
	case err != nil && limited.Err() != nil && !errors.Is(err, ErrInconclusive):
		err = hang{fmt.Errorf("%w within %v", errHung, limit), stack}
	}
	return event, err
}

// await calls f in a goroutine, so that neither a hang nor a panic takes the caller
// along. It returns errHung once done is closed.
func await[T any](done <-chan struct{}, f func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	results := make(chan result, 1)
	go func() {
		r := result{err: errors.New("the goroutine was ended, as by t.Fatal")}
		defer func() {
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("panic%s: %v", spec.PanicSite(), cause)
			}
			results <- r
		}()
		r.value, r.err = f()
	}()
	select {
	case r := <-results:
		return r.value, r.err
	case <-done:
		var none T
		return none, errHung
	}
}

// closeAll closes the adapters that can be closed. After a call that still runs, Close is
// the one way to end it. It may also wait for that call, so it is then left behind in turn.
func closeAll(adapters []Adapter, stuck bool) {
	for _, adapter := range adapters {
		closer, ok := adapter.(io.Closer)
		switch {
		case ok && stuck:
			ctx, cancel := context.WithTimeout(context.Background(), grace)
			_, _ = await(ctx.Done(), func() (struct{}, error) { return struct{}{}, closer.Close() })
			cancel()
		case ok:
			_ = closer.Close()
		}
	}
}
