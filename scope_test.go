package odds_test

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/export"
	"github.com/odds/odds/program"
)

// outOfScope has, for each call, the probabilities of some paths.
var outOfScope = map[string]map[string]string{
	"Heads()": {
		`F !result`: "3/4", `F !(result=true)`: "3/4", `G result`: "1/4", `!(F !result)`: "1/4", `!(G result)`: "3/4",
		`F (result => false)`: "3/4", `F (result <=> false)`: "3/4", `G (result <=> "end")`: "1/4", `F (result ? false : true)`: "3/4",
		`result U "end"`: "1", `!result W false`: "3/4", `false R result`: "1/4", `!result R !"end"`: "0", `!result`: "0",
		`G (result <=> (F "end"))`: "1/4", `F (result <=> (G !"end"))`: "3/4", `G (!result => (F false))`: "1/4",
		`F{"draws"}<=3 !result`: "3/4", `G{"draws"}<=3 result`: "1/4", `F !result || G !result`: "1",
	},
	"Roll()": {
		`G result>0`: "5/6", `G "positive"`: "5/6", `F !"positive"`: "1/6", `G<=9 result>0`: "5/6", `F<=9 !(result>0)`: "1/6",
		`G ("positive" & result<5)`: "2/3", `G F result>0`: "5/6", `F G !"positive"`: "1/6", `"positive" U result=0`: "1/6",
	},
	"Risky()": {`F ("panicked" | result=1)`: "2/3", `F !(result=1)`: "1/3", `G result=1`: "2/3", `G (!"panicked" & result=1)`: "1/3"},
	"Level()": {
		`G level<3`: "3/4", `F !(level<3)`: "1/4", `G "low"`: "3/4", `F !"low"`: "1/4", `X !(level<3)`: "0",
		`G flip.side=0`: "1/2", `F "flipping"`: "1", `F ("flipping" & level>=0)`: "0",
	},
	"Outer()": {`G Count.heads<2`: "3/4", `F Count.heads=2`: "1/4", `G "few"`: "3/4", `F !"few"`: "1/4", `G "counting"`: "0"},
	"Mixed()": {`G result=1`: "1/3", `F !(result=1)`: "2/3", `F result!=1`: "2/3", `G result+1>0`: "1/3"},
}

func loadScoped(t *testing.T, call string) *odds.Model {
	t.Helper()
	labels := map[string][]string{
		"Roll()":  {"positive=result > 0"},
		"Level()": {"low=level < 3", "flipping=in flip"},
		"Outer()": {"few=in Count: heads < 2", "counting=in Count"},
	}
	return loadConfig(t, program.Config{Target: "./testdata/scope", Call: call, Labels: specs(labels[call]...)})
}

func TestVariablesOutOfScope(t *testing.T) {
	t.Parallel()
	for call, want := range outOfScope {
		model, paths := loadScoped(t, call), slices.Sorted(maps.Keys(want))
		options := odds.Options{Exact: true}
		for _, path := range paths {
			options.Properties = append(options.Properties, "P=? [ "+path+" ]")
		}
		checked := check(t, model, options)
		sampled := must(model.Simulate(t.Context(), odds.SimulateOptions{Properties: options.Properties, Precision: 0.12, Workers: 1}))
		for i, path := range paths {
			if got := checked.Results[i].Exact.RatString(); got != want[path] {
				t.Errorf("%s: %s has probability %s, want %s", call, path, got, want[path])
			}
			truth, _ := rat(want[path]).Float64()
			if got := sampled.Results[i]; got.Lower > truth || got.Upper < truth {
				t.Errorf("%s: %s is sampled as [%v, %v], want %s", call, path, got.Lower, got.Upper, want[path])
			}
		}
	}
}

func TestExportsKeepVariablesOutOfScope(t *testing.T) {
	t.Parallel()
	for call, want := range outOfScope {
		var options odds.Options
		var paths []string
		for path := range want {
			if path[1] != '{' { // PRISM has no reward bounds
				paths, options.Properties = append(paths, path), append(options.Properties, "P=? [ "+path+" ]")
			}
		}
		options.Exact = true
		copied, asked := reload(t, must(loadScoped(t, call).Export(t.Context(), filepath.Join(t.TempDir(), "m"), export.PRISM, options)))
		results := check(t, copied, asked).Results
		for i, path := range paths {
			if got := results[i]; got.Exact.RatString() != want[path] {
				t.Errorf("%s: %s is exported as %s, which is %v; want %s", call, path, got.Property, got.Exact, want[path])
			}
		}
	}
}

func TestOtherOperatorsOutOfScope(t *testing.T) {
	t.Parallel()
	model := loadScoped(t, "Risky()")
	for text, want := range map[string]string{
		`S=? [ !(result=1) ]`: "1/3", `R{"draws"}=? [ F !(result=9) | "panicked" ]`: "3", `filter(count, !(result=1))`: "1",
		`filter(forall, result>0) ? 1 : 0`: "1", `filter(exists, !(result>0)) ? 1 : 0`: "0", `filter(sum, result=1 ? 5 : 7)`: "12",
		`filter(sum, result=1 ? 5 : P=? [ F "end" ])`: "6", `P=? [ G result > P=? [ F "end" ] ]`: "2/3",
	} {
		if got := check(t, model, odds.Options{Properties: []string{text}, Exact: true}).Results[0].Exact; got.RatString() != want {
			t.Errorf("%s is %v, want %s", text, got, want)
		}
	}
}

func TestRunsThatShowVariablesInScope(t *testing.T) {
	t.Parallel()
	model := loadScoped(t, "Roll()")
	witness := check(t, model, odds.Options{Properties: []string{`P>=1 [ G result>0 ]`}, Witnesses: 1}).Results[0].Witnesses[0]
	if got := must(model.Run(t.Context(), witness.Execution)).Outcome; got != "0" || len(witness.Draws) != 3 {
		t.Errorf("the witness draws %v and gives %s, want three draws and 0", witness.Draws, got)
	}
	scenario := must(model.Scenarios(t.Context(), odds.Criterion{Reach: `!(result<5)`}, odds.Options{})).Scenarios[0]
	if *scenario.Outcome != "5" || scenario.Seeded != 0 {
		t.Errorf("the scenario gives %s after %d seeded draws, want 5 after none", *scenario.Outcome, scenario.Seeded)
	}
}
