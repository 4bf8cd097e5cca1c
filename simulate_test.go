package odds_test

import (
	"reflect"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

func TestSimulateAgreesWithCheck(t *testing.T) {
	t.Parallel()
	specs := func(texts ...string) (parsed []label.Spec) {
		for _, text := range texts {
			spec, err := label.ParseSpec(text)
			if err != nil {
				t.Fatal(err)
			}
			parsed = append(parsed, spec)
		}
		return parsed
	}
	model, err := odds.Load(t.Context(), program.Config{
		Target: "./testdata/sampled", Call: "Shift()",
		Labels: specs("in=call arrive", "out=call serve", "full=queue >= 2"), Rewards: specs("served=call serve", "busy=queue > 2"),
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, properties := range [][]string{nil, {
		`P=? [ F result=1 ]`, `P=? [ !"out" U "full" ]`, `P=? [ G ("in" => (F "out")) ]`, `P=? [ F G queue=0 ]`,
		`P=? [ F<=6 "full" ]`, `P=? [ F{"draws"}<=4 "full" ]`, `P=? [ F{"draws"}=4 queue=1 ]`, `P=? [ G{"served"}<1 queue<3 ]`,
		`P=? [ F{"draws"}<10 "end" ]`, `P=? [ G ("in" => (F{"draws"}<=2 "out")) ]`, `P=? [ F result=0 || F "out" ]`, `P>0.5 [ F "full" ]`,
		`R{"served"}=? [ F "end" ]`, `R{"served"}=? [ C ]`, `R{"busy"}=? [ I=12 ]`, `R{"served"}=? [ F "full" ]`,
	}} {
		exact, err := model.Check(t.Context(), odds.Options{Properties: properties})
		if err != nil {
			t.Fatal(err)
		}
		options := odds.SimulateOptions{Properties: properties, Precision: 0.08, Confidence: 0.9999, RewardBound: 4, Workers: 1}
		one, err := model.Simulate(t.Context(), options)
		if err != nil || !one.Answered || properties == nil && len(one.Outcomes) != len(exact.Outcomes) {
			t.Fatal(one, err)
		}
		compare := func(subject string, got, want odds.Quantity) {
			if want.Upper < got.Lower || want.Lower > got.Upper {
				t.Errorf("%s is in [%v, %v], want %v", subject, got.Lower, got.Upper, want.Value)
			}
		}
		for i, result := range one.Results {
			compare(result.Property, result.Quantity, exact.Results[i].Quantity)
			if result.Holds != exact.Results[i].Holds {
				t.Errorf("%s has the wrong verdict", result.Property)
			}
		}
		for i, outcome := range one.Outcomes {
			compare(outcome.Outcome, outcome.Quantity, exact.Outcomes[i].Quantity)
		}
		options.Workers = 4
		four, err := model.Simulate(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		four.Seconds = one.Seconds
		if !reflect.DeepEqual(one, four) {
			t.Errorf("one worker gives %+v, and four %+v", one, four)
		}
	}
}
