package lump

import (
	"errors"
	"math/big"
	"testing"

	"github.com/odds/odds/internal/sparse"
)

// coins has two still states, then one for each chance of going to the first.
func coins(chances ...*big.Rat) (*Chain, *Partition) {
	c, p := &Chain{Matrix: sparse.Matrix{RowStart: []int{0, 0, 0}}}, &Partition{Class: []int32{0, 1}, Still: 2}
	for _, chance := range chances {
		next := uint32(len(c.Fractions))
		c.Fractions = append(c.Fractions, chance, new(big.Rat).Sub(big.NewRat(1, 1), chance))
		c.Target, c.Prob = append(c.Target, 0, 1), append(c.Prob, next, next+1)
		c.RowStart = append(c.RowStart, len(c.Target))
		p.Moving, p.Class = append(p.Moving, int32(len(p.Class))), append(p.Class, p.Still)
	}
	return c, p
}

func TestEqualHashesAreNotTrusted(t *testing.T) {
	half := big.NewRat(1, 2)
	nearly := new(big.Rat).Add(half, new(big.Rat).SetFrac(big.NewInt(prime), new(big.Int).Lsh(big.NewInt(1), 200)))
	if weights := residues([]*big.Rat{half, nearly}); weights[0] != weights[1] {
		t.Fatal("the fractions do not collide")
	}
	c, p := coins(half, half, half, nearly)
	if err := Refine(t.Context(), c, p, 8, 1); !errors.Is(err, ErrNoGain) {
		t.Errorf("classes %v, error %v", p.Class, err)
	}
}

func TestGivesUp(t *testing.T) {
	a, b, d := big.NewRat(1, 2), big.NewRat(1, 3), big.NewRat(1, 4)
	for _, test := range []struct {
		chances []*big.Rat
		rounds  int
		want    error
	}{
		{[]*big.Rat{a, b, a, b}, 2, nil},
		{[]*big.Rat{a, b, a, b}, 1, ErrNoGain},
		{[]*big.Rat{a, b, a, d}, 8, ErrNoGain},
	} {
		c, p := coins(test.chances...)
		if err := Refine(t.Context(), c, p, test.rounds, 1); !errors.Is(err, test.want) {
			t.Errorf("%v in %d rounds: error %v, want %v", test.chances, test.rounds, err, test.want)
		}
	}
}
