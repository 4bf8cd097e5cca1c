package race

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTableAgreesWithAMap(t *testing.T) {
	var got table[Address, []int, int]
	random := rand.New(rand.NewPCG(1, 0))
	for round := range 40 {
		got.reset()
		want, keys := map[Address][]int{}, 1+random.IntN(4*mostUnindexed)
		for step := range 500 {
			key := Address(random.IntN(keys))
			list := got.place(key)
			*list, want[key] = append(*list, step), append(want[key], step)
			if random.IntN(100) == 0 {
				keep := func(list []int) []int { return slices.DeleteFunc(list, func(n int) bool { return n%3 == step%3 }) }
				got.prune(keep)
				for key, list := range want {
					want[key] = keep(list)
				}
			}
		}
		for key := range Address(keys) {
			if !slices.Equal(got.get(key), want[key]) {
				t.Fatalf("round %d: key %d has %v, want %v", round, key, got.get(key), want[key])
			}
		}
	}
}
