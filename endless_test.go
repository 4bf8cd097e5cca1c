package odds_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/export"
)

const (
	endless = "./testdata/endless"
	noSteps = "this loop never ends or branches, and pays"
)

func TestLoopsThatPayForEver(t *testing.T) {
	t.Parallel()
	for call, answers := range map[string]map[string]string{
		"Rent(1, 3)": {
			`R=? [ C ]`: "+Inf", `R=? [ F "end" ]`: "+Inf", `R=? [ F "end" | stuck ]`: "0", `R=? [ C<=1 ]`: noSteps,
			`P=? [ F{"turns"}>=1000000 true ]`: "1/2", `P=? [ F{"turns"}<=1000000 "end" ]`: "1/2", `P=? [ G{"turns"}<=5 !stuck ]`: "1/2",
			`S=? [ stuck ]`: "1/2", `P=? [ G F "turn" ]`: "1/2", `P=? [ F G !"entered" ]`: "1",
			`R=? [ S ] / S=? [ "turn" ]`: "4",
			`R=? [ S ]`:                  noSteps, `R=? [ C<=9 ]`: noSteps, `P=? [ F{"turns"}=1000000 true ]`: noSteps,
			`R=? [ F "end" | stuck & P<=0 [ F "entered" ] ]`:           noSteps,
			`P=? [ F ("entered" & (F{"turns"}<=1000000 !"entered")) ]`: noSteps,
		},
		"Rent(-1)":    {`R=? [ C ]`: "-Inf"},
		"Rent(1, -1)": {`R=? [ C ]`: noSteps + " positive and negative"},
		"Rent(0)":     {`R=? [ S ]`: "0"},
		"Discards()":  {`R{"draws"}=? [ C ]`: "+Inf", `R{"draws"}=? [ S ]`: noSteps},
	} {
		model := load(t, endless, call)
		for text, want := range answers {
			report, err := model.Check(t.Context(), odds.Options{Properties: []string{text}, Exact: true})
			switch {
			case strings.HasPrefix(want, noSteps):
				if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "endless.go:") {
					t.Errorf("%s: %s is not refused for its loop: %v", call, text, err)
				}
			case err != nil:
				t.Errorf("%s: %s: %v", call, text, err)
			case exactText(report.Results[0].Quantity) != want || len(report.Assumptions) > 0:
				t.Errorf("%s: %s is %v, assuming %q; want %s", call, text, report.Results[0].Quantity, report.Assumptions, want)
			}
		}
	}
}

func exactText(q odds.Quantity) string {
	if q.Exact == nil && q.Lower == q.Upper {
		return fmt.Sprint(q.Lower)
	}
	return strings.TrimSuffix(fmt.Sprint(q.Exact), "/1")
}

// The lengths put the last payment before, within and after a window of the watchdog's.
func TestPaymentsBeforeALoopAreNotItsOwn(t *testing.T) {
	t.Parallel()
	for _, n := range []int{0, 1400, 1700, 2000, 5000} {
		options := odds.Options{Properties: []string{`R=? [ C<=2 ]`, `R=? [ S ]`}, Exact: true}
		results := check(t, load(t, endless, fmt.Sprintf("Settles(%d)", n)), options).Results
		if total, rate := exactText(results[0].Quantity), exactText(results[1].Quantity); total != fmt.Sprint(n) || rate != "0" {
			t.Errorf("Settles(%d) pays %s, and %s in the long run", n, total, rate)
		}
	}
}

func TestNoJobMakesUpStepsForALoop(t *testing.T) {
	t.Parallel()
	model := load(t, endless, "Rent(1)")
	_, err := model.Simulate(t.Context(), odds.SimulateOptions{Properties: []string{`R{"turns"}=? [ C<=9 ]`}, RewardBound: 9, Precision: 0.3, Workers: 1})
	if err == nil || !strings.Contains(err.Error(), noSteps) {
		t.Errorf("simulate gives the error %v", err)
	}
	_, err = load(t, endless, "Discards()").Export(t.Context(), filepath.Join(t.TempDir(), "m"), export.PRISM, odds.Options{Properties: []string{`R{"draws"}=? [ C ]`}})
	if err == nil || !strings.Contains(err.Error(), noSteps) {
		t.Errorf("export gives the error %v", err)
	}
}

func TestAStepThatIsRefusedMayPayMore(t *testing.T) {
	t.Parallel()
	report, err := load(t, endless, "Escapes()").Check(t.Context(), odds.Options{Properties: []string{`R=? [ C<=1 ]`}})
	if err == nil {
		t.Errorf("the first step pays 11/2 on average, not %v", report.Results[0].Quantity)
	}
}
