package odds_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

const questions = "./testdata/questions"

func specs(texts ...string) (all []label.Spec) {
	for _, text := range texts {
		all = append(all, must(label.ParseSpec(text)))
	}
	return all
}

func loadConfig(t *testing.T, config program.Config) *odds.Model {
	t.Helper()
	model, err := odds.Load(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func check(t *testing.T, model *odds.Model, options odds.Options) *odds.Report {
	t.Helper()
	report, err := model.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func rat(text string) *big.Rat {
	number, _ := new(big.Rat).SetString(text)
	return number
}

// expect checks pairs of a property and its answer, rounded and exactly.
func expect(t *testing.T, model *odds.Model, pairs ...string) {
	t.Helper()
	var properties []string
	for pair := range slices.Chunk(pairs, 2) {
		properties = append(properties, pair[0])
	}
	for _, exact := range []bool{false, true} {
		report := check(t, model, odds.Options{Properties: properties, Exact: exact})
		for i, got := range report.Results {
			var right bool
			switch want := pairs[2*i+1]; want {
			case "true", "false":
				right = got.Holds == map[string]logic.Verdict{"true": logic.Holds, "false": logic.Fails}[want]
			case "inf":
				right = math.IsInf(got.Lower, 1)
			default:
				right = holds(got.Quantity, rat(want)) && got.Upper-got.Lower <= 1e-6*math.Abs(got.Value) && (!exact || got.Exact.Cmp(rat(want)) == 0)
			}
			if !right || !report.Answered || !report.Complete {
				t.Errorf("%s is %+v, want %s", got.Property, got.Answer, pairs[2*i+1])
			}
		}
	}
}

// Arrivals are binomial: none has probability 1/8, two or more 1/2, and three 1/8.
func TestEveryKindOfLabel(t *testing.T) {
	t.Parallel()
	config := program.Config{Target: questions, Call: "Serve(3)", Rewards: specs("calls=call admit", "unlocks=call (*sync.Mutex).Unlock")}
	pairs := []string{
		`R{"calls"}=? [ F "end" ]`, "3/2", `R=? [ C ]`, "3/2", `R{"unlocks"}=? [ C ]`, "3/2", `R{"fee"}=? [ F "end" ]`, "11/32",
		`P=? [ F "dropped" ]`, "1/8", `P=? [ F{"calls"}<=1 "end" ]`, "1/2",
		`P=? [ F alarm ]`, "1/8", `P=? [ F admit.job=0 ]`, "1/2", `P=? [ F result=1 ]`, "1/8",
	}
	for spec, want := range map[string]string{
		"len(queue) == 2": "1/2", "result == 0": "7/8", "in admit": "7/8", "in Serve: dropped >= 1": "1/8", "call (*sync.Mutex).Lock": "7/8",
		"call admit: job == 2": "1/2", "return admit: !result": "1/8", "panic overflow": "1/8", "panic error": "0",
	} {
		name := fmt.Sprint("a", len(config.Labels))
		config.Labels, pairs = append(config.Labels, specs(name+"="+spec)...), append(pairs, fmt.Sprintf("P=? [ F %q ]", name), want)
	}
	expect(t, loadConfig(t, config), pairs...)
}

func TestFaultsOfOtherCheckers(t *testing.T) {
	for call, pairs := range map[string][]string{
		"Uneven()": {`P=? [ F result=0 ]`, "3/50", `P>=1 [ F "end" ]`, "true"},
		"Sticky()": {`P=? [ F result ]`, "3/10", `R{"draws"}=? [ F "end" ]`, "1000000001"},
		"Almost()": {`P>=1 [ F result ]`, "false", `P<1 [ F result ]`, "true", `P=? [ F result=false ]`, "1e-20", `R{"draws"}=? [ F result ]`, "inf"},
		"Bet()":    {`R{"gain"}=? [ F "end" ]`, "-5/4", `R{"gain"}<=-5/4 [ C ]`, "true"},
		"Merge()":  {`P=? [ F "visited" ]`, "1/3", `P=? [ !"visited" U result=1 ]`, "1/3"},
	} {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			expect(t, loadConfig(t, program.Config{Target: questions, Call: call, Labels: specs("visited=call visit")}), pairs...)
		})
	}
}

func TestNoAnswerDependsOnAnother(t *testing.T) {
	t.Parallel()
	config := program.Config{Target: questions, Call: "Serve(3)", Labels: specs("full=len(queue) == 2"), Rewards: specs("held=len(queue)")}
	few := loadConfig(t, config)
	config.Labels = append(config.Labels, specs("tried=call admit", "dropping=in Serve: dropped > 0")...)
	config.Rewards = append(config.Rewards, specs("calls=call admit")...)
	many := loadConfig(t, config)
	properties := []string{
		`P=? [ X X X "end" ]`, `P=? [ F<=4 "full" ]`, `P=? [ F "full" ]`, `P=? [ F<=5 alarm ]`, `P=? [ F result=1 ]`, `R{"held"}=? [ F "end" ]`,
		`R{"draws"}=? [ C<=2 ]`, `filter(count, true)`, `P=? [ F P>0.4 [ F "dropped" ] ]`, `P=? [ F{"draws"}<=2 "full" ]`,
	}
	others := []string{`P=? [ "tried" U "dropping" ]`, `R{"calls"}=? [ F Serve.tick=2 ]`}
	together := check(t, many, odds.Options{Properties: slices.Concat(others, properties), Watch: []string{"admit.job"}, Exact: true})
	for i, text := range properties {
		alone := check(t, few, odds.Options{Properties: []string{text}, Exact: true}).Results[0].Exact
		if got := together.Results[len(others)+i].Exact; got.Cmp(alone) != 0 {
			t.Errorf("%s is %s alone, and %s among others", text, alone, got)
		}
	}
	if shared := check(t, few, odds.Options{Properties: []string{`P=? [ F result=1 ]`, `P=? [ F "panicked" ]`}}); shared.Chains != 1 {
		t.Errorf("results and built-in labels took %d chains", shared.Chains)
	}
}

func TestRewardsFollowAnySearchAndBudget(t *testing.T) {
	t.Parallel()
	model := load(t, questions, "Serve(3)")
	for _, search := range []string{"bfs", "dfs"} {
		for states := 1; ; states++ {
			report := check(t, model, odds.Options{Search: search, MaxStates: states, Properties: []string{`R{"fee"}=? [ C ]`, `R{"draws"}=? [ C ]`}})
			for i, want := range []float64{11.0 / 32, 3} {
				if got := report.Results[i]; got.Lower > want || got.Upper < want {
					t.Fatalf("%s with %d states: %s is %+v", search, states, got.Property, got.Quantity)
				}
			}
			if _, err := json.Marshal(report); err != nil {
				t.Fatal(err)
			}
			if report.Complete {
				break
			}
		}
	}
}

func TestAnInterruptionLeavesBoundsForEveryChain(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := odds.CustomLabel{Name: "stop", Holds: func([]label.Value) bool { cancel(); return true }}
	options := odds.Options{Labels: []odds.CustomLabel{stop}, Properties: []string{`P=? [ F "stop" ]`, `P=? [ F alarm ]`, `R{"draws"}=? [ F "end" ]`}}
	report, err := load(t, questions, "Serve(3)").Check(ctx, options)
	if err != nil {
		t.Fatal(err)
	}
	if alarm, draws := report.Results[1], report.Results[2]; report.Answered || !holds(alarm.Quantity, rat("1/8")) || draws.Lower > 3 || draws.Upper < 3 {
		t.Errorf("got %+v", report)
	}
}

func TestSummary(t *testing.T) {
	for call, want := range map[string][]string{ // the mean, the variance and the quantiles
		"choice.Die(4)":                     {"5/2", "5/4", "1", "1", "2", "3", "4", "4", "4"},
		"Risky()":                           {"3", "2/3", "2", "2", "3", "4", "4", "4", "4"},
		"choice.Pick(-0.5, 1.5)":            {"1/2", "1", "-1/2", "-1/2", "-1/2", "3/2", "3/2", "3/2", "3/2"},
		"time.Duration(choice.Die(2)*1e9)":  {"1.5e9", "0.25e18", "1e9", "1e9", "1e9", "2e9", "2e9", "2e9", "2e9"},
		"Price()":                           {"150", "2500", "100", "100", "100", "200", "200", "200", "200"},
		"Cents(rand.IntN(4))":               {"3/2", "5/4", "0", "0", "1", "2", "3", "3", "3"},
		"rand.IntN(1e6)":                    {"999999/2", "999999999999/12", "0", "249999", "499999", "749999", "899999", "989999", "999999"},
		"5 - 2*rand.IntN(1e6)":              {"-999994", "999999999999/3", "-1999993", "-1499995", "-999995", "-499995", "-199995", "-19995", "5"},
		"2*rand.Float64() + 1":              {"2", "1/3", "1", "3/2", "2", "5/2", "14/5", "2.98", "3"},
		"rand.Float64() + rand.Float64()":   {"1", "1/6", "0"},
		"choice.Pick(rand.Float64(), 2)":    {"5/4", "29/48", "0", "1/2", "1", "2", "2", "2", "2"},
		"time.Duration(1e9*rand.Float64())": {"999999999/2", "999999999999999999/12", "0", "249999999", "499999999"},
		"choice.Pick(math.Inf(1))":          nil,
		"1<<53 + choice.Pick(1, 1)":         {"9007199254740993", "0"},
	} {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			report := check(t, load(t, questions, call), odds.Options{})
			s := report.Summary
			if want == nil {
				if s != nil || !strings.Contains(strings.Join(report.Notes, ""), "no mean") {
					t.Errorf("got %+v and %q", s, report.Notes)
				}
				return
			}
			got := []odds.Quantity{s.Mean, s.Variance}
			for _, q := range s.Quantiles {
				got = append(got, q.Quantity)
			}
			for i, text := range want {
				if !holds(got[i], rat(text)) || got[i].Upper-got[i].Lower > 1e-6*math.Abs(got[i].Value) || s.Conditional != (call == "Risky()") {
					t.Errorf("figure %d is %+v, want %s", i, got[i], text)
				}
			}
		})
	}
}

// At most n tails have probability 1 - 2^-(n+1), which passes 0.9 at 3.
func TestAPartialChainBoundsQuantilesButNotTheMean(t *testing.T) {
	t.Parallel()
	s := check(t, load(t, questions, "Flips() % 1000"), odds.Options{MaxStates: 60}).Summary
	if q := s.Quantiles[4]; q.Level != 0.9 || q.Lower != 3 || q.Upper != 3 || !math.IsInf(s.Mean.Upper, 1) || !math.IsInf(s.Quantiles[6].Upper, 1) {
		t.Errorf("got %+v", s)
	}
}

func TestWitnessesReplay(t *testing.T) {
	for _, call := range []string{"Serve(3)", "Risky()", "rand.Uint64()%3", "rand.Float64() < 0.001", "rand.Perm(3)"} {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			model := load(t, questions, call)
			for _, outcome := range check(t, model, odds.Options{Witnesses: 3}).Outcomes {
				if len(outcome.Witnesses) == 0 {
					t.Errorf("%s has no witness", outcome.Outcome)
				}
				previous := outcome.Upper
				for _, witness := range outcome.Witnesses {
					ending, err := model.Run(t.Context(), witness.Execution)
					if err != nil || ending.Outcome != outcome.Outcome || witness.Probability.Lower > previous {
						t.Errorf("%+v, for %s, gives %s, %v", witness, outcome.Outcome, ending.Outcome, err)
					}
					previous = witness.Probability.Upper
				}
			}
		})
	}
}

func TestASpecCanNameOneInstance(t *testing.T) {
	t.Parallel()
	config, options := program.Config{Target: questions, Call: "Boxes()"}, odds.Options{Exact: true}
	cases := [][2]string{
		{"call (*box).put", "3"}, {"call (*box[T]).put", "3"}, {"call (*box[int]).put", "2"}, {"call box[string].put", "1"},
		{"call (*box[int]).put: v == 1 && b.held == 0", "3/2"}, {`return same[string]: result == "a"`, "1"}, {"call same[time.Duration]", "0"},
	}
	for i, c := range cases {
		config.Rewards = append(config.Rewards, specs(fmt.Sprintf("r%d=%s", i, c[0]))...)
		options.Properties = append(options.Properties, fmt.Sprintf(`R{"r%d"}=? [ C ]`, i))
	}
	for i, result := range check(t, loadConfig(t, config), options).Results {
		if want := rat(cases[i][1]); !holds(result.Quantity, want) || result.Upper-result.Lower > 1e-9 {
			t.Errorf("%s: got %+v, want %v", cases[i][0], result.Quantity, want)
		}
	}
}
