package explorer

import "sync"

// A roster lets another goroutine take the forks away. Each may hold as much
// memory as the system itself, and a run that one worker can finish must not
// end for want of that.
type roster struct {
	mutex     sync.Mutex
	workers   []*worker
	dismissed bool
}

// enrol reports false once the workers have been dismissed.
func (r *roster) enrol(w *worker) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.dismissed {
		r.workers = append(r.workers, w)
	}
	return !r.dismissed
}

// dismiss returns once no worker has a fork. From then on they hand every state back.
func (r *roster) dismiss() {
	r.mutex.Lock()
	r.dismissed = true
	r.mutex.Unlock()
	for _, w := range r.workers {
		w.dismissed.Store(true)
		w.cancel()
	}
	for _, w := range r.workers {
		w.busy.Lock()
		w.fork = nil
		w.busy.Unlock()
	}
}
