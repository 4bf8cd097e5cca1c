// Package explorer builds the graph of states that a System can reach.
//
// A state is a string of bytes, and two states are the same when their bytes
// are. The explorer knows nothing else about them. Probabilities are exact
// fractions throughout.
//
// [Explore] asks a [search.Frontier] which state is next, has the [System] add that
// state's edges to a [Successors], and appends them to the [Graph]. One goroutine does
// all of that. If the system is a [Forker], other goroutines expand waiting states ahead
// of time and record the result, which the first one replays. So the graph is the same
// for any number of workers.
//
// [Push] is for a chain whose graph would not fit the memory.
package explorer

import (
	"cmp"
	"context"
	"errors"
	"math"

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
	// Fork, called after Initial and between two expansions or pieces, returns a System
	// for another goroutine, which runs beside any method of this one. It gives
	// a state the same successors as this one does, in the same order and with the
	// same bytes. Only its Expand or a [Piece] is called, and not after Explore returns.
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
	// once the run has taken 10 ms, while the search takes the oldest state first
	// or is a [search.Previewer]. Every function here is called by the goroutine of Explore.
	Workers int
	// Progress, if set, is kept up to date.
	Progress *Progress
}

const mostStates, mostWorkers = math.MaxInt32 - 1, 256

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
	if options.MaxStates <= 0 || options.MaxStates > mostStates {
		options.MaxStates = mostStates
	}
	graph := newGraph()
	out := newSuccessors(graph, options)
	defer context.AfterFunc(ctx, func() { out.stopped.Store(true) })()

	if follower, ok := options.Frontier.(search.Follower); ok {
		follower.Follow(searchGraph{graph, &out.jumps})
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
