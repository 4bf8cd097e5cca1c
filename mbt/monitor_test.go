package mbt_test

import (
	"testing"

	"github.com/odds/odds/mbt"
	"github.com/odds/odds/mbt/liveness"
)

// permissive returns a monitor that accepts every run of a model.
func permissive[S any](t *testing.T, m *mbt.Model[S]) *liveness.Monitor {
	t.Helper()
	system, err := m.System(0)
	if err != nil {
		t.Fatal(err)
	}
	behaviour, err := liveness.Explore(t.Context(), system, liveness.Options{Abstraction: liveness.Abstraction{Hide: system.Hidden()}})
	if err != nil {
		t.Fatal(err)
	}
	monitor, err := behaviour.Monitor(t.Context(), "true")
	if err != nil {
		t.Fatal(err)
	}
	return monitor
}

func TestAMonitorMakesNoMustOfAShould(t *testing.T) {
	m, answer := asking()
	answer("rude").Require(advice, never)
	result := mustRun(t, m, mbt.Pass, mbt.Options{Steps: 4, Monitor: permissive(t, m)}, replying(events("rude")))
	wantText(t, result.String(), "SHOULD: advice", "the monitor does not judge")
}

// The second id is #1 if the first has expired by then, and otherwise #2. Only a later reply tells.
func TestAMonitorIsNotToldAnIDThatIsInDoubt(t *testing.T) {
	type state struct {
		Phase       int
		First, Next mbt.ID
	}
	m := mbt.New("expiry", state{})
	at := func(phase int, a mbt.Action[state]) mbt.Action[state] {
		return a.When(func(s state, _ mbt.Event) bool { return s.Phase == phase }).Do(func(s *state, _ mbt.Event) { s.Phase++ })
	}
	at(0, m.Input("go"))
	at(1, m.Output("first", mbt.Fresh("id"))).Do(func(s *state, e mbt.Event) { s.First = e.ID("id") })
	m.Hidden("expire").Optional().When(func(s state, _ mbt.Event) bool { return s.Phase == 2 }).Do(func(s *state, _ mbt.Event) { s.First = 0 })
	at(2, m.Output("next", mbt.Fresh("id"))).Do(func(s *state, e mbt.Event) { s.Next = e.ID("id") })
	at(3, m.Output("expired")).When(func(s state, _ mbt.Event) bool { return s.First == 0 })
	replies := []mbt.Event{mbt.NewEvent("first", mbt.With("id", "a")), mbt.NewEvent("next", mbt.With("id", "b")), mbt.NewEvent("expired")}
	mustRun(t, m, mbt.Pass, mbt.Options{Steps: 4, Monitor: permissive(t, m)}, replying(replies))
}
