package odds

import (
	"time"

	"github.com/odds/odds/explorer"
)

// A pace says when a growing chain is solved. It goes by counts, so that a run
// stops at the same state on any machine and with any number of workers.
//
// Its checkpoints come each time the transitions have grown by half. A small
// chain is solved at each. A large one is solved once it has tripled, and a few
// times more while little probability seems to be unexplored.
//
// The clock has a say only where states turn so costly that the next checkpoint
// might never come.
type pace struct {
	look      func(*explorer.Checkpoint) error
	precision float64
	start     time.Time

	next, looked int // in transitions
	hopes        int // looks that were taken because they seemed promising
}

func (p *pace) checkpoint(c *explorer.Checkpoint) (due explorer.Due, err error) {
	const (
		small     = 200_000 // transitions
		mostHopes = 4
		patience  = 2 * time.Second
	)
	if c.Transitions < p.next { // it is the clock that called
		err = p.look(c)
	} else {
		p.next = c.Transitions + c.Transitions/2 + 1
		if c.Transitions < small || c.Transitions >= 3*p.looked {
			p.looked, err = c.Transitions, p.look(c)
		} else if p.hopes < mostHopes && !c.Hopeless(p.precision) {
			p.hopes, p.looked, err = p.hopes+1, c.Transitions, p.look(c)
		}
	}
	return explorer.Due{Transitions: p.next, After: max(patience, 2*time.Since(p.start))}, err
}
