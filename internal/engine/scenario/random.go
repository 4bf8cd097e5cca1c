package scenario

import (
	"context"
	"math/big"
	"math/rand/v2"

	"github.com/odds/odds/internal/sys/huge"
	"github.com/odds/odds/search"
)

// A walker makes the random paths of a task. As a frontier, it has only the
// states on those paths explored; a second walker then finds the same paths in
// the graph.
type walker struct {
	*Task
	ctx     context.Context
	graph   search.Graph
	initial []int
	waiting map[int]bool
	weights []float64 // of the graph's fractions

	random *rand.Rand // of the path in hand; nil between paths
	state  int
	length int
	made   int
	steps  int
}

func (w *walker) Follow(graph search.Graph) { w.graph, w.waiting = graph, map[int]bool{} }

func (w *walker) Push(found search.Discovery) {
	w.waiting[found.State] = true
	if found.Parent < 0 {
		w.initial = append(w.initial, found.State)
	}
}

func (w *walker) Pop() (int, bool) {
	for w.random != nil || w.begin() {
		for w.step() != none {
		}
		if w.waiting[w.state] {
			delete(w.waiting, w.state)
			return w.state, true
		}
		w.random = nil
	}
	return 0, false
}

// begin starts another path, if one is due.
func (w *walker) begin() bool {
	if w.made == w.Random || w.steps > MostSteps || w.ctx.Err() != nil {
		return false
	}
	w.made++
	w.random = rand.New(rand.NewChaCha8(key(w.Seed, uint64(w.made))))
	w.state, w.length = w.initial[w.random.IntN(len(w.initial))], 0
	return true
}

func key(seed, path uint64) (key [32]byte) {
	for i := range 8 {
		key[i], key[8+i] = byte(seed>>(8*i)), byte(path>>(8*i))
	}
	return key
}

// step takes an edge and returns its place in the row, or none if the path cannot go on.
func (w *walker) step() int {
	if w.length%4096 == 4095 && w.ctx.Err() != nil {
		return none
	}
	targets, fractions := w.graph.Steps(w.state)
	if len(targets) == 0 || w.length == w.Length || w.Finish && onlyLoops(w.state, targets) {
		return none
	}
	for _, fraction := range w.graph.Fractions()[len(w.weights):] {
		weight, _ := fraction.Float64()
		w.weights = append(w.weights, weight)
	}
	total := 0.0 // 1, but for rounding
	for _, fraction := range fractions {
		total += w.weights[fraction]
	}
	chosen := 0
	for rest := w.random.Float64() * total; chosen < len(targets)-1; chosen++ {
		rest -= w.weights[fractions[chosen]]
		if rest < 0 {
			break
		}
	}
	w.state, w.length, w.steps = int(targets[chosen]), w.length+1, w.steps+1
	return chosen
}

// walk reports false if some path came to an unexplored state.
func (t *Task) walk(ctx context.Context, g *Graph) (paths []Path, settled bool) {
	w, settled := &walker{Task: t, ctx: ctx, graph: rows{g}, initial: g.Initial}, true
	for w.begin() {
		p := Path{Start: w.state}
		for source := w.state; ; source = w.state {
			chosen := w.step()
			if chosen == none || huge.AffordAppend(ctx, p.Edges) != nil {
				break
			}
			p.Edges = append(p.Edges, g.RowStart[source]+chosen)
		}
		if ctx.Err() != nil { // the path may have been cut short
			break
		}
		if !g.Known(w.state) || w.length < t.Length && !g.Explored.Explored(w.state) {
			settled = false
			continue
		}
		paths = append(paths, p)
	}
	return paths, settled
}

// rows shows a Graph to a walker.
type rows struct{ graph *Graph }

func (r rows) Len() int              { return r.graph.States() }
func (r rows) Fractions() []*big.Rat { return r.graph.Fractions }

func (r rows) Steps(state int) ([]int32, []uint32) {
	start, end := r.graph.RowStart[state], r.graph.RowStart[state+1]
	return r.graph.Target[start:end], r.graph.Prob[start:end]
}
