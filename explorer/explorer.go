// Package explorer builds the graph of states that a System can reach.
//
// A state is a string of bytes, and two states are the same when their bytes
// are. The explorer knows nothing else about them. Probabilities are exact
// fractions throughout.
package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/odds/odds/search"
)

// A System is a probabilistic transition system. An error from either method
// ends the exploration; for a failure that concerns only some paths, see
// [Successors.Refuse].
type System interface {
	// Initial adds each initial state with probability 1/1.
	Initial(out *Successors) error
	// Expand adds the successors of a state; an absorbing state adds itself.
	// It must not change state, whose bytes stay valid after the call.
	Expand(state []byte, out *Successors) error
}

// A Forker is a System whose states can be expanded on several cores.
//
// Forks expand states ahead of their turn, and some of those turns never come.
// So a fork must leave no trace. Where it would record something that the
// original has not yet recorded, such as a note, its Expand returns an error.
// Any error will do: the row is dropped with it, and the original expands that
// state again if its turn comes. The same happens once Successors.Stopped
// reports true, after which the fork must be fit for its next Expand.
type Forker interface {
	System
	// Fork, called after Initial and between two expansions, returns a System
	// for another goroutine, which runs beside any method of this one. It gives
	// a state the same successors as this one does, in the same order and with
	// the same bytes. Only its Expand is called, and not after Explore returns.
	// If Fork fails, the run goes on without further forks.
	Fork() (System, error)
}

// Options steer an exploration. The zero value explores everything, breadth first.
type Options struct {
	// Frontier chooses the order. It must be unused.
	Frontier search.Frontier
	// MaxStates, if positive, ends the run rather than store more states.
	MaxStates int
	// MaxBytes, if positive, ends the run once Progress.Bytes would be more. A
	// table that doubles can take it past the limit by that table's size.
	MaxBytes int64
	// Absorbing, if set, recognises states that only lead to themselves. When a
	// run ends early, those still waiting get their self-loop all the same.
	Absorbing func(state []byte) bool
	// CheckRows makes it an error for an action's probabilities not to sum to 1.
	CheckRows bool
	// Review, if set, is called after the 1st, 2nd, 4th... refusal, and ends the
	// run if it returns an error. Its graph is valid only during the call. There
	// the mass not yet added to the row in hand leads to an unexplored state.
	Review func(*Graph) error
	// Checkpoint, if set, is called when FirstCheckpoint is due and some state
	// that may not absorb still waits, and says when it is due again. It ends the
	// run by returning ErrEnough, or fails it with any other error. See [Paced].
	Checkpoint      func(*Checkpoint) (Due, error)
	FirstCheckpoint Due
	// Workers, if positive and the system is a Forker, is how many goroutines may
	// expand states at once. The graph is the same for any number. They are used
	// once the run has taken 10 ms, for as long as the search takes the oldest
	// state first. Every function here is called by the goroutine of Explore.
	Workers int
	// Progress, if set, is kept up to date.
	Progress *Progress
}

// ErrStateLimit is the cause of a stop at Options.MaxStates.
var ErrStateLimit = errors.New("the limit on states was reached")

// ErrByteLimit is the cause of a stop at Options.MaxBytes.
var ErrByteLimit = errors.New("the limit on memory was reached")

// Explore builds the graph of system. When a limit, ErrEnough or the context ends
// the run, it returns the graph so far and no error; see [Graph.Stopped].
func Explore(ctx context.Context, system System, options Options) (*Graph, error) {
	if options.Frontier == nil {
		options.Frontier = search.BreadthFirst()
	}
	if options.MaxStates <= 0 || options.MaxStates >= math.MaxInt32 {
		options.MaxStates = math.MaxInt32 - 1
	}
	graph := newGraph()
	out := newSuccessors(graph, options)
	defer context.AfterFunc(ctx, func() { out.stopped.Store(true) })()

	if follower, ok := options.Frontier.(search.Follower); ok {
		follower.Follow(followed{graph})
	}
	if err := out.run(ctx, system); err != nil {
		return nil, err
	}
	if out.abandoned {
		graph.stopped = cmp.Or(out.limit, context.Cause(ctx))
		if options.Absorbing != nil {
			graph.closeAbsorbing(options.Absorbing)
		}
	}
	out.publish()
	graph.freeze(options.Workers)
	return graph, nil
}

func (s *Successors) run(ctx context.Context, system System) error {
	var next alarm
	if s.options.Checkpoint == nil {
		s.options.FirstCheckpoint = Due{}
	}
	next.set(s.options.FirstCheckpoint)
	defer next.set(Due{})

	err := s.initial(system)
	ahead := newLookahead(ctx, system, s)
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
		if err == nil && !s.abandoned && s.waiting > 0 && next.ringing(s.graph) {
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
		s.announce(state, nil)
	}
	return nil
}

func (s *Successors) expand(system System, state int, ahead *lookahead) error {
	g := s.graph
	firstEdge := g.targets.size
	tape, row := ahead.take(state)
	if row.kind >= plain && g.Len()+int(row.end-row.start) <= s.options.MaxStates && s.options.MaxBytes <= 0 && !s.options.CheckRows {
		s.source, s.known = state, g.Len()
		s.commitPlain(tape, row)
	} else if err := s.buildRow(system, state, tape, row); err != nil || s.abandoned {
		return err
	}
	// New states were numbered in the row's order.
	for edge, found := firstEdge, s.known; found < g.Len() && edge < g.targets.size; edge++ {
		if int(g.targets.at(edge)) == found {
			s.announce(found, g.fractions.values[g.weights.at(edge)])
			found++
		}
	}
	return nil
}

// buildRow adds the edges of a state from its recording, if it has one.
func (s *Successors) buildRow(system System, state int, tape *tape, row span) (err error) {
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
	if s.options.CheckRows {
		if err := s.checkRow(); err != nil {
			return err
		}
	}
	s.commit()
	return nil
}

// announce tells the frontier of a state that the row in hand found.
func (s *Successors) announce(state int, probability *big.Rat) {
	if store := &s.graph.store; !store.isBlank(state) {
		absorbing := s.options.Absorbing != nil && s.options.Absorbing(store.key(state))
		s.options.Frontier.Push(search.Discovery{State: state, Parent: s.source, Probability: probability, Absorbing: absorbing})
		s.waiting++
	}
}

// followed shows a graph to a search.
type followed struct{ *Graph }

func (f followed) Fractions() []*big.Rat { return f.fractions.values }

func (f followed) Steps(state int) ([]int32, []uint32) {
	start, end := f.edgeRange(state)
	return f.targets.slice(start, end), f.weights.slice(start, end)
}

func (g *Graph) closeAbsorbing(absorbing func([]byte) bool) {
	for state := range g.Len() {
		if g.waits(state) && absorbing(g.store.key(state)) {
			g.addEdge(edgeKey{target: int32(state)}, g.fractions.indexSmall(1, 1))
			g.endRow(state)
		}
	}
}
