package lazy

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

// rationals favours the edges of the int64 representation.
func rationals() *rapid.Generator[*big.Rat] {
	integer := func(t *rapid.T) *big.Int {
		n := big.NewInt(rapid.Int64Range(-3, 3).Draw(t, "multiple"))
		n.Lsh(n, rapid.SampledFrom([]uint{0, 31, 32, 61, 62, 63, 64}).Draw(t, "shift"))
		return n.Add(n, big.NewInt(rapid.Int64Range(-6, 6).Draw(t, "offset")))
	}
	return rapid.Custom(func(t *rapid.T) *big.Rat {
		num, den := integer(t), integer(t)
		if den.Sign() == 0 || rapid.Bool().Draw(t, "whole") {
			return new(big.Rat).SetInt(num)
		}
		return new(big.Rat).SetFrac(num, den)
	})
}

func checkNumbers(t *rapid.T) {
	a, b := rationals().Draw(t, "a"), rationals().Draw(t, "b")
	x, y := Rat(a).constant, Rat(b).constant
	check := func(name string, got Number, want *big.Rat) {
		if !got.equal(Rat(want).constant) || got.String() != want.RatString() {
			t.Fatalf("%s of %v and %v is %#v, want %v", name, a, b, got, want)
		}
	}
	floor := new(big.Int).Div(a.Num(), a.Denom())
	check("sum", x.add(y), new(big.Rat).Add(a, b))
	check("difference", x.sub(y), new(big.Rat).Sub(a, b))
	check("product", x.mul(y), new(big.Rat).Mul(a, b))
	check("floor", x.floor(), new(big.Rat).SetInt(floor))
	if b.Sign() != 0 {
		check("quotient", x.quo(y), new(big.Rat).Quo(a, b))
	}
	if b.Sign() > 0 && b.IsInt() {
		check("remainder", x.floor().mod(y), new(big.Rat).SetInt(new(big.Int).Mod(floor, b.Num())))
	}
	common := new(big.Int).GCD(nil, nil, new(big.Int).Mul(a.Num(), b.Denom()), new(big.Int).Mul(b.Num(), a.Denom()))
	check("gcd", x.gcd(y), new(big.Rat).SetFrac(common, new(big.Int).Mul(a.Denom(), b.Denom())))
	decoded, _ := new(Decoder).number(appendNumber(nil, x))
	check("encoding", decoded, a)

	nearest, _ := a.Float64()
	nearest32, _ := a.Float32()
	pattern := new(big.Int).And(floor, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	if x.Cmp(y) != a.Cmp(b) || x.Float64() != nearest || x.Float32() != nearest32 || x.Uint64() != pattern {
		t.Fatalf("%v: order %d against %v, float %v, bits %x", a, x.Cmp(y), b, x.Float64(), x.Uint64())
	}
}

func TestNumbersMatchBigRat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			checkNumbers(t)
		}
	})
}

func TestFloatMeaning(t *testing.T) {
	tests := []struct {
		f    float64
		bits int
		want string
	}{
		{0.1, 64, "1/10"},
		{1.0 / 3, 64, "1/3"},
		{-22.0 / 7, 64, "-22/7"},
		{0.123456789, 64, "0.123456789"},
		{1e-20, 64, "1e-20"},
		{0x1p-70, 64, "1/1180591620717411303424"},
		{1e23, 64, "99999999999999991611392"},
		{3.0 / (1 << 30), 64, "3/1073741824"},
		{float64(float32(0.1)), 32, "1/10"},
		{float64(float32(1.0 / 3)), 24, "1/3"},
		{math.Copysign(0, -1), 64, "0"},
	}
	for _, test := range tests {
		want, _ := new(big.Rat).SetString(test.want)
		for range 2 { // the second comes from the cache
			got := FloatMeaning(test.f, test.bits)
			if got.Cmp(want) != 0 {
				t.Errorf("%v means %v, want %v", test.f, got, want)
			}
			got.SetInt64(99)
		}
	}
	if FloatMeaning(math.NaN(), 64) != nil || FloatMeaning(math.Inf(1), 64) != nil {
		t.Error("NaN or infinity has a meaning")
	}
}

func TestFloatMeaningRoundsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, g := rapid.Float64().Draw(t, "f"), rapid.Float32().Draw(t, "g")
		if back, _ := FloatMeaning(f, 64).Float64(); back != f {
			t.Fatalf("%v comes back as %v", f, back)
		}
		if back, _ := FloatMeaning(float64(g), 32).Float32(); back != g {
			t.Fatalf("%v comes back as %v", g, back)
		}
	})
}
