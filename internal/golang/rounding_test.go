package golang_test

import (
	"fmt"
	"go/constant"
	"math/big"
	"math/rand/v2"
	"sort"
	"strings"
	"testing"

	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

// A monotone test is a chain of operations on a random float, and a comparison.
// Bisection counts the floats that pass it, as native Go rounds.
type monotone struct {
	source string
	passes func(u float64) bool
}

func newMonotone(r *rand.Rand) monotone {
	source, value := "rand.Float64()", func(u float64) float64 { return u }
	for range r.IntN(6) {
		c, inner := []float64{0.1, 3, 1.1, 1e3, 1e6, 1e9, 1e12, 1.0 / 3}[r.IntN(8)], value
		switch r.IntN(6) {
		case 0:
			source, value = fmt.Sprintf("(%s + %g)", source, c), func(u float64) float64 { return inner(u) + c }
		case 1:
			source, value = fmt.Sprintf("(%s - %g)", source, c), func(u float64) float64 { return inner(u) - c }
		case 2, 3:
			source, value = fmt.Sprintf("float64(%s * %g)", source, c), func(u float64) float64 { return float64(inner(u) * c) }
		case 4:
			source, value = fmt.Sprintf("(%s / %g)", source, c), func(u float64) float64 { return inner(u) / c }
		default:
			source, value = fmt.Sprintf("float64(float32(%s))", source), func(u float64) float64 { return float64(float32(inner(u))) }
		}
	}
	level := value([]float64{0, 1e-14, 1e-9, 0.3, 0.5, 1 - 1e-11, 1}[r.IntN(7)])
	if r.IntN(2) == 0 {
		return monotone{fmt.Sprintf("%s <= %g", source, level), func(u float64) bool { return value(u) <= level }}
	}
	return monotone{fmt.Sprintf("%s < %g", source, level), func(u float64) bool { return value(u) < level }}
}

func (m monotone) probability() *big.Rat {
	return big.NewRat(int64(sort.Search(1<<53, func(k int) bool { return !m.passes(float64(k) / (1 << 53)) })), 1<<53)
}

func closeEnough(got string, want *big.Rat) bool {
	distance := new(big.Rat)
	if got != "" {
		distance.SetString(got)
	}
	d, _ := distance.Sub(distance, want).Abs(distance).Float64()
	p, _ := want.Float64()
	return d <= max(1e-15, 1e-9*p)
}

func TestRoundingMovesNoAnswerPastTheTolerance(t *testing.T) {
	t.Parallel()
	r, tests := rand.New(rand.NewPCG(1, 2)), make([]monotone, 500)
	var source strings.Builder
	source.WriteString("package subject\n\nimport \"math/rand/v2\"\n\nvar all = []func() bool{\n")
	for i := range tests {
		tests[i] = newMonotone(r)
		fmt.Fprintf(&source, "func() bool { return %s },\n", tests[i].source)
	}
	which := func(i int) []program.Constant {
		return []program.Constant{{Name: "which", Value: constant.MakeInt64(int64(i))}}
	}
	p := mustLoad(t, program.Config{Target: writePackage(t, source.String()+"}\n"), Call: "all[which]()", Constants: which(0)})
	for i, test := range tests {
		if err := p.Bind(t.Context(), which(i)); err != nil {
			t.Fatal(err)
		}
		s, err := solve(t, p, target.View{})
		if err != nil {
			t.Errorf("%s: %v", test.source, err)
			continue
		}
		got, want := s.outcomes(t), test.probability()
		if !closeEnough(got["true"], want) || !closeEnough(got["false"], new(big.Rat).Sub(big.NewRat(1, 1), want)) {
			t.Errorf("%s: got %v, but Go makes it true with the probability %v", test.source, got, want)
		}
	}
}

// Each cut is within the absolute tolerance, and their sum is not.
func TestRareCutsDoNotAddUp(t *testing.T) {
	t.Parallel()
	const tries, below = 100, 9008 // multiples of 2^-53 are below 1e-12
	call := fmt.Sprintf("func() bool { for range %d { if rand.Float64() < 1e-12 { return true } }; return false }()", tries)
	s, err := solve(t, mustLoad(t, program.Config{Target: "testdata/world/apis", Call: call}), target.View{})
	if err != nil {
		t.Fatal(err)
	}
	never := big.NewRat(1, 1)
	for range tries {
		never.Mul(never, big.NewRat(1<<53-below, 1<<53))
	}
	if got := s.outcomes(t)["true"]; !closeEnough(got, never.Sub(big.NewRat(1, 1), never)) {
		t.Errorf("got %.40s, want %s", got, never.FloatString(25))
	}
}
