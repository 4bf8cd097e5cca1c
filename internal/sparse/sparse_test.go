package sparse

import (
	"math/big"
	"testing"
)

// State 0 has two actions, state 1 absorbs, and state 2 is unexplored.
func twoActions() *Model {
	return &Model{
		GroupStart: []int{0, 2, 3, 4},
		Matrix: Matrix{
			RowStart:  []int{0, 2, 3, 4, 4},
			Target:    []int32{1, 2, 0, 1},
			Prob:      []uint32{0, 0, 1, 1},
			Fractions: []*big.Rat{big.NewRat(1, 2), big.NewRat(1, 1)},
		},
	}
}

func TestValidateTakesEachRowOfAGroup(t *testing.T) {
	if err := twoActions().Validate(); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*Model){
		"the probabilities out of state 0 sum to 1/2, not 1":        func(m *Model) { m.Prob[2] = 0 },
		"the probabilities out of state 1 sum to 1/2, not 1":        func(m *Model) { m.Prob[3] = 0 },
		"transition 0 leads to state 3, but the chain has 3 states": func(m *Model) { m.Target[0] = 3 },
	} {
		m := twoActions()
		spoil(m)
		if err := m.Validate(); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
