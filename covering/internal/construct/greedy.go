package construct

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"

	"github.com/odds/odds/covering/internal/logic"
	"github.com/odds/odds/covering/internal/tuples"
)

// A draft is an array that grows a column at a time, largest first (Lei et al.,
// "IPOG: a general strategy for t-way software testing", 2007).
type draft struct {
	*Job
	rows      [][]int // partial
	witnesses [][]int // for each row, a valid full row that agrees with it
	having    tuples.RowIndex
	open      []tuples.RowSet // by column: the rows without a value there
	missing   []bool          // by tuple
}

// greedy completes the required rows and those of start to a covering array.
func (j *Job) greedy(start [][]int) ([][]int, error) {
	sizes := j.Space.Sizes
	d := &draft{Job: j, having: tuples.NewRowIndex(sizes), open: make([]tuples.RowSet, len(sizes)), missing: slices.Clone(j.Wanted)}
	for _, row := range slices.Concat(j.Required, start) {
		if err := d.addRow(slices.Clone(row)); err != nil {
			return nil, err
		}
	}
	larger := func(a, b int) int { return cmp.Or(sizes[b]-sizes[a], a-b) }
	stages, order := make([][]*tuples.Set, len(sizes)), make([]int, len(sizes))
	for i := range j.Space.Sets {
		set := &j.Space.Sets[i]
		last := slices.MaxFunc(set.Terms, func(a, b tuples.Term) int { return larger(int(a.Column), int(b.Column)) })
		stages[last.Column] = append(stages[last.Column], set)
	}
	for c := range order {
		order[c] = c
	}
	slices.SortFunc(order, larger)
	for _, c := range order {
		// Wide sets go first, since their rows cover the narrow ones.
		slices.SortStableFunc(stages[c], func(a, b *tuples.Set) int { return len(b.Terms) - len(a.Terms) })
		sets := pack(stages[c])
		if err := d.widen(c, sets); err != nil {
			return nil, err
		}
		if err := d.lengthen(sets); err != nil {
			return nil, err
		}
	}
	return d.witnesses, nil
}

// pack copies sets into contiguous memory, since every row scans them all.
func pack(scattered []*tuples.Set) []tuples.Set {
	sets, count := make([]tuples.Set, len(scattered)), 0
	for _, set := range scattered {
		count += len(set.Terms)
	}
	terms := make([]tuples.Term, 0, count)
	for i, set := range scattered {
		terms = append(terms, set.Terms...)
		sets[i] = tuples.Set{First: set.First, End: set.End, Terms: terms[len(terms)-len(set.Terms):]}
	}
	return sets
}

func (d *draft) addRow(row []int) error {
	witness := make([]int, len(row))
	for c, size := range d.Space.Sizes {
		witness[c] = d.Random.IntN(size)
	}
	if !d.Solver.Complete(row, witness) {
		return cmp.Or(d.Solver.Err(), errors.New("internal error: a possible row has no completion"))
	}
	for c, v := range row {
		if v == logic.Any {
			d.open[c].Add(len(d.rows))
		} else {
			d.having[c][v].Add(len(d.rows))
		}
	}
	d.rows, d.witnesses = append(d.rows, row), append(d.witnesses, witness)
	return nil
}

// place writes cells into a row where they are open or equal, if the constraints allow.
func (d *draft) place(r int, cells ...tuples.Cell) bool {
	row, witness := d.rows[r], d.witnesses[r]
	filled := make([]int, 0, 8)
	for _, cell := range cells {
		c, v := int(cell.Column), int(cell.Value)
		if row[c] != logic.Any {
			continue
		}
		row[c], filled = v, append(filled, c)
		if witness[c] == v || d.Solver.Allows(witness, c, v) {
			witness[c] = v
		} else if !d.Solver.CompleteComponent(d.Solver.Component(c), row, witness) {
			for _, c := range filled {
				row[c] = logic.Any
			}
			return false
		}
	}
	for _, c := range filled {
		d.open[c].Remove(r)
		d.having[c][row[c]].Add(r)
	}
	return true
}

// widen gives each row the value in column c that covers the most.
func (d *draft) widen(c int, sets []tuples.Set) error {
	for _, row := range d.rows {
		for i := 0; row[c] != logic.Any && i < len(sets); i++ {
			if sets[i].Filled(row) {
				d.missing[sets[i].Index(row)] = false
			}
		}
	}
	strides := make([]int32, len(sets))
	for i, set := range sets {
		strides[i] = strideOf(&set, c)
	}
	type line struct{ first, stride int32 } // the tuples that differ only in c
	var lines []line
	gains, uses := make([]int, d.Space.Sizes[c]), make([]int, d.Space.Sizes[c])
	for r, row := range d.rows {
		if err := d.Solver.Err(); err != nil {
			return err
		}
		if row[c] != logic.Any {
			continue
		}
		row[c], lines = 0, lines[:0]
		for i, set := range sets {
			if set.Filled(row) {
				lines = append(lines, line{set.Index(row), strides[i]})
			}
		}
		row[c] = logic.Any
		clear(gains)
		for _, l := range lines {
			for v := range gains {
				if d.missing[l.first+l.stride*int32(v)] {
					gains[v]++
				}
			}
		}
		for len(lines) > 0 {
			best := 0
			for v, gain := range gains {
				if gain > gains[best] || gain == gains[best] && uses[v] < uses[best] {
					best = v
				}
			}
			if gains[best] == 0 {
				break
			}
			gains[best] = 0
			if d.place(r, tuples.Cell{Column: int32(c), Value: int32(best)}) {
				uses[best]++
				for _, l := range lines {
					d.missing[l.first+l.stride*int32(best)] = false
				}
				break
			}
		}
	}
	return nil
}

// lengthen puts each tuple that is still missing in a row with room, or a new one.
func (d *draft) lengthen(sets []tuples.Set) error {
	var cells []tuples.Cell
	for i, set := range sets {
		older := len(d.rows) // a row made for one tuple of a set has no room for another
		for index := set.First; index < set.End; index++ {
			if !d.missing[index] {
				continue
			}
			if err := d.Solver.Err(); err != nil {
				return err
			}
			cells = set.Cells(index, cells[:0])
			if i > 0 && d.having.Holds(cells) || d.fit(cells, older) {
				continue
			}
			row := logic.Blank(len(d.Space.Sizes))
			for _, cell := range cells {
				row[cell.Column] = int(cell.Value)
			}
			if err := d.addRow(row); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) fit(cells []tuples.Cell, rows int) bool {
	for w := range (rows + 63) / 64 {
		word := ^uint64(0)
		for i := 0; word != 0 && i < len(cells); i++ {
			word &= d.having[cells[i].Column][cells[i].Value].Word(w) | d.open[cells[i].Column].Word(w)
		}
		for ; word != 0; word &= word - 1 {
			if d.place(64*w+bits.TrailingZeros64(word), cells...) {
				return true
			}
		}
	}
	return false
}

func strideOf(set *tuples.Set, column int) int32 {
	return set.Terms[slices.IndexFunc(set.Terms, func(t tuples.Term) bool { return int(t.Column) == column })].Stride
}
