package bspace

import "github.com/odds/odds/internal/b/eval"

// A State is a state of a B machine, as a label or an invariant sees it. While a reply is
// awaited, it is the state before the call.
type State struct {
	space *machineSpace
	bytes []byte
}

// Holds evaluates a predicate in B. One that is wrong, or undefined, is a mistake in the model.
func (s State) Holds(predicate string) bool {
	claim, err := s.space.claim(predicate)
	s.space.check(err)
	return s.space.holds(claim, s.bytes)
}

// meets is Holds for a definition, which may be meant for use under a guard. Where it is undefined, it is not met.
func (s State) meets(definition string) bool {
	claim, err := s.space.claim(definition)
	s.space.check(err)
	s.space.mutex.Lock()
	defer s.space.mutex.Unlock()
	broken, err := claim.Broken(s.bytes)
	if !eval.IsUndefined(err) {
		s.space.check(err)
	}
	return broken == nil && err == nil
}

// String writes the variables with their values.
func (s State) String() string { return "(" + eval.Join(s.space.read(s.bytes)) + ")" }
