package logic

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
)

// randomFormula returns a formula and, built apart from it, its meaning.
func randomFormula(random *rand.Rand, sizes []int, depth int) (Formula, func([]int) bool) {
	if depth == 0 {
		c, mask := random.IntN(len(sizes)), random.IntN(16)
		return Where(c, sizes[c], func(v int) bool { return mask>>v&1 == 1 }), func(row []int) bool { return mask>>row[c]&1 == 1 }
	}
	f, fHolds := randomFormula(random, sizes, depth-1)
	g, gHolds := randomFormula(random, sizes, depth-1)
	if random.IntN(2) == 0 {
		return Or(f, g), func(row []int) bool { return fHolds(row) || gHolds(row) }
	}
	return Not(And(f, g)), func(row []int) bool { return !fHolds(row) || !gHolds(row) }
}

func TestSolverAgainstEnumeration(t *testing.T) {
	random, sizes := rand.New(rand.NewPCG(1, 2)), []int{2, 3, 4, 2, 3, 1, 2, 4}
	all := combin.Cartesian(sizes)
	answers := map[bool]int{}
	for range 300 {
		var formulas []Formula
		var meanings []func([]int) bool
		for range 1 + random.IntN(20) {
			f, meaning := randomFormula(random, sizes, 1+random.IntN(3))
			formulas, meanings = append(formulas, f), append(meanings, meaning)
		}
		solver := NewSolver(t.Context(), sizes, formulas)
		for range 20 {
			fixed, row := slices.Repeat([]int{Any}, len(sizes)), slices.Clone(all[random.IntN(len(all))])
			for range random.IntN(4) {
				c := random.IntN(len(sizes))
				fixed[c] = random.IntN(sizes[c])
			}
			satisfies := func(meanings []func([]int) bool) func([]int) bool {
				return func(row []int) bool {
					return slices.EqualFunc(fixed, row, func(a, b int) bool { return a == Any || a == b }) &&
						!slices.ContainsFunc(meanings, func(holds func([]int) bool) bool { return !holds(row) })
				}
			}
			got := solver.Complete(fixed, row)
			answers[got]++
			if got != slices.ContainsFunc(all, satisfies(meanings)) || got && !satisfies(meanings)(row) {
				t.Fatalf("%v given %v: %t, %v", formulas, fixed, got, row)
			}
			if got || random.IntN(10) > 0 {
				continue
			}
			core, err := Conflict(t.Context(), sizes, formulas, fixed)
			var blamed []func([]int) bool
			for _, i := range core {
				blamed = append(blamed, meanings[i])
			}
			if err != nil || slices.ContainsFunc(all, satisfies(blamed)) {
				t.Fatalf("%v is no conflict: %v", core, err)
			}
			for i := range blamed {
				if !slices.ContainsFunc(all, satisfies(slices.Concat(blamed[:i], blamed[i+1:]))) {
					t.Fatalf("%d of %v is needless", i, core)
				}
			}
		}
	}
	if min(answers[true], answers[false]) < 1000 {
		t.Errorf("the questions are one-sided: %v", answers)
	}
}

func TestPigeonholes(t *testing.T) {
	const holes = 6
	for _, pigeons := range []int{holes, holes + 1} {
		var formulas []Formula
		for hole := range holes {
			var tenants []Formula
			for pigeon := range pigeons {
				tenants = append(tenants, In(pigeon, hole))
			}
			formulas = append(formulas, AtMostOne(tenants))
		}
		s := NewSolver(t.Context(), slices.Repeat([]int{holes}, pigeons), formulas)
		if got := s.Possible(slices.Repeat([]int{Any}, pigeons)); got != (pigeons == holes) || s.Err() != nil {
			t.Errorf("%d pigeons: %t, %v", pigeons, got, s.Err())
		}
	}
}
