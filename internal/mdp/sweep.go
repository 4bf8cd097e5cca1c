package mdp

import (
	"math"
	"slices"

	"github.com/odds/odds/internal/sys/huge"
)

// bellman is Bellman's operator on a region, in float64s. Each row is divided by the chance
// that it leaves its node, which takes away its self-loop.
type bellman struct {
	*region
	heads []head // by row
	tails []term // in the order of the rows

	pay     []span
	leaving []float64 // what each row was divided by
	payHull span
	// rounding bounds the error of a row's sum, relative to the sum of the magnitudes of its terms.
	rounding float64
}

// A term is a transition to a node.
type term struct {
	weight float64
	next   int32
}

// A head holds what a sweep needs of most rows in one place: the end of the pay that is in
// use, and the first term. The weight is 0 if there is none.
type head struct {
	pay, weight float64
	next        int32
	tailEnd     int32 // the row's other terms are the tails up to here
}

func (f *floats) newBellman(p problem[span]) *bellman {
	const leastDivisor = 0x1p-60 // keeps what underflow took from a weight negligible
	b := &bellman{
		region: p.region, heads: huge.Make[head](len(p.source)), tails: make([]term, 0, len(p.target)-len(p.source)),
		pay: p.pay, leaving: make([]float64, p.rows()),
	}
	longest := 0
	for row := range p.rows() {
		targets, probs := p.row(row)
		self, leaving := int32(none), span{1, 1}
		if slices.Contains(targets, p.owner[row]) {
			var others span
			for k, target := range targets {
				if target != p.owner[row] {
					others = others.Add(f.fractions[probs[k]])
				}
			}
			if others.lower >= leastDivisor {
				self, leaving, b.pay[row] = p.owner[row], others, b.pay[row].div(others)
			}
		}
		h := &b.heads[row]
		for k, target := range targets {
			switch weight := f.fractions[probs[k]].lower / leaving.lower; {
			case target < 0 || target == self:
			case h.weight == 0:
				h.weight, h.next = weight, target
			default:
				b.tails = append(b.tails, term{weight, target})
			}
		}
		h.tailEnd, b.leaving[row] = int32(len(b.tails)), leaving.lower
		b.payHull, longest = b.payHull.Hull(b.pay[row]), max(longest, len(targets))
	}
	// A divisor has two roundings a term, a weight three more, and the sum one a term and one more.
	b.rounding = float64(3*longest+6) * unit
	return b
}

// usePay takes the lower ends of the pay for a push down, and the upper ends for a push up.
func (b *bellman) usePay(push float64) {
	for row, pay := range b.pay {
		b.heads[row].pay = pay.lower
		if push > 0 {
			b.heads[row].pay = pay.upper
		}
	}
}

// floor returns what must be added to the magnitude of a row's sum, to cover those of its terms
// and any underflow. That is next to nothing unless terms have both signs. It is infinite
// if x is too large to sweep.
func (b *bellman) floor(x []float64) float64 {
	const leastFloor = 0x1p-880
	hull := b.payHull
	for _, value := range x {
		if !(value >= hull.lower && value <= hull.upper) {
			hull = hull.Hull(span{value, value})
		}
	}
	if !(hull.size() < largest) {
		return math.Inf(1)
	}
	return leastFloor*(1+hull.size()) + 8*min(-hull.lower, hull.upper)
}

// sweep is one Gauss-Seidel pass, which moves each result by push times the magnitude of the value that it
// replaces. It returns the greatest change, relative to that magnitude.
func (b *bellman) sweep(x []float64, push, floor float64) (change float64) {
	heads, tails, ends := b.heads, b.tails, b.groupStart[1:][:len(x)]
	row, k := 0, 0
	for node, end := range ends {
		least := math.Inf(1) // of the negated sums, since Go's min is quicker than its max
		for ; row < int(end); row++ {
			h := &heads[row]
			sum := -h.pay - h.weight*x[h.next]
			for ; k < int(h.tailEnd); k++ {
				sum -= tails[k].weight * x[tails[k].next]
			}
			least = min(least, sum)
		}
		size := math.Abs(x[node]) + floor // The next node need not wait for this. Once x is proved, the result is all but as large.
		best := push*size - least
		if moved := math.Abs(best - x[node]); moved > change*size {
			change = moved / size
		}
		x[node] = best
	}
	return change
}

func (b *bellman) sum(row int32, x []float64) float64 {
	h, k := &b.heads[row], int32(0)
	if row > 0 {
		k = b.heads[row-1].tailEnd
	}
	sum := h.pay + h.weight*x[h.next]
	for _, t := range b.tails[k:h.tailEnd] {
		sum += t.weight * x[t.next]
	}
	return sum
}

// greedy returns the best row of each node, changed where that would never lead out.
func (b *bellman) greedy(x []float64) []int32 {
	choice := make([]int32, b.nodes())
	for node := range b.nodes() {
		row, end := b.group(node)
		best := math.Inf(-1)
		for choice[node] = row; row < end; row++ {
			if sum := b.sum(row, x); sum > best {
				best, choice[node] = sum, row
			}
		}
	}
	b.redirect(choice, b.leaves)
	return choice
}
