package parallel

import (
	"sync"
	"sync/atomic"
)

// InStages is [Do] for brief tasks that cannot fail, and that come in stages. A task begins when all
// those of the earlier stages are over. earlier gives their number, for each task.
func InStages(workers int, earlier []int, do func(task int)) {
	const polls = 1 << 16 // waking a thread takes about as long
	var finished atomic.Int64
	progress := sync.NewCond(new(sync.Mutex))
	_ = Do(workers, len(earlier), func(_, task int) error { // no task fails
		needed := int64(earlier[task])
		for poll := 0; poll < polls && finished.Load() < needed; poll++ {
		}
		if finished.Load() < needed {
			progress.L.Lock()
			for finished.Load() < needed {
				progress.Wait()
			}
			progress.L.Unlock()
		}
		do(task)
		progress.L.Lock()
		finished.Add(1)
		progress.L.Unlock()
		progress.Broadcast()
		return nil
	})
}
