package mbt

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// An Adapter joins the tester to a running system. It makes inputs concrete, and
// turns what comes back into events. Its methods are called one at a time, and
// should return once ctx has ended.
//
// An error from Send or Receive means that the system has crashed, hung or talked
// nonsense, and fails the test, unless it wraps [ErrInconclusive]. So does a panic.
// An error from Reset makes the test inconclusive.
type Adapter interface {
	// Reset brings the system to the model's initial state, and drops unread replies.
	Reset(ctx context.Context) error
	// Send gives the system an input.
	Send(ctx context.Context, input Event) error
	// Receive returns the system's next output, or the event [Silence] if none comes
	// within wait. If it knows that none will come, it need not wait. Parameters that
	// the model does not have are ignored.
	Receive(ctx context.Context, wait time.Duration) (Event, error)
}

// ErrInconclusive marks an adapter's error that is no fault of the system's.
var ErrInconclusive = errors.New("inconclusive")

// errHung is a call that did not return in time.
var errHung = errors.New("no return")

// A lapse is an adapter's account of what it was waiting for when its time ran out.
type lapse struct{ error }

// Func returns an Adapter for a system that replies before a call returns, so that
// silence costs no time. Each test calls start for a new system, and then the function
// that start returns for each input. That gives the outputs, if any.
func Func(start func() func(input Event) []Event) Adapter { return &funcAdapter{start: start} }

// Reply returns a single output, for [Func].
func Reply(action string, params ...Arg) []Event { return []Event{NewEvent(action, params...)} }

type funcAdapter struct {
	start   func() func(Event) []Event
	handle  func(Event) []Event
	replies []Event
}

func (f *funcAdapter) Reset(context.Context) error {
	f.handle, f.replies = f.start(), nil
	return nil
}

// Send leaves a call that hangs behind, since the next test has a new system.
func (f *funcAdapter) Send(ctx context.Context, input Event) error {
	handle := f.handle
	replies, err := await(ctx.Done(), func() ([]Event, error) { return handle(input), nil })
	if err == nil {
		f.replies = append(f.replies, replies...)
	} else if errors.Is(err, errHung) {
		err = ctx.Err()
	}
	return err
}

func (f *funcAdapter) Receive(context.Context, time.Duration) (Event, error) {
	if len(f.replies) == 0 {
		return NewEvent(Silence), nil
	}
	reply := f.replies[0]
	f.replies = f.replies[1:]
	return reply, nil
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
				r.err = fmt.Errorf("panic%s: %v", panicSite(), cause)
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

// A line is an adapter in use.
type line struct {
	Adapter
	stuck bool   // a call has not returned, so there can be no other
	last  []Step // of its last test that sent something
}

// call gives f until limit, and then a little longer to notice that its time is up.
func (l *line) call(ctx context.Context, limit time.Duration, f func(context.Context) (Event, error)) (Event, error) {
	const grace = 2 * time.Second
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	overdue := make(chan struct{})
	defer context.AfterFunc(limited, func() { time.AfterFunc(grace, func() { close(overdue) }) })()
	event, err := await(overdue, func() (Event, error) { return f(limited) })
	l.stuck = errors.Is(err, errHung)
	if account, ok := errors.AsType[lapse](err); ok {
		err = fmt.Errorf("%w within %v: %w", errHung, limit, account.error)
	} else if l.stuck || err != nil && limited.Err() != nil && !errors.Is(err, ErrInconclusive) {
		err = fmt.Errorf("%w within %v", errHung, limit)
	}
	return event, err
}
