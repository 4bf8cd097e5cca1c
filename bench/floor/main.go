// Floor explores Grid of examples/walk with code written for that one program.
// It does what any explorer must: it is not told how many states there are,
// finds them again through a hash table, and keeps every state and edge.
//
//	floor N
package main

import (
	"fmt"
	"log"
	"math/bits"
	"os"
	"strconv"
)

// A state is a point, or one of the two endings.
type state struct{ x, y int32 }

var leftSide, otherSide = state{-1, 1}, state{-1, 0}

type edge struct {
	target      int32
	probability uint8 // an index, as any table of fractions would give
}

const (
	one = iota
	quarter
)

type graph struct {
	states   []state
	slots    []int32 // a state's number plus 1, by open addressing; at most half full
	rowStart []int32
	edges    []edge
}

// slot returns where s is, or belongs.
func (g *graph) slot(s state) *int32 {
	hash := (uint64(uint32(s.x))<<32 | uint64(uint32(s.y))) * 0x9e3779b97f4a7c15
	mask := uint64(len(g.slots) - 1)
	for i := hash >> bits.LeadingZeros64(mask); ; i = (i + 1) & mask {
		if n := g.slots[i]; n == 0 || g.states[n-1] == s {
			return &g.slots[i]
		}
	}
}

func (g *graph) number(s state) int32 {
	slot := g.slot(s)
	if *slot != 0 {
		return *slot - 1
	}
	g.states = push(g.states, s)
	*slot = int32(len(g.states))
	if 2*len(g.states) > len(g.slots) {
		g.slots = make([]int32, 2*len(g.slots))
		for i, known := range g.states {
			*g.slot(known) = int32(i + 1)
		}
	}
	return int32(len(g.states) - 1)
}

// push doubles a full slice, where append would copy it far more often.
func push[T any](list []T, value T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, 2*len(list)+1024), list...)
	}
	return append(list, value)
}

func explore(n int32) *graph {
	g := &graph{slots: make([]int32, 1024)}
	visit := func(s state) int32 {
		if s.x == 0 {
			s = leftSide
		} else if s.x == n || s.y == 0 || s.y == n {
			s = otherSide
		}
		return g.number(s)
	}
	visit(state{n / 2, n / 2})
	for i := 0; i < len(g.states); i++ {
		g.rowStart = push(g.rowStart, int32(len(g.edges)))
		s := g.states[i]
		if s.x < 0 {
			g.edges = push(g.edges, edge{int32(i), one})
			continue
		}
		for _, next := range [...]state{{s.x - 1, s.y}, {s.x + 1, s.y}, {s.x, s.y - 1}, {s.x, s.y + 1}} {
			g.edges = push(g.edges, edge{visit(next), quarter})
		}
	}
	g.rowStart = push(g.rowStart, int32(len(g.edges)))
	return g
}

func main() {
	n, err := strconv.Atoi(os.Args[len(os.Args)-1])
	if err != nil || n < 2 || n > 20_000 {
		log.Fatal("usage: floor N, with N from 2 to 20000")
	}
	g := explore(int32(n))
	fmt.Printf("%d states, %d transitions, complete\n", len(g.states), len(g.edges))
}
