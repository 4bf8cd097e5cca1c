// Package backoff retries with exponential backoff and full jitter. How long does
// the caller wait, and how often does it give up?
package backoff

import (
	"errors"
	"math/rand/v2"
	"time"
)

// Retry calls try until it succeeds, up to the given number of times. In between
// it sleeps for a random part of a window, which starts at base and doubles.
func Retry(attempts int, base time.Duration, try func() error) error {
	err := try()
	for window := base; err != nil && attempts > 1; window, attempts = 2*window, attempts-1 {
		time.Sleep(rand.N(window))
		err = try()
	}
	return err
}

var errBusy = errors.New("busy")

// Fetch retries a server that is busy one time in four.
func Fetch(attempts int) error {
	return Retry(attempts, 100*time.Millisecond, func() error {
		if rand.Float64() < 0.25 {
			return errBusy
		}
		return nil
	})
}

// Latency returns how long [Fetch] takes.
func Latency(attempts int) time.Duration {
	start := time.Now()
	_ = Fetch(attempts)
	return time.Since(start)
}

// Outlasts reports whether the retries go on past an outage that has just begun.
func Outlasts(outage time.Duration, attempts int) bool {
	recovery := time.Now().Add(outage)
	return Retry(attempts, 100*time.Millisecond, func() error {
		if time.Now().Before(recovery) {
			return errBusy
		}
		return nil
	}) == nil
}
