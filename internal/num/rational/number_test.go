package rational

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
	x, y := FromRat(a), FromRat(b)
	check := func(name string, got Number, want *big.Rat) {
		if !got.Equal(FromRat(want)) || got.String() != want.RatString() {
			t.Fatalf("%s of %v and %v is %#v, want %v", name, a, b, got, want)
		}
	}
	floor := new(big.Int).Div(a.Num(), a.Denom())
	check("sum", x.Add(y), new(big.Rat).Add(a, b))
	check("difference", x.Sub(y), new(big.Rat).Sub(a, b))
	check("product", x.Mul(y), new(big.Rat).Mul(a, b))
	check("floor", x.Floor(), new(big.Rat).SetInt(floor))
	if b.Sign() != 0 {
		check("quotient", x.Quo(y), new(big.Rat).Quo(a, b))
	}
	if b.Sign() > 0 && b.IsInt() {
		check("remainder", x.Floor().Mod(y), new(big.Rat).SetInt(new(big.Int).Mod(floor, b.Num())))
	}
	common := new(big.Int).GCD(nil, nil, new(big.Int).Mul(a.Num(), b.Denom()), new(big.Int).Mul(b.Num(), a.Denom()))
	check("gcd", x.GCD(y), new(big.Rat).SetFrac(common, new(big.Int).Mul(a.Denom(), b.Denom())))
	if num, den, ok := x.Words(); ok {
		check("words", FromLowestTerms(num, den), a)
	}
	if want := max(a.Num().BitLen(), a.Denom().BitLen()); x.BitLen() != want {
		t.Fatalf("%v has %d bits, want %d", a, x.BitLen(), want)
	}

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

func TestRootFindsOnlyExactRoots(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := new(big.Int).SetUint64(rapid.Uint64Min(2).Draw(t, "root"))
		degree := big.NewInt(rapid.Int64Range(2, 40).Draw(t, "degree"))
		power := new(big.Int).Exp(root, degree, nil)
		if got := Root(power, degree); got == nil || got.Cmp(root) != 0 {
			t.Fatalf("root %v of %v is %v", degree, power, got)
		}
		if got := Root(power.Add(power, big.NewInt(1)), degree); got != nil {
			t.Fatalf("root %v of %v is %v, want none", degree, power, got)
		}
	})
}

func TestSimplestBetweenHasTheLeastDenominator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		part := rapid.Int64Range(1, 200)
		x := FromRat(big.NewRat(part.Draw(t, "a"), part.Draw(t, "b")))
		y := FromRat(big.NewRat(part.Draw(t, "c"), part.Draw(t, "d")))
		lo, hi := Min(x, y), Max(x, y)
		want := lo.Ceil()
		for den := Int(2); hi.Less(want); den = den.Add(one) {
			want = lo.Mul(den).Ceil().Quo(den)
		}
		if got := SimplestBetween(lo, hi); got != want {
			t.Fatalf("between %v and %v: got %v, want %v", lo, hi, got, want)
		}
	})
}
