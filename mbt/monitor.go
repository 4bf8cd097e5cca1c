package mbt

import (
	"errors"
	"fmt"
	"slices"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/liveness"
)

// A Monitor judges a run by its inputs and outputs. Package liveness has one. If it has
// a method Notes() []string, those are added to the result's.
type Monitor interface {
	// Reset begins another run.
	Reset()
	// Observe takes the next event, as [Event.String] writes it. An error fails the test.
	// An [ID] is left out while hidden actions leave its number in doubt.
	Observe(event string) error
}

// notifyMonitor shows the monitor the last step, as far as every candidate agrees on it.
func (s *session) notifyMonitor() {
	if s.run.Monitor == nil || len(s.steps) == 0 || s.justSilent() || s.unmonitored {
		return
	}
	last := s.steps[len(s.steps)-1].Event
	last.Params = slices.DeleteFunc(slices.Clone(last.Params), func(arg Arg) bool {
		disagrees := func(e *edge) bool { return e.Event.Action == last.Action && !slices.Contains(e.Event.Params, arg) }
		return s.partial && event.KindOf(arg.Value) == event.IDValue || slices.ContainsFunc(s.recent, disagrees)
	})
	switch err := s.run.Monitor.Observe(last.String()); {
	case errors.Is(err, liveness.ErrLeftOut):
		s.stopMonitoring("an input had a combination of values that the monitor's model lacks")
	case errors.Is(err, liveness.ErrUnknownParameter):
		s.giveUp(fmt.Errorf("the monitor cannot judge %w", err))
	case err != nil:
		s.fail(ruleMonitor, err.Error())
	}
}

func (s *session) stopMonitoring(cause string) {
	s.unmonitored = true
	if s.run.Monitor != nil {
		s.run.note(cause + "; the monitor does not judge the rest of such a test")
	}
}
