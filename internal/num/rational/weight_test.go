package rational

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

// words favours products and sums that just overflow.
func words() *rapid.Generator[uint64] {
	return rapid.OneOf(rapid.Uint64(), rapid.Uint64Range(0, 12), rapid.Uint64Range(1<<32-3, 1<<32+3), rapid.Uint64Min(math.MaxUint64-3))
}

func TestWeightsMatchBigRat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got, want := Weight{Den: 1}, new(big.Rat)
		for range 12 {
			num, den := words().Draw(t, "num"), max(1, words().Draw(t, "den"))
			w := Weight{Num: num, Den: den}
			r := new(big.Rat).SetFrac(new(big.Int).SetUint64(num), new(big.Int).SetUint64(den))
			if rapid.Bool().Draw(t, "squared") {
				w = FromRat(r.Mul(r, r)).Weight()
			}
			if rapid.Bool().Draw(t, "add") {
				got, want = got.Add(w), want.Add(want, r)
			} else {
				got, want = got.Mul(w), want.Mul(want, r)
			}
			nearest, _ := want.Float64()
			if got.Rat().Cmp(want) != 0 || got.IsZero() != (want.Sign() == 0) || math.Abs(got.Approx()-nearest) > 1e-15*nearest {
				t.Fatalf("got %+v, want %v", got, want)
			}
		}
	})
}

func TestAProductThatFitsStaysInWords(t *testing.T) {
	got := Weight{Num: 3 << 40, Den: 5 << 40}.Mul(Weight{Num: 5, Den: 3 << 62})
	if want := (Weight{Num: 1, Den: 1 << 62}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestGCDMatchesBigInt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := words().Draw(t, "x"), words().Draw(t, "y")
		want := new(big.Int).GCD(nil, nil, new(big.Int).SetUint64(x), new(big.Int).SetUint64(y))
		if got := GCD(x, y); got != want.Uint64() {
			t.Fatalf("got %d, want %v", got, want)
		}
	})
}
