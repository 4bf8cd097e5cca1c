package search

import (
	"fmt"
	"math/rand/v2"
)

// EpsilonGreedy returns a frontier that chooses like [Random] with probability
// epsilon, and otherwise like [ProbabilityFirst].
func EpsilonGreedy(seed uint64, epsilon float64) (Frontier, error) {
	if !(epsilon >= 0 && epsilon <= 1) {
		return nil, fmt.Errorf("epsilon must lie between 0 and 1, not %g", epsilon)
	}
	return &pathSearch{pool: &greedy{generator: newGenerator(seed), epsilon: epsilon}}, nil
}

type greedy struct {
	tree[greedySummary]
	generator *rand.Rand
	epsilon   float64
}

type greedySummary struct {
	weight weight
	best   candidate
}

func (c greedySummary) join(d greedySummary) greedySummary {
	if d.best.before(c.best) {
		c.best = d.best
	}
	return greedySummary{c.weight.join(d.weight), c.best}
}

func (g *greedy) add(c candidate) { g.insert(c, greedySummary{weight{c.probability}, c}) }

func (g *greedy) take() (candidate, bool) {
	if g.generator.Float64() < g.epsilon {
		return g.remove(func(left, right greedySummary) bool { return left.weight.drawsOther(right.weight, g.generator) })
	}
	return g.remove(func(left, right greedySummary) bool { return right.best.before(left.best) })
}
