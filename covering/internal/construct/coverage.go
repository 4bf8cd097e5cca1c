package construct

import (
	"slices"

	"github.com/odds/odds/covering/internal/tuples"
)

// unwanted is a count of rows so large that its tuple is never at risk.
const unwanted = 1 << 30

type tally struct {
	count  int32 // of the rows that hold the tuple
	owner  int32 // their numbers xored, or the index in gaps while there are none
	weight int32
}

// A gap is a tuple that no row holds.
type gap struct {
	index int32
	cells []tuples.Cell
}

type membership struct{ set, stride int32 }

// A coverage keeps, as cells change, what is uncovered and what depends on each cell.
type coverage struct {
	sets    []tuples.Set
	within  [][]membership // by column
	rows    [][]int        // nil once dropped
	having  tuples.RowIndex
	tallies []tally
	gaps    []gap
	loss    [][]int64 // by row and column: the weight of the tuples that only this cell covers
	rowLoss []int64
	work    int64
	latency int // the work of reaching a tally, which grows as they outgrow the caches
}

func newCoverage(space *tuples.Space, wanted []bool, rows [][]int) coverage {
	l := coverage{
		sets: space.Sets, within: make([][]membership, len(space.Sizes)), having: tuples.NewRowIndex(space.Sizes),
		tallies: make([]tally, space.Count), rowLoss: make([]int64, len(rows)), latency: 15 + min(150, space.Count/20_000),
	}
	for r, row := range rows {
		l.rows, l.loss = append(l.rows, slices.Clone(row)), append(l.loss, make([]int64, len(row)))
		for c, v := range row {
			l.having[c][v].Add(r)
		}
	}
	for i := range l.sets {
		set := &l.sets[i]
		for _, term := range set.Terms {
			l.within[term.Column] = append(l.within[term.Column], membership{int32(i), term.Stride})
		}
		for r, row := range rows {
			t := &l.tallies[set.Index(row)]
			t.count++
			t.owner ^= int32(r)
		}
		for index := set.First; index < set.End; index++ {
			t := &l.tallies[index]
			t.weight = 1
			if !wanted[index] {
				t.count = unwanted
			} else if t.count == 1 {
				l.charge(t.owner, set, 1)
			}
		}
	}
	return l
}

func (l *coverage) charge(r int32, set *tuples.Set, weight int32) {
	loss := l.loss[r]
	for _, term := range set.Terms {
		loss[term.Column] += int64(weight)
	}
	l.rowLoss[r] += int64(weight)
	l.work += int64(4 + len(set.Terms))
}

func (l *coverage) uncover(r int32, set *tuples.Set, index int32) {
	t := &l.tallies[index]
	t.count--
	t.owner ^= r
	switch t.count {
	case 1:
		l.charge(t.owner, set, t.weight)
	case 0:
		l.charge(r, set, -t.weight)
		n := len(l.gaps)
		t.owner = int32(n)
		l.gaps = slices.Grow(l.gaps, 1)[:n+1]
		l.gaps[n] = gap{index, set.Cells(index, l.gaps[n].cells[:0])}
		l.work += 20
	}
}

func (l *coverage) cover(r int32, set *tuples.Set, index int32) {
	t := &l.tallies[index]
	switch t.count {
	case 1:
		l.charge(t.owner, set, -t.weight)
	case 0:
		l.charge(r, set, t.weight)
		last := len(l.gaps) - 1
		l.gaps[t.owner], l.gaps[last] = l.gaps[last], l.gaps[t.owner]
		l.tallies[l.gaps[t.owner].index].owner = t.owner
		l.gaps, t.owner = l.gaps[:last], 0
	}
	t.count++
	t.owner ^= r
}

func (l *coverage) change(r, c, v int) {
	row := l.rows[r]
	step := int32(v - row[c])
	for _, m := range l.within[c] {
		set := &l.sets[m.set]
		index := set.Index(row)
		l.uncover(int32(r), set, index)
		l.cover(int32(r), set, index+step*m.stride)
		l.work += int64(l.latency + 2*len(set.Terms))
	}
	l.having[c][row[c]].Remove(r)
	l.having[c][v].Add(r)
	row[c] = v
}

func (l *coverage) drop(r int) {
	for i := range l.sets {
		l.uncover(int32(r), &l.sets[i], l.sets[i].Index(l.rows[r]))
	}
	for c, v := range l.rows[r] {
		l.having[c][v].Remove(r)
	}
	l.rows[r] = nil
	l.work += int64(l.latency * len(l.sets))
}
