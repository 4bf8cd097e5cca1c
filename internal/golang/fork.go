package golang

import (
	"errors"

	"github.com/odds/odds/explorer"
)

// Fork returns a system for another goroutine, as [explorer.Forker] asks. It
// shares the program's code, and leaves to s any state that needs more of that,
// or that would add an assumption or a note.
func (s *System) Fork() (explorer.System, error) {
	switch {
	case !s.started:
		return nil, errors.New("a program's system cannot be forked before its first state")
	case s.startsEarly:
		// Giving an initialiser up changes what every later state may read.
		return nil, errors.New("a program that branches in an initialiser is explored on one core")
	}
	return &fork{System{
		ctx: s.ctx, program: s.program, plan: s.plan, image: s.image, machine: s.machine.Fork(),
		forked: true, started: true, prepaid: s.prepaid, state: make([]byte, 0, stateRoom),
	}}, nil
}

type fork struct{ system System }

func (f *fork) Initial(out *explorer.Successors) error { return f.system.Initial(out) }

func (f *fork) Expand(state []byte, out *explorer.Successors) error {
	f.system.machine.Enter()
	defer f.system.machine.Leave()
	return f.system.Expand(state, out)
}
