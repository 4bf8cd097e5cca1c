package odds_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/program"
)

// A walk takes 460 steps on a grid, each to the right with probability 1/2.
func loadWalk(t *testing.T) *odds.Model {
	path := filepath.Join(t.TempDir(), "walk.pm")
	text := `dtmc
module m
  x : [0..460]; y : [0..460];
  [] x+y<460 -> 0.5:(x'=x+1) + 0.5:(y'=y+1);
  [] x+y=460 -> true;
endmodule
label "far" = x>=400;
rewards true : 1; endrewards`
	if err := os.WriteFile(path, []byte(text), 0o460); err != nil {
		t.Fatal(err)
	}
	return loadConfig(t, program.Config{Target: path})
}

func TestALargeModelIsExploredOnlyAsFarAsThePropertiesNeed(t *testing.T) {
	const whole = 461 * 462 / 2
	model := loadWalk(t)
	// The first two steps end at three states, the first three at four more.
	early := []string{`P=? [ y=0 U x>=2 ]`, `R=? [ F x+y=2 | x+y=3 ]`, `P=? [ G<=1 x+y<2 ]`}
	for _, c := range []struct {
		other  string
		states int
	}{
		{`P=? [ F x+y>=2 ]`, 6},
		{`P>0 [ !"far" U x+y=3 ]`, 10},
		{`P=? [ F>=5 x+y>=2 ]`, whole},
		{`P=? [ F x+y=2 & P>0.9 [ F x=9 ] ]`, whole},
	} {
		report := check(t, model, odds.Options{Properties: append(slices.Clone(early), c.other)})
		if report.States != c.states || !report.Complete {
			t.Errorf("with %s: %d states, want %d; complete: %v", c.other, report.States, c.states, report.Complete)
		}
		for i, want := range []float64{0.25, 2, 1} {
			if got := report.Results[i]; got.Lower > want || got.Upper < want || got.Upper-got.Lower > 1e-6 {
				t.Errorf("with %s: %s is in [%v, %v], want %v", c.other, early[i], got.Lower, got.Upper, want)
			}
		}
		if notes := strings.Join(report.Notes, "\n"); strings.Contains(notes, "not explored beyond") != (c.states < whole) || strings.HasSuffix(notes, "never holds") {
			t.Errorf("with %s, the notes are %q", c.other, notes)
		}
	}
}

func TestWorkersChangeNoReport(t *testing.T) {
	walk, retry := loadWalk(t), load(t, "./bench/searches/programs", "Retry()")
	for name, c := range map[string]struct {
		*odds.Model
		odds.Options
	}{
		"a limit":       {walk, odds.Options{Properties: []string{`P=? [ F x=200 ]`}, MaxStates: 90_000}},
		"pruning":       {walk, odds.Options{Properties: []string{`P=? [ y<150 U x>=150 ]`}}},
		"an early stop": {retry, odds.Options{}},
	} {
		var reports []string
		for _, c.Workers = range []int{1, 3} {
			report := check(t, c.Model, c.Options)
			report.Seconds.Load, report.Seconds.Explore, report.Seconds.Solve = 0, 0, 0
			text, err := json.Marshal(report)
			reports = append(reports, fmt.Sprint(string(text), err))
		}
		if reports[0] != reports[1] {
			t.Errorf("%s: one worker reports\n%.460s\nand three\n%.460s", name, reports[0], reports[1])
		}
	}
}
