package job

import (
	"sync"
	"time"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
)

// Progress is how far an exploration has come.
type Progress struct {
	States  int
	Elapsed time.Duration
	Bytes   int64 // that the chain holds
	// Subject is the property that was solved last, "unexplored" for the
	// probability of that, or empty before the first solve.
	Subject      string
	Lower, Upper float64
	// Done marks the last call for a chain.
	Done bool
}

// A meter reports to Options.Progress.
type meter struct {
	counters explorer.Progress
	mu       sync.Mutex
	latest   Progress
}

func (m *meter) show(subject string, bounds dtmc.Interval) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.latest.Subject, m.latest.Lower, m.latest.Upper = subject, bounds.Lower, bounds.Upper
}

// start calls report a few times a second, until stop has returned.
func (m *meter) start(report func(Progress)) (stop func()) {
	if report == nil {
		return func() {}
	}
	begun, ticker, done := time.Now(), time.NewTicker(250*time.Millisecond), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for last := false; !last; {
			select {
			case <-done:
				last = true
			case <-ticker.C:
			}
			m.mu.Lock()
			p := m.latest
			m.mu.Unlock()
			p.States, p.Bytes, p.Elapsed, p.Done = m.counters.States(), m.counters.Bytes(), time.Since(begun), last
			report(p)
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		running.Wait()
	}
}
