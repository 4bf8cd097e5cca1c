package search

import (
	"math/rand/v2"

	"github.com/odds/odds/internal/num/wide"
)

// Random returns a frontier that draws a state in proportion to the probability
// of the path that found it.
func Random(seed uint64) Frontier {
	return &pathSearch{pool: &proportional{generator: newGenerator(seed)}}
}

type proportional struct {
	tree[weight]
	generator *rand.Rand
}

type weight struct{ sum wide.Float }

func (w weight) join(v weight) weight { return weight{w.sum.Add(v.sum)} }

// drawsOther draws between w and v in proportion, and reports whether v came up.
func (w weight) drawsOther(v weight, generator *rand.Rand) bool {
	return generator.Float64() < v.sum.Div(w.sum.Add(v.sum)).Float64()
}

func (l *proportional) add(c candidate) { l.insert(c, weight{c.probability}) }

func (l *proportional) take() (candidate, bool) {
	return l.remove(func(left, right weight) bool { return left.drawsOther(right, l.generator) })
}
