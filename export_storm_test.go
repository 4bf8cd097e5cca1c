package odds_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/export"
	"github.com/odds/odds/program"
	"github.com/odds/odds/property"
)

// stormTokens is the words of Storm's formulas. A fraction is only ever a threshold,
// and G has no bound.
var stormTokens = regexp.MustCompile(`^("\w+": )?(filter\(\w+, |(P|S|R\{"\w+"\})(=\?|[<>]=?[\d./]+) \[ |[FU]([<>]=?\d+|\[\d+,\d+\])? |[GX] |` +
	`(C|S|C<=\d+|I=\d+) \]|"\w+"|true|false|[!&|(), \]])+;$`)

func exportForStorm(t *testing.T, model *odds.Model, options odds.Options) (report *odds.Report, properties string) {
	t.Helper()
	prefix := filepath.Join(t.TempDir(), "m")
	report = must(model.Export(t.Context(), prefix, export.DRN, options))
	text, _ := os.ReadFile(prefix + ".props") // absent if all are left out
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "//") && !stormTokens.MatchString(strings.TrimSpace(line)) {
			t.Errorf("Storm cannot read %s", line)
		}
	}
	return report, string(text)
}

func TestStormPropertiesGiveTheSameAnswers(t *testing.T) {
	properties := []string{
		`P=? [ F x=11 || F x>1 ]`, `P=? [ (F x=2) => !(F x=7) ]`, `P=? [ (F x=2) <=> (G !"a") ]`, `P=? [ F ("a" => x=4) & ("a" <=> "init") ]`,
		`P=? [ (x<6 W x=7) W (X "a") ]`, `P=? [ F ((P>0.5 [ X "a" ]) != "a") ]`, `P=? [ F ((P>0.5 [ X "a" ]) ? x=4 : x=11) ]`,
		`P=? [ F x=3 ] > 0.25`, `1/3 <= P=? [ F x=3 ]`, `P=? [ F x>9 ] = 1`, `P=? [ F x=10 ] != 0`, `S=? [ "a" ]`, `R=? [ C<=3 ]`, `R=? [ S ]`,
		`T=? [ F x>5 ]`, `filter(+, P=? [ G<=2 x!=6 ], "a")`, `filter(&, "a" => P>0 [ F x=3 ])`,
	}
	for _, bound := range []string{"", "<=3", "<3", "<0", ">=2", ">1", "[2,4]", "=2"} {
		for _, path := range []string{`F%s "a"`, `G%s x!=4`, `x<6 U%s "a"`, `x<6 W%s x=7`, `"a" R%s x!=8`, `X (x<9 W%s "a")`} {
			properties = append(properties, "P=? [ "+fmt.Sprintf(path, bound)+" ]")
		}
	}
	random := rand.New(rand.NewPCG(6, 4))
	for range 3 {
		model, options := randomModel(t, random), odds.Options{Properties: properties, Exact: true}
		want := must(model.Check(t.Context(), options)).Results
		// PRISM's files have the same chain and labels, and odds can read them.
		files := must(model.Export(t.Context(), filepath.Join(t.TempDir(), "m"), export.PRISM, options)).Files
		report, text := exportForStorm(t, model, options)
		asked := odds.Options{File: must(property.ParseFile("m.props", []byte(text))), Exact: true}
		got := must(must(odds.Load(t.Context(), program.Config{Target: files[0]})).Check(t.Context(), asked)).Results
		if len(got) != len(want) {
			t.Fatalf("%d of %d properties were written: %v", len(got), len(want), report.Notes)
		}
		for i, w := range want {
			if g := got[i]; g.Holds != w.Holds || w.Holds == 0 && fmt.Sprint(g.Exact) != fmt.Sprint(w.Exact) {
				t.Errorf("%s is %v, but %s is %v", w.Property, w.Answer, g.Property, g.Answer)
			}
		}
	}
}

func TestWhatStormCannotAnswerIsLeftOut(t *testing.T) {
	model := randomModel(t, rand.New(rand.NewPCG(6, 5)))
	for text, why := range map[string]string{
		`1 - P=? [ F "a" ] / 3`:          "arithmetic",
		`P=? [ F "a" ] < P=? [ G "a" ]`:  "arithmetic",
		`P=? [ G "a" || F x>1 ]`:         "F a || F b",
		`filter(range, P=? [ F "a" ])`:   "the filter range",
		`"a" | filter(forall, x>0, "a")`: "no filter inside",
		`P=? [ F{"r"}<=3 "a" ]`:          "averages",
		strings.Repeat(`("a" <=> `, 40) + `"init"` + strings.Repeat(")", 40): "too long",
	} {
		report, written := exportForStorm(t, model, odds.Options{Properties: []string{text}})
		if written != "" || !regexp.MustCompile(`is left out.*`+regexp.QuoteMeta(why)).MatchString(strings.Join(report.Notes, "\n")) {
			t.Errorf("%s gives %q and the notes %q", text, written, report.Notes)
		}
	}
	if _, written := exportForStorm(t, model, odds.Options{Properties: exportedProperties, MaxStates: 6}); !strings.Contains(written, "_upper") {
		t.Errorf("a partial chain gives %q", written)
	}
}
