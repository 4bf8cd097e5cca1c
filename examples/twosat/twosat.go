// Package twosat is Papadimitriou's random walk for 2-SAT. How many flips does it
// take?
package twosat

import (
	"math/rand/v2"
	"slices"
)

// A Literal holds if its variable has this value.
type Literal struct {
	Variable int
	Value    bool
}

// A Clause holds if either literal does.
type Clause [2]Literal

// Solve changes the values until all clauses hold, which must be possible.
func Solve(clauses []Clause, values []bool) {
	for {
		broken := slices.IndexFunc(clauses, func(c Clause) bool {
			return values[c[0].Variable] != c[0].Value && values[c[1].Variable] != c[1].Value
		})
		if broken < 0 {
			return
		}
		literal := clauses[broken][rand.IntN(2)]
		values[literal.Variable] = literal.Value
	}
}

// Ring solves a ring of n variables, each of which implies the next, starting
// with the first k true. It returns the value on which they all settle.
func Ring(n, k int) bool {
	clauses, values := make([]Clause, n), make([]bool, n)
	for i := range n {
		clauses[i] = Clause{{i, false}, {(i + 1) % n, true}}
		values[i] = i < k
	}
	Solve(clauses, values)
	return values[0]
}
