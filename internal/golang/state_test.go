package golang_test

import (
	"bytes"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"testing"

	"github.com/odds/odds/internal/golang/oracle"
	"github.com/odds/odds/program"
)

// checkSaving checks that every state is saved as the bytes it was restored from.
func (e explored) checkSaving(t *testing.T) {
	t.Helper()
	for state := range e.Len() {
		if saved, ok := e.State(state); ok {
			if again := e.system.Resave(saved); !bytes.Equal(again, saved) {
				t.Fatalf("state %d is\n%x, but once restored it is saved as\n%x", state, saved, again)
			}
		}
	}
}

const tracesSource = `package subject

import "math/rand/v2"

var global, other = []int{1, 2}, 0

var held []any

// hold makes a state in which its arguments are live.
func hold(live ...any) int { n := rand.IntN(2); held = live; return n }

func draw() int { return rand.IntN(6) }

// permutation returns the nth order of 0, 1 and 2.
func permutation(n int) []int { return []int{n % 3, (n + 1 + n/3) % 3, (n + 2 - n/3) % 3} }

type node struct{ next *node }

func deadVariable() int { x := draw(); if x > 6 { panic(x) }; return hold() }
func liveVariable() int { x := draw(); return hold() + x }
func deadInCaller() int { x := draw(); y := x % 2; if x > 6 { panic(x) }; return hold() + y }
func overwritten() (x int) { x = draw(); if x > 6 { return }; x = hold(); return }

func garbage() int {
	head := &node{}
	for range draw() { head.next = &node{head.next} }
	head.next = nil
	return hold(head)
}

func allocationOrder() int {
	cells := make([]*int, 3)
	for _, i := range permutation(draw()) { cells[i] = new(i) }
	return hold(cells)
}

func insertionOrder() int {
	m := map[int]string{}
	for _, key := range permutation(draw()) { m[key] = "v" }
	return hold(m)
}

func deletedKeys() int {
	m, n := map[int]int{-1: 1}, 20*draw()
	for i := range n { m[i] = i }
	for i := range n { delete(m, i) }
	return hold(m)
}

func pointerKeyOrder() int {
	m := map[*int]bool{}
	for _, i := range permutation(draw()) { m[new(i)] = true }
	return hold(m)
}

func changedBack() int {
	n := draw()
	if n > 0 { global[0] += n; other = n; global[0] -= n; other = 0 }
	return hold()
}

func changedGlobal() int { global[1] = draw() % 3; return hold() }

func equalStrings() int { n := draw(); return hold("aaaaaaa"[:n] + "aaaaaaa"[n:]) }

func sharing() int {
	cells := []*int{new(int), new(int)}
	return hold(cells, cells[draw()%2])
}

func overlap() int {
	a := make([]int, 8)
	return hold(a, a[draw():][:2:2])
}

func capacity() int { return hold(make([]int, 1, 1+draw())) }

func beyondLength() int { return hold([]int{0, draw() % 3}[:1]) }

func nilOrEmpty() int { return hold([][]int{nil, {}}[draw()%2]) }

func dynamicType() int { return hold([]any{0, int8(0), uint(0)}[draw()%3]) }

var largeGlobal, largeNames = [4000]int{7: 7}, [400]string{9: "nine"}

func largeOrder() int {
	a := make([]int, 4000)
	for _, i := range permutation(draw()) { a[1500*i] = i; largeGlobal[1500*i]++; largeNames[150*i] += "x" }
	return hold(a)
}

func largeChangedBack() int {
	n := draw()
	for i := range 700*n { largeGlobal[i]++; largeGlobal[i]-- }
	if n > 2 { largeNames[9] = "ni" + largeNames[9][2:] }
	return hold()
}

func largeGarbage() int {
	n := draw()
	a := make([]int, 1000+n)
	a[0], a[n+1], a[n+999] = n, 1, 2
	return hold(a[n+1:])
}

func largeChanged() int { largeGlobal[draw()%3*1000]++; largeNames[399] = "z"; return hold() }

func pendingDefers() int {
	for range draw() { defer func() { other++ }() }
	return hold()
}
`

// Each call draws one of six values and then pauses. It must be in as many
// states as there are values that the rest of a program could tell apart.
func TestStatesMergeWhenNothingTellsThemApart(t *testing.T) {
	t.Parallel()
	want := map[string]int{
		"deadVariable()": 1, "liveVariable()": 6, "deadInCaller()": 2, "overwritten()": 1,
		"garbage()": 1, "allocationOrder()": 1, "equalStrings()": 1,
		"insertionOrder()": 1, "deletedKeys()": 1, "pointerKeyOrder()": 6,
		"changedBack()": 1, "changedGlobal()": 3,
		"sharing()": 2, "overlap()": 6, "capacity()": 6, "beyondLength()": 3, "nilOrEmpty()": 2,
		"largeOrder()": 1, "largeChangedBack()": 1, "largeGarbage()": 1, "largeChanged()": 3,
		"dynamicType()": 3, "pendingDefers()": 6,
	}
	calls := slices.Sorted(maps.Keys(want))
	chain, starts := exploreEach(t, writePackage(t, tracesSource), calls)
	chain.checkSaving(t)
	for i, call := range calls {
		drawing := chain.targets(starts[i])[0]
		if got := len(chain.targets(drawing)); got != want[call] {
			t.Errorf("%s pauses in %d states, want %d", call, got, want[call])
		}
	}
}

func (e explored) targets(state int) (targets []int) {
	for edge := range e.Edges(state) {
		targets = append(targets, edge.Target)
	}
	return targets
}

func TestMillionMergingValuesMakeFewStates(t *testing.T) {
	t.Parallel()
	const values = 1_000_000
	chain := explore(t, program.Config{Call: "residue()", Target: writePackage(t, `package subject

import "math/rand/v2"

func residue() int { x := rand.IntN(1_000_000); return x * x % 1009 % 3 }
`)})
	var counts [3]int64
	for x := range values {
		counts[x*x%1009%3]++
	}
	want := oracle.NewDistribution()
	for residue, count := range counts {
		want.Add(strconv.Itoa(residue), big.NewRat(count, values))
	}
	if diff := chain.disagreement(0, want); diff != "" {
		t.Error(diff)
	}
	if chain.Len() != 1+len(counts) {
		t.Errorf("got %d states, want one for the draw and one for each of %d outcomes", chain.Len(), len(counts))
	}
}

const loopsSource = `package subject

import "math/rand/v2"

type node struct{ next *node }

// Each function enters its loop one time in four.
func enters() bool { return rand.IntN(4) == 0 }

func empty() int { if enters() { for {} }; return 0 }

func cycle(leadIn, period int) int {
	if enters() {
		for i := -leadIn; i != period; { if i++; i == period { i = 0 } }
	}
	return 0
}

func allocating() int {
	if enters() {
		for n := new(node); n != nil; n = new(node) { n.next = n }
	}
	return 0
}

var turns int

// The loop only ends through a package-level variable.
func long() int {
	if enters() {
		for func() bool { turns++; return turns < 1_000_000 }() {}
		return 1
	}
	return 0
}
`

func TestLoopNeverReturnsOnlyIfItsStateRepeats(t *testing.T) {
	t.Parallel()
	afterLoop := map[string]string{
		"empty()": program.NeverReturns, "allocating()": program.NeverReturns,
		"cycle(0, 3)": program.NeverReturns, "cycle(1_000_000, 7)": program.NeverReturns,
		"cycle(0, 1_000_000)": program.NeverReturns, "cycle(5, 999_983)": program.NeverReturns,
		"long()": "1",
	}
	calls := slices.Sorted(maps.Keys(afterLoop))
	chain, starts := exploreEach(t, writePackage(t, loopsSource), calls)
	for i, call := range calls {
		want := oracle.NewDistribution()
		want.Add("0", big.NewRat(3, 4))
		want.Add(afterLoop[call], big.NewRat(1, 4))
		if diff := chain.disagreement(starts[i], want); diff != "" {
			t.Errorf("%s:\n%s", call, diff)
		}
	}
}
