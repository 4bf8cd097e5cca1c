package explorer

import (
	"slices"

	"github.com/odds/odds/search"
)

const (
	previewBatch, previewBatches = 32, 16
	// previewDepth is how many of the states that a search may take next are looked at.
	previewDepth = previewBatch * previewBatches / 2
)

// A preview has forks expand the states that a search is about to take, where those are in no order.
// The explorer never waits for it. If a recording is late, it helps with the batches that no worker has begun, and then expands the state itself.
type preview struct {
	search   search.Previewer
	batches  []*batch // the oldest first
	places   map[int]place
	upcoming []int
	// credit is how many states may be sent. Those that are used earn more, so little work is wasted.
	credit, sinceSent int
}

// A place is where the row of a state will be.
type place struct {
	batch *batch
	row   int
}

// takePreviewed is take for a state that is in no batch of the queue.
func (l *lookahead) takePreviewed(state int) (t *tape, row recordedRow) {
	const trickle = 16 // states for each that is sent, while none are used
	p := &l.preview
	if p.search == nil || l.cost == 0 || l.most < 2 {
		return nil, row
	}
	p.sinceSent++
	if p.sinceSent%trickle == 0 {
		p.credit++
	}
	if at, sent := p.places[state]; sent {
		delete(p.places, state)
		for !at.batch.isReady() && len(l.own) > 0 && len(l.todo) > 0 {
			l.runOne()
		}
		if at.batch.ready && at.row < len(at.batch.rows) {
			t, row = &at.batch.tape, at.batch.rows[at.row]
		}
	}
	if row.kind != missing {
		p.credit = min(p.credit+2, previewDepth)
	}
	if p.credit >= previewBatch && p.sinceSent >= previewBatch/l.most && len(l.todo) < l.most {
		l.sendPreview()
	}
	return t, row
}

func (b *batch) isReady() bool {
	if !b.ready && len(b.done) > 0 {
		<-b.done
		b.ready = true
	}
	return b.ready
}

// sendPreview leaves the very next states to the explorer, which would come to them first.
func (l *lookahead) sendPreview() {
	p, g := &l.preview, l.out.graph
	p.sinceSent = 0
	p.upcoming = p.search.Upcoming(p.upcoming[:0], previewDepth)
	if len(p.upcoming) <= previewBatch {
		p.credit = 0
		return
	}
	for l.workers < 2 && l.most >= 2 {
		l.fork()
	}
	if l.workers < 2 {
		return
	}
	b, rows := l.emptyBatch(), 0
	b.keys = g.store.keys
	for _, state := range p.upcoming[previewBatch:] {
		if _, sent := p.places[state]; !sent && rows < previewBatch && state >= 0 && state < g.Len() && g.waits(state) {
			b.add(state, state+1)
			p.places[state] = place{b, rows}
			rows++
		}
	}
	if rows == 0 {
		l.free = append(l.free, b)
		return
	}
	p.credit, p.batches = p.credit-rows, append(p.batches, b)
	l.todo <- b
	if len(p.batches) > previewBatches*l.workers {
		l.dropPreview()
	}
	if len(l.todo) >= l.workers {
		l.forkIfDue()
	}
}

// dropPreview forgets the oldest batch.
func (l *lookahead) dropPreview() {
	p := &l.preview
	b := p.batches[0]
	b.cancelled.Store(true)
	if b.isReady() {
		l.free = append(l.free, b)
	}
	for _, states := range b.ranges {
		for state := states.start; state < states.end; state++ {
			delete(p.places, state)
		}
	}
	p.batches = slices.Delete(p.batches, 0, 1)
}
