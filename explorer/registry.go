package explorer

import "sync"

// A registry lets another goroutine take the forks away. Each may hold as much
// memory as the system itself, and a run that one worker can finish must not
// end for want of that.
type registry struct {
	mutex     sync.Mutex
	workers   []*worker
	dismissed bool
}

// register reports false once the workers have been dismissed.
func (r *registry) register(w *worker) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.dismissed {
		r.workers = append(r.workers, w)
	}
	return !r.dismissed
}

// dismiss returns once no worker has a fork. From then on they hand every state back.
func (r *registry) dismiss() {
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
