package search

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/odds/odds/internal/num/wide"
)

// Softmax returns a frontier that draws a state in proportion to
// exp(p/temperature), where p is the probability of the path that found it.
func Softmax(seed uint64, temperature float64) (Frontier, error) {
	if !(temperature > 0) || math.IsInf(temperature, 0) {
		return nil, fmt.Errorf("the temperature must be positive and finite, not %g", temperature)
	}
	unit := wide.New(temperature).Mul(wide.New(exponentUnit))
	return &pathSearch{pool: &softmax{generator: newGenerator(seed), unit: unit}}, nil
}

// exponentUnit keeps p/temperature finite at the least temperature, 2^-1074.
const exponentUnit = 0x1p64

type softmax struct {
	tree[exponential]
	generator *rand.Rand
	unit      wide.Float
}

// An exponential stands for factor·exp(exponent·exponentUnit). The exponent is
// the largest in its set, so the factor lies between 1 and the size of the set.
type exponential struct{ factor, exponent float64 }

func (e exponential) join(f exponential) exponential {
	exponent := max(e.exponent, f.exponent)
	return exponential{e.factorAt(exponent) + f.factorAt(exponent), exponent}
}

func (e exponential) factorAt(exponent float64) float64 {
	if e.exponent == exponent || e.factor == 0 {
		return e.factor
	}
	return e.factor * math.Exp((e.exponent-exponent)*exponentUnit)
}

func (s *softmax) add(c candidate) { s.insert(c, exponential{1, c.probability.Div(s.unit).Float64()}) }

func (s *softmax) take() (candidate, bool) {
	return s.remove(func(left, right exponential) bool {
		exponent := max(left.exponent, right.exponent)
		l, r := left.factorAt(exponent), right.factorAt(exponent)
		return s.generator.Float64() < r/(l+r)
	})
}
