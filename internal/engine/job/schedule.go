package job

import (
	"time"

	"github.com/odds/odds/explorer"
)

// A schedule says when a growing chain is solved. It goes by counts, so that a run
// stops at the same state on any machine and with any number of workers.
//
// Its checkpoints come each time the transitions have grown by half. A small
// chain is solved at each. A large one is solved once it has tripled, and a few
// times more while little probability seems to be unexplored.
//
// The clock has a say only where states turn so costly that the next checkpoint
// might never come.
type schedule struct {
	solve     func(*explorer.Checkpoint) error
	precision float64
	start     time.Time

	next, solved int // in transitions
	early        int // solves that came early, because little seemed to be unexplored
}

func (s *schedule) checkpoint(c *explorer.Checkpoint) (due explorer.Due, err error) {
	const (
		small     = 200_000 // transitions
		mostEarly = 4
		patience  = 2 * time.Second
	)
	if c.Transitions < s.next { // it is the clock that called
		err = s.solve(c)
	} else {
		s.next = c.Transitions + c.Transitions/2 + 1
		if c.Transitions < small || c.Transitions >= 3*s.solved {
			s.solved, err = c.Transitions, s.solve(c)
		} else if s.early < mostEarly && !c.Hopeless(s.precision) {
			s.early, s.solved, err = s.early+1, c.Transitions, s.solve(c)
		}
	}
	return explorer.Due{Transitions: s.next, After: max(patience, 2*time.Since(s.start))}, err
}
