package examples_test

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/odds/odds/examples/lazyselect"
	"github.com/odds/odds/oddstest"
)

func TestQuicksort(t *testing.T) {
	const n = 7
	oddstest.Equal(t, "Comparisons(7)", expectedCost, 2*(n+1)*harmonic(n)-4*n, about(t, "quicksort"), counting("less"), rounding)
}

// The formula is Knuth's.
func TestQuickselect(t *testing.T) {
	const n, k = 7, 4
	want := 2 * (n + 3 + (n+1)*harmonic(n) - (k+2)*harmonic(k) - (n+3-k)*harmonic(n+1-k))
	in := about(t, "quickselect")
	oddstest.Equal(t, "Median()", expectedCost, want, in, counting("cmp.Less"), rounding)
	oddstest.Distribution(t, "Median()", map[string]int{"date": 1}, in)
}

// Of 9 numbers a round samples 6, and keeps what lies between the least and the
// greatest. It misses the median if all 6 are among the 4 on one side of it.
func TestLazySelect(t *testing.T) {
	miss := 2 * power(4.0/9, 6)
	want := map[int]float64{}
	for misses := range 5 {
		want[misses+1] = power(miss, misses) * (1 - miss)
	}
	oddstest.Distribution(t, "Rounds(9, 5)", want, about(t, "lazyselect"), oddstest.MaxStates(12_000), oddstest.Within(1e-6))
}

func TestLazySelectIsAlwaysRight(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 3, 9, 50, 400} {
		for k := 1; k <= n; k++ {
			if got := lazyselect.Select(random.Perm(n), k); got != k-1 {
				t.Errorf("number %d of 0..%d is not %d", k, n-1, got)
			}
		}
	}
}

// The best is hired if it comes at i+1, and the best before it was among those let pass.
func TestSecretary(t *testing.T) {
	const n, pass = 6, 2
	oddstest.Equal(t, "HiresBest(6, 2)", returnsTrue, ratio(pass, n)*(harmonic(n-1)-harmonic(pass-1)), about(t, "secretary"), rounding)
}

// Give each edge a uniform time. The bridge survives if by its time s two edges of
// each triangle have come, so the odds are the integral of (3s² - 2s³)² over [0, 1].
func TestKarger(t *testing.T) {
	oddstest.Equal(t, "Cut(6, Barbell)", "P=? [ F result=1 ]", 9.0/5-12.0/6+4.0/7, about(t, "karger"))
}

// One clause is broken, where true meets false, and a flip moves that border either
// way. A fair walk from k reaches 0 or n in k(n-k) steps.
func TestTwoSAT(t *testing.T) {
	oddstest.Equal(t, "Ring(10, 3)", expectedCost, 3*(10-3), about(t, "twosat"))
}

// Backtracking finds the 92 solutions, and weighs each by the choices on its way.
func TestQueens(t *testing.T) {
	solutions, want := 0, 0.0
	var extend func(columns, left, right uint8, weight float64)
	extend = func(columns, left, right uint8, weight float64) {
		if columns == 0xff {
			solutions, want = solutions+1, want+weight
		}
		free := ^(columns | left | right)
		for rest := free; rest != 0; rest &= rest - 1 {
			queen := rest & -rest
			extend(columns|queen, (left|queen)<<1, (right|queen)>>1, weight/float64(bits.OnesCount8(free)))
		}
	}
	if extend(0, 0, 0, 1); solutions != 92 {
		t.Fatalf("the count finds %d solutions", solutions)
	}
	oddstest.Equal(t, "Place(8)", returnsTrue, want, about(t, "queens"), rounding)
}

// The gambler's ruin: (1 - r^stake)/(1 - r^goal), where r is the odds against a bet.
func TestRuin(t *testing.T) {
	const r = 19.0 / 18
	oddstest.Equal(t, "Ruin(10, 30, 18, 37)", returnsTrue, (1-power(r, 10))/(1-power(r, 30)), about(t, "walk"), rounding)
}

// The power method.
func TestPageRank(t *testing.T) {
	const damping, jump = 0.85, 0.15 / 4
	rank := map[int]float64{}
	for range 300 {
		rank = map[int]float64{
			0: jump + damping*rank[2],
			1: jump + damping*rank[0]/2,
			2: jump + damping*(rank[0]/2+rank[1]+rank[3]),
			3: jump,
		}
	}
	oddstest.Distribution(t, "Surf(Web, 0.85)", rank, about(t, "pagerank"), rounding)
}
