// Package parallel shares independent tasks among a bounded number of goroutines.
package parallel

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// Do runs the tasks 0 to tasks-1, starting them in order, on the calling
// goroutine and up to workers-1 others. A task is told which of those it is on,
// from 0. After an error no more are started.
func Do(workers, tasks int, do func(worker, task int) error) error {
	var (
		next   atomic.Int64
		others sync.WaitGroup
		errs   = make([]error, max(1, min(workers, tasks)))
	)
	work := func(worker int) {
		for task := int(next.Add(1) - 1); task < tasks; task = int(next.Add(1) - 1) {
			errs[worker] = do(worker, task)
			if errs[worker] != nil {
				next.Store(int64(tasks))
				return
			}
		}
	}
	for worker := 1; worker < len(errs); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return cmp.Or(errs...)
}
