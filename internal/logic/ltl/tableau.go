package ltl

import (
	"fmt"
	"math/big"
)

const (
	maxPromises = 64
	maxBranches = 1 << 18
)

var (
	errPromises = fmt.Errorf("the formula waits for more than %d different things", maxPromises)
	errBranches = fmt.Errorf("the automaton of the formula has more than %d transitions; check its parts one by one", maxBranches)
	errNodes    = fmt.Errorf("the formula has more than %d different remainders", maxNodes)
)

// A Tableau is a generalised Büchi automaton over words in which at most one
// atom holds at a time, built as it is read. Its
// states are formulas, whose only windows must be those of X. A word
// satisfies a formula just when it has a path from there on which no bit of
// Postponed stays set for ever.
type Tableau struct {
	logic *Logic
	bits  map[Formula]uint64 // by promise
	known map[reading][]Branch
	total int // of the branches in known
}

// A Branch is one way to go on after a letter.
type Branch struct {
	Rest      Formula
	Postponed uint64 // a bit for each until whose goal is put off
}

type reading struct {
	formula Formula
	atom    int
}

// NewTableau returns a Tableau for the formulas of l.
func NewTableau(l *Logic) *Tableau {
	return &Tableau{logic: l, bits: map[Formula]uint64{}, known: map[reading][]Branch{}}
}

// Branches returns the ways to satisfy f that begin with a letter in which only
// one atom holds, or none if atom is negative.
func (t *Tableau) Branches(f Formula, atom int) ([]Branch, error) {
	branches, ok := t.known[reading{f, atom}]
	if ok {
		return branches, nil
	}
	p := progression{
		Logic: t.logic, promises: true, done: map[Formula]sum{},
		holds: func(other int) bool { return other == atom },
		cost:  func(int) *big.Rat { return new(big.Rat) },
	}
	for _, c := range p.progress(f) {
		branch := Branch{Rest: True}
		for _, member := range c {
			if p.nodes[member].kind != promise {
				branch.Rest = p.And(branch.Rest, member)
				continue
			}
			if t.bits[member] == 0 {
				if len(t.bits) == maxPromises {
					return nil, errPromises
				}
				t.bits[member] = 1 << len(t.bits)
			}
			branch.Postponed |= t.bits[member]
		}
		branches = append(branches, branch)
	}
	t.total += len(branches)
	switch {
	case p.err != nil:
		return nil, p.err
	case t.total > maxBranches:
		return nil, errBranches
	case len(p.nodes) > maxNodes:
		return nil, errNodes
	}
	t.known[reading{f, atom}] = branches
	return branches, nil
}
