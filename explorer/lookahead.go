package explorer

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/odds/odds/search"
)

const (
	// batchTime is how long a batch should take: long beside the cost of passing
	// it on, and short beside one layer of a narrow graph.
	batchTime    = 50 * time.Microsecond
	largestBatch = 512
	// costlyState is the time for one state at which sleeping and waking no longer count.
	costlyState = 200 * time.Microsecond
	// batchesAhead is how many batches may be under way for each worker.
	batchesAhead = 6
	// leastStreak is how many states must come in ascending order before the
	// next are expected to.
	leastStreak = 4
)

// warmUp is how long a run goes before it forks, and then between two readings
// of the clock while it does not use its forks.
var warmUp = 10 * time.Millisecond

// A lookahead has forks expand states before their turn, while the search takes
// them in ascending order, or else by a [preview]. It only ever offers the explorer a recording of what
// the system would do, so nothing that it decides, by the clock or by chance,
// can show in the graph.
type lookahead struct {
	ctx    context.Context
	system Forker
	out    *Successors

	most, workers int          // the explorer's own goroutine counts as one
	own           chan *worker // holds the explorer's fork, unless that is lent
	todo          chan *batch
	tasks         chan func() // for a worker between batches
	running       sync.WaitGroup
	nextFork      time.Time

	queue, free []*batch
	next        int // the first state that is in no batch

	// Of the first batch:
	begun, taken int        // ranges and states whose turn has come
	due          stateRange // the rest of the range in hand
	tape         *tape
	rows         []recordedRow // nil if it is not ready

	last, streak, wantedStreak int           // the latest state, and those in order before it
	cost                       time.Duration // of one expansion; 0 during the warm-up
	direct                     int           // states that the system itself expanded
	handedBack                 int           // states in a row for which forks gave nothing
	since                      time.Time     // when direct was 0
	tick                       *time.Timer
	ticked                     atomic.Bool

	preview preview

	watchdog *time.Timer // over the explorer's fork
	registry registry
	withdraw func() // the offer of the forks' memory
}

// newLookahead returns nil if there is to be none.
func newLookahead(ctx context.Context, system System, out *Successors) *lookahead {
	forker, ok := system.(Forker)
	if !ok || out.options.Workers <= 0 {
		return nil
	}
	l := &lookahead{ctx: ctx, system: forker, out: out, most: min(out.options.Workers, mostWorkers), wantedStreak: leastStreak, since: time.Now()}
	l.preview.search, _ = out.options.Frontier.(search.Previewer)
	l.preview.places = map[int]place{}
	l.ticked.Store(warmUp == 0)
	l.tick = time.AfterFunc(warmUp, func() { l.ticked.Store(true) })
	return l
}

// close waits for the workers.
func (l *lookahead) close() {
	if l == nil {
		return
	}
	l.tick.Stop()
	if l.workers > 0 {
		l.discard()
		l.watchdog.Stop()
		l.withdraw()
		close(l.todo)
		l.running.Wait()
	}
}

// take returns the recorded row of the state whose turn has come. The tape is
// valid until the next call.
func (l *lookahead) take(state int) (*tape, recordedRow) {
	if l == nil {
		return nil, recordedRow{}
	}
	if (state != l.due.start || state == l.due.end) && !l.advance(state) {
		return l.takePreviewed(state)
	}
	l.due.start++
	l.taken++
	if l.taken > len(l.rows) {
		return nil, recordedRow{}
	}
	return l.tape, l.rows[l.taken-1]
}

// advance moves on to the range that starts with state, and reports whether there is one.
func (l *lookahead) advance(state int) bool {
	if len(l.queue) > 0 && l.due.start == l.due.end && l.begun == len(l.queue[0].ranges) {
		l.retire()
	}
	if len(l.queue) > 0 && (l.due.start < l.due.end || l.queue[0].ranges[l.begun].start != state) {
		l.backOff()
	}
	if len(l.queue) == 0 && !l.resume(state) {
		return false
	}
	b := l.queue[0]
	if l.begun == 0 {
		l.taken, l.tape, l.rows = 0, &b.tape, nil
		l.await(b)
		if b.ready {
			l.rows = b.rows
		}
	}
	l.due = b.ranges[l.begun]
	l.begun++
	return true
}

// resume starts batches at state, if that looks worth it.
func (l *lookahead) resume(state int) bool {
	l.streak++
	if state < l.last {
		l.streak = 0
	}
	l.last = state
	l.direct++
	if l.ticked.Load() {
		l.cost = max(1, time.Since(l.since)/time.Duration(l.direct))
		l.direct, l.since = 0, time.Now()
		l.ticked.Store(false)
		l.tick.Reset(max(warmUp, time.Millisecond))
	}
	// Alone, a worker gains only by prefetching, which costly states do not need.
	if l.cost == 0 || l.streak < l.wantedStreak || l.out.waiting == 0 || l.most == 0 || l.most == 1 && l.cost > 4*time.Microsecond {
		return false
	}
	if l.out.waiting < 16 && time.Duration(l.out.waiting)*l.cost < batchTime/4 || l.workers == 0 && !l.fork() {
		return false
	}
	l.next = state
	l.fill()
	return len(l.queue) > 0
}

// fill sends out batches while there are states for them.
func (l *lookahead) fill() {
	l.preallocate()
	g := l.out.graph
	size := max(1, min(int(batchTime/l.cost), largestBatch, max(8, l.out.waiting/(3*l.workers))))
	for len(l.queue) < batchesAhead*l.workers && len(l.todo) < cap(l.todo) && (len(l.queue) == 0 || g.Len()-l.next >= size) {
		b := l.emptyBatch()
		if end := min(l.next+size, g.Len()); l.next < end && g.allWaitFrom(l.next) {
			b.add(l.next, end)
			l.next = end
		} else {
			for count := 0; l.next < g.Len() && count < size; l.next++ {
				if g.waits(l.next) {
					b.add(l.next, l.next+1)
					count++
				}
			}
		}
		b.keys = g.store.keys
		if len(b.ranges) == 0 {
			l.free = append(l.free, b)
			return
		}
		l.queue = append(l.queue, b)
		l.todo <- b
	}
}

func (l *lookahead) emptyBatch() *batch {
	last := len(l.free) - 1
	if last < 0 {
		return newBatch()
	}
	b := l.free[last]
	l.free = l.free[:last]
	b.reset()
	return b
}

// retire drops the first batch, whose states have all had their turn.
func (l *lookahead) retire() {
	b := l.queue[0]
	l.queue = slices.Delete(l.queue, 0, 1)
	l.begun, l.last, l.direct, l.since = 0, l.due.end-1, 0, time.Now()
	if b.ready {
		l.free = append(l.free, b)
		l.cost = max(1, (l.cost+b.took/time.Duration(max(1, len(b.rows))))/2)
		if !slices.ContainsFunc(b.rows, func(row recordedRow) bool { return row.kind != missing }) {
			l.handedBack += l.taken
		} else {
			l.handedBack, l.wantedStreak = 0, max(leastStreak, l.wantedStreak-l.taken)
		}
	}
	if l.handedBack > l.wantedStreak+largestBatch {
		l.backOff()
	} else if len(l.queue) > 0 {
		l.fill()
	}
}

// backOff drops the work done ahead, and waits longer before it does any more.
func (l *lookahead) backOff() {
	const longestWait = 1 << 20
	l.discard()
	l.streak, l.handedBack, l.wantedStreak = 0, 0, min(4*l.wantedStreak, longestWait)
}

func (l *lookahead) discard() {
	for _, b := range l.queue {
		b.cancelled.Store(true)
	}
	for len(l.preview.batches) > 0 {
		l.dropPreview()
	}
	l.queue, l.begun, l.due = nil, 0, stateRange{}
	for l.poll() != nil {
	}
}

// poll returns a batch that no worker has begun, or nil.
func (l *lookahead) poll() *batch {
	select {
	case b := <-l.todo:
		return b
	default:
		return nil
	}
}
