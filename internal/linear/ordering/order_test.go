package ordering

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/odds/odds/internal/linear"
)

var unlimited = Budget{Work: math.Inf(1), Entries: math.MaxInt, Effort: math.MaxInt}

func build(states int, targets func(state int) []int) *linear.System {
	system := &linear.System{RowStart: []int{0}}
	for state := range states {
		for _, target := range targets(state) {
			if target != state && target >= 0 && target < states {
				system.Target, system.Prob = append(system.Target, int32(target)), append(system.Prob, 0)
			}
		}
		system.RowStart = append(system.RowStart, len(system.Target))
	}
	return system
}

func grid(side int) *linear.System {
	return build(side*side, func(s int) []int {
		if s%side == 0 {
			return []int{s - side}
		}
		return []int{s - 1, s - side}
	})
}

// Eliminating on a plain adjacency matrix must touch only what the fronts hold.
func TestFrontsCoverTheFill(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		n := 1 + random.IntN(150)
		reach, hubs := 1+random.IntN(n), random.IntN(3)
		system := build(n, func(s int) []int {
			return []int{s + random.IntN(reach), s - random.IntN(reach), random.IntN(hubs+1) - 1, min(0, hubs-2)}
		})
		plan, err := Sparse(t.Context(), system, unlimited)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(slices.Sorted(slices.Values(plan.Order)), Dense(n).Order) {
			t.Fatalf("order %v is no permutation", plan.Order)
		}
		checkFronts(t, plan, filled(system, inverse(plan.Order)))
	}
}

// filled says which later positions each one touches when it is eliminated.
func filled(system *linear.System, position []int32) [][]bool {
	n := len(position)
	touches := make([][]bool, n)
	for i := range touches {
		touches[i] = make([]bool, n)
	}
	for state, i := range position {
		targets, _ := system.Row(state)
		for _, target := range targets {
			touches[min(i, position[target])][max(i, position[target])] = true
		}
	}
	for k, row := range touches {
		for i := k + 1; i < n; i++ {
			for j := i + 1; j < n && row[i]; j++ {
				touches[i][j] = touches[i][j] || row[j]
			}
		}
	}
	return touches
}

func checkFronts(t *testing.T, plan *Plan, touches [][]bool) {
	t.Helper()
	var updates [][]int32
	next := int32(0)
	for _, front := range plan.Fronts {
		var needed []int32
		for _, pivot := range front.Members[:front.Pivots] {
			if pivot != next {
				t.Fatalf("pivot %d, want %d", pivot, next)
			}
			next++
			for other, touched := range touches[pivot] {
				if touched {
					needed = append(needed, int32(other))
				}
			}
		}
		firstChild := len(updates) - int(front.Children)
		for _, member := range append(needed, slices.Concat(updates[firstChild:]...)...) {
			if !slices.Contains(front.Members, member) {
				t.Fatalf("front %v lacks %d", front.Members, member)
			}
		}
		updates = append(updates[:firstChild], front.Members[front.Pivots:])
	}
	if left := slices.Concat(updates...); len(left) > 0 || int(next) != len(touches) {
		t.Fatalf("%d of %d pivots, and updates of %v left over", next, len(touches), left)
	}
}

func TestFillIsSmall(t *testing.T) {
	const side, n = 128, 128 * 128
	for _, c := range []struct {
		name     string
		system   *linear.System
		perState int
	}{
		// Nested dissection gives 31/4·log2(side) entries a state in each triangle.
		{"grid", grid(side), 2 * 31 * 7 / 4},
		{"tree", build(n, func(s int) []int { return []int{(s - 1) / 2} }), 2 * smallFront},
		{"wheel", build(n, func(s int) []int { return []int{0, s + 1} }), 2 * smallFront},
	} {
		plan, err := Sparse(t.Context(), c.system, unlimited)
		if err != nil {
			t.Fatal(err)
		}
		if plan.Entries() > c.perState*n {
			t.Errorf("%s: %d entries a state, want at most %d", c.name, plan.Entries()/n, c.perState)
		}
	}
}

func TestBudget(t *testing.T) {
	for _, budget := range []Budget{
		{Work: 1000, Entries: math.MaxInt, Effort: math.MaxInt},
		{Work: math.Inf(1), Entries: 1000, Effort: math.MaxInt},
		{Work: math.Inf(1), Entries: math.MaxInt, Effort: 1000},
	} {
		if _, err := Sparse(t.Context(), grid(30), budget); !errors.Is(err, ErrBudget) {
			t.Errorf("%+v: error %v", budget, err)
		}
	}
}
