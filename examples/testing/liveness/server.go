// Package liveness has two servers that guard a resource, and a model of each.
// Both conform to their models, but only one can always give a result again.
package liveness

import "math/rand/v2"

// A Server serves requests while its resource is free.
type Server struct{ locked bool }

// Lock takes the resource away.
func (s *Server) Lock() { s.locked = true }

// Free gives it back.
func (s *Server) Free() { s.locked = false }

// Request returns the server's decision and its answer.
func (s *Server) Request() (decision, answer string) {
	if s.locked {
		return "no", "reject"
	}
	return "yes", "result"
}

// A FaultyServer never gives its resource back, and refuses some requests on a whim.
type FaultyServer struct {
	Whim   *rand.Rand
	locked bool
}

// Lock takes the resource away.
func (s *FaultyServer) Lock() { s.locked = true }

// Request returns the server's decision and its answer.
func (s *FaultyServer) Request() (decision, answer string) {
	if s.locked || s.Whim.IntN(3) == 0 {
		return "no", "reject"
	}
	return "yes", "result"
}
