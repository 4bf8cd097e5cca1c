package classes_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/classes"
)

func run[Result any](t *testing.T, text string, options classes.Options, f func(classes.Input) Result) (*classes.Report, error) {
	t.Helper()
	model, err := classes.ParseModel("m", "classes 1\n"+text)
	if err != nil {
		t.Fatal(err)
	}
	return classes.Run(t.Context(), model, classes.Func(f), options)
}

// findings lists each finding's inputs, in order.
func findings[Result any](t *testing.T, text string, options classes.Options, f func(classes.Input) Result) (pairs []string) {
	t.Helper()
	report, err := run(t, text, options, f)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Findings {
		pairs = append(pairs, strings.Join(slices.Sorted(slices.Values([]string{f.A.Input.String(), f.B.Input.String()})), " / "))
	}
	return pairs
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func Example() {
	model, _ := classes.ParseModel("postage", "classes 1\ngrams: letter = 1..100 | parcel = 101..2000")
	postage := classes.Func(func(in classes.Input) int {
		if in.Int("grams") < 100 {
			return 85
		}
		return 320
	})
	report, err := classes.Run(context.Background(), model, postage, classes.Options{})
	if err == nil {
		err = report.WriteText(os.Stdout)
	}
	if err != nil {
		fmt.Println(err)
	}
	// Output:
	// row 1: grams=letter
	//   Either the code or the classes are wrong: these inputs differ only in grams.
	//   input   grams=99
	//   output  "85"
	//   input   grams=100
	//   output  "320"
	//
	// 4 tests in 2 rows: 1 passed, 1 failed
}

func TestQuotesAreADifference(t *testing.T) {
	report, err := run(t, `a: 1, "1" | 2`, classes.Options{}, func(in classes.Input) string {
		object, _ := in.MarshalJSON()
		return string(object)
	})
	if err != nil || len(report.Findings) != 1 {
		t.Fatalf("got %+v, %v", report, err)
	}
	expect(t, report.Findings[0].Differing, "a")
}

func TestBothLayersCover(t *testing.T) {
	names := []string{"a", "b", "c", "d"}
	var text string
	for _, name := range names {
		text += name + ": 0..1 | 2..3\n"
	}
	// Strength 3 on both layers meets every three values, whatever their classes.
	seen := map[[6]int]bool{}
	expect(t, findings(t, text, classes.Options{Primary: 3, Secondary: 3}, func(in classes.Input) (sum int) {
		for i, a := range names {
			for j, b := range names[:i] {
				for k, c := range names[:j] {
					seen[[6]int{i, j, k, in.Int(a), in.Int(b), in.Int(c)}] = true
				}
			}
			sum += in.Int(a) / 2
		}
		return sum
	}))
	if want := 4 * 4 * 4 * 4; len(seen) != want {
		t.Errorf("met %d triples, want %d", len(seen), want)
	}
}

func TestFindingIsMinimal(t *testing.T) {
	const text = "a: 0..9\nb: 0..9\nc: 0..9\nd, e: (0..9, {d}..9)\nf: x, y"
	for _, workers := range []int{1, 4} {
		report, err := run(t, text, classes.Options{Secondary: 1, Workers: workers}, func(in classes.Input) bool { return in.Int("c") > 6 })
		if err != nil || len(report.Findings) != 1 {
			t.Fatalf("got %+v, %v", report, err)
		}
		f := report.Findings[0]
		expect(t, f.Differing, "c")
		if f.A.Input.Int("c")+f.B.Input.Int("c") != 6+7 || f.Unstable {
			t.Errorf("got %+v", f)
		}
	}
}

func TestMinimisingStaysInAJointClass(t *testing.T) {
	expect(t, findings(t, "a, b: (1..9, {a})", classes.Options{}, func(in classes.Input) bool {
		if in.Int("a") != in.Int("b") {
			t.Errorf("%v is outside the class", in)
		}
		return in.Int("a") > 4
	}), "a=1 b=1 / a=9 b=9")
}

func TestRandomValues(t *testing.T) {
	const text = "n: 0..100 | 101"
	var tried map[int]bool
	f := func(in classes.Input) bool {
		n := in.Int("n")
		tried[n] = true
		return n > 100 || 30 <= n && n < 70
	}
	inputs := func(options classes.Options, want int) map[int]bool {
		tried = map[int]bool{}
		if got := findings(t, text, options, f); len(got) != want {
			t.Errorf("%+v finds %q", options, got)
		}
		return tried
	}
	inputs(classes.Options{}, 0)
	first := inputs(classes.Options{Random: 30, Seed: 1}, 1)
	if !maps.Equal(first, inputs(classes.Options{Random: 30, Seed: 1}, 1)) || maps.Equal(first, inputs(classes.Options{Random: 30, Seed: 2}, 1)) {
		t.Error("the seed does not decide the inputs")
	}
}

func TestEquivalence(t *testing.T) {
	echo := func(in classes.Input) string { return in.Text("x") }
	const numbers = "x: 1.0, 0.9, 1.1 | 5"
	expect(t, findings(t, numbers, classes.Options{Tolerance: 0.2}, echo))
	expect(t, findings(t, numbers, classes.Options{RelativeTolerance: 0.2}, echo))
	expect(t, findings(t, numbers, classes.Options{Tolerance: 0.1}, echo), "x=0.9 / x=1.1")
	expect(t, findings(t, "x: a, A | b, c", classes.Options{Equivalent: strings.EqualFold}, echo), "x=b / x=c")
}

func TestPanicIsAnOutput(t *testing.T) {
	expect(t, findings(t, "n: 0..9", classes.Options{}, func(in classes.Input) int { return 0 / in.Int("n") }), "n=0 / n=1")
}

func TestUnstable(t *testing.T) {
	calls := 0
	report, err := run(t, "n: 0..9", classes.Options{}, func(classes.Input) int { calls++; return calls % 2 })
	if err != nil || len(report.Findings) != 1 {
		t.Fatalf("got %+v, %v", report, err)
	}
	if f := report.Findings[0]; !f.Unstable || f.A.Input.String() != f.B.Input.String() || f.A.Output == f.B.Output {
		t.Errorf("got %+v", f)
	}
}

func TestIndistinctNeighbours(t *testing.T) {
	report, err := run(t, "n: low = 0..4 | mid = 5..9 | high = 10..20\nm: p | q", classes.Options{}, func(in classes.Input) bool {
		return in.Int("n") >= 10 && in.Text("m") == "q"
	})
	if err != nil || fmt.Sprint(report.Indistinct) != "[{[n] [low mid]}]" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		text    string
		options classes.Options
		want    string
	}{
		{"n: 0..4 | 5..9", classes.Options{}, "every row gives the same output"},
		{"n: 0 | 1", classes.Options{Random: 3}, "nothing to compare"},
		{"nn: 0..4", classes.Options{}, `no parameter "n"`},
		{"n: a, b", classes.Options{}, "which is not an int"},
		{"n: 0..4 | 5", classes.Options{Random: 1e9}, "at least 2000000002 tests"},
		{"n: 0..4", classes.Options{Secondary: 7}, "from 1 to 6"},
		{"n: 0..4", classes.Options{RelativeTolerance: 1}, "below 1"},
		{"n: 0..4", classes.Options{Tolerance: 1, EquivalentCommand: "cmp"}, "not both"},
	} {
		if _, err := run(t, c.text, c.options, func(in classes.Input) bool { return in.Int("n") < 0 }); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v; want %s", c.text, err, c.want)
		}
	}
}

func TestInterrupted(t *testing.T) {
	model, _ := classes.ParseModel("m", "classes 1\nn: 0..4 | 5..9")
	ctx, cancel := context.WithCancel(t.Context())
	report, err := classes.Run(ctx, model, classes.Func(func(classes.Input) int { cancel(); return 0 }), classes.Options{})
	if err != nil || report.Complete || report.Runs != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}

type recorder struct {
	*testing.T
	failure string
}

func (r *recorder) Error(args ...any) { r.failure += fmt.Sprint(args...) }

func TestTestFails(t *testing.T) {
	r := &recorder{T: t}
	classes.Test(r, "testdata/tcas.classes", classes.Func(func(in classes.Input) bool { return in.Int("rate") < 600 }), classes.Options{Secondary: 1})
	if !strings.Contains(r.failure, "differ only in rate") {
		t.Errorf("got %q", r.failure)
	}
}
