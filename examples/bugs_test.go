package examples_test

import (
	"math/big"
	"testing"

	"github.com/odds/odds/oddstest"
)

// Five bytes give each of the first 8 letters, and four each of the rest.
func TestByteModulo62(t *testing.T) {
	in := about(t, "bugs/token")
	want := map[string]string{}
	for _, span := range []string{"AZ", "az", "09"} {
		for letter := span[0]; letter <= span[1]; letter++ {
			want[string(letter)] = "4/256"
		}
	}
	for _, letter := range "ABCDEFGH" {
		want[string(letter)] = "5/256"
	}
	oddstest.Distribution(t, "Token(16)[:1]", want, in)
	oddstest.UniformN(t, "TokenFixed(16)[:1]", 62, in)
}

// As many runs restore the deck as there are involutions, which for 4 cards is 1 + 6 + 3.
func TestShuffleAnywhere(t *testing.T) {
	in := about(t, "bugs/shuffle")
	oddstest.Equal(t, `ShuffleAnywhere("abcd")`, `P=? [ F result="abcd" ]`, (1+6+3)/256.0, in)
	oddstest.UniformN(t, `ShuffleFixed("abcd")`, 4*3*2, in)
}

func TestShuffleShort(t *testing.T) {
	oddstest.UniformOver(t, `ShuffleShort("abcd")`, []string{"abcd", "acbd", "bacd", "bcad", "cabd", "cbad"}, about(t, "bugs/shuffle"))
}

// The tickets 0 to 9 divide as 0, 1..7 and 8..9, where they should as none, 0..6 and 7..9.
func TestWeightedPick(t *testing.T) {
	in := about(t, "bugs/weighted")
	oddstest.Distribution(t, "Weighted(0, 7, 3)", map[int]float64{0: 0.1, 1: 0.7, 2: 0.2}, in)
	oddstest.Distribution(t, "WeightedFixed(0, 7, 3)", map[int]float64{1: 0.7, 2: 0.3}, in)
}

func TestLengthLessOne(t *testing.T) {
	in := about(t, "bugs/pick")
	oddstest.UniformOver(t, `Pick("a", "b", "c")`, []string{"a", "b"}, in)
	oddstest.Holds(t, `Pick("a")`, `P>=1 [ F "panicked" ]`, in)
	oddstest.UniformOver(t, `PickFixed("a", "b", "c")`, []string{"a", "b", "c"}, in)
}

// The first request must survive 8 replacements among 2 places. Its fair share is 2 in 10.
func TestReservoirAlwaysReplaces(t *testing.T) {
	in := about(t, "bugs/reservoir")
	oddstest.Equal(t, "slices.Contains(Sample(10, 2), 1)", returnsTrue, power(1.0/2, 8), in)
	oddstest.UniformN(t, "slices.Sorted(slices.Values(SampleFixed(10, 2)))", 10*9/2, in)
}

// All 30 tries must miss the one peer in 10.
func TestBoundedRetry(t *testing.T) {
	in := about(t, "bugs/peer")
	missed := big.NewRat(1, 1)
	for range 30 {
		missed.Mul(missed, big.NewRat(9, 10))
	}
	oddstest.Equal(t, "LivePeer([]bool{9: true})", "P=? [ F result=-1 ]", missed, in)
	oddstest.Distribution(t, "LivePeerFixed([]bool{9: true})", map[int]int{9: 1}, in)
}
