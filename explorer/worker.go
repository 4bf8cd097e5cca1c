package explorer

import (
	"sync"
	"sync/atomic"
	"time"
)

// A batch is some waiting states, in ascending order, and their rows. Or else it is a piece of one row.
type batch struct {
	ranges []stateRange
	keys   keys
	piece  func(fork System, out *Successors) error

	// These are a worker's until it signals on done.
	tape tape
	rows []recordedRow // of the tape, for the first states
	took time.Duration

	cancelled atomic.Bool
	done      chan struct{}
	ready     bool // the explorer has had the signal
}

func newBatch() *batch { return &batch{done: make(chan struct{}, 1)} }

func (b *batch) reset() {
	b.ranges, b.piece, b.rows, b.ready = b.ranges[:0], nil, b.rows[:0], false
	b.tape.reset()
	b.cancelled.Store(false)
}

// A stateRange is the states from start up to end.
type stateRange struct{ start, end int }

func (b *batch) add(start, end int) {
	if last := len(b.ranges) - 1; last >= 0 && b.ranges[last].end == start {
		b.ranges[last].end = end
	} else {
		b.ranges = append(b.ranges, stateRange{start, end})
	}
}

// A worker expands batches with a fork of the system.
type worker struct {
	busy sync.Mutex // during a batch
	fork System     // nil once it has panicked, or been taken away
	out  *Successors

	inHand    atomic.Pointer[batch]
	dismissed atomic.Bool
}

func newWorker(fork System, seed seed) *worker {
	return &worker{fork: fork, out: &Successors{recorder: &recorder{seed: seed}}}
}

func (w *worker) run(b *batch) {
	w.busy.Lock()
	defer w.busy.Unlock()
	w.inHand.Store(b)
	if w.dismissed.Load() {
		w.fork = nil
	}
	start, r := time.Now(), w.out.recorder
	r.tape, w.out.stopped = b.tape, &b.cancelled
	rows := b.rows
	defer func() {
		if recover() != nil {
			w.fork = nil // the original panics too, if the state's turn comes
		}
		b.tape, b.rows, b.took = r.tape, rows, time.Since(start)
		w.inHand.Store(nil)
		b.done <- struct{}{}
	}()
	if b.piece != nil && w.fork != nil && !w.out.Stopped() {
		if err := b.piece(w.fork, w.out); err == nil && !w.out.Stopped() {
			rows = append(rows, recordedRow{0, int32(len(r.steps)), general})
		}
	}
	for _, states := range b.ranges {
		for state := states.start; state < states.end; state++ {
			if w.fork == nil || w.out.Stopped() || r.bytes() > longestTape/2 {
				return
			}
			first, key := len(r.steps), b.keys.key(state)
			if err := w.fork.Expand(key, w.out); err != nil || w.out.Stopped() {
				rows = append(rows, recordedRow{kind: missing})
			} else {
				rows = append(rows, r.endRow(key, first))
			}
		}
	}
}

// cancel cuts short the batch in hand, if there is one. Any goroutine may call it.
func (w *worker) cancel() {
	if b := w.inHand.Load(); b != nil {
		b.cancelled.Store(true)
	}
}

// serve runs batches until there are no more. Waking a thread takes as long as
// a batch, so it polls for a while before it sleeps.
func (w *worker) serve(batches <-chan *batch, tasks <-chan func()) {
	for {
		for idle := time.Now(); len(batches) == 0 && len(tasks) == 0 && time.Since(idle) < 2*batchTime; {
		}
		select {
		case task := <-tasks:
			task()
		case b, ok := <-batches:
			if !ok {
				return
			}
			w.run(b)
		}
	}
}
