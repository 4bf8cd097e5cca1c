package eval

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/odds/odds/covering"
	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/b/value"
	"github.com/odds/odds/internal/factors"
)

// MostCalls is how many calls of one operation in one state are all made, under a Thinning.
const MostCalls = 1024

// A Thinning takes the calls of an operation from a covering array. A parameter is one factor of the
// array, or several if it is a set, a function or a record; see [value.Factors].
type Thinning struct {
	// Strength is how many factors are combined in every way.
	Strength int
	// Seed, with the state, decides which value each level of a factor stands for.
	Seed uint64

	arrays map[string][][]int // by the levels of the factors
}

// Thinned lists the operations of which some calls have been left out so far.
func (m *Instance) Thinned() (names []string) {
	for _, op := range m.operations {
		if op.thinned {
			names = append(names, op.Name)
		}
	}
	return names
}

// WasThinned reports whether the last call of Moves left some out.
func (m *Instance) WasThinned() bool { return m.leftOut }

func (m *Instance) isWide(op *operation) bool {
	if len(op.guard.unknowns) == 0 {
		return false
	}
	count := 0
	return !m.protect(func() bool {
		return op.guard.run(func() bool {
			count++
			return count <= MostCalls
		})
	})
}

// A picker leads a search to the solution that a row stands for, or to one near it.
type picker struct {
	symbols []*model.Symbol
	levels  map[*model.Symbol][]int // of each factor of a symbol
	row     map[*model.Symbol][]int
	random  *rand.Rand
	effort  int // how many more values it may try
}

// pick tries the element that the row names, and then others. It reports false once visit has.
func (p *picker) pick(symbol *model.Symbol, set value.Value, visit func(value.Value) bool) bool {
	const tries = 64
	levels, build := value.Factors(set)
	if slices.Contains(levels, 0) {
		return true
	}
	if _, met := p.levels[symbol]; !met {
		p.symbols, p.levels[symbol] = append(p.symbols, symbol), levels
	}
	digits := make([]int, len(levels))
	copy(digits, p.row[symbol])
	for try := 0; try < tries && p.effort > 0; try++ {
		p.effort--
		for i := range digits {
			digits[i] %= levels[i]
		}
		if v, ok := build(digits); ok && !visit(v) {
			return false
		}
		switch {
		case len(levels) == 0 || len(levels) == 1 && try+1 == levels[0]:
			return true
		case len(levels) == 1:
			digits[0]++
		default:
			i := p.random.IntN(len(digits))
			digits[i] += 1 + p.random.IntN(max(1, levels[i]-1))
		}
	}
	return true
}

// cover calls yield with a solution of the guard for each row of a covering array.
func (m *Instance) cover(op *operation, t *Thinning, state []byte, yield func() bool) bool {
	const effort = 4096
	op.thinned, m.leftOut = true, true
	hash := fnv.New64a()
	hash.Write(state)
	p := &picker{levels: map[*model.Symbol][]int{}, random: rand.New(rand.NewPCG(hash.Sum64(), t.Seed))}
	seen, goOn := map[string]bool{}, true
	found := func() bool {
		if key := string(Key(m.snapshot(op.guard.unknowns))); !seen[key] && goOn {
			seen[key] = true
			goOn = m.protect(yield)
		}
		return false
	}
	solve := func(row map[*model.Symbol][]int) {
		p.row, p.effort = row, effort
		m.protect(func() bool { return op.guard.first.run(&search{yield: found, picker: p}) })
	}
	solve(nil) // which meets the factors
	for _, row := range p.rows(t) {
		solve(row)
	}
	if len(seen) == 0 { // the guard is too tight to be met by picking, and yet the operation is enabled
		m.protect(func() bool { return op.guard.run(func() bool { return found() || len(seen) < MostCalls && goOn }) })
	}
	return goOn
}

// rows adds to the array the two extremes of each parameter with several factors, such as the empty set and the full one.
func (p *picker) rows(t *Thinning) (rows []map[*model.Symbol][]int) {
	var levels []int
	for _, symbol := range p.symbols {
		levels = append(levels, p.levels[symbol]...)
	}
	shifts := each(levels, p.random.IntN)
	array := t.array(levels)
	split := func(flat []int) map[*model.Symbol][]int {
		row, i := map[*model.Symbol][]int{}, 0
		for _, symbol := range p.symbols {
			for range p.levels[symbol] {
				row[symbol] = append(row[symbol], flat[i]+shifts[i])
				i++
			}
		}
		return row
	}
	rows = each(array, split)
	for i, symbol := range p.symbols {
		if own := p.levels[symbol]; len(own) > 1 {
			least, most := split(array[2*i%len(array)]), split(array[(2*i+1)%len(array)])
			least[symbol], most[symbol] = nil, each(own, func(count int) int { return count - 1 })
			rows = append(rows, least, most)
		}
	}
	return rows
}

func (t *Thinning) array(levels []int) [][]int {
	if len(levels) == 0 {
		return [][]int{nil}
	}
	if t.arrays == nil {
		t.arrays = map[string][][]int{}
	}
	return cached(t.arrays, fmt.Sprint(levels), func(string) [][]int {
		const work = 20_000_000 // about 20 ms
		array, err := covering.Generate(context.Background(), factors.Model(levels), covering.Options{Strength: t.Strength, Work: work})
		if err != nil {
			value.Fail(value.TooLarge, "the parameters cannot be combined: %v", err)
		}
		return array.Rows
	})
}
