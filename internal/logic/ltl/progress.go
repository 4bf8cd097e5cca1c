package ltl

import (
	"fmt"
	"math/big"
	"slices"
)

// maxClauses limits the alternatives in one remainder.
const maxClauses = 512

var errClauses = fmt.Errorf("the path formula has more than %d alternatives open at once", maxClauses)

// A clause is a conjunction of temporal operators, in ascending order.
type clause []Formula

// A sum is a disjunction of clauses, none of which implies another. A formula
// has finitely many remainders in this form.
type sum []clause

// A progression finds what remains of formulas after one move.
type progression struct {
	*Logic
	holds func(atom int) bool
	// cost is nil if the move is unknown. What is left to the future is then
	// taken to be true if optimistic, and else false.
	cost       func(meter int) *big.Rat
	optimistic bool
	// promises makes a clause record each unbounded until that it puts off.
	promises bool
	done     map[Formula]sum
	err      error
}

func truth(b bool) sum {
	if b {
		return sum{{}}
	}
	return nil
}

func (p *progression) remainder(f Formula) Formula {
	p.done = map[Formula]sum{}
	clauses := slices.SortedFunc(slices.Values(p.progress(f)), slices.Compare)
	result := False
	for _, c := range clauses {
		all := True
		for _, member := range c {
			all = p.And(all, member)
		}
		result = p.Or(result, all)
	}
	return result
}

func (p *progression) progress(f Formula) sum {
	result, ok := p.done[f]
	if ok || p.err != nil {
		return result
	}
	switch n := p.nodes[f]; n.kind {
	case constant:
		result = truth(f == True)
	case atom, notAtom:
		result = truth(p.holds(int(n.left)) == (n.kind == atom))
	case and:
		result = p.both(p.progress(n.left), p.progress(n.right))
	case or:
		result = p.either(p.progress(n.left), p.progress(n.right))
	case until:
		result = p.both(p.progress(n.left), p.later(n))
		if p.promises && n.window == (Window{}) {
			result = p.both(result, sum{{p.intern(node{kind: promise, left: f})}})
		}
		if n.window.started() {
			result = p.either(p.progress(n.right), result)
		}
	case release:
		result = p.either(p.progress(n.left), p.later(n))
		if n.window.started() {
			result = p.both(p.progress(n.right), result)
		}
	}
	p.done[f] = result
	return result
}

func (p *progression) later(n node) sum {
	switch {
	case n.window.Meter == Steps:
		n.window = n.window.after(big.NewRat(1, 1))
	case n.window != Window{} && p.cost != nil:
		n.window = n.window.after(p.cost(n.window.Meter))
	}
	switch f := p.rebuild(n); {
	case f <= True:
		return truth(f == True)
	case p.cost == nil:
		return truth(p.optimistic)
	default:
		return sum{{f}}
	}
}

func (p *progression) either(a, b sum) sum {
	result := slices.Clone(a)
	for _, c := range b {
		result = p.with(result, c)
	}
	return result
}

func (p *progression) both(a, b sum) (result sum) {
	for _, x := range a {
		for _, y := range b {
			merged := slices.Clone(x)
			for _, f := range y {
				if !p.entails(merged, clause{f}) {
					merged = append(slices.DeleteFunc(merged, func(g Formula) bool { return p.implies(f, g) }), f)
				}
			}
			slices.Sort(merged)
			result = p.with(result, merged)
			if p.err != nil {
				return nil
			}
		}
	}
	return result
}

func (p *progression) with(s sum, c clause) sum {
	if slices.ContainsFunc(s, func(other clause) bool { return p.entails(c, other) }) {
		return s
	}
	if len(s) >= maxClauses {
		p.err = errClauses
		return s
	}
	return append(slices.DeleteFunc(s, func(other clause) bool { return p.entails(other, c) }), c)
}

func (p *progression) entails(a, b clause) bool {
	for _, wanted := range b {
		if !slices.ContainsFunc(a, func(f Formula) bool { return p.implies(f, wanted) }) {
			return false
		}
	}
	return true
}
