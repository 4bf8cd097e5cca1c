package liveness

import (
	"math"
	"slices"

	"github.com/odds/odds/internal/logic/ltl"
)

// A product runs an automaton of the behaviour beside the tableau of a formula.
type product struct {
	*graph
	pairs       []pair
	postponed   []uint64 // by edge
	parts       components
	accepting   []bool // by component: some run that stays there satisfies the formula
	satisfiable []bool // by state: some run from there does
}

type pair struct {
	state int32
	rest  ltl.Formula
}

func (p *property) product(b *budget, behaviour *graph, f ltl.Formula) (*product, error) {
	tableau, x := ltl.NewTableau(p.logic), &product{}
	var err error
	x.graph, x.pairs, err = unfold(b, []pair{{0, f}}, func(from pair, add func(letter, pair)) error {
		for _, e := range behaviour.row(from.state) {
			branches, err := tableau.Branches(from.rest, p.atomOf[e.letter])
			if err != nil {
				return err
			}
			for _, branch := range branches {
				add(e.letter, pair{e.to, branch.Rest})
				x.postponed = append(x.postponed, branch.Postponed)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	x.parts = x.components()
	x.accepting = make([]bool, x.parts.count)
	neverKept := slices.Repeat([]uint64{math.MaxUint64}, x.parts.count)
	for state, part := range x.parts.of {
		for i := x.starts[state]; i < x.starts[state+1]; i++ {
			if x.parts.of[x.edges[i].to] == part {
				neverKept[part] &= x.postponed[i]
				x.accepting[part] = neverKept[part] == 0
			}
		}
	}
	x.satisfiable = x.parts.reaching(x.accepts)
	return x, nil
}

func (x *product) accepts(state int32) bool { return x.accepting[x.parts.of[state]] }

// viable returns the edges after which the formula can still be satisfied. Its
// paths are the prefixes of the safety approximation.
func (x *product) viable() *graph {
	return x.filter(func(_ int32, e edge) bool { return x.satisfiable[e.to] })
}

// lasso returns a run that satisfies the formula, which must have one.
func (x *product) lasso() (stem, loop []letter) {
	path, entry := x.shortest(0, x.accepts)
	stem = x.word(path)
	part := x.parts.of[entry]
	inside := x.filter(func(source int32, e edge) bool { return x.parts.of[source] == part && x.parts.of[e.to] == part })
	at := entry
	for owed := uint64(math.MaxUint64); owed != 0; {
		paying := 0
		path, _ = inside.shortest(at, func(state int32) bool {
			for paying = x.starts[state]; paying < x.starts[state+1]; paying++ {
				if x.parts.of[x.edges[paying].to] == part && owed&^x.postponed[paying] != 0 {
					return true
				}
			}
			return false
		})
		loop = append(append(loop, inside.word(path)...), x.edges[paying].letter)
		at, owed = x.edges[paying].to, owed&x.postponed[paying]
	}
	path, _ = inside.shortest(at, func(state int32) bool { return state == entry })
	return tighten(stem, append(loop, inside.word(path)...))
}

// tighten returns the shortest way to write the same infinite word.
func tighten(stem, loop []letter) (_, _ []letter) {
	for period := 1; period < len(loop); period++ {
		if len(loop)%period == 0 && slices.Equal(loop[period:], loop[:len(loop)-period]) {
			loop = loop[:period]
		}
	}
	word, start := slices.Concat(stem, loop), len(stem)
	for start > 0 && word[start-1] == word[start-1+len(loop)] {
		start--
	}
	return word[:start], word[start : start+len(loop)]
}

// doomedPrefix returns a shortest prefix of the behaviour that no run satisfying
// the formula has, if there is one.
func (x *product) doomedPrefix(b *budget, behaviour *graph) (prefix []letter, found bool, err error) {
	if !x.satisfiable[0] {
		return nil, true, nil
	}
	s := newSubsets(b, x.viable(), nil)
	var (
		last  set
		fatal letter
		row   []edge
	)
	g, sets, err := unfold(b, []set{s.closure(0)}, func(from set, add func(letter, set)) error {
		if found {
			return nil
		}
		row = row[:0]
		err := s.expand(from, func(l letter, to set) {
			row = append(row, edge{letter: l})
			add(l, to)
		})
		// The behaviour is deterministic, so all the members share its state.
		fatal, found = missing(behaviour.row(x.pairs[from.first()].state), row)
		last = from
		return err
	})
	if err != nil || !found {
		return nil, false, err
	}
	path, _ := g.shortest(0, func(state int32) bool { return sets[state] == last })
	return append(g.word(path), fatal), true, nil
}
