package spec

import (
	"slices"
	"time"

	"github.com/odds/odds/mbt/internal/event"
)

// The input that lets time pass, and its parameter.
const WaitName, WaitParam = "wait", "for"

// WaitEvent returns the input that lets a time pass.
func WaitEvent(d time.Duration) event.Event {
	return event.New(WaitName, event.With(WaitParam, d.String()))
}

// WaitOf returns how long a wait is, or 0 if the event does not say.
func WaitOf(e event.Event) time.Duration {
	value, _ := e.Value(WaitParam)
	d, _ := time.ParseDuration(event.TextOf(value))
	return d
}

// HasWait reports whether the model lets time pass.
func (d *Definition) HasWait() bool {
	return slices.ContainsFunc(d.Actions, func(a *Action) bool { return a.IsWait })
}

// IsWait reports whether an event is the input that lets time pass.
func (d *Definition) IsWait(e event.Event) bool { return e.Action == WaitName && d.HasWait() }

// Sooner is min for durations where 0 means none.
func Sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

// A TimedState is a state that may hold timers.
type TimedState interface {
	// NearestTimer returns the least timer that runs, or 0.
	NearestTimer() time.Duration
}

// LongestDeadline returns the greatest limit of Within, or -1.
func (d *Definition) LongestDeadline() time.Duration {
	longest := time.Duration(-1)
	for _, a := range d.Actions {
		if a.Within != nil {
			longest = max(longest, *a.Within)
		}
	}
	return longest
}
