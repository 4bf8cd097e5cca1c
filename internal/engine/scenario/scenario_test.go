package scenario

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/label"
)

// A table lists, by state and action, equally likely successors. The actions are equally likely too. State 0 is initial.
type table [][][]byte

func (table) Initial(out *explorer.Successors) error {
	out.Add([]byte{0}, 1, 1)
	return nil
}

func (t table) Expand(state []byte, out *explorer.Successors) error {
	for i, targets := range t[state[0]] {
		out.Pay([]*big.Rat{big.NewRat(int64(i), 1)}) // so that a target can have several edges
		for _, target := range targets {
			out.Add([]byte{target}, 1, uint64(len(targets)*len(t[state[0]])))
		}
	}
	return nil
}

// randomTable ends in its last two states. Unless it is cyclic, edges lead only upwards.
func randomTable(seed uint64, states int, cyclic bool) table {
	random, t := rand.New(rand.NewPCG(seed, 0)), make(table, states)
	for state := range states - 2 {
		for range 1 + random.IntN(2) {
			targets := make([]byte, 1+random.IntN(3))
			for i := range targets {
				targets[i] = byte(state + 1 + random.IntN(states-state-1))
				if cyclic && i > 0 {
					targets[i] = byte(random.IntN(states))
				}
			}
			t[state] = append(t[state], targets)
		}
	}
	t[states-2], t[states-1] = [][]byte{{byte(states - 2)}}, [][]byte{{byte(states - 1)}}
	return t
}

func plan(t *testing.T, system explorer.System, task *Task, maxStates int) (*Graph, Plan) {
	t.Helper()
	over := func(graph *explorer.Graph) (*Graph, error) { return New(t.Context(), graph, []int{0}) }
	options := explorer.Options{MaxStates: maxStates}
	task.Steer(t.Context(), &options, over)
	graph, err := explorer.Explore(t.Context(), system, options)
	if err != nil {
		t.Fatal(err)
	}
	g, err := over(graph)
	if err != nil {
		t.Fatal(err)
	}
	p, err := task.Plan(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range p.Paths {
		state := path.Start
		for _, edge := range path.Edges {
			if edge < g.RowStart[state] || edge >= g.RowStart[state+1] {
				t.Fatalf("%v is no path", path)
			}
			state = int(g.Target[edge])
		}
	}
	return g, p
}

func everyEdge(g *Graph) Goals {
	return g.EdgeGoals(func(state int) bool { return !g.Rests(state) }, func(_, edge int) string { return strconv.Itoa(edge) })
}

func TestCoverMeetsEveryGoalWithNoSparePath(t *testing.T) {
	for seed := range uint64(200) {
		g, p := plan(t, randomTable(seed, 20, seed%2 == 0), &Task{Goals: everyEdge, Length: 1 + int(seed%7), Finish: true}, 0)
		users := make([]map[int]bool, len(g.Target))
		for i, path := range p.Paths {
			if !g.Ends.Has(g.Last(path)) {
				t.Fatalf("seed %d: a path does not end", seed)
			}
			for _, edge := range path.Edges {
				if users[edge] == nil {
					users[edge] = map[int]bool{}
				}
				users[edge][i] = true
			}
		}
		for edge := range users {
			if (len(users[edge]) > 0) != p.Goals.Is(edge) {
				t.Fatalf("seed %d: edge %d is on %d paths", seed, edge, len(users[edge]))
			}
		}
		for i, path := range p.Paths {
			if !slices.ContainsFunc(path.Edges, func(edge int) bool { return len(users[edge]) == 1 }) {
				t.Fatalf("seed %d: path %d is spare", seed, i)
			}
		}
	}
}

func TestCoverOfALadderTakesTwoPaths(t *testing.T) {
	ladder := table{{{1, 2}}, {{3}}, {{3}}, {{4}, {5}}, {{6}}, {{6}}, {{6}}}
	if _, p := plan(t, ladder, &Task{Goals: everyEdge, Length: 100}, 0); len(p.Paths) != 2 {
		t.Errorf("got %v", p.Paths)
	}
}

// runs lists the probability of every run of an acyclic table.
func (t table) runs(state byte, p *big.Rat) (all []*big.Rat) {
	if int(state) >= len(t)-2 {
		return []*big.Rat{p}
	}
	for _, targets := range t[state] {
		counts := map[byte]int64{}
		for _, target := range targets {
			counts[target]++
		}
		for target, n := range counts {
			all = append(all, t.runs(target, new(big.Rat).Mul(p, big.NewRat(n, int64(len(targets)*len(t[state])))))...)
		}
	}
	return all
}

func TestLikelyIsTheTopOfAllRunsOrSaysThatItMayNotBe(t *testing.T) {
	settledEarly := 0
	for seed := range uint64(300) {
		system, task := randomTable(seed, 14, false), &Task{Likely: 1 + int(seed%4)}
		want := system.runs(0, big.NewRat(1, 1))
		slices.SortFunc(want, func(a, b *big.Rat) int { return b.Cmp(a) })
		g, p := plan(t, system, task, int(seed%3)*5)
		if !p.Settled {
			if g.Explored.Stopped() == nil {
				t.Fatalf("seed %d: a whole graph settles nothing", seed)
			}
			continue
		}
		if g.Explored.Stopped() != nil {
			settledEarly++
		}
		if !slices.EqualFunc(p.Paths, want[:min(task.Likely, len(want))], func(path Path, want *big.Rat) bool { return g.Probability(path.Edges).Cmp(want) == 0 }) {
			t.Fatalf("seed %d: got %v, want %v", seed, p.Paths, want)
		}
	}
	if settledEarly == 0 {
		t.Error("no partial graph settled its answer")
	}
}

func TestShortestAndLikeliestDiffer(t *testing.T) {
	system := table{{{1, 1, 1, 3}}, {{2}}, {{3}}, {{3}}}
	target := func(_ context.Context, g *Graph) (*label.Set, *label.Set, error) {
		return g.Ends, label.NewSet(g.States()), nil
	}
	for likely, want := range []int{1, 3} {
		if _, p := plan(t, system, &Task{Target: target, Likely: likely}, 0); len(p.Paths[0].Edges) != want {
			t.Errorf("with Likely %d got %v", likely, p.Paths)
		}
	}
}

func TestRandomPathsFollowTheProbabilities(t *testing.T) {
	const n, want = 4000, (1.0/3 + 1) / 2
	g, p := plan(t, table{{{1, 2, 2}, {1}}, {{1}}, {{2}}}, &Task{Random: n, Seed: 1, Length: 5, Finish: true}, 0)
	ones := 0.0
	for _, path := range p.Paths {
		if state, _ := g.Explored.State(g.Last(path)); state[0] == 1 {
			ones++
		}
	}
	if len(p.Paths) != n || math.Abs(ones/n-want) > 4*math.Sqrt(want*(1-want)/n) {
		t.Errorf("%v of %d paths end in state 1", ones, len(p.Paths))
	}
}
