package explorer

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/odds/odds/search"
)

// run is the main loop: it expands the state that the frontier chooses, until none waits.
func (s *Successors) run(ctx context.Context, system System) error {
	var next alarm
	if s.options.Checkpoint == nil {
		s.options.FirstCheckpoint = Due{}
	}
	next.set(s.options.FirstCheckpoint)
	defer next.set(Due{})

	err := s.initial(system)
	ahead := newLookahead(ctx, system, s)
	s.ahead = ahead
	defer ahead.close()
	for turn := 0; err == nil && !s.abandoned && s.waiting > 0; turn++ {
		if s.options.MaxBytes > 0 || turn < 1024 || turn%64 == 0 {
			s.publish()
		}
		if ctx.Err() != nil || s.limit != nil {
			s.abandoned = true
			break
		}
		state, ok := s.options.Frontier.Pop()
		if !ok {
			break
		}
		if state < 0 || state >= s.graph.Len() || !s.graph.waits(state) {
			return fmt.Errorf("the search chose state %d, which is not waiting", state)
		}
		s.waiting--
		err = s.expand(system, state, ahead)
		if err == nil && !s.abandoned && s.waiting > 0 && next.isDue(s.graph) {
			err = s.checkpoint(&next)
		}
	}
	return err
}

func (s *Successors) initial(system System) error {
	s.begin(noState)
	if err := s.finish(system.Initial(s)); err != nil || s.abandoned {
		return err
	}
	if len(s.row) == 0 {
		return errors.New("the system has no initial state")
	}
	s.graph.initial = s.graph.Len()
	for state := range s.graph.initial {
		s.pushFrontier(state, nil)
	}
	return nil
}

func (s *Successors) expand(system System, state int, ahead *lookahead) error {
	g := s.graph
	firstEdge := g.targets.size
	tape, row := ahead.take(state)
	if row.kind >= plain && g.Len()+int(row.end-row.start) <= s.options.MaxStates && s.options.MaxBytes <= 0 && !s.options.CheckRows {
		s.begin(state)
		s.commitPlain(tape, row)
	} else if err := s.buildRow(system, state, tape, row); err != nil || s.abandoned {
		return err
	}
	// New states were numbered in the row's order.
	for edge, found := firstEdge, s.known; found < g.Len() && edge < g.targets.size; edge++ {
		if int(g.targets.at(edge)) == found {
			s.pushFrontier(found, s.chanceOf(edge, firstEdge))
			found++
		}
	}
	return nil
}

// buildRow adds the edges of a state from its recording, if it has one.
func (s *Successors) buildRow(system System, state int, tape *tape, row recordedRow) (err error) {
	s.begin(state)
	if row.kind != missing {
		s.replay(tape, row)
	} else {
		err = system.Expand(s.graph.store.key(state), s)
	}
	if err := s.finish(err); err != nil || s.abandoned {
		return err
	}
	if len(s.row) == 0 {
		return fmt.Errorf("state %d has no successor", state)
	}
	if s.options.CheckRows && !s.graph.rates {
		if err := s.checkRow(); err != nil {
			return err
		}
	}
	s.commit()
	return nil
}

// pushFrontier tells the frontier of a state that the row in hand found.
func (s *Successors) pushFrontier(state int, probability *big.Rat) {
	if store := &s.graph.store; !store.isBlank(state) {
		absorbing := s.options.Absorbing != nil && s.options.Absorbing(store.key(state))
		s.options.Frontier.Push(search.Discovery{State: state, Parent: s.source, Probability: probability, Absorbing: absorbing, Choices: !s.graph.IsChain()})
		s.waiting++
	}
}

// searchGraph shows a graph to a search.
type searchGraph struct {
	*Graph
	jumps *roughJumps
}

func (f searchGraph) Fractions() []*big.Rat {
	if f.rates {
		return roughChances()
	}
	return f.fractions.values
}

func (f searchGraph) Steps(state int) ([]int32, []uint32) {
	if f.rates {
		return f.jumps.steps(state)
	}
	start, end := f.edgeRange(state)
	return f.targets.slice(start, end), f.probs.slice(start, end)
}
