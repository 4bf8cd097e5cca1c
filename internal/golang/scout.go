package golang

import (
	"errors"
	"math/big"

	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/target"
)

// scout expands some states depth first, and returns [target.ErrRestart] if one of them breaks an assumption.
// Behind a wide draw, a search by breadth would come to each breach only after it had done all
// that lies before it once for every value, and would do that again after each restart.
func (s *System) scout(first []byte, states int) error {
	out := &scouted{stopped: s.machine.Stopped, seen: map[string]bool{}, room: mostScoutedSuccessors}
	out.Add(first, 1, 1)
	for ; states > 0 && len(out.waiting) > 0 && !out.Stopped(); states-- {
		last := len(out.waiting) - 1
		state := out.waiting[last]
		out.waiting, out.room = out.waiting[:last], mostScoutedSuccessors
		if err := (&expansion{System: s, out: out}).run([]byte(state)); errors.Is(err, target.ErrRestart) {
			return err
		} else if err != nil {
			break // the search reports it, if it comes there
		}
	}
	return nil
}

// mostScoutedSuccessors is how many a scout wants of one state.
const mostScoutedSuccessors = 1 << 10

// scouted takes the successors that a scout finds.
type scouted struct {
	stopped func() bool
	seen    map[string]bool
	waiting []string
	room    int // for the successors of the state in hand
}

func (s *scouted) Add(state []byte, _, _ uint64) {
	s.room--
	if _, final := machine.State(state).Final(); !final && !s.seen[string(state)] {
		key := string(state)
		s.seen[key], s.waiting = true, append(s.waiting, key)
	}
}

func (s *scouted) AddRat(state []byte, _ *big.Rat) { s.Add(state, 0, 0) }
func (s *scouted) Action(string)                   {}
func (s *scouted) Refuse(*big.Rat, error)          {}
func (s *scouted) Pay([]*big.Rat)                  {}

// Stopped ends the scouting at a very wide draw, which the search would have to pay for again.
func (s *scouted) Stopped() bool { return s.room <= 0 || s.stopped() }
