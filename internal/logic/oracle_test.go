package logic_test

import (
	"math/big"
	"slices"
)

// This is a slow and plain evaluator in fractions, which shares neither code nor
// method with the checker. It handles temporal operators by splitting states, one
// operator at a time, after Courcoubetis and Yannakakis.

type plainEdge struct {
	to    int
	prob  *big.Rat
	cost  int64 // the reward "cost", with that of the state; never negative
	delta int64 // the edge's part of the reward "gain"
}

type plainChain [][]plainEdge

func rat(n int64) *big.Rat         { return big.NewRat(n, 1) }
func plus(a, b *big.Rat) *big.Rat  { return new(big.Rat).Add(a, b) }
func times(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func over(a, b *big.Rat) *big.Rat  { return new(big.Rat).Quo(a, b) }
func not1(a *big.Rat) *big.Rat     { return new(big.Rat).Sub(rat(1), a) }

func fill[T any](n int, f func(int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

func indicator(b bool) *big.Rat {
	if b {
		return rat(1)
	}
	return rat(0)
}

func (c plainChain) average(x []*big.Rat) []*big.Rat {
	return fill(len(c), func(s int) *big.Rat {
		sum := rat(0)
		for _, e := range c[s] {
			sum = plus(sum, times(e.prob, x[e.to]))
		}
		return sum
	})
}

// canReach says which states have a path to goal through stay.
func (c plainChain) canReach(stay, goal []bool) []bool {
	can := slices.Clone(goal)
	for changed := true; changed; {
		changed = false
		for s := range c {
			if !can[s] && stay[s] && slices.ContainsFunc(c[s], func(e plainEdge) bool { return can[e.to] }) {
				can[s], changed = true, true
			}
		}
	}
	return can
}

// gauss solves a consistent system, whose last column is the right-hand side,
// with 0 for the unknowns that are free.
func gauss(rows [][]*big.Rat) []*big.Rat {
	n := len(rows[0]) - 1
	pivots := fill(n, func(int) int { return -1 })
	rank := 0
	for column := range n {
		at := slices.IndexFunc(rows[rank:], func(row []*big.Rat) bool { return row[column].Sign() != 0 })
		if at < 0 {
			continue
		}
		rows[rank], rows[rank+at] = rows[rank+at], rows[rank]
		for i, row := range rows {
			if i == rank || row[column].Sign() == 0 {
				continue
			}
			factor := over(row[column], rows[rank][column])
			for j, x := range rows[rank] {
				if x.Sign() != 0 {
					row[j] = new(big.Rat).Sub(row[j], times(factor, x))
				}
			}
		}
		pivots[column] = rank
		rank++
	}
	return fill(n, func(column int) *big.Rat {
		if pivots[column] < 0 {
			return rat(0)
		}
		return over(rows[pivots[column]][n], rows[pivots[column]][column])
	})
}

// equation returns row s of I - P, or of I, at an offset in a row of a given width.
func (c plainChain) equation(s int, moves bool, offset, width int) []*big.Rat {
	row := fill(width, func(j int) *big.Rat { return indicator(j == offset+s) })
	for _, e := range c[s] {
		if moves {
			row[offset+e.to] = new(big.Rat).Sub(row[offset+e.to], e.prob)
		}
	}
	return row
}

// solve finds x = b + Px where moves holds, and x = b elsewhere.
func (c plainChain) solve(moves func(int) bool, b func(int) *big.Rat) []*big.Rat {
	return gauss(fill(len(c), func(s int) []*big.Rat { return append(c.equation(s, moves(s), 0, len(c)), b(s)) }))
}

func (c plainChain) until(stay, goal []bool) []*big.Rat {
	can := c.canReach(stay, goal)
	return c.solve(func(s int) bool { return can[s] && !goal[s] }, func(s int) *big.Rat { return indicator(goal[s]) })
}

// longRun solves g = Pg and g + h = r + Ph, which fix g.
func (c plainChain) longRun(r []*big.Rat) []*big.Rat {
	n := len(c)
	var rows [][]*big.Rat
	for s := range c {
		second := append(c.equation(s, true, n, 2*n), r[s])
		second[s] = rat(1)
		rows = append(rows, append(c.equation(s, true, 0, 2*n), rat(0)), second)
	}
	return gauss(rows)[:n]
}

// A refinement is a chain whose states also tell the truth of some path formulas.
type refinement struct {
	chain  plainChain
	origin []int
	weight []*big.Rat // the chance of starting here, from the origin
	facts  [][]bool   // by formula, then by state
}

func newRefinement(c plainChain) *refinement {
	return &refinement{c, fill(len(c), func(s int) int { return s }), fill(len(c), func(int) *big.Rat { return rat(1) }), nil}
}

func (r *refinement) fact(holds func(s int) bool) int {
	r.facts = append(r.facts, fill(len(r.chain), holds))
	return len(r.facts) - 1
}

// split adds a fact that has probability p[s], and that follows from a
// transition and from its own truth after it.
func (r *refinement) split(p []*big.Rat, follows func(s int, e plainEdge, after bool) bool) int {
	type half struct {
		state int
		truth bool
	}
	chance := func(h half) *big.Rat {
		if h.truth {
			return p[h.state]
		}
		return not1(p[h.state])
	}
	var halves []half
	for s := range r.chain {
		for _, h := range []half{{s, false}, {s, true}} {
			if chance(h).Sign() > 0 {
				halves = append(halves, h)
			}
		}
	}
	next := refinement{chain: make(plainChain, len(halves)), facts: make([][]bool, len(r.facts))}
	for i, h := range halves {
		next.origin, next.weight = append(next.origin, r.origin[h.state]), append(next.weight, times(r.weight[h.state], chance(h)))
		for f := range r.facts {
			next.facts[f] = append(next.facts[f], r.facts[f][h.state])
		}
		for _, e := range r.chain[h.state] {
			for j, to := range halves {
				if to.state == e.to && follows(h.state, e, to.truth) == h.truth {
					next.chain[i] = append(next.chain[i], plainEdge{j, over(times(e.prob, chance(to)), chance(h)), e.cost, e.delta})
				}
			}
		}
	}
	*r = next
	return r.fact(func(s int) bool { return halves[s].truth })
}

// A plainWindow is a range of integers. A last of -1 is no limit.
type plainWindow struct {
	first, last int64
	cost        bool
}

// until adds the fact a U b, from the facts for every smaller window.
func (r *refinement) until(a, b int, w plainWindow, known map[plainWindow]int) int {
	if f, ok := known[w]; ok {
		return f
	}
	price := func(e plainEdge) int64 {
		switch {
		case w.first == 0 && w.last < 0:
			return 0
		case w.cost:
			return e.cost
		}
		return 1
	}
	smaller := map[int64]int{}
	for _, edges := range slices.Clone(r.chain) {
		for _, e := range edges {
			if c := price(e); c > 0 && w.last < 0 {
				smaller[c] = r.until(a, b, plainWindow{max(0, w.first-c), -1, w.cost}, known)
			} else if c > 0 && c <= w.last {
				smaller[c] = r.until(a, b, plainWindow{max(0, w.first-c), w.last - c, w.cost}, known)
			}
		}
	}
	follows := func(s int, e plainEdge, after bool) bool {
		if f, ok := smaller[price(e)]; price(e) > 0 {
			after = ok && r.facts[f][e.to]
		}
		return w.first == 0 && r.facts[b][s] || r.facts[a][s] && after
	}
	// Each edge succeeds, fails or passes the question on.
	n := len(r.chain)
	question := append(make(plainChain, n), []plainEdge{{to: n, prob: rat(1)}}, []plainEdge{{to: n + 1, prob: rat(1)}})
	for s, edges := range r.chain {
		for _, e := range edges {
			if follows(s, e, false) {
				e.to = n
			} else if !follows(s, e, true) {
				e.to = n + 1
			}
			question[s] = append(question[s], e)
		}
	}
	known[w] = r.split(question.until(fill(n+2, func(int) bool { return true }), fill(n+2, func(s int) bool { return s == n })), follows)
	return known[w]
}

func (r *refinement) probability(fact, states int) []*big.Rat {
	p := fill(states, func(int) *big.Rat { return rat(0) })
	for s, holds := range r.facts[fact] {
		if holds {
			p[r.origin[s]] = plus(p[r.origin[s]], r.weight[s])
		}
	}
	return p
}
