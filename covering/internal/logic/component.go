package logic

import "slices"

// A component is a set of columns that constraints link, with its solver.
type component struct {
	columns  []int
	formulas []Formula
	choices  map[int][]literal // by column and value
	sat
}

func (c *component) encode(sizes []int, work *int64) {
	c.sat, c.choices = sat{work: work}, map[int][]literal{}
	for _, column := range c.columns {
		choices := make([]literal, sizes[column])
		var earlier literal // true if some earlier value is chosen
		for v := range choices {
			choices[v] = c.newLiteral()
			if v == 0 {
				earlier = choices[0]
				continue
			}
			c.add(earlier.not(), choices[v].not())
			if v+1 < len(choices) {
				next := c.newLiteral()
				c.add(earlier.not(), next)
				c.add(choices[v].not(), next)
				earlier = next
			}
		}
		c.add(slices.Clone(choices)...)
		c.choices[column] = choices
	}
	for _, f := range c.formulas {
		c.add(c.clause(f, nil)...)
	}
}

// clause appends literals, each of which implies f. Once every column has a
// value, propagation alone makes them all false if f is.
func (c *component) clause(f Formula, clause []literal) []literal {
	switch {
	case f.kind == or:
		for _, term := range f.terms {
			clause = c.clause(term, clause)
		}
		return clause
	case f.kind == atom && !f.negated:
		for _, v := range f.values {
			clause = append(clause, c.choices[f.column][v])
		}
		return clause
	case f.kind == atom && len(f.values) == 1:
		return append(clause, c.choices[f.column][f.values[0]].not())
	}
	gate := c.newLiteral()
	for _, v := range f.values {
		c.add(gate.not(), c.choices[f.column][v].not())
	}
	for _, term := range f.terms {
		c.add(c.clause(term, []literal{gate.not()})...)
	}
	return append(clause, gate)
}

// solve looks for values that agree with fixed, trying those of row first, and
// writes them to row. It fails once stop says so.
func (c *component) solve(fixed, row []int, stop func() bool) bool {
	defer c.backtrack(0)
	// Steps below n assume the fixed cells; the next n decide the other columns.
	n := len(c.columns)
	*c.work += int64(10 * n)
	for step := 0; !c.refuted; {
		if conflict := c.propagate(); conflict != nil {
			c.refuted = len(c.marks) == 0
			if c.refuted || stop() {
				return false
			}
			c.learn(conflict)
			step = 0
			continue
		}
		if step == 2*n {
			for _, column := range c.columns {
				row[column] = slices.IndexFunc(c.choices[column], func(l literal) bool { return c.isTrue[l] })
			}
			return true
		}
		column := c.columns[step%n]
		step++
		v := fixed[column]
		if step <= n && v == Any {
			continue
		}
		choices := c.choices[column]
		if step > n {
			for v = row[column]; c.isTrue[choices[v].not()]; {
				v = (v + 1) % len(choices)
			}
		}
		if c.isTrue[choices[v].not()] {
			return false
		}
		if !c.isTrue[choices[v]] {
			c.decide(choices[v])
		}
	}
	return false
}
