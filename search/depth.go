package search

import "github.com/odds/odds/internal/sys/huge"

// DepthFirst returns a frontier that yields the newest state first.
func DepthFirst() Frontier { return &stack{} }

type stack struct{ states []int }

func (s *stack) Push(found Discovery) { s.states = append(s.states, found.State) }

func (s *stack) Pop() (int, bool) {
	last := len(s.states) - 1
	if last < 0 {
		return 0, false
	}
	state := s.states[last]
	s.states = s.states[:last]
	return state, true
}

func (s *stack) Bytes() int64 { return huge.Held(s.states) }
