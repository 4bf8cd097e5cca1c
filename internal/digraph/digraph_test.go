package digraph

import (
	"context"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func drawGraph(t *rapid.T) Graph {
	states := rapid.Int32Range(1, 80).Draw(t, "states")
	g := Graph{RowStart: []int{0}}
	for range states {
		g.Target = append(g.Target, rapid.SliceOfN(rapid.Int32Range(0, states-1), 0, 3).Draw(t, "row")...)
		g.RowStart = append(g.RowStart, len(g.Target))
	}
	return g
}

// closure is Warshall's algorithm.
func closure(g Graph, stop func(int32) bool) [][]bool {
	path := make([][]bool, g.Len())
	for s := range path {
		path[s] = make([]bool, g.Len())
		path[s][s] = true
		for _, target := range g.Target[g.RowStart[s]:g.RowStart[s+1]] {
			path[s][target] = path[s][target] || !stop(int32(s))
		}
	}
	for via := range path {
		for s := range path {
			for target := range path {
				path[s][target] = path[s][target] || path[s][via] && path[via][target]
			}
		}
	}
	return path
}

func TestComponentsMatchTheClosure(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGraph(t)
		stop := func(state int32) bool { return state%7 == 6 }
		from, path := rapid.IntRange(0, g.Len()-1).Draw(t, "from"), closure(g, stop)
		number, count := make([]int, g.Len()), 0
		err := g.Components(context.Background(), slices.Values([]int{from}), stop, func(states []int32) error {
			count++
			for _, state := range states {
				number[state] = count
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		for a := range path {
			if (number[a] > 0) != path[from][a] {
				t.Fatalf("state %d is in component %d, and reachable: %v", a, number[a], path[from][a])
			}
			for b := range path {
				if number[a] > 0 && ((number[a] == number[b]) != (path[a][b] && path[b][a]) || path[a][b] && number[b] > number[a]) {
					t.Fatalf("states %d and %d are in components %d and %d", a, b, number[a], number[b])
				}
			}
		}
	})
}

func TestALongCycleIsOneComponent(t *testing.T) {
	const states = 1 << 18
	g := Graph{RowStart: []int{0}}
	for s := range states {
		g.RowStart, g.Target = append(g.RowStart, s+1), append(g.Target, int32((s+1)%states))
	}
	var sizes []int
	g.AllComponents(func(members []int32) { sizes = append(sizes, len(members)) })
	if !slices.Equal(sizes, []int{states}) {
		t.Errorf("the sizes are %v", sizes)
	}
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := g.Reachable(ctx, slices.Values([]int{0}), Never); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gives %v", err)
	}
}

func TestSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		states := rapid.SliceOfNDistinct(rapid.Int32Range(5, 900), 60, 90, rapid.ID).Draw(t, "states")
		want := slices.Sorted(slices.Values(states))
		Sort(states)
		if !slices.Equal(states, want) {
			t.Fatalf("got %v, want %v", states, want)
		}
	})
}

// A large ring with chords, some of which go back, is one component, until one of its states stops or is left no way out.
func TestLargeGraphsThatAreNearlyOneComponent(t *testing.T) {
	const n, odd = 1 << 17, 12345
	for _, c := range []struct {
		trapped, stops bool
		components     int
	}{{false, false, 1}, {true, false, 2}, {false, true, 2}} {
		g := Graph{RowStart: []int{0}}
		for state := range int32(n) {
			if c.trapped && state == odd {
				g.Target = append(g.Target, state)
			} else {
				g.Target = append(g.Target, (state+1)%n, (state+2)%n, (state+8)%n, state-state%8)
			}
			g.RowStart = append(g.RowStart, len(g.Target))
		}
		stop := func(state int32) bool { return c.stops && state == odd }
		found, _ := g.Reachable(t.Context(), slices.Values([]int{0}), stop)
		if isOne := g.oneComponent(found, 0, stop) != nil; isOne != (c.components == 1) {
			t.Errorf("%+v: the short cut finds one component: %v", c, isOne)
		}
		components, states := 0, 0
		err := g.Components(t.Context(), slices.Values([]int{7}), stop, func(component []int32) error {
			components, states = components+1, states+len(component)
			return nil
		})
		if err != nil || components != c.components || states != n {
			t.Errorf("%+v: %d components of %d states, and the error %v", c, components, states, err)
		}
	}
}
