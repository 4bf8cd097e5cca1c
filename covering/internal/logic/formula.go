// Package logic decides which rows a model's constraints allow. A constraint is a [Formula],
// and a [Solver] completes partial rows with a small SAT solver.
package logic

import "slices"

// Any marks a cell that has no value yet.
const Any = -1

// Blank returns a row of n cells that have no value.
func Blank(n int) []int { return slices.Repeat([]int{Any}, n) }

type kind uint8

const (
	atom kind = iota
	and
	or
)

// A Formula is a condition on a row, in negation normal form.
type Formula struct {
	kind    kind
	column  int
	values  []int // an atom's, ascending
	negated bool  // the atom holds for all other values
	terms   []Formula
}

// In holds if the column has one of the values, which must ascend.
func In(column int, values ...int) Formula { return Formula{column: column, values: values} }

// Where holds if the column has one of its size values that pass the test.
func Where(column, size int, test func(value int) bool) Formula {
	f := In(column)
	for v := range size {
		if test(v) {
			f.values = append(f.values, v)
		}
	}
	return f
}

// And holds if every term does.
func And(terms ...Formula) Formula { return join(and, terms) }

// Or holds if some term does.
func Or(terms ...Formula) Formula { return join(or, terms) }

func join(k kind, terms []Formula) Formula {
	if len(terms) == 1 {
		return terms[0]
	}
	f := Formula{kind: k}
	for _, term := range terms {
		if term.kind == k {
			f.terms = append(f.terms, term.terms...)
		} else {
			f.terms = append(f.terms, term)
		}
	}
	return f
}

// Not holds if f does not.
func Not(f Formula) Formula {
	if f.kind == atom {
		f.negated = !f.negated
		return f
	}
	terms := make([]Formula, len(f.terms))
	for i, term := range f.terms {
		terms[i] = Not(term)
	}
	return Formula{kind: and + or - f.kind, terms: terms}
}

// Table holds where the test does. It tries every combination of the columns,
// in row, which is scratch space with a cell for each of the model's columns.
func Table(columns, sizes, row []int, test func(row []int) bool) Formula {
	if len(columns) == 0 {
		if test(row) {
			return And()
		}
		return Or()
	}
	c := columns[0]
	if len(columns) == 1 {
		return Where(c, sizes[c], func(v int) bool { row[c] = v; return test(row) })
	}
	cases := make([]Formula, sizes[c])
	for v := range cases {
		row[c] = v
		cases[v] = Or(Not(In(c, v)), Table(columns[1:], sizes, row, test))
	}
	return And(cases...)
}

// AtMostOne holds unless two terms do. Halving keeps its size near n log n.
func AtMostOne(terms []Formula) Formula {
	if len(terms) < 2 {
		return And()
	}
	left, right := terms[:len(terms)/2], terms[len(terms)/2:]
	return And(AtMostOne(left), AtMostOne(right), Not(And(Or(left...), Or(right...))))
}

// holds evaluates f on a full row, and counts the nodes that it visits.
func (f *Formula) holds(row []int, work *int64) bool {
	*work += 3
	if f.kind == atom {
		_, found := slices.BinarySearch(f.values, row[f.column])
		return found != f.negated
	}
	decisive := f.kind == or
	for i := range f.terms {
		if f.terms[i].holds(row, work) == decisive {
			return decisive
		}
	}
	return !decisive
}

// columns returns the columns that f reads, ascending.
func (f Formula) columns() []int {
	var columns []int
	f.visit(func(a *Formula) { columns = append(columns, a.column) })
	slices.Sort(columns)
	return slices.Compact(columns)
}

// Size counts the nodes of f.
func (f Formula) Size() int {
	size := 1
	for _, term := range f.terms {
		size += term.Size()
	}
	return size
}

// Fits reports whether f speaks only of columns and values that exist.
func (f Formula) Fits(sizes []int) bool {
	fits := true
	f.visit(func(a *Formula) {
		fits = fits && a.column >= 0 && a.column < len(sizes) &&
			(len(a.values) == 0 || a.values[0] >= 0 && a.values[len(a.values)-1] < sizes[a.column])
	})
	return fits
}

func (f *Formula) visit(onAtom func(*Formula)) {
	if f.kind == atom {
		onAtom(f)
	}
	for i := range f.terms {
		f.terms[i].visit(onAtom)
	}
}

func (f Formula) conjuncts() []Formula {
	if f.kind == and {
		return f.terms
	}
	return []Formula{f}
}
