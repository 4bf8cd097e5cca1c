package mbt_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/odds/odds/mbt"
)

func waitForWorker(done <-chan struct{}) { <-done }

func stalledWorker(release <-chan struct{}, done chan<- struct{}) {
	<-release
	close(done)
}

// stalling hangs on each input until the test ends, and counts its resets.
func stalling(t *testing.T, resets *atomic.Int32) mbt.Adapter {
	return mbt.Func(func() func(mbt.Event) []mbt.Event {
		resets.Add(1)
		done := make(chan struct{})
		go stalledWorker(t.Context().Done(), done)
		return func(mbt.Event) []mbt.Event {
			waitForWorker(done)
			return nil
		}
	})
}

func TestAHangShowsItsStackAndEndsTheAdaptersUse(t *testing.T) {
	t.Parallel()
	var resets atomic.Int32
	result := mustRun(t, ladderModel(), mbt.Fail, mbt.Options{Timeout: time.Millisecond, KeepGoing: true}, stalling(t, &resets))
	wantText(t, result.String(), "1 test,", "does not hang", "the call is in\n    github.com/odds/odds/mbt_test.waitForWorker\n", "hang_test.go:13", "stalledWorker")
	if strings.Contains(result.String(), "testing.tRunner") || resets.Load() != 1 {
		t.Errorf("after %d resets: %s", resets.Load(), result)
	}
}

// A heedful adapter hangs only as long as its context lasts.
type heedful struct{ mbt.Adapter }

func (heedful) Send(ctx context.Context, _ mbt.Event) error {
	waitForWorker(ctx.Done())
	return ctx.Err()
}

func TestAHangThatHeedsItsContextShowsItsStack(t *testing.T) {
	t.Parallel()
	result := mustRun(t, ladderModel(), mbt.Fail, mbt.Options{Timeout: 3 * time.Second, ShrinkTime: -1}, heedful{replying(nil)})
	wantText(t, result.Findings[0].Stack, "waitForWorker")
}

// A clinging adapter's Close waits for its calls, as that of an HTTP server does.
type clinging struct {
	mbt.Adapter
	done <-chan struct{}
}

func (c clinging) Close() error {
	<-c.done
	return nil
}

func TestAHangDoesNotKeepGoTestFromEnding(t *testing.T) {
	t.Parallel()
	var resets atomic.Int32
	adapter := clinging{stalling(t, &resets), t.Context().Done()}
	log := logOfTest(ladderModel(), mbt.Options{Timeout: time.Millisecond, Failures: t.TempDir()}, adapter)
	wantText(t, log, "FATAL ladder: fail", "waitForWorker", "saved as", "-mbt.seed=0")
}
