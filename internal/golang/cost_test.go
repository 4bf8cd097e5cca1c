package golang_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// No program here ends, and each has as many states as are asked for.
const costSource = `package subject

import "math/rand/v2"

var steps int

type node struct { value int; next *node }

type shape interface{ area() int }
type square struct{ side int }

func (s square) area() int { return s.side * s.side }

func numbers() { for x, y := 0, 0; x+y >= 0; { if rand.IntN(2) == 0 { x++ } else { y += 3 } } }
func slices() { for a := []int{}; len(a) >= 0 && (len(a) == 0 || a[0] >= 0); { a = append(a, rand.IntN(3)) } }
func text() { for s := "a"; s[0] != 0; { s += "abc"[rand.IntN(3):][:1] } }
func lists() { for n := (&node{}); n.value >= 0; { n = &node{rand.IntN(3), n} } }
func maps() { for m := map[int]int{}; m[9] == 0; { m[rand.IntN(4)]++ } }
func interfaces() { for s := shape(square{1}); s.area() > 0; { s = square{s.(square).side*2 + rand.IntN(2)} } }
func calls(n int) { defer func() { steps = n }(); calls(n + rand.IntN(3)) }
func floats() { for x := 1; x > 0; x *= 2 { if rand.Float64() < 0.25 { x++ } } }
func wide() { for x := 1; x > 0; x *= 3 { if rand.Uint32() < 1<<30 { x++ } } }
func digits() { for x := 1; x > 0; x *= 3 { x += [...]int{2, 0, 1}[int(3*rand.Float64())] } }
func observed() { for x := 1; x > 0; x = 2*x + rand.IntN(2) { steps = x % 5 } }

var table [size]int

// Each of these holds size values, and changes at most one for each draw.
func global() { for i := 1; table[0] >= 0; i = i*2 + rand.IntN(2) { table[i*7919%size]++ } }
func made() {
	a := make([]int, size)
	for i := range a { a[i] = i }
	for i := 1; a[0] >= 0; i = i*2 + rand.IntN(2) { a[i*7919%size]++ }
}
func unchanged() { for i := 1; nodes[i%size].value >= 0; { i = i*2 + rand.IntN(2) } }
func linked() {
	m := link()
	for i := 1; m[i%size].value >= 0; i = i*2 + rand.IntN(2) { m[i*7919%size].value++ }
}

var nodes = link()

func link() map[int]*node {
	m := map[int]*node{}
	for i := range size { m[i] = &node{value: i} }
	return m
}
`

func loadCost(tb testing.TB, call string, size int, specs ...label.Spec) *golang.Program {
	tb.Helper()
	dir := writePackage(tb, fmt.Sprintf("%s\nconst size = %d\n", costSource, size))
	loaded, err := golang.Load(tb.Context(), program.Config{Target: dir, Call: call, Labels: specs})
	if err != nil {
		tb.Fatal(err)
	}
	return loaded
}

// between explores a number of states, and returns the transitions of the second
// half. It calls mark at the start and the end of that half.
func between(tb testing.TB, p *golang.Program, options target.View, states int, mark func()) (transitions int) {
	tb.Helper()
	system, err := p.System(tb.Context(), options)
	if err != nil {
		tb.Fatal(err)
	}
	graph, err := explorer.Explore(tb.Context(), system, explorer.Options{
		FirstCheckpoint: explorer.Due{States: states / 2},
		Checkpoint: func(c *explorer.Checkpoint) (explorer.Due, error) {
			mark()
			transitions = c.Transitions - transitions
			if c.States >= states {
				return explorer.Due{}, explorer.ErrEnough
			}
			return explorer.Due{States: states}, nil
		},
	})
	if err != nil || graph.Len() < states || len(graph.Refusals()) > 0 {
		tb.Fatalf("%d states were not reached: %v", states, err)
	}
	return transitions
}

// The tests that read the host's heap cannot run in parallel.

func TestATransitionAllocatesNothing(t *testing.T) {
	three, err := label.ParseSpec("three=steps == 3")
	if err != nil {
		t.Fatal(err)
	}
	for _, call := range []string{"numbers()", "slices()", "text()", "lists()", "maps()", "interfaces()", "calls(0)", "floats()", "wide()", "digits()", "observed()", "global()"} {
		var options target.View
		if call == "observed()" {
			options = target.View{Labels: []string{"three"}, Rewards: []string{"draws"}}
		}
		var stats runtime.MemStats
		var allocations uint64
		transitions := between(t, loadCost(t, call, 1000, three), options, 4000, func() {
			runtime.ReadMemStats(&stats)
			allocations = stats.Mallocs - allocations
		})
		if allocations > uint64(transitions/10) { // tables and arenas still grow
			t.Errorf("%s: %d allocations for %d transitions", call, allocations, transitions)
		}
	}
}

func TestStatesShareWhatTheyHaveInCommon(t *testing.T) {
	for _, c := range []struct {
		call                    string
		size, states, mostBytes int
	}{
		// Written out whole, a state would take at least a byte for each value.
		{"global()", 20_000, 2000, 1000},
		{"made()", 20_000, 2000, 1000},
		{"unchanged()", 20_000, 2000, 200},
		{"linked()", 5000, 200, 4000},
	} {
		var stats runtime.MemStats
		var bytes int64
		between(t, loadCost(t, c.call, c.size), target.View{}, c.states, func() {
			runtime.GC()
			runtime.ReadMemStats(&stats)
			bytes = int64(stats.HeapAlloc) - bytes
		})
		if each := int(bytes) / (c.states / 2); each > c.mostBytes {
			t.Errorf("%s: a state of %d values takes %d bytes", c.call, c.size, each)
		}
	}
}

// The time for a transition should hardly depend on the size.
func BenchmarkLargeHeap(b *testing.B) {
	for _, call := range []string{"global()", "made()", "unchanged()"} {
		for _, size := range []int{1000, 1_000_000} {
			b.Run(fmt.Sprint(call, "/", size), func(b *testing.B) {
				p, total := loadCost(b, call, size), 0
				b.StopTimer()
				b.ResetTimer()
				for range b.N {
					toggles := []func(){b.StartTimer, b.StopTimer}
					total += between(b, p, target.View{}, 100_000, func() { toggles[0](); toggles = toggles[1:] })
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(total), "ns/transition")
			})
		}
	}
}
