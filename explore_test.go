package odds_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/internal/prism"
	"github.com/odds/odds/program"
)

// A walk takes 460 steps on a grid, each to the right with probability 1/2.
const gridWalk = `dtmc
module m
  x : [0..460]; y : [0..460];
  [] x+y<460 -> 0.5:(x'=x+1) + 0.5:(y'=y+1);
  [] x+y=460 -> true;
endmodule
label "far" = x>=400;
rewards true : 1; endrewards`

func loadText(t *testing.T, text string) *odds.Model {
	path := filepath.Join(t.TempDir(), "model.pm")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return loadConfig(t, program.Config{Target: path})
}

func TestALargeModelIsExploredOnlyAsFarAsThePropertiesNeed(t *testing.T) {
	const whole = 461 * 462 / 2
	model := loadText(t, gridWalk)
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

func TestALargeSystemIsExploredWhole(t *testing.T) {
	model, err := prism.Parse("walk.pm", []byte(gridWalk))
	if err != nil {
		t.Fatal(err)
	}
	system, err := model.System(prism.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report := check(t, odds.FromSystem(system), odds.Options{Properties: []string{`P=? [ y=0 U x>=2 ]`}, Exact: true})
	if got := report.Results[0]; report.States != 461*462/2 || got.Lower > 0.25 || got.Upper < 0.25 || !report.Answered {
		t.Errorf("%d states, and an answer in [%v, %v]", report.States, got.Lower, got.Upper)
	}
}

// A formula is evaluated once for each value of the bits that it reads. Here those
// lie in two words, and take more values than are remembered.
func TestFormulasOverPartsOfAState(t *testing.T) {
	const side = 90
	model := loadText(t, `dtmc
module m
  far : [0..2000000000]; near : [0..2000000000]; x : [-5..84] init -5; y : [0..89]; b : bool;
  [] true -> 0.25:(x'=min(x+1,84))&(far'=min(x+6,89)*1000003) + 0.25:(y'=min(y+1,89))&(near'=min(y+1,89)*65536) + 0.5:(b'=!b);
endmodule
formula gap = x-y;
label "odd" = mod(near/65536>40 ? y : x+5, 2)=1;`)
	for formula, holds := range map[string]func(x, y int, b bool) bool{
		`x=3`:                 func(x, _ int, _ bool) bool { return x == 3 },
		`b | x*y>500`:         func(x, y int, b bool) bool { return b || x*y > 500 },
		`gap/7<0.3 & !b`:      func(x, y int, b bool) bool { return 10*(x-y) < 21 && !b },
		`"odd" => b`:          func(x, y int, b bool) bool { return b || y > 40 && y%2 == 0 || y <= 40 && (x+5)%2 == 0 },
		`far>20*near`:         func(x, y int, _ bool) bool { return (x+5)*1000003 > 20*y*65536 },
		`far>20*near & x>y`:   func(x, y int, _ bool) bool { return (x+5)*1000003 > 20*y*65536 && x > y },
		`"init" | y=1`:        func(x, y int, b bool) bool { return x == -5 && y == 0 && !b || y == 1 },
		`"deadlock" | gap=-9`: func(x, y int, _ bool) bool { return x-y == -9 },
	} {
		want := 0.0
		for i := range 2 * side * side {
			if holds(i/2%side-5, i/2/side, i%2 == 1) {
				want++
			}
		}
		if got := check(t, model, odds.Options{Properties: []string{"filter(count, " + formula + ")"}}).Results[0]; got.Lower != want || got.Upper != want {
			t.Errorf("%s holds in %v states, want %v", formula, got.Value, want)
		}
	}
}

func TestWorkersChangeNoReport(t *testing.T) {
	walk, retry := loadText(t, gridWalk), load(t, "./bench/searches/programs", "Retry()")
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
			t.Errorf("%s: one worker reports\n%.400s\nand three\n%.400s", name, reports[0], reports[1])
		}
	}
}

// The budget has room for a few copies of the program's memory, but not for 32.
func TestWorkersGiveWayToTheLimitOnMemory(t *testing.T) {
	report := check(t, load(t, "./testdata/heavy", "Race(150)"), odds.Options{Workers: 32, MaxMemory: 300 << 20})
	if !report.Complete || !report.Answered || !holds(report.Outcomes[0].Quantity, big.NewRat(1, 2)) {
		t.Errorf("got %+v", report)
	}
}
