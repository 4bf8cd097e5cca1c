package golang

import "github.com/odds/odds/internal/golang/machine"

// Where returns the file and line at which a state waits, or "" if it has ended
// or not begun.
func (s *System) Where(state []byte) string {
	_, final := machine.State(state).Final()
	if _, prelude := machine.State(state).PreludeOf(); final || prelude {
		return ""
	}
	s.machine.Restore(state)
	return s.machine.Where()
}
