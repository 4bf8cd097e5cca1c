package wide

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func toBig(x Float) *big.Float {
	f := big.NewFloat(x.mantissa)
	return f.SetMantExp(f, int(x.steps)*stepBits)
}

func toRat(x Float) *big.Rat {
	r, _ := toBig(x).Rat(nil)
	return r
}

// randomRat favors the edges between steps, and spans more than float64 does.
func randomRat(random *rand.Rand) *big.Rat {
	r := big.NewRat(1+random.Int64N(1<<random.IntN(62)), 1+random.Int64N(1<<random.IntN(62)))
	scale := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), 128*random.UintN(11)))
	if random.IntN(2) == 0 {
		scale.Inv(scale)
	}
	return r.Mul(r, scale)
}

func holds(x Interval, r *big.Rat) bool {
	return toRat(x.Lower).Cmp(r) <= 0 && r.Cmp(toRat(x.Upper)) <= 0
}

func TestAgainstBigNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		p, q := randomRat(random), randomRat(random)
		x, y := FromRat(p), FromRat(q)
		if want := new(big.Float).SetPrec(53).SetRat(p); toBig(x).Cmp(want) != 0 {
			t.Fatalf("FromRat(%v) = %v", p, x)
		}
		if x.Less(y) != (toBig(x).Cmp(toBig(y)) < 0) {
			t.Fatalf("%v < %v is %v", x, y, x.Less(y))
		}
		for _, op := range []struct {
			name     string
			point    func(x, y Float) Float
			interval func(x, y Interval) Interval
			rounded  func(z, x, y *big.Float) *big.Float
			exact    func(z, x, y *big.Rat) *big.Rat
		}{
			{"+", Float.Add, Interval.Add, (*big.Float).Add, (*big.Rat).Add},
			{"*", Float.Mul, Interval.Mul, (*big.Float).Mul, (*big.Rat).Mul},
			{"/", Float.Div, Interval.Div, (*big.Float).Quo, (*big.Rat).Quo},
		} {
			got := op.point(x, y)
			if toBig(got).Cmp(op.rounded(new(big.Float), toBig(x), toBig(y))) != 0 || got.mantissa < minMantissa || got.mantissa >= maxMantissa {
				t.Fatalf("%v %s %v = %v", x, op.name, y, got)
			}
			if got := op.interval(Point(x), Point(y)); !holds(got, op.exact(new(big.Rat), toRat(x), toRat(y))) {
				t.Fatalf("%v %s %v is not in %v", x, op.name, y, got)
			}
			if got := op.interval(Around(x), Around(y)); !holds(got, op.exact(new(big.Rat), p, q)) {
				t.Fatalf("%v %s %v is not in %v", p, op.name, q, got)
			}
		}
		lower, upper := Point(x).Float64()
		if big.NewFloat(lower).Cmp(toBig(x)) > 0 || big.NewFloat(upper).Cmp(toBig(x)) < 0 || upper > math.Nextafter(lower, math.Inf(1)) {
			t.Fatalf("%v became [%v, %v]", x, lower, upper)
		}
	}
}

func TestNewKeepsEveryExponent(t *testing.T) {
	for exponent := -1074; exponent < 1024; exponent++ {
		x := math.Ldexp(1, exponent)
		if got := New(x); got.Float64() != x || got.mantissa < minMantissa || got.mantissa >= maxMantissa {
			t.Errorf("New(%v) = %v", x, got)
		}
	}
}

func TestSumLosesNoSmallTerms(t *testing.T) {
	const count = 300_000
	small := New(0x1p-130 / 3) // one step below the first term
	terms := []Float{New(0x1p-76), {}, New(0x1p-900)}
	want := new(big.Rat).Mul(toRat(small), big.NewRat(count, 1))
	want.Add(want, toRat(terms[0])).Add(want, toRat(terms[2]))
	for range count {
		terms = append(terms, small)
	}
	if got := Sum(terms); !holds(Point(got).Mul(Roundings(2)), want) {
		t.Errorf("sum %v is not within two roundings", got)
	}
}

func TestRoundings(t *testing.T) {
	least, step := big.NewRat(1, 1), big.NewRat(1<<53-1, 1<<53)
	for count := range int64(50) {
		if got := Roundings(count); !holds(got, least) || !holds(got, new(big.Rat).Inv(least)) {
			t.Errorf("Roundings(%d) = %v", count, got)
		}
		least.Mul(least, step)
	}
}

func TestSubHoldsTheDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64Min(0).Draw(t, "x")
		y := rapid.OneOf(rapid.Float64Min(0), rapid.Just(math.Nextafter(x, 0))).Draw(t, "y")
		want := new(big.Float).SetPrec(2200).Sub(big.NewFloat(x), big.NewFloat(min(x, y)))
		got := Point(New(x)).Sub(Point(New(y)))
		if got.Lower.Big(big.ToZero).Cmp(want) > 0 || got.Upper.Big(big.ToZero).Cmp(want) < 0 || y < x/2 && !got.Within(1e-14) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
