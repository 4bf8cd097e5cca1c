package odds_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/export"
	"github.com/odds/odds/program"
)

const alike = "./testdata/alike"

func namesOf(outcomes []odds.Outcome) (names []string) {
	for _, outcome := range outcomes {
		names = append(names, outcome.Outcome)
	}
	slices.Sort(names)
	return names
}

func TestValuesThatDifferAreDifferentOutcomes(t *testing.T) {
	t.Parallel()
	for call, want := range map[string]map[string]string{
		"Types()":    {`1`: "1/3", `"1"`: "1/3", `float64(1)`: "1/3"},
		"Boxed(2)":   {`&0`: "1/2", `&1`: "1/2"},
		"words()":    {`["a b"]`: "1/3", `[a b]`: "1/3", `[c d]`: "1/3"},
		"empty()":    {`[]string(nil)`: "1/3", `[]`: "1/3", `[""]`: "1/3"},
		"tables()":   {`map[string]interface {}(nil)`: "1/4", `map[]`: "1/4", `map[a:1]`: "1/4", `map[a:"1"]`: "1/4"},
		"pair()":     {`"a, b", c`: "1/2", `a, "b, c"`: "1/2"},
		"quoted()":   {`1`: "1/3", `"1"`: "1/3", `"\"1\""`: "1/3"},
		"typedNil()": {`<nil>`: "1/3", `*int(nil)`: "1/3", `"<nil>"`: "1/3"},
		"Endings()":  {`panic: x`: "1/6", `exit 3`: "1/6", `never returns`: "1/6", `"panic: x"`: "1/6", `"exit 3"`: "1/6", `"never returns"`: "1/6"},
		"panics()": {
			`panic: 1`: "1/6", `panic: int(1)`: "1/6", `panic: *errors.errorString(&{1})`: "1/6",
			`panic: runtime error: integer divide by zero`: "1/4", `panic: runtime.Error("runtime error: integer divide by zero")`: "1/4",
		},
		"colours()":        {`red`: "1/3", `alike.colour(1)`: "1/3", `alike.colour(2)`: "1/3"},
		"failures()":       {`0, <nil>`: "1/4", `0, *alike.failure(&{1})`: "1/4", `0, *alike.failure(&{2})`: "1/2"},
		"rings()":          {`&{0 &{1 #1}}`: "1/3", `&{0 &{1 #2}}`: "1/3", `&{0 &{1 <nil>}}`: "1/3"},
		"functions()":      {`func double`: "1/4", `func adder$1[&1]`: "1/4", `func adder$1[&2]`: "1/2"},
		"channels()":       {`chan(0x?, cap 1)[0]`: "1/3", `chan(0x?, cap 1)[1]`: "1/3", `chan(0x?, cap 1, closed)`: "1/3"},
		"equal()":          {`0, 2/1, [0x? 0x?], map[[0x?]:true], int, 1s`: "1"},
		"sets()":           {`{0x?}`: "1"},
		`pick("", "\"\"")`: {`""`: "1/2", `"\"\""`: "1/2"},
	} {
		model := load(t, alike, call)
		report := check(t, model, odds.Options{Exact: true, Witnesses: 1})
		got := map[string]string{}
		for _, outcome := range report.Outcomes {
			got[outcome.Outcome] = outcome.Exact.RatString()
			if replayed := must(model.Run(t.Context(), outcome.Witnesses[0].Execution)).Outcome; replayed != outcome.Outcome {
				t.Errorf("%s: the witness of %s gives %s", call, outcome.Outcome, replayed)
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s has the outcomes %q, want %q", call, got, want)
		}
		sampled := must(model.Simulate(t.Context(), odds.SimulateOptions{Precision: 0.3, Workers: 2}))
		if got := namesOf(sampled.Outcomes); !slices.Equal(got, slices.Sorted(maps.Keys(want))) {
			t.Errorf("%s has the sampled outcomes %q", call, got)
		}
	}
}

func TestOutcomesAreCountedByValue(t *testing.T) {
	t.Parallel()
	for call, want := range map[string]int{"Boxed(1000)": 1000, "forks()": 2, "localTypes()": 2} {
		if got := check(t, load(t, alike, call), odds.Options{}).Outcomes; len(got) != want {
			t.Errorf("%s has %d outcomes, want %d", call, len(got), want)
		}
	}
}

func TestAWideDrawIsNeverHidden(t *testing.T) {
	t.Parallel()
	for call, want := range map[string]string{"Boxed(1e6)": `&0..999999`, "colour(rand.IntN(1e6) + 1)": `alike.colour(1..1000000)`, "tokens()": `"????" random"????"`} {
		if got := strings.Join(namesOf(check(t, load(t, alike, call), odds.Options{}).Outcomes), " "); got != want {
			t.Errorf("%s has the outcomes %s, want %s", call, got, want)
		}
	}
}

func TestShardsOfVersion1Merge(t *testing.T) {
	t.Parallel()
	merged := must(odds.Merge("testdata/shards/version1-1.json", "testdata/shards/version1-2.json"))
	for i, count := range []float64{6 + 1, 6 + 5, 6 + 3, 4 + 9, 6 + 7, 2 + 5} { // as the files have them
		if got := merged.Outcomes[i]; got.Outcome != strconv.Itoa(i+1) || got.Value != count/60 {
			t.Errorf("the outcome %s has the share %v, want %v of 60", got.Outcome, got.Value, count)
		}
	}
	if len(merged.Assumptions) != 1 || !strings.Contains(merged.Assumptions[0], "the rules of the release") {
		t.Errorf("the assumptions are %q", merged.Assumptions)
	}
}

func TestEveryJobTellsOutcomesApart(t *testing.T) {
	t.Parallel()
	model, dir := load(t, alike, "Types()"), t.TempDir()
	expect := func(job string, got []string) {
		t.Helper()
		slices.Sort(got)
		if strings.Join(got, " ") != `"1" 1 float64(1)` {
			t.Errorf("%s gives the outcomes %q", job, got)
		}
	}
	var exported, covered, shards []string
	for _, label := range must(model.Export(t.Context(), filepath.Join(dir, "m"), export.PRISM, odds.Options{})).Labels {
		exported = append(exported, label.Outcome)
	}
	expect("export", exported)
	for _, scenario := range must(model.Scenarios(t.Context(), odds.Criterion{}, odds.Options{})).Scenarios {
		covered = append(covered, must(model.Run(t.Context(), program.Execution{Draws: scenario.Draws, Detail: scenario.Detail})).Outcome)
		if last := covered[len(covered)-1]; last != *scenario.Outcome {
			t.Errorf("the scenario for %s gives %s", *scenario.Outcome, last)
		}
	}
	expect("scenarios", covered)
	const runs = 30 // of one run each, so that no shard sees a clash
	for i := range runs {
		shards = append(shards, filepath.Join(dir, strconv.Itoa(i)))
		if _, _, err := model.SimulateShard(t.Context(), odds.SimulateOptions{MaxRuns: runs, Workers: 1}, i+1, runs, shards[i]); err != nil {
			t.Fatal(err)
		}
	}
	expect("merge", namesOf(must(odds.Merge(shards...)).Outcomes))

	config := program.Config{Target: alike, Call: `[]any{1, "1", 1.0}[i]`}
	var swept []string
	for _, row := range must(odds.Sweep(t.Context(), config, must(odds.ParseGrid("i=0:1:2")), odds.Options{})).Runs {
		swept = append(swept, namesOf(row.Outcomes)...)
	}
	expect("a sweep", swept)
}
