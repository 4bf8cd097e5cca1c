package bounded

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestFromRatEnclosesTightly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := big.NewRat(rapid.Int64Min(1).Draw(t, "num"), rapid.Int64Min(1).Draw(t, "den"))
		scale := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), rapid.SampledFrom([]uint{0, 500, 2000}).Draw(t, "shift")))
		if rapid.Bool().Draw(t, "tiny") {
			scale.Inv(scale)
		}
		want.Mul(want, scale)
		v := FromRat(want)
		low, high := v.Bounds()
		lower, _ := low.Rat(nil)
		upper, _ := high.Rat(nil)
		width, _ := new(big.Rat).Quo(new(big.Rat).Sub(upper, lower), want).Float64()
		if lower.Cmp(want) > 0 || upper.Cmp(want) < 0 || width > 0x1p-52 {
			t.Fatalf("%v is put in [%v, %v]", want, low, high)
		}
		if big.NewFloat(v.Lower).Cmp(low) > 0 || big.NewFloat(v.Upper).Cmp(high) < 0 {
			t.Fatalf("%v does not hold [%v, %v]", v.Interval, low, high)
		}
	})
}

func TestValueIsTheMiddleOrNearestToZero(t *testing.T) {
	inf := math.Inf(1)
	for i, want := range map[Interval]float64{{1, 3}: 2, {2, inf}: 2, {-inf, -2}: -2, {-inf, inf}: 0, {inf, inf}: inf} {
		if got := i.Value(); got != want {
			t.Errorf("%v gives %v, want %v", i, got, want)
		}
	}
}
