package number

import (
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

// randomRat is often near the edge of what fits in words.
func randomRat(r *rand.Rand) *big.Rat {
	part := func() *big.Int {
		return new(big.Int).SetUint64(r.Uint64() >> []int{0, 1, 2, 3, 32, 33, 60, 63}[r.IntN(8)])
	}
	x := new(big.Rat).SetFrac(part(), new(big.Int).Add(part(), big.NewInt(1)))
	if r.IntN(2) == 0 {
		x.Neg(x)
	}
	return x
}

func TestArithmeticMatchesBigRat(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 30_000 {
		a, b := randomRat(r), randomRat(r)
		x, y := FromRat(a), FromRat(b)
		check := func(op string, got Real, want *big.Rat) {
			if got.Rat().Cmp(want) != 0 || got.BitLen() < 64 && got != FromRat(want) {
				t.Fatalf("%v %s %v = %#v, want %v", a, op, b, got, want)
			}
		}
		check("+", x.Add(y), new(big.Rat).Add(a, b))
		check("-", x.Sub(y), new(big.Rat).Sub(a, b))
		check("*", x.Mul(y), new(big.Rat).Mul(a, b))
		if b.Sign() != 0 {
			check("/", x.Div(y), new(big.Rat).Quo(a, b))
		}
		if x.Cmp(y) != a.Cmp(b) {
			t.Fatalf("%v compares to %v as %d", a, b, x.Cmp(y))
		}
		check("floor", x.Floor(), new(big.Rat).SetInt(new(big.Int).Div(a.Num(), a.Denom())))
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"0.1": "1/10", "010/4": "5/2", "-.5E+1": "-5", "1.": "1", "+2e-20": "1/50000000000000000000", "0.5/1.5": "1/3",
		"": "", ".": "", "1e": "", "e1": "", "1_0": "", ".-5": "", "1/2/3": "", "1/-2": "", "Inf": "", "0b1": "", "1e99999": "",
	} {
		if x, ok := Parse(text); ok != (want != "") || ok && x.Rat().RatString() != want {
			t.Errorf("%q is %v, %v; want %q", text, x, ok, want)
		}
	}
}

func TestUnroundFindsSmallFractions(t *testing.T) {
	for den := int64(2); den < 60; den++ {
		for num := int64(1); num < den; num++ {
			want := big.NewRat(num, den)
			if text := want.FloatString(16); Unround(text).Rat().Cmp(want) != 0 {
				t.Errorf("%s gives %v, want %v", text, Unround(text).Rat(), want)
			}
		}
	}
	if got := Unround("0.333").String(); got != strconv.FormatFloat(0.333, 'g', -1, 64) {
		t.Errorf("a short decimal became %s", got)
	}
}
