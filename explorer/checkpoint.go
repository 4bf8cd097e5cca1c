package explorer

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/odds/odds/search"
)

// ErrEnough, returned by Options.Checkpoint, ends the run as a success.
var ErrEnough = errors.New("enough is explored")

// Due says when the next checkpoint comes: after the first expansion that meets
// one of the positive fields. The zero value is never.
type Due struct {
	States      int           // in the whole graph
	Transitions int           // likewise; every expansion adds some
	After       time.Duration // from now; the only field that makes runs differ
}

// A Checkpoint is a pause between two expansions. It, and whatever it hands
// out, is valid only during the call of Options.Checkpoint.
type Checkpoint struct {
	States, Transitions int

	out    *Successors
	before *rows // set once Graph has added self-loops
}

// Graph returns the graph as it would be if the run ended here. Like its Chain,
// that takes linear time at most, with a small constant.
func (c *Checkpoint) Graph() *Graph {
	g, absorbing := c.out.graph, c.out.options.Absorbing
	if c.before == nil && absorbing != nil {
		before := g.rows
		c.before = &before
		g.closeAbsorbing(absorbing)
	}
	return g
}

// Unexplored brackets the probability of coming to an unexplored state of Graph,
// as far as the search knows: with 0 and 1 unless it is a [search.Estimator].
// The figures ignore rounding. They say whether solving can pay, and are no answer.
func (c *Checkpoint) Unexplored() (lower, upper float64) {
	if estimator, ok := c.out.options.Frontier.(search.Estimator); ok {
		return estimator.Unexplored()
	}
	return 0, 1
}

// close takes back the self-loops, since their states are still in the frontier.
func (c *Checkpoint) close() {
	if c.before != nil {
		c.out.graph.restore(*c.before)
	}
}

// An alarm tells when a checkpoint is due, without reading the clock each time.
type alarm struct {
	due     Due
	timer   *time.Timer
	expired *atomic.Bool // one for each timer, so that a late one does no harm
}

func (a *alarm) set(due Due) {
	if a.timer != nil {
		a.timer.Stop()
	}
	rung := new(atomic.Bool)
	*a = alarm{due: due, expired: rung}
	if due.After > 0 {
		a.timer = time.AfterFunc(due.After, func() { rung.Store(true) })
	}
}

func (a *alarm) isDue(g *Graph) bool {
	return a.due.States > 0 && g.Len() >= a.due.States ||
		a.due.Transitions > 0 && g.Transitions() >= a.due.Transitions || a.expired.Load()
}

// onlyAbsorbingWait reports whether the graph is as good as finished.
func (s *Successors) onlyAbsorbingWait() bool {
	g, absorbing := s.graph, s.options.Absorbing
	if absorbing == nil {
		return false
	}
	for i := range g.Len() {
		if state := (s.source + i) % g.Len(); g.waits(state) && !absorbing(g.store.key(state)) {
			return false
		}
	}
	return true
}

func (s *Successors) checkpoint(a *alarm) error {
	s.publish()
	if s.onlyAbsorbingWait() {
		a.set(Due{})
		return nil
	}
	c := &Checkpoint{States: s.graph.Len(), Transitions: s.graph.Transitions(), out: s}
	due, err := s.options.Checkpoint(c)
	c.close()
	a.set(due)
	if errors.Is(err, ErrEnough) {
		s.limit, s.abandoned = ErrEnough, true
		return nil
	}
	return err
}
