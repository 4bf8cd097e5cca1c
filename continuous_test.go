package odds_test

import (
	"fmt"
	"go/constant"
	"math"
	"strings"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/program"
)

// loadEach loads calls of one type from testdata/continuous at once, and returns a function that picks one.
func loadEach(t *testing.T, resultType string, calls []string) func(i int) *odds.Model {
	t.Helper()
	which := func(i int) []program.Constant {
		return []program.Constant{{Name: "which", Value: constant.MakeInt64(int64(i))}}
	}
	var list strings.Builder
	for _, call := range calls {
		fmt.Fprintf(&list, "func() %s { return %s },", resultType, call)
	}
	call := fmt.Sprintf("[]func() %s{%s}[which]()", resultType, &list)
	model := loadConfig(t, program.Config{Target: "./testdata/continuous", Call: call, Constants: which(0)})
	return func(i int) *odds.Model {
		if err := model.Bind(t.Context(), which(i)); err != nil {
			t.Fatal(err)
		}
		return model
	}
}

const isTrue = "P=? [ F result=true ]"

func TestSumsAndOrdersAreExact(t *testing.T) {
	t.Parallel()
	cases := []struct{ call, want string }{
		{"slices.IsSorted(floats(12))", "1/479001600"},
		{"lowest(12) == 3", "1/12"},
		{"median(5) < 0.25", "53/512"}, // three or more of five
		{"first(2, 1000) == 0", "1001/2000"},
		{"distinct(3, 1000)", "498501/500000"},
		{"rand.Uint64() == rand.Uint64()", "1/18446744073709551616"},
		{"rand.Float32() < rand.Float32()", "16777215/33554432"},
		{"triangle()", "1/4"},
		{"meet(0.25)", "7/16"},
		{"askedTwice() == 2", "0"},
		{"int(sum(floats(3))) == 1", "2/3"},
		{"sum(floats(20)) < 10", "1/2"},
		{"rand.Float64()+2*rand.Float64() < 0.1", "1/400"},
		{"float64(rand.IntN(1000))+1000*rand.Float64() < 1000", "1001/2000"},
		{"2*rand.IntN(1e6) < 3*rand.IntN(1e6)", "666666333333/1000000000000"},
		{"slept(2) < time.Second", "1000000001/2000000000"},
		{"jitter(time.Second) == jitter(time.Second)", "1/1000000000"},
		{"float64(int(100*rand.Float64()))/10+float64(int(1000*rand.Float64()))/10 < 0.3", "6/100000"}, // 0.1+0.2 is more
		{"jitter(time.Second).Milliseconds() < jitter(time.Second).Milliseconds()", "999/2000"},
		{"(jitter(time.Second)+jitter(time.Second)).Seconds() < 0.5", "500000001/4000000000"},
	}
	var calls []string
	for _, c := range cases {
		calls = append(calls, c.call)
	}
	model := loadEach(t, "bool", calls)
	for i, c := range cases {
		report, err := model(i).Check(t.Context(), odds.Options{Properties: []string{isTrue}, Exact: true})
		if err != nil {
			t.Errorf("%s: %v", c.call, err)
		} else if got := report.Results[0].Exact; got == nil || got.Cmp(rat(c.want)) != 0 {
			t.Errorf("%s: got %v, want %s", c.call, got, c.want)
		}
	}
}

func TestStatesKeepOnlyWhatStillMatters(t *testing.T) {
	t.Parallel()
	// The first has a state for each place and each best so far, and the second for each step of an insertion.
	for call, most := range map[string]int{"lowest(20)": 20 * 21 / 2, "median(10) < 0.5": 100} {
		if report := check(t, load(t, "./testdata/continuous", call), odds.Options{}); !report.Complete || report.States > most {
			t.Errorf("%s has %d states, want at most %d", call, report.States, most)
		}
	}
}

func TestTiesThatOnlyRoundingMakesAreAllowedFor(t *testing.T) {
	t.Parallel()
	// Floats near 1e9 are 2^-23 apart, so both fall on the same one that often, and half of the time x < y.
	got := check(t, load(t, "./testdata/continuous", "blurred()"), odds.Options{Properties: []string{isTrue}}).Results[0]
	if want := math.Ldexp(1, -24); got.Lower > want || got.Upper < want {
		t.Errorf("got [%g, %g], want %g", got.Lower, got.Upper, want)
	}
}

func TestJitteredTimersRace(t *testing.T) {
	t.Parallel()
	for call, want := range map[string]float64{"firstTimer() == 0": 0.75, "firstSleeper(3) == 1": 1.0 / 3} {
		got := check(t, load(t, "./testdata/continuous", call), odds.Options{Properties: []string{isTrue}}).Results[0]
		if got.Lower > want || got.Upper < want || got.Upper-got.Lower > 1e-7 { // those due together fire in any order
			t.Errorf("%s: got [%g, %g], want %g", call, got.Lower, got.Upper, want)
		}
	}
}

func normalTail(x float64) float64 { return math.Erfc(x/math.Sqrt2) / 2 }

func TestCurvesGetTrueBounds(t *testing.T) {
	t.Parallel()
	const loose, rare = 2e-3, -1e-6 // a negative precision is relative
	const tables = 1e-7             // those of NormFloat64 and ExpFloat64 allow no better
	cases := []struct {
		call            string
		want, precision float64
	}{
		{"-2*math.Log(rand.Float64()) >= 3", math.Exp(-1.5), 1e-12},
		{"-math.Log(1-rand.Float64()) > 18", math.Exp(-18), rare},
		{"10+2*rand.NormFloat64() > 30", normalTail(10), rare},
		{"old.NormFloat64() < -7", normalTail(7), 2 * rare},
		{"rand.ExpFloat64() > 40", math.Exp(-40), rare},
		{"math.Abs(rand.NormFloat64()) < 1", 1 - 2*normalTail(1), tables},
		{"max(0, rand.NormFloat64()) == 0", 0.5, tables},
		{"math.IsNaN(math.Sqrt(rand.NormFloat64()+1))", normalTail(1), tables},
		{"math.IsInf(1e308*rand.ExpFloat64(), 1)", math.Exp(-math.MaxFloat64 / 1e308), tables},
		{"math.Signbit(math.Ceil(rand.NormFloat64()))", 0.5, tables},
		{"1/(rand.Float64()-0.25) < 2", 0.5, 1e-12},
		{"math.Sin(10*rand.Float64()) > 0", math.Pi / 5, 1e-12},
		{"math.Sqrt(float64(rand.Int64N(1e9))) < 1000", 1e-3, 1e-12},
		{"geometric(0.25) == 2", 9.0 / 64, 1e-12},
		{"zipf(2, 3) == 1", 0.25 / (1 + 0.25 + 1.0/9 + 1.0/16), 1e-9},
		{"int(rand.ExpFloat64())%2 == 0", 1 / (1 + 1/math.E), tables},
		{"func(x, y float64) bool { return min(x, y) == x }(rand.ExpFloat64(), 2*rand.ExpFloat64())", 2.0 / 3, 1e-2},
		{"circle()", math.Pi / 4, 1e-4},
		{"rand.ExpFloat64() < rand.ExpFloat64()/2", 1.0 / 3, 2 * tables},
		{"weighted(1, 2, 3) == 2", 0.5, 1e-11},
		{"boxMuller() > 1", normalTail(1), 1e-2},
		{"polar() > 1", normalTail(1), 0.1},
		{"arrivals(2) > time.Second", 2 / math.E, 2 * tables},
		{"reservoir(6) == 0", 1.0 / 6, 1e-8},
		{"keepsFirst(6, 1)", 1.0 / 6, 1e-8},
		{"keepsFirst(6, 3)", 0.5, 1e-8},
		{"poisson(2) == 5", math.Exp(-2) * 32 / 120, 1e-9},
		{"gumbel(1, 2, 3) == 1", 1.0 / 3, 1e-8},
		{"rand.ExpFloat64()/rand.ExpFloat64() < 3", 0.75, 2 * tables},
		{"math.Pow(rand.Float64(), 2) > 4*rand.Float64()*rand.Float64()", 5.0/36 + math.Ln2/6, 1e-12},
		{"rand.NormFloat64()+2*rand.NormFloat64()-2*rand.NormFloat64() > 3", normalTail(1), 2 * tables},
		{"-math.Log(rand.Float64()*rand.Float64()) > 10", 11 * math.Exp(-10), rare},
		{"lookedAtAgain()", 0.25*math.Ln2 + 0.25, loose},
		{"rand.N(1+rand.N(time.Second)) < 500*time.Millisecond", (1 + math.Ln2) / 2, loose},
	}
	var calls []string
	for _, c := range cases {
		calls = append(calls, c.call)
	}
	model := loadEach(t, "bool", calls)
	for i, c := range cases {
		options, widest := odds.Options{Properties: []string{isTrue}, Precision: c.precision, MaxStates: 10_000}, c.precision
		if c.precision < 0 {
			options.Relative, options.Precision, options.MaxStates, widest = true, -c.precision, 20, -c.precision*c.want
		}
		report, err := model(i).Check(t.Context(), options)
		if err != nil {
			t.Errorf("%s: %v", c.call, err)
			continue
		}
		const rounding = 1e-14 // of what is wanted
		if got := report.Results[0]; got.Lower > c.want*(1+rounding) || got.Upper < c.want*(1-rounding) || got.Upper-got.Lower > widest {
			t.Errorf("%s: got [%v, %v] in %d states, want %v", c.call, got.Lower, got.Upper, report.States, c.want)
		}
	}
}

// The 32 random bits of Go's ExpFloat64 may all be zero, which no ideal draw is.
func TestBoundsHoldWhatGosTablesGive(t *testing.T) {
	t.Parallel()
	model := loadEach(t, "bool", []string{"rand.ExpFloat64() == 0", "old.ExpFloat64() < 1e-20"})
	for i := range 2 {
		if got := check(t, model(i), odds.Options{Properties: []string{isTrue}}).Results[0]; got.Lower > 0 || got.Upper < 0x1p-32 || got.Upper > 1e-6 {
			t.Errorf("call %d: got [%g, %g]", i, got.Lower, got.Upper)
		}
	}
}

func TestValuesTooCloseToCallWidenTheBounds(t *testing.T) {
	t.Parallel()
	report := check(t, load(t, "./testdata/continuous", "int(rand.ExpFloat64())%2 == 0"), odds.Options{Properties: []string{isTrue}, Precision: 1e-10})
	if got, want := report.Results[0], 1/(1+1/math.E); report.Answered || got.Lower > want || got.Upper < want || got.Upper-got.Lower > 1e-7 {
		t.Errorf("got [%v, %v], and answered is %t; want %v", got.Lower, got.Upper, report.Answered, want)
	}
}

func TestCurvesAreNotExact(t *testing.T) {
	t.Parallel()
	_, err := load(t, "./testdata/continuous", "circle()").Check(t.Context(), odds.Options{Exact: true})
	if err == nil || !strings.Contains(err.Error(), "curved.go:11") || !strings.Contains(err.Error(), "cannot be exact") {
		t.Errorf("got %v", err)
	}
}

func TestContinuousResultsAreSummarised(t *testing.T) {
	t.Parallel()
	cases := []struct {
		call                   string
		mean, variance, median float64
	}{
		{"median(3)", 0.5, 0.05, 0.5},
		{"math.Abs(rand.Float64() - rand.Float64())", 1.0 / 3, 1.0 / 18, 1 - math.Sqrt(0.5)},
		{"rand.ExpFloat64() / 2", 0.5, 0.25, math.Ln2 / 2},
		{"10 + 2*rand.NormFloat64()", 10, 4, 10},
		{"float64(capped(time.Second)) / 1e9", 1 - 1/math.E, 1 - 2/math.E - 1/math.E/math.E, math.Ln2},
		{"float64(zipf(2, 1))", 0.2, 0.16, 0},
		{"float64(zipf(2, 2))", 17.0 / 49, 25.0/49 - 289.0/2401, 0},
		{"float64(weighted(1, 3, 2))", 7.0 / 6, 17.0 / 36, 1},
	}
	var calls []string
	for _, c := range cases {
		calls = append(calls, c.call)
	}
	model := loadEach(t, "float64", calls)
	for i, c := range cases {
		s := check(t, model(i), odds.Options{}).Summary
		for j, got := range []odds.Quantity{s.Mean, s.Variance, s.Quantiles[2].Quantity} {
			want := []float64{c.mean, c.variance, c.median}[j]
			if got.Lower > want+1e-12 || got.Upper < want-1e-12 || got.Upper-got.Lower > 1e-6*max(1, want) {
				t.Errorf("%s: figure %d is [%v, %v], want %v", c.call, j, got.Lower, got.Upper, want)
			}
		}
	}
}

func TestWitnessesOfCoupledDrawsReplay(t *testing.T) {
	t.Parallel()
	for _, call := range []string{"lowest(4)", "first(3, 1000)", "askedTwice()", "weighted(1, 2, 3)", "keepsFirst(4, 2)", "arrivals(2) > time.Second", "rand.NormFloat64() > 1+rand.NormFloat64()", "rand.N(1+rand.N(time.Second)) < 5e8", "rand.NormFloat64() > 9"} {
		model := load(t, "./testdata/continuous", call)
		for _, outcome := range check(t, model, odds.Options{Witnesses: 1, Precision: 1e-2}).Outcomes {
			if len(outcome.Witnesses) == 0 {
				t.Fatalf("%s has no witness of %s", call, outcome.Outcome)
			}
			ending, err := model.Run(t.Context(), outcome.Witnesses[0].Execution)
			if err != nil || ending.Outcome != outcome.Outcome {
				t.Errorf("the witness of %s in %s gives %+v: %v", outcome.Outcome, call, ending, err)
			}
		}
	}
}

func BenchmarkTreap(b *testing.B) {
	model, err := odds.Load(b.Context(), program.Config{Target: "./examples/treap", Call: "Depth(8, 3)"})
	for b.Loop() {
		if err == nil {
			_, err = model.Check(b.Context(), odds.Options{Workers: 1})
		}
	}
	if err != nil {
		b.Fatal(err)
	}
}
