package explorer

import (
	"math/rand/v2"

	"github.com/odds/odds/internal/num/wide"
)

// Hopeless reports whether the probability of coming to an unexplored state of a
// Markov chain is all but surely above bound, so that solving now would be
// wasted. It takes linear time at most, and the same run gets the same reply.
//
// Beside the search's estimate it uses random walks, which see through a chain
// that mixes slowly. Those mislead in about one call of 1,000 at most.
func (c *Checkpoint) Hopeless(bound float64) bool {
	if !c.out.graph.rates && c.walksExceed(bound) {
		return true
	}
	lower, _ := c.Unexplored()
	return lower > bound
}

func (c *Checkpoint) walksExceed(bound float64) bool {
	g := c.out.graph
	w := walker{
		graph: g, absorbing: c.out.options.Absorbing, budget: 2 * c.Transitions,
		generator: rand.New(rand.NewPCG(uint64(c.States), uint64(c.Transitions))),
	}
	for _, fraction := range wide.AppendRats(nil, g.fractions.values) {
		w.fractions = append(w.fractions, fraction.Float64())
	}
	// Wald's test of bound against many times that. Were bound right, the ratio
	// would ever reach 1,000 with probability 1/1,000 at most.
	rival := min(0.5, 2000*bound)
	if !(rival > bound) {
		return false
	}
	for ratio := 1.0; w.budget > 0 && ratio > 1e-3; {
		if !w.leaves() {
			ratio *= (1 - rival) / (1 - bound)
			continue
		}
		ratio *= rival / bound
		if ratio >= 1000 {
			return true
		}
	}
	return false
}

type walker struct {
	graph     *Graph
	absorbing func([]byte) bool
	fractions []float64
	generator *rand.Rand
	budget    int // edges that it may still look at
}

// leaves walks from an initial state, and reports whether it came to an
// unexplored one before it was absorbed or out of budget.
func (w *walker) leaves() bool {
	g := w.graph
	for state := w.generator.IntN(g.initial); w.budget > 0; {
		w.budget--
		edge, end := g.edgeRange(state)
		if edge == end {
			return w.absorbing == nil || g.store.isBlank(state) || !w.absorbing(g.store.key(state))
		}
		if edge+1 == end && int(g.targets.at(edge)) == state {
			break
		}
		for rest := w.generator.Float64(); edge+1 < end; edge++ {
			rest -= w.fractions[g.probs.at(edge)]
			if rest < 0 {
				break
			}
			w.budget--
		}
		state = int(g.targets.at(edge))
	}
	return false
}
