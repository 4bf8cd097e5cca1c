package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/odds/odds/internal/sys/outfile"
)

// withSignals returns a context that ends at Ctrl-C, SIGTERM or SIGHUP, so that a command
// can report what it has and end its children. A second Ctrl-C ends the process at once.
// The other two have no one to send a second, so they end it after a few seconds.
func withSignals() (ctx context.Context, stop func()) {
	const grace = 5 * time.Second
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for received := range signals {
			if received != os.Interrupt {
				time.AfterFunc(grace, func() { exitFor(received) })
			} else if ctx.Err() != nil {
				exitFor(received)
			}
			cancel()
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		cancel()
	}
}

// exitFor exits with the status that a shell gives a process that the signal has killed.
func exitFor(received os.Signal) {
	outfile.Abandon()
	os.Exit(128 + int(received.(syscall.Signal)))
}
