package liveness

import (
	"context"
	"fmt"
	"slices"
)

// workPerState bounds the transitions and set members of one automaton, as a
// multiple of the limit on its states.
const workPerState = 32

// A letter indexes the names of an alphabet.
type letter int32

const (
	hidden letter = -1
	dummy  letter = 0
)

type edge struct {
	letter letter
	to     int32
}

// A graph is an automaton whose states are numbered from 0, breadth first.
type graph struct {
	starts []int // by state, and one more: its first edge
	edges  []edge
}

func newGraph() *graph { return &graph{starts: []int{0}} }

func (g *graph) len() int               { return len(g.starts) - 1 }
func (g *graph) row(state int32) []edge { return g.edges[g.starts[state]:g.starts[state+1]] }
func (g *graph) add(l letter, to int32) { g.edges = append(g.edges, edge{l, to}) }
func (g *graph) endRow()                { g.starts = append(g.starts, len(g.edges)) }

// follow returns where a letter leads in a deterministic graph with sorted rows.
func (g *graph) follow(state int32, l letter) (int32, bool) {
	row := g.row(state)
	i, ok := slices.BinarySearchFunc(row, l, func(e edge, l letter) int { return int(e.letter - l) })
	if !ok {
		return 0, false
	}
	return row[i].to, true
}

// A budget stops the building of one automaton.
type budget struct {
	ctx       context.Context
	job       string
	maxStates int
	work      int
}

func (b *budget) check(states int) error {
	switch {
	case states > b.maxStates:
		return fmt.Errorf("%s needs more than %d states; raise MaxStates, or use a smaller model", b.job, b.maxStates)
	case b.work/workPerState > b.maxStates:
		return fmt.Errorf("%s needs more than %d times MaxStates (%d) in transitions and sets of states; raise MaxStates, or use a smaller model", b.job, workPerState, b.maxStates)
	}
	return context.Cause(b.ctx)
}

// A numbering gives keys the numbers 0, 1, 2... as they are met.
type numbering[K comparable] struct {
	keys    []K
	numbers map[K]int32
}

func (n *numbering[K]) of(key K) int32 {
	number, ok := n.numbers[key]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[K]int32{}
		}
		number = int32(len(n.keys))
		n.keys, n.numbers[key] = append(n.keys, key), number
	}
	return number
}

// unfold builds the graph that is reachable from some distinct keys, and returns
// the key of each state.
func unfold[K comparable](b *budget, from []K, expand func(key K, add func(letter, K)) error) (*graph, []K, error) {
	g, states := newGraph(), numbering[K]{}
	for _, key := range from {
		states.of(key)
	}
	add := func(l letter, key K) {
		b.work++
		g.add(l, states.of(key))
	}
	for i := 0; i < len(states.keys); i++ {
		if err := expand(states.keys[i], add); err != nil {
			return nil, nil, err
		}
		if err := b.check(len(states.keys)); err != nil {
			return nil, nil, err
		}
		g.endRow()
	}
	return g, states.keys, nil
}

// shortest returns the indices of the edges on a shortest path to a goal, which
// must be in reach, and the state where it ends.
func (g *graph) shortest(from int32, goal func(state int32) bool) ([]int, int32) {
	type arrival struct {
		source int32
		edge   int
	}
	arrivals := map[int32]arrival{from: {}}
	queue := []int32{from}
	for ; !goal(queue[0]); queue = queue[1:] {
		for i, e := range g.row(queue[0]) {
			if _, seen := arrivals[e.to]; !seen {
				arrivals[e.to], queue = arrival{queue[0], g.starts[queue[0]] + i}, append(queue, e.to)
			}
		}
	}
	var path []int
	for state := queue[0]; state != from; state = arrivals[state].source {
		path = append(path, arrivals[state].edge)
	}
	slices.Reverse(path)
	return path, queue[0]
}

func (g *graph) word(path []int) []letter {
	word := make([]letter, len(path))
	for i, index := range path {
		word[i] = g.edges[index].letter
	}
	return word
}

// filter returns the same states with only some of the edges.
func (g *graph) filter(keep func(source int32, e edge) bool) *graph {
	kept := newGraph()
	for state := range int32(g.len()) {
		for _, e := range g.row(state) {
			if keep(state, e) {
				kept.add(e.letter, e.to)
			}
		}
		kept.endRow()
	}
	return kept
}
