package liveness

import "github.com/odds/odds/mbt"

type phase int

const (
	idle phase = iota
	asked
	accepted
	refused
)

// State is where a server is in its cycle, and whether its resource is locked.
type State struct {
	Phase  phase
	Locked bool
}

// Model describes a Server.
func Model() *mbt.Model[State] { return model("server", false) }

// FaultyModel permits all that a FaultyServer does.
func FaultyModel() *mbt.Model[State] { return model("faulty server", true) }

func model(name string, faulty bool) *mbt.Model[State] {
	m := mbt.New(name, State{})
	free := func(s State, _ mbt.Event) bool { return !s.Locked }
	locked := func(s State, _ mbt.Event) bool { return s.Locked }

	move(m.Input("request"), idle, asked)
	move(m.Output("yes"), asked, accepted).When(free)
	move(m.Output("result"), accepted, idle)
	no := move(m.Output("no"), asked, refused)
	move(m.Output("reject"), refused, idle)

	m.Input("lock").Anytime().When(free).Do(func(s *State, _ mbt.Event) { s.Locked = true })
	release := m.Input("free").Anytime().When(locked).Do(func(s *State, _ mbt.Event) { s.Locked = false })

	if faulty {
		// It stays in the alphabet, so that one abstraction fits both models.
		release.When(func(State, mbt.Event) bool { return false })
	} else {
		no.When(locked)
	}
	return m
}

func move(a mbt.Action[State], from, to phase) mbt.Action[State] {
	return a.When(func(s State, _ mbt.Event) bool { return s.Phase == from }).Do(func(s *State, _ mbt.Event) { s.Phase = to })
}
