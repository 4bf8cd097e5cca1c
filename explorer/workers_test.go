package explorer_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/sys/huge"
	"github.com/odds/odds/search"
)

// A forking system takes a note in every 500th state, as the contract asks.
type forking struct {
	system
	original *forking // nil in the original itself
	forkErr  error

	noted    sync.Map
	notes    []int
	byForks  atomic.Int64
	finished atomic.Bool
}

func (f *forking) Fork() (explorer.System, error) {
	return &forking{system: f.system, original: f}, f.forkErr
}

func (f *forking) Expand(state []byte, out *explorer.Successors) error {
	n := int(binary.LittleEndian.Uint64(state))
	if f.original == nil {
		if n%500 == 0 {
			f.noted.Store(n/2000, true)
			if !slices.Contains(f.notes, n/2000) {
				f.notes = append(f.notes, n/2000)
			}
		}
		return f.system.Expand(state, out)
	}
	f.original.byForks.Add(1)
	err := f.system.Expand(state, out)
	if _, known := f.original.noted.Load(n / 2000); n%500 == 0 && !known {
		return errors.New("the original must take this note")
	}
	if f.original.finished.Load() {
		f.original.byForks.Store(-1 << 40)
	}
	return err
}

// mixed makes every kind of call, with merges, long rows and cycles.
func mixed(state int, out *explorer.Successors) {
	const states = 8000
	random := rand.New(rand.NewPCG(7, uint64(state)))
	next := func() []byte { return key((3*state + random.IntN(30)) % states) }
	if state%11 == 10 {
		out.Add(key(state), 1, 1)
		return
	}
	if state%13 == 0 {
		out.Action(fmt.Sprint("a", state%3))
	}
	edges := uint64(2 + random.IntN(3)*random.IntN(8))
	for range edges {
		if random.IntN(4) == 0 {
			out.Pay([]*big.Rat{nil, big.NewRat(int64(random.IntN(state+1)), 3)})
		}
		switch share := big.NewRat(1, int64(edges)); random.IntN(200) {
		case 0:
			out.Refuse(share, fmt.Errorf("cause %d", state%20))
		case 1:
			tiny := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), 100))
			out.AddRat(next(), tiny)
			out.AddRat(next(), share.Sub(share, tiny))
		default:
			out.Add(next(), 1, edges)
		}
	}
}

// transcript is everything that a caller can see of a run.
func transcript(t *testing.T, s *forking, options explorer.Options) (lines []string) {
	options.Absorbing = func(state []byte) bool { return binary.LittleEndian.Uint64(state)%11 == 10 }
	options.Review = func(g *explorer.Graph) error {
		lines = append(lines, fmt.Sprint("review ", g.Len(), g.Transitions(), g.Refusals()))
		return nil
	}
	g := explore(t, s, options)
	s.finished.Store(true)
	_, amounts := g.Payments(1)
	lines = append(lines, fmt.Sprint(g.Stopped(), g.Refusals(), s.notes, len(amounts)))
	for state := range g.Len() {
		line := binary.AppendVarint(nil, int64(number(g, state)))
		for edge := range g.Edges(state) {
			line = append(binary.AppendVarint(line, int64(edge.Target)), edge.ActionName...)
			for _, r := range append([]*big.Rat{edge.Probability}, edge.Rewards...) {
				line = slices.Concat(line, r.Num().Bytes(), []byte("/"), r.Denom().Bytes())
			}
		}
		lines = append(lines, string(line))
	}
	return lines
}

func TestWorkersChangeNothing(t *testing.T) {
	explorer.ForkAtOnce(t)
	enough := func(c *explorer.Checkpoint) (explorer.Due, error) {
		if c.Graph().Len() > 3000 {
			return explorer.Due{}, explorer.ErrEnough
		}
		return explorer.Due{States: c.States + 700}, nil
	}
	for budget, options := range map[string]explorer.Options{
		"none":   {},
		"states": {MaxStates: 2500},
		"bytes":  {MaxBytes: 400_000},
		"enough": {Checkpoint: enough, FirstCheckpoint: explorer.Due{States: 1}},
	} {
		for _, name := range []string{"bfs", "dfs", "pfs", "epsilon-greedy", "flow"} {
			var want []string
			for _, options.Workers = range []int{0, 1, 3} {
				options.Frontier, _ = search.New(name, search.Settings{Epsilon: 0.1})
				s := &forking{system: mixed}
				got := transcript(t, s, options)
				if options.Workers == 0 {
					want = got
				} else if !slices.Equal(got, want) {
					t.Errorf("%s, budget %s: %d workers make another graph", name, budget, options.Workers)
				}
				if byForks := s.byForks.Load(); byForks < 0 || byForks == 0 && name == "bfs" && options.Workers > 1 || byForks > 0 && options.Workers == 0 {
					t.Errorf("%s, budget %s, %d workers: forks expanded %d states", name, budget, options.Workers, byForks)
				}
			}
		}
	}
}

// The run ends before state 300 has its turn, but not before forks come to it.
func TestWorkersPreviewTheLikeliestStates(t *testing.T) {
	explorer.ForkAtOnce(t)
	// Each state has two children of unlike probability, so flow takes them in no order.
	tree := func(state int, out *explorer.Successors) {
		out.Add(key(2*state+1), 1, 3)
		out.Add(key(2*state+2), 2, 3)
		runtime.Gosched()
	}
	var want []string
	for _, workers := range []int{0, 3} {
		frontier, _ := search.New("flow", search.Settings{})
		s := &forking{system: tree}
		got := transcript(t, s, explorer.Options{Frontier: frontier, Workers: workers, MaxStates: 40_000})
		if workers == 0 {
			want = got
		} else if !slices.Equal(got, want) || s.byForks.Load() <= 0 {
			t.Errorf("forks expanded %d states; the graphs are equal: %v", s.byForks.Load(), slices.Equal(got, want))
		}
	}
}

func TestWhatHappensAheadOfItsTurnIsForgotten(t *testing.T) {
	explorer.ForkAtOnce(t)
	for name, misbehave := range map[string]func(*explorer.Successors){
		"a panic":    func(*explorer.Successors) { panic("ahead") },
		"a bad edge": func(out *explorer.Successors) { out.Add(key(0), 2, 1) },
		"a refusal":  func(out *explorer.Successors) { out.Refuse(big.NewRat(1, 1), errors.New("ahead")) },
		"a long run": func(out *explorer.Successors) {
			for !out.Stopped() {
				time.Sleep(time.Millisecond)
			}
		},
		"an endless row": func(out *explorer.Successors) {
			for i := 0; !out.Stopped(); i++ {
				out.Add(key(i), 1, 1<<40)
			}
		},
	} {
		for _, workers := range []int{1, 2} {
			graph := explore(t, &forking{system: func(state int, out *explorer.Successors) {
				if state == 300 {
					misbehave(out)
				}
				tree(state, out)
			}}, explorer.Options{Workers: workers, MaxStates: 3*299 + 1})
			if graph.Transitions() != 3*299 || len(graph.Refusals()) > 0 {
				t.Errorf("%s, %d workers: %d transitions, refusals %v", name, workers, graph.Transitions(), graph.Refusals())
			}
		}
	}
}

func TestAFailedForkIsDoneWithout(t *testing.T) {
	explorer.ForkAtOnce(t)
	s := &forking{system: tree, forkErr: errors.New("no fork")}
	if graph := explore(t, s, explorer.Options{Workers: 2, MaxStates: 3001}); graph.Len() != 3001 || s.byForks.Load() != 0 {
		t.Errorf("%d states, %d by forks", graph.Len(), s.byForks.Load())
	}
}

func TestForksAreGivenUpForTheirMemory(t *testing.T) {
	explorer.ForkAtOnce(t)
	const states = 30_001
	ctx, reserve := huge.WithReserve(t.Context())
	s, byForks := &forking{system: tree}, int64(0)
	free := func(*explorer.Checkpoint) (explorer.Due, error) {
		if !reserve.Free() {
			t.Error("the forks were not on offer")
		}
		byForks = s.byForks.Load()
		return explorer.Due{}, nil
	}
	graph, err := explorer.Explore(ctx, s, explorer.Options{Workers: 3, MaxStates: states, Checkpoint: free, FirstCheckpoint: explorer.Due{States: states / 2}})
	if err != nil || graph.Len() != states || s.byForks.Load() != byForks || reserve.Free() {
		t.Fatalf("got %v; forks expanded %d states, and then %d", err, byForks, s.byForks.Load())
	}
	for state := range states {
		if number(graph, state) != state {
			t.Fatalf("state %d is %d", state, number(graph, state))
		}
	}
}

func TestCostlyStatesUseNoMoreWorkersThanAllowed(t *testing.T) {
	explorer.ForkAtOnce(t)
	const workers = 3
	var busy, crowded atomic.Int32
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := &forking{system: func(state int, out *explorer.Successors) {
		if busy.Add(1) > workers+1 { // the original may expand a state that was handed back
			crowded.Add(1)
		}
		defer busy.Add(-1)
		time.Sleep(time.Millisecond)
		if state == 200 {
			cancel()
		}
		tree(state, out)
	}}
	graph, err := explorer.Explore(ctx, s, explorer.Options{Workers: workers})
	if err != nil || !errors.Is(graph.Stopped(), context.Canceled) || busy.Load() != 0 || crowded.Load() != 0 || s.byForks.Load() == 0 {
		t.Fatalf("got %v; %d still busy, crowded %d times, %d by forks", err, busy.Load(), crowded.Load(), s.byForks.Load())
	}
	for state := range graph.Len() {
		if number(graph, state) != state {
			t.Fatalf("state %d is %d", state, number(graph, state))
		}
	}
}

// The graph spans several pages of each table, in either order, with keys of one
// width and of several.
func TestLargeGraphsKeepEveryEdge(t *testing.T) {
	const states = 200_003
	targets := func(n int) []int { return []int{(2*n + 1) % states, (2*n + 2) % states, n / 3} }
	for _, uneven := range []bool{false, true} {
		s := &forking{system: func(state int, out *explorer.Successors) {
			for i, target := range targets(state) {
				bytes := key(target)
				if uneven && target > 70_000 {
					bytes = append(bytes, make([]byte, target%3)...)
				}
				out.Pay([]*big.Rat{big.NewRat(int64(i), 1)})
				out.Add(bytes, uint64(1+i), 6)
			}
		}}
		options := explorer.Options{Workers: 2}
		if uneven {
			options.Frontier = search.DepthFirst()
		}
		graph := explore(t, s, options)
		chain, err := graph.Chain()
		if err != nil || graph.Len() != states || len(chain.Target) != 3*states {
			t.Fatalf("%d states, %d transitions, %v", graph.Len(), graph.Transitions(), err)
		}
		paid, amounts := graph.Payments(0)
		for state := range states {
			for i, want := range targets(number(graph, state)) {
				edge := chain.RowStart[state] + i
				p, amount := chain.Fractions[chain.Prob[edge]], amounts[paid[edge]]
				if number(graph, int(chain.Target[edge])) != want || 6*p.Num().Int64() != int64(1+i)*p.Denom().Int64() || i > 0 && amount.Num().Int64() != int64(i) {
					t.Fatalf("edge %d of state %d leads to %d with %v and pays %v", i, state, chain.Target[edge], p, amount)
				}
			}
		}
	}
}

// A dividing system has one state with edges, which come in pieces. Forks must hand back every seventh.
type dividing struct {
	original *dividing // nil in the original itself
	failsAt  int
	byForks  atomic.Int64
}

var errPiece = errors.New("this piece fails")

func (d *dividing) Initial(out *explorer.Successors) error {
	out.Add(key(0), 1, 1)
	return nil
}

func (d *dividing) Fork() (explorer.System, error) { return &dividing{original: d}, nil }

func (d *dividing) Expand(state []byte, out *explorer.Successors) error {
	const pieces, each = 60, 50
	if binary.LittleEndian.Uint64(state) != 0 {
		out.Add(state, 1, 1)
		return nil
	}
	return out.Divide(d, pieces, func(system explorer.System, index int, out *explorer.Successors) error {
		for i := index * each; i < (index+1)*each; i++ {
			out.Add(key(1+i%100), 1, pieces*each)
		}
		switch forked := system != d; {
		case index == d.failsAt, forked && index%7 == 0:
			return errPiece
		case forked:
			d.byForks.Add(1)
		}
		return nil
	})
}

func TestPiecesAddUpToOneRow(t *testing.T) {
	for _, workers := range []int{0, 1, 3} {
		d := &dividing{failsAt: -1}
		g := explore(t, d, explorer.Options{Workers: workers, CheckRows: true})
		edges := slices.Collect(g.Edges(0))
		for i, edge := range edges {
			if number(g, edge.Target) != i+1 || edge.Probability.RatString() != "1/100" {
				t.Errorf("%d workers: edge %d leads to %d with %v", workers, i, number(g, edge.Target), edge.Probability)
			}
		}
		if byForks := d.byForks.Load(); len(edges) != 100 || (byForks > 0) != (workers > 1) {
			t.Errorf("%d workers: %d edges, and %d pieces by forks", workers, len(edges), byForks)
		}
		if _, err := explorer.Explore(t.Context(), &dividing{failsAt: 31}, explorer.Options{Workers: workers}); !errors.Is(err, errPiece) {
			t.Errorf("%d workers: a failed piece gave %v", workers, err)
		}
	}
}
