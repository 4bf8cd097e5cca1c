package ordering

import (
	"context"
	"math"
	"slices"
)

// The approximate minimum degree method is due to Amestoy, Davis and Duff. It
// never adds edges: an eliminated vertex becomes an element, which stands for
// a clique of the variables (the vertices not yet eliminated) around it.

type role uint8

const (
	variable role = iota
	element
	retired // merged into a twin, absorbed by another element, or a hub
)

type vertex struct {
	// list holds a variable's elements and then its adjacent variables, or an
	// element's variables. It may still name vertices that have retired.
	list     []int32
	elements int32
	weight   int32 // how many twins a variable stands for
	degree   int32 // a bound on the weight around a variable; an element's weight
	outside  int32 // an element's weight outside the newest element
	seenBy   int32 // the latest pivot to have this variable, or to set outside
	role     role
}

type quotientGraph struct {
	vertices []vertex
	queue    degreeQueue
	// Twins form rings, and are eliminated together.
	nextTwin  []int32
	remaining int32
	order     []int32
	effort    int

	clique     []int32
	signatures []uint64
	marks      []int
	mark       int
}

func minimumDegree(ctx context.Context, g *graph, budget Budget) ([]int32, error) {
	q, hubs := newQuotientGraph(g)
	work := 0.0
	for q.remaining > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		pivot, before := q.queue.pop(), q.remaining
		q.eliminate(pivot)
		degree := int(q.vertices[pivot].degree)
		// What the pivot leaves behind is a clique, which must be paid for later.
		ahead := cliqueWork(degree)
		work += cliqueWork(degree+int(before-q.remaining)) - ahead
		if work+ahead > budget.Work || q.effort > budget.Effort {
			return nil, ErrBudget
		}
	}
	return append(q.order, hubs...), nil
}

// newQuotientGraph leaves out the hubs, whose lists would be read at nearly
// every step. They are eliminated last.
func newQuotientGraph(g *graph) (q *quotientGraph, hubs []int32) {
	n := g.size()
	q = &quotientGraph{
		vertices: make([]vertex, n),
		queue:    newDegreeQueue(n),
		nextTwin: make([]int32, n),
		order:    make([]int32, 0, n),
		marks:    make([]int, n),
	}
	hubDegree := int(10 * math.Sqrt(float64(n)))
	lists := slices.Clone(g.adjacent)
	for v := range int32(n) {
		list := lists[g.start[v]:g.start[v+1]:g.start[v+1]]
		if len(list) > hubDegree {
			q.vertices[v].role = retired
			hubs = append(hubs, v)
			continue
		}
		q.vertices[v] = vertex{list: list, weight: 1, degree: int32(len(list)), seenBy: none}
		q.nextTwin[v] = v
		q.queue.push(v, int32(len(list)))
		q.remaining++
	}
	return q, hubs
}

func (q *quotientGraph) eliminate(pivot int32) {
	q.emit(pivot)
	q.gatherClique(pivot)
	q.measureElements(pivot)
	q.signatures = q.signatures[:0]
	for _, v := range q.clique {
		q.prune(v, pivot)
	}
	q.mergeTwins()

	members, weight := q.clique[:0], int32(0)
	for _, v := range q.clique {
		if q.vertices[v].role == variable {
			members = append(members, v)
			weight += q.vertices[v].weight
		}
	}
	for _, v := range members {
		x := &q.vertices[v]
		x.degree = int32(min(int(x.degree)+int(weight), int(q.remaining))) - x.weight
		q.queue.push(v, x.degree)
	}
	p := &q.vertices[pivot]
	p.role, p.degree, p.list = element, weight, append(p.list[:0], members...)
}

// emit puts a variable and its twins next in the order.
func (q *quotientGraph) emit(v int32) {
	q.order = append(q.order, v)
	for twin := q.nextTwin[v]; twin != v; twin = q.nextTwin[twin] {
		q.order = append(q.order, twin)
	}
	q.remaining -= q.vertices[v].weight
	q.vertices[v].role = retired
}

// gatherClique collects the variables around the pivot, and absorbs its elements.
func (q *quotientGraph) gatherClique(pivot int32) {
	q.clique = q.clique[:0]
	take := func(variables []int32) {
		q.effort += len(variables)
		for _, v := range variables {
			if x := &q.vertices[v]; x.role == variable && x.seenBy != pivot {
				x.seenBy = pivot
				q.queue.remove(v, x.degree)
				q.clique = append(q.clique, v)
			}
		}
	}
	p := &q.vertices[pivot]
	for _, e := range p.list[:p.elements] {
		take(q.vertices[e].list)
		q.vertices[e] = vertex{role: retired}
	}
	take(p.list[p.elements:])
}

// measureElements sets outside for every element that meets the clique.
func (q *quotientGraph) measureElements(pivot int32) {
	for _, v := range q.clique {
		x := &q.vertices[v]
		for _, e := range x.list[:x.elements] {
			other := &q.vertices[e]
			if other.seenBy != pivot {
				other.seenBy, other.outside = pivot, other.degree
			}
			other.outside -= x.weight
		}
	}
}

// prune replaces what the clique covers in a member's list by the pivot, and
// leaves in its degree a bound on the weight around it outside the clique.
func (q *quotientGraph) prune(v, pivot int32) {
	x := &q.vertices[v]
	q.effort += len(x.list)
	kept, degree, hash := x.list[:0], 0, uint32(0)
	for _, e := range x.list[:x.elements] {
		if other := &q.vertices[e]; other.role == element && other.outside > 0 {
			kept, degree, hash = append(kept, e), degree+int(other.outside), hash+uint32(e)
		} else {
			*other = vertex{role: retired}
		}
	}
	elements := len(kept)
	for _, w := range x.list[x.elements:] {
		if other := &q.vertices[w]; other.role == variable && other.seenBy != pivot {
			kept, degree, hash = append(kept, w), degree+int(other.weight), hash+uint32(w)
		}
	}
	if len(kept) == 0 {
		q.emit(v) // It touches only the clique, so it adds no fill.
		return
	}
	kept = append(kept, pivot)
	kept[elements], kept[len(kept)-1] = pivot, kept[elements]
	x.list, x.elements, x.degree = kept, int32(elements+1), int32(min(int(x.degree), degree))
	q.signatures = append(q.signatures, uint64(hash)<<32|uint64(v))
}

// mergeTwins joins the members of the clique that have equal lists.
func (q *quotientGraph) mergeTwins() {
	slices.Sort(q.signatures)
	for i, signature := range q.signatures {
		v := int32(uint32(signature))
		x := &q.vertices[v]
		if x.role != variable {
			continue
		}
		for j, other := range q.signatures[i+1:] {
			if other>>32 != signature>>32 {
				break
			}
			if j == 0 {
				q.mark++
				for _, w := range x.list {
					q.marks[w] = q.mark
				}
			}
			twin := int32(uint32(other))
			y := &q.vertices[twin]
			q.effort++
			if y.role == variable && len(y.list) == len(x.list) && q.allMarked(y.list) {
				x.weight += y.weight
				*y = vertex{role: retired}
				q.nextTwin[v], q.nextTwin[twin] = q.nextTwin[twin], q.nextTwin[v]
			}
		}
	}
}

func (q *quotientGraph) allMarked(list []int32) bool {
	return !slices.ContainsFunc(list, func(w int32) bool { return q.marks[w] != q.mark })
}
