package mbt_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/odds/odds"
	"github.com/odds/odds/mbt"
)

func mustChoose[S any](t *testing.T, m *mbt.Model[S], criterion odds.Criterion, options mbt.SuiteOptions) *mbt.Suite {
	t.Helper()
	suite, err := m.Scenarios(t.Context(), criterion, options)
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func TestScenariosOfAnInfiniteModel(t *testing.T) {
	m := ladderModel()
	for _, criterion := range []odds.Criterion{{Reach: "Rung=12"}, {Reach: "high", Likely: 1}, {Cover: odds.CoverLabels}} {
		suite := mustChoose(t, m, criterion, mbt.SuiteOptions{})
		if got := trace(suite.Scenarios[0].Steps); !suite.Answered || len(suite.Scenarios) != 1 || got != strings.TrimSpace(strings.Repeat("up climbed ", 12)) {
			t.Errorf("%v: got %s, %+v", criterion, got, suite.Coverage)
		}
		mustRun(t, m, mbt.Pass, mbt.Options{Scenarios: suite.Scenarios}, ladderSystem(1, 0.1, nil))
	}
	if suite := mustChoose(t, m, odds.Criterion{}, mbt.SuiteOptions{}); !suite.Answered || suite.Covered != 4 || suite.Goals != 4 {
		t.Errorf("got %+v", suite.Coverage)
	}
	never := mustChoose(t, m, odds.Criterion{Reach: "Rung<0"}, mbt.SuiteOptions{MaxStates: 100})
	if never.Answered || len(never.Unreachable) > 0 || !slices.Equal(never.Unknown, []string{"Rung<0"}) {
		t.Errorf("got %+v", never.Coverage)
	}
}

func TestScenariosArePathsWhereverExplorationStops(t *testing.T) {
	for states := 1; states < 12; states++ {
		for _, criterion := range []odds.Criterion{{Cover: odds.CoverTransitions}, {Cover: odds.CoverStates}, {Random: 3, MaxLength: 4}, {Likely: 3, MaxLength: 4}} {
			if suite := mustChoose(t, ladderModel(), criterion, mbt.SuiteOptions{MaxStates: states}); len(suite.Scenarios) > 0 {
				want := mbt.Inconclusive // the initial state alone is covered without a step
				if slices.ContainsFunc(suite.Scenarios, func(s mbt.Scenario) bool { return len(s.Steps) > 0 }) {
					want = mbt.Pass
				}
				mustRun(t, ladderModel(), want, mbt.Options{Scenarios: suite.Scenarios, ErrorRate: -1, Horizon: 50}, ladderSystem(1, 0.5, nil))
			} else if suite.Answered {
				t.Errorf("%v at %d states has no scenario, and no doubt", criterion, states)
			}
		}
	}
}

func TestLikelyRunsOfAModelThatNeverEnds(t *testing.T) {
	suite := mustChoose(t, ladderModel(), odds.Criterion{Likely: 3, MaxLength: 2}, mbt.SuiteOptions{})
	// 1/2 · 9/10, and then 1/2 · 1/2 twice. Only "up slipped" is left.
	if got := trace(suite.Scenarios[0].Steps); got != "up climbed" || !suite.Answered || suite.Share.Rat().Cmp(big.NewRat(19, 20)) != 0 {
		t.Errorf("got %s, and a share of %v", got, suite.Share)
	}
}

// form counts its inputs for ever.
func form() *mbt.Model[int] {
	m := mbt.New("form", 0)
	m.Input("fill", mbt.Range("a", 0, 2), mbt.Range("b", 0, 2), mbt.Range("c", 0, 2), mbt.Range("d", 0, 2)).Do(func(s *int, _ mbt.Event) { *s++ })
	return m
}

func TestScenariosCombineParameters(t *testing.T) {
	guarded := mbt.New("guarded", false)
	guarded.Input("fill", mbt.Range("a", 0, 2), mbt.Range("b", 0, 2), mbt.Range("c", 0, 2), mbt.Range("d", 0, 2)).
		When(func(_ bool, e mbt.Event) bool { return e.Int("a") < 2 || e.Int("b") < 2 })
	for _, c := range []struct {
		suite       *mbt.Suite
		pairs, most int
	}{
		{mustChoose(t, form(), odds.Criterion{}, mbt.SuiteOptions{}), 6 * 9, 12},
		{mustChoose(t, guarded, odds.Criterion{}, mbt.SuiteOptions{}), 6*9 - 1, 20},
	} {
		pairs, steps := map[string]bool{}, 0
		for _, one := range c.suite.Scenarios {
			for _, step := range one.Steps {
				steps++
				for i, first := range step.Params {
					for _, second := range step.Params[:i] {
						pairs[fmt.Sprint(first, second)] = true
					}
				}
			}
		}
		if !c.suite.Answered || len(pairs) != c.pairs || steps > c.most {
			t.Errorf("%d pairs in %d steps: %+v", len(pairs), steps, c.suite.Coverage)
		}
	}
}

func TestAGoalThatNeedsMoreStrengthIsNotCalledUnreachable(t *testing.T) {
	m := mbt.New("safe", 0)
	m.Input("dial", mbt.Range("a", 0, 3), mbt.Range("b", 0, 3), mbt.Range("c", 0, 3)).
		Do(func(s *int, e mbt.Event) { *s = e.Int("a")*16 + e.Int("b")*4 + e.Int("c") })
	for code := range 64 {
		m.Label(fmt.Sprint("code", code), func(s int) bool { return s == code })
	}
	labels := odds.Criterion{Cover: odds.CoverLabels}
	if suite := mustChoose(t, m, labels, mbt.SuiteOptions{}); suite.Answered || len(suite.Unreachable) > 0 || len(suite.Unknown) == 0 {
		t.Errorf("got %+v", suite.Coverage)
	}
	if suite := mustChoose(t, m, labels, mbt.SuiteOptions{Strength: 3}); !suite.Answered || suite.Covered != 64 {
		t.Errorf("got %+v", suite.Coverage)
	}
}

func TestScenariosSurviveAFile(t *testing.T) {
	suite, file := mustChoose(t, form(), odds.Criterion{Random: 3, MaxLength: 5}, mbt.SuiteOptions{}), filepath.Join(t.TempDir(), "s.json")
	data, err := json.MarshalIndent(suite, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"\ufeff" + strings.ReplaceAll(string(data), "\n", "\r\n"): "",
		`{"version": 2, "scenarios": 1}`:                          "it has version 2",
		`{"version": "1"}`:                                        "a whole number",
		`{"format": 1}`:                                           `which has "format"`,
		`[]`:                                                      "is a JSON object",
		`{"model": "other"}`:                                      `of the model "other"`,
		`{"scenarios": [{"draws": ["1"]}]}`:                       `scenario 1 has no "steps"`,
		"{\n" + `"scenarios": [{"steps": "fill"}]}`:               `line 2: a value of "steps" cannot be of the type string; it must be an array`,
		"{\n" + `"scenarios": [{"steps": [{"params": 1}]}]}`:      `line 2: "params" must be an object`,
		"{\n" + `"scenarios": [],}`:                               "line 2 is not JSON: a comma must not come before }",
		`{"scenarios": [{"steps": [{"action": "fil"}]}]}`:         "did you mean fill",
	} {
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		read, err := form().ReadScenarios(file)
		if want != "" {
			wantText(t, fmt.Sprint(err), want)
		} else if !slices.EqualFunc(read, suite.Scenarios, func(a, b mbt.Scenario) bool { return trace(a.Steps) == trace(b.Steps) }) {
			t.Errorf("got %v, %v", read, err)
		}
	}
}

func TestCheckGivesTheChanceOfARandomTest(t *testing.T) {
	report, err := ladderModel().Check(t.Context(), odds.Options{Properties: []string{"P=? [ F<=4 Rung=2 ]"}, Exact: true, MaxStates: 50})
	if err != nil {
		t.Fatal(err)
	}
	if got := report.Results[0].Exact; got == nil || got.Cmp(big.NewRat(9*9, 20*20)) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestCheckStopsAtABrokenInvariantAndShowsPointers(t *testing.T) {
	type list struct {
		length int
		Next   *list
	}
	m := mbt.New("list", list{})
	m.Input("push").Do(func(s *list, _ mbt.Event) { *s = list{s.length + 1, new(*s)} })
	m.Invariant("short", func(s list) bool { return s.length < 2 })
	report, err := m.Check(t.Context(), odds.Options{})
	if err != nil || !report.Failed() {
		t.Fatalf("got %v, %v", report, err)
	}
	var text strings.Builder
	if err := report.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	wantText(t, text.String(), "{length:2 Next:&{length:1 Next:&{length:0 Next:<nil>}}}")
}

func TestBudgetsEndTheScenariosOfAModel(t *testing.T) {
	for budget, options := range map[string]mbt.SuiteOptions{
		"--max-time":   {MaxStates: 1 << 30, MaxTime: 50 * time.Millisecond},
		"--max-memory": {MaxStates: 1 << 30, MaxMemory: 16 << 20},
	} {
		suite := mustChoose(t, ladderModel(), odds.Criterion{Reach: "Rung<0"}, options)
		if suite.Answered || len(suite.Unreachable) > 0 {
			t.Errorf("%s: got %+v", budget, suite.Coverage)
		}
		wantText(t, strings.Join(suite.Notes, "\n"), budget+" allows no more")
	}
}
