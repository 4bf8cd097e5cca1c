package covering_test

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/covering"
)

func TestSubModelsLowerTheStrength(t *testing.T) {
	const head = "A: 1,2,3,4,5\nB: <A>\nC: <A>\nD: 1,2\n"
	// Each size is that of the largest set of parameters that must be combined.
	for _, c := range []struct {
		subModels      string
		strength, rows int
	}{
		{"{A,B,C} @ 1", 2, 10}, {"{A,B,C} @ 1", 4, 10}, {"{A,B,C,D} @ 1", 2, 5}, {"{A,B,C} @ 2", 3, 50},
		{"{A,B} @ 1\n{C,D} @ 1", 3, 25}, {"{A,B,C} @ 1\n{A,B}", 2, 25}, {"{A,B,C}", 2, 25}, {"{A,B,C} @ 3", 2, 125},
		{"{A,B} @ 1\n{B,C} @ 1", 2, 10}, {"{A,B,C,D}", 0, 5}, {"{A,B,C,D}", 2, 25}, {"{A,B,C}", covering.MaxStrength, 50},
	} {
		array, err := covering.Generate(t.Context(), parse(t, head+c.subModels), covering.Options{Strength: c.strength})
		if err != nil || len(array.Rows) != c.rows || array.LowerBound != c.rows {
			t.Errorf("%+v: got %+v, %v", c, array, err)
		}
	}
}

// The oracle tries every set of parameters, as a mask, against the rule in the docs.
func TestSubModelsCoverWhatTheyShould(t *testing.T) {
	const columns = 6
	random := rand.New(rand.NewPCG(1, 6))
	for range 200 {
		m := &covering.Model{SubModels: true, Parameters: slices.Repeat([]covering.Parameter{{Values: []string{"0", "1"}}}, columns)}
		strength, orders := 1+random.IntN(columns), map[uint]int{}
		for range 1 + random.IntN(3) {
			orders[1+random.UintN(1<<columns-1)] = 1 + random.IntN(3)
		}
		for mask := range uint(1 << columns) {
			if orders[mask] > 0 {
				m.Groups = append(m.Groups, covering.Group{Parameters: members(mask), Strength: orders[mask]})
			}
		}
		inOne := func(set uint) bool {
			for mask, order := range orders {
				if set&^mask == 0 && bits.OnesCount(set) <= order {
					return true
				}
			}
			return false
		}
		array, err := covering.Generate(t.Context(), m, covering.Options{Strength: strength, Work: 10_000})
		if err != nil {
			t.Fatal(err)
		}
		for set := range uint(1 << columns) {
			wanted := bits.OnesCount(set) <= strength
			for mask, order := range orders {
				for range orders { // enough rounds to join every chain of overlaps
					for other := range orders {
						if order == 1 && orders[other] == 1 && mask&other != 0 {
							mask |= other
						}
					}
				}
				wanted = wanted && (bits.OnesCount(set&mask) <= order || inOne(set&mask))
			}
			seen := map[uint]bool{}
			for _, row := range array.Rows {
				var ones uint
				for c, v := range row {
					ones |= uint(v) << c
				}
				seen[ones&set] = true
			}
			if (wanted || inOne(set)) && len(seen) != 1<<bits.OnesCount(set) {
				t.Fatalf("%v at strength %d: %v is not covered", m.Groups, strength, members(set))
			}
		}
	}
}

func members(mask uint) (columns []int) {
	for ; mask != 0; mask &= mask - 1 {
		columns = append(columns, bits.TrailingZeros(mask))
	}
	return columns
}

func TestHugeSubModelsAreRefused(t *testing.T) {
	var text, names []string
	for i := range 60 {
		text, names = append(text, fmt.Sprintf("P%d: 1, 2", i)), append(names, fmt.Sprint("P", i))
	}
	m := parse(t, strings.Join(text, "\n")+"\n{"+strings.Join(names, ",")+"} @ 20")
	if _, err := covering.Generate(t.Context(), m, covering.Options{Strength: 30}); !strings.Contains(fmt.Sprint(err), "too large") {
		t.Errorf("got %v", err)
	}
}
