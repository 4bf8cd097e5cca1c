package mbt

import (
	"context"
	"errors"
	"time"
)

// An Adapter joins the tester to a running system. It makes inputs concrete, and
// turns what comes back into events. Its methods are called one at a time, and
// should return once ctx has ended. After one that does not, the run calls no other.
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

// Send calls the system in place, so that the tester sees a hang as this call's own.
func (f *funcAdapter) Send(ctx context.Context, input Event) error {
	replies := f.handle(input)
	if err := ctx.Err(); err != nil {
		return err
	}
	f.replies = append(f.replies, replies...)
	return nil
}

func (f *funcAdapter) Receive(context.Context, time.Duration) (Event, error) {
	if len(f.replies) == 0 {
		return NewEvent(Silence), nil
	}
	reply := f.replies[0]
	f.replies = f.replies[1:]
	return reply, nil
}
