package liveness

import (
	"context"
	"errors"
	"fmt"

	"github.com/odds/odds/explorer"
)

// bytesPerState bounds the explorer's memory, as a multiple of the limit on states.
const bytesPerState = 2048

// A language is all that a system can do, as a deterministic automaton.
type language struct {
	*graph
	actions []string // by letter
	states  int      // of the system
	ends    bool     // some run does
}

func readSystem(ctx context.Context, system explorer.System, maxStates int) (*language, error) {
	maxBytes := int64(max(maxStates, defaultMaxStates)) * bytesPerState
	explored, err := explorer.Explore(ctx, system, explorer.Options{MaxStates: maxStates, MaxBytes: maxBytes})
	switch {
	case err != nil:
		return nil, err
	case errors.Is(explored.Stopped(), explorer.ErrStateLimit), errors.Is(explored.Stopped(), explorer.ErrByteLimit):
		return nil, fmt.Errorf("liveness needs the whole model, and %w at %d states; bound the model, or raise MaxStates (--max-states)", explored.Stopped(), explored.Len())
	case explored.Stopped() != nil:
		return nil, explored.Stopped()
	case len(explored.Refusals()) > 0:
		return nil, fmt.Errorf("liveness needs the whole model: %w", explored.Refusals()[0].Cause)
	}
	l := &language{states: explored.Len()}
	var letters numbering[string]
	letters.of(Dummy)
	g, sink := newGraph(), int32(explored.Len())
	for state := range explored.Len() {
		for e := range explored.Edges(state) {
			switch {
			case e.ActionName == "" && e.Target == state:
				l.ends = true
				g.add(dummy, sink)
			case nameOf(e.ActionName) == "":
				return nil, errors.New("the model changes state by an action that has no name; liveness needs named actions")
			default:
				g.add(letter(letters.of(e.ActionName)), int32(e.Target))
			}
		}
		if !explored.Explored(state) {
			return nil, errors.New("the model has a state with no successor; where a run ends, a state must lead to itself")
		}
		g.endRow()
	}
	g.add(dummy, sink)
	g.endRow()

	initial := make([]int32, explored.Initial())
	for i := range initial {
		initial[i] = int32(i)
	}
	// The sink is no state of the user's, so it does not count against the limit.
	s := newSubsets(&budget{ctx: ctx, job: "resolving the model's non-determinism", maxStates: maxStates + 1}, g, nil)
	l.actions = letters.keys
	l.graph, _, err = unfold(s.budget, []set{s.closure(initial...)}, s.expand)
	return l, err
}
