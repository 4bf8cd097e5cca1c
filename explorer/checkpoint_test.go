package explorer_test

import (
	"errors"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/search"
)

func describeAll(g *explorer.Graph) (rows []string) {
	for state := range g.Len() {
		rows = append(rows, describe(g, state))
	}
	return rows
}

func TestCheckpointsShowTheGraphOfAStoppedRun(t *testing.T) {
	ends := func(state []byte) bool { return state[0]%3 == 1 }
	thinned := system(func(state int, out *explorer.Successors) {
		if ends(key(state)) {
			out.Add(key(state), 1, 1)
		} else {
			tree(state, out)
		}
	})
	for _, name := range []string{"bfs", "dfs", "flow"} {
		options := func() explorer.Options {
			frontier, _ := search.New(name, search.Settings{})
			return explorer.Options{Frontier: frontier, Absorbing: ends, MaxStates: 60}
		}
		watched, calls := options(), 0
		watched.FirstCheckpoint.States = 10
		watched.Checkpoint = func(c *explorer.Checkpoint) (explorer.Due, error) {
			calls++
			stopped := options()
			stopped.MaxStates = c.States
			if got, want := describeAll(c.Graph()), describeAll(explore(t, thinned, stopped)); c.States != 1+9*calls || !slices.Equal(got, want) {
				t.Errorf("%s: call %d at %d states shows %q, want %q", name, calls, c.States, got, want)
			}
			if chain, err := c.Graph().Chain(); err != nil || chain.Validate() != nil {
				t.Errorf("%s: got %+v, %v", name, chain, err)
			}
			return explorer.Due{States: c.States + 9}, nil
		}
		if got, want := describeAll(explore(t, thinned, watched)), describeAll(explore(t, thinned, options())); calls != 6 || !slices.Equal(got, want) {
			t.Errorf("%s: %d checkpoints leave %q, want %q", name, calls, got, want)
		}
	}
}

func TestCheckpointEndsTheRun(t *testing.T) {
	returning := func(err error) explorer.Options {
		return explorer.Options{FirstCheckpoint: explorer.Due{Transitions: 7},
			Checkpoint: func(*explorer.Checkpoint) (explorer.Due, error) { return explorer.Due{}, err }}
	}
	if graph := explore(t, system(tree), returning(explorer.ErrEnough)); graph.Len() != 10 || !errors.Is(graph.Stopped(), explorer.ErrEnough) {
		t.Errorf("%d states, stopped by %v", graph.Len(), graph.Stopped())
	}
	failure := errors.New("failure")
	if _, err := explorer.Explore(t.Context(), system(tree), returning(failure)); !errors.Is(err, failure) {
		t.Errorf("got %v, want the checkpoint's error", err)
	}
	// The last of four rows brings the 7th transition, and completes the graph.
	complete := oneStep(func(out *explorer.Successors) {
		for i := range 4 {
			out.Add(key(i), 1, 4)
		}
	})
	if graph := explore(t, complete, returning(explorer.ErrEnough)); graph.Stopped() != nil {
		t.Errorf("a complete graph was stopped by %v", graph.Stopped())
	}
}

// The clock here is synctest's, which moves only by Sleep.
func TestPacedKeepsLooksToAFifth(t *testing.T) {
	// A transition takes 1 ms to explore.
	for _, lookPerTransition := range []time.Duration{10 * time.Microsecond, 150 * time.Microsecond, 20 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			start, before := time.Now(), time.Duration(0)
			graph := explore(t, system(func(state int, out *explorer.Successors) {
				time.Sleep(3 * time.Millisecond)
				tree(state, out)
			}), explorer.Options{MaxStates: 40_000, FirstCheckpoint: explorer.Due{States: 1}, Checkpoint: explorer.Paced(func(c *explorer.Checkpoint) error {
				cost := time.Duration(c.Transitions) * lookPerTransition
				time.Sleep(cost)
				if before > time.Since(start)/5+time.Second/4 {
					t.Errorf("%v of %v went on earlier looks", before, time.Since(start))
				}
				before += cost
				if c.States > 5000 {
					return explorer.ErrEnough
				}
				return nil
			})})
			if !errors.Is(graph.Stopped(), explorer.ErrEnough) {
				t.Errorf("at %v a transition, no look came between 5,000 and 40,000 states", lookPerTransition)
			}
		})
	}
}

func TestPacedLooksInTimeWhenStatesTurnCostly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		explore(t, system(func(state int, out *explorer.Successors) {
			if state >= 10_000 {
				time.Sleep(300 * time.Millisecond)
			}
			tree(state, out)
		}), explorer.Options{FirstCheckpoint: explorer.Due{States: 1}, Checkpoint: explorer.Paced(func(c *explorer.Checkpoint) error {
			if c.States > 30_001 {
				return explorer.ErrEnough
			}
			return nil
		})})
		if took := time.Since(start); took > 2*time.Second {
			t.Errorf("the first look came after %v", took)
		}
	})
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestBytesMatchTheHeap(t *testing.T) {
	varied := system(func(state int, out *explorer.Successors) {
		out.Pay([]*big.Rat{big.NewRat(int64(state), 7)})
		out.Add(key((2*state+1)%1_000_003), 1, uint64(state+2))
		out.Add(key((2*state+2)%1_000_003), uint64(state+1), uint64(state+2))
	})
	for _, name := range []string{"bfs", "softmax", "flow"} {
		for kind, s := range map[string]system{"plain": tree, "varied": varied} {
			frontier, _ := search.New(name, search.Settings{Temperature: 1})
			var progress explorer.Progress
			base := liveHeap()
			explore(t, s, explorer.Options{Frontier: frontier, Progress: &progress, FirstCheckpoint: explorer.Due{States: 60_000},
				Checkpoint: func(*explorer.Checkpoint) (explorer.Due, error) {
					if got, want := progress.Bytes(), liveHeap()-base; got < want-want/10 || got > want+want/10 {
						t.Errorf("%s, %s: counted %d bytes, but the heap grew by %d", name, kind, got, want)
					}
					return explorer.Due{}, explorer.ErrEnough
				}})
		}
	}
}

func TestByteLimitStopsEvenOneRow(t *testing.T) {
	const limit = 1 << 20
	for name, s := range map[string]system{
		"tree": tree,
		"row": oneStep(func(out *explorer.Successors) {
			for i := 1; !out.Stopped(); i++ {
				out.Add(key(i), 1, 1<<40)
			}
		}),
	} {
		var progress explorer.Progress
		graph := explore(t, s, explorer.Options{MaxBytes: limit, Progress: &progress})
		if !errors.Is(graph.Stopped(), explorer.ErrByteLimit) || progress.Bytes() <= limit || progress.Bytes() > 2*limit {
			t.Errorf("%s: stopped by %v at %d bytes", name, graph.Stopped(), progress.Bytes())
		}
	}
}

func TestProgressCanBeReadMeanwhile(t *testing.T) {
	var progress explorer.Progress
	seen := make(chan int)
	go func() {
		for progress.States() < 1000 {
			runtime.Gosched()
		}
		seen <- progress.Transitions()
	}()
	graph := explore(t, system(tree), explorer.Options{MaxStates: 5000, Progress: &progress})
	if transitions := <-seen; transitions < 990 || progress.States() != graph.Len() || progress.Transitions() != graph.Transitions() {
		t.Errorf("saw %d transitions, then %d states and %d transitions", transitions, progress.States(), progress.Transitions())
	}
}

// stuck always chooses the same state.
type stuck int

func (stuck) Push(search.Discovery) {}
func (s stuck) Pop() (int, bool)    { return int(s), true }

func TestAFaultySearchIsAnError(t *testing.T) {
	for _, state := range []stuck{-1, 0, 7} {
		_, err := explorer.Explore(t.Context(), system(tree), explorer.Options{Frontier: state})
		if err == nil || !strings.Contains(err.Error(), "not waiting") {
			t.Errorf("always choosing %d gives %v", state, err)
		}
	}
}

// At 1,000 states the tree leaves 1 unexplored, and the line 2^-998.
func TestHopelessTellsMuchUnexploredFromLittle(t *testing.T) {
	for _, c := range []struct {
		name   string
		system system
		want   bool
	}{
		{"an endless tree", tree, true},
		{"a line that leaks", func(state int, out *explorer.Successors) {
			if state >= 0 {
				out.Add(key(state+1), 1, 2)
				out.Add(key(-1), 1, 2)
			} else {
				out.Add(key(-1), 1, 1)
			}
		}, false},
	} {
		for _, order := range []string{"", "bfs", "flow"} {
			frontier, _ := search.New(order, search.Settings{})
			explore(t, c.system, explorer.Options{Frontier: frontier, FirstCheckpoint: explorer.Due{States: 1000},
				Checkpoint: func(at *explorer.Checkpoint) (explorer.Due, error) {
					if at.Hopeless(1e-6) != c.want || at.Hopeless(0.01) != c.want {
						t.Errorf("%s, search %q: want %v", c.name, order, c.want)
					}
					return explorer.Due{}, explorer.ErrEnough
				}})
		}
	}
}
