package mbt_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/mbt"
)

// answering returns a system that has no state.
func answering(answer func(mbt.Event) []mbt.Event) mbt.Adapter {
	return mbt.Func(func() func(mbt.Event) []mbt.Event { return answer })
}

func returning(results ...any) mbt.Adapter {
	return answering(func(mbt.Event) []mbt.Event { return mbt.Returned(results...) })
}

func constant(result any) *mbt.Model[int] {
	m := mbt.New("constant", 0)
	m.Call("get").Returns(func(int, mbt.Event) any { return result })
	return m
}

type point struct {
	Y, X int
	Tags []string `json:"tags"`
}

func TestResultsCompareByTheirContents(t *testing.T) {
	for _, c := range []struct {
		model  any
		system []any
		want   mbt.Verdict
	}{
		{nil, nil, mbt.Pass},
		{nil, []any{error(nil)}, mbt.Pass},
		{nil, []any{errors.New("full")}, mbt.Fail},
		{nil, []any{0}, mbt.Fail},
		{0, nil, mbt.Fail},
		{"full", []any{errors.New("full")}, mbt.Pass},
		{errors.New("full"), []any{errors.New("empty")}, mbt.Fail},
		{[]any{1, true}, []any{1, true}, mbt.Pass},
		{[]any{1, true}, []any{1, false}, mbt.Fail},
		{[]int(nil), []any{[]int{}}, mbt.Pass},
		{[]int(nil), nil, mbt.Fail},
		{2, []any{2.0}, mbt.Pass},
		{2, []any{"2"}, mbt.Fail},
		{uint64(1<<63 + 1), []any{uint64(1 << 63)}, mbt.Fail},
		{point{1, 2, nil}, []any{map[string]any{"X": 2, "tags": []string{}, "Y": 1}}, mbt.Pass},
		{point{1, 2, nil}, []any{&point{2, 1, nil}}, mbt.Fail},
	} {
		mustRun(t, constant(c.model), c.want, mbt.Options{Steps: 2, ShrinkTime: -1}, returning(c.system...))
	}
}

func TestMistakesInCallsAndValuesAreNamed(t *testing.T) {
	nothing := func(*int, mbt.Event) {}
	anything := func(int, mbt.Event, int) bool { return true }
	gives := func(result any) func(*mbt.Model[int]) {
		return func(m *mbt.Model[int]) { m.Call("a").Returns(func(int, mbt.Event) any { return result }) }
	}
	for want, build := range map[string]func(m *mbt.Model[int]){
		"a call needs a reply":                   func(m *mbt.Model[int]) { m.Call("a") },
		"a call cannot share its name":           func(m *mbt.Model[int]) { m.Call("a").Do(nothing); m.Call("a").Do(nothing) },
		"cannot be Optional":                     func(m *mbt.Model[int]) { m.Call("a").Do(nothing).Optional() },
		"has a parameter called n too":           func(m *mbt.Model[int]) { m.Call("a", mbt.Range("n", 1, 2)).Reply("b", mbt.Range("n", 1, 2)) },
		"a has no reply that is enabled":         func(m *mbt.Model[int]) { m.Call("a").Do(nothing).When(func(int, mbt.Event) bool { return false }) },
		"only an output can have Where":          func(m *mbt.Model[int]) { m.Input("a", mbt.Where("n", anything)) },
		"the field x of struct { x int }, which": func(m *mbt.Model[int]) { m.Input("a", mbt.Values("n", struct{ x int }{1})) },
		"mbt.ID cannot be part of another value": gives([]mbt.ID{1}),
		"the result of return is an ID":          gives(mbt.ID(1)),
		"is not UTF-8":                           gives([]string{"\xff"}),
		"is known only to Do and Require": func(m *mbt.Model[int]) {
			m.Call("a").Reply("b", mbt.Where("n", anything)).When(func(_ int, e mbt.Event) bool { return e.Int("n") > 0 })
		},
		"each above 0":    func(m *mbt.Model[int]) { m.Wait(0) },
		"can have Within": func(m *mbt.Model[int]) { m.Input("a").Within(1) },
	} {
		m := mbt.New("wrong", 0)
		build(m)
		_, err := m.Run(t.Context(), mbt.Options{}, returning())
		wantText(t, fmt.Sprint(err), "model wrong: ", want)
	}
}

// tossModel answers "toss" with heads once in four, and counts heads up to one.
func tossModel() *mbt.Model[int] {
	m := mbt.New("toss", 0)
	toss := m.Call("toss")
	toss.Reply("heads").Weight(1).Do(func(s *int, _ mbt.Event) { *s = 1 })
	toss.Reply("tails").Weight(3)
	return m
}

func TestTheRepliesOfACallHaveWeights(t *testing.T) {
	report, err := tossModel().Check(t.Context(), job.Options{Exact: true, Properties: []string{"P=? [ F<=4 state=1 ]"}})
	if err != nil || report.Results[0].Exact.RatString() != "7/16" { // 1 - (3/4)^2
		t.Errorf("got %v, %v", report, err)
	}
	result := mustRun(t, tossModel(), mbt.Fail, mbt.Options{}, replying(events("heads")))
	wantText(t, result.String(), "as frequent as the model's weights say")
}

func TestCoverageTellsTheRepliesOfCallsApart(t *testing.T) {
	m := constant(nil)
	find := m.Call("find")
	find.Returns(func(int, mbt.Event) any { return nil })
	find.Returns(func(int, mbt.Event) any { return 7 })
	wantText(t, firstLine(mustRun(t, m, mbt.Pass, mbt.Options{Steps: 50}, returning())), "never saw find: return with result")
}

// ticketModel issues numbers that rise by any amount, which the model keeps.
func ticketModel() *mbt.Model[int] {
	m := mbt.New("tickets", 0)
	m.Call("take").Reply(mbt.Return, mbt.Where("result", func(last int, _ mbt.Event, n int) bool { return n > last })).
		Do(func(last *int, e mbt.Event) { *last = e.Int("result") })
	return m
}

func ticketSystem(next func(int) int) mbt.Adapter {
	return mbt.Func(func() func(mbt.Event) []mbt.Event {
		n := 0
		return func(mbt.Event) []mbt.Event {
			n = next(n)
			return mbt.Returned(n)
		}
	})
}

func TestAPredicateJudgesAReply(t *testing.T) {
	result := mustRun(t, ticketModel(), mbt.Pass, mbt.Options{Steps: 100}, ticketSystem(func(n int) int { return n + 1000 }))
	if result.Coverage.States.Total != 0 {
		t.Errorf("the states cannot be counted, but got %s", result)
	}
	result = mustRun(t, ticketModel(), mbt.Fail, mbt.Options{}, ticketSystem(func(n int) int { return (n + 40) % 100 }))
	wantText(t, result.String(), "the result of take is one that the model accepts", "4 <- return(result=80)", "6 <- return(result=20)", "allowed: return(result=?)")
	for _, wrong := range [][]any{nil, {"1"}, {1.5}, {1, 2}} {
		mustRun(t, ticketModel(), mbt.Fail, mbt.Options{Steps: 2, ShrinkTime: -1}, returning(wrong...))
	}
	_, err := ticketModel().Check(t.Context(), job.Options{})
	wantText(t, fmt.Sprint(err), `the values of Where in "take: return" cannot be listed`)
}

func TestAValueThatChangesNothingIsStillShown(t *testing.T) {
	m := mbt.New("sorted", 0)
	m.Call("list").Reply("items", mbt.Where("all", func(_ int, _ mbt.Event, all []int) bool { return slices.IsSorted(all) }))
	var seen string
	options := mbt.Options{Steps: 2, OnTest: func(steps []mbt.Step) { seen = trace(steps) }}
	result := mustRun(t, m, mbt.Pass, options, replying(mbt.Reply("items", mbt.With("all", []int{1, 5}))))
	wantText(t, seen, "list items(all=[1,5])")
	wantText(t, result.String(), "2 of 2 states, 2 of 2 transitions")
}

func TestFromEventReadsEarlierParameters(t *testing.T) {
	upTo := func(_ int, e mbt.Event) (values []int) {
		for n := e.Int("low"); n <= 4; n++ {
			values = append(values, n)
		}
		return values
	}
	m := mbt.New("ranges", 0)
	m.Input("scan", mbt.Range("low", 1, 4), mbt.FromEvent("high", upTo), mbt.Values("reverse", false, true))
	for _, strength := range []int{2, 3} {
		rows, pairs := map[string]bool{}, map[[2]int]bool{}
		mustRun(t, m, mbt.Pass, mbt.Options{Strength: strength, UntilCovered: true}, answering(func(e mbt.Event) []mbt.Event {
			if e.Int("low") > e.Int("high") {
				t.Errorf("%s was sent", e)
			}
			rows[e.String()], pairs[[2]int{e.Int("low"), e.Int("high")}] = true, true
			return nil
		}))
		if len(pairs) != 4+3+2+1 || (len(rows) == 2*len(pairs)) != (strength == 3) {
			t.Errorf("strength %d gives %d rows, with %d ranges", strength, len(rows), len(pairs))
		}
	}
}

var origin, far = point{Tags: []string{"<a>"}}, point{2, 1, []string{"é", "]"}}

// pointModel returns the point that was last put.
func pointModel() *mbt.Model[point] {
	m := mbt.New("points", origin)
	m.Call("put", mbt.Values("p", origin, far), mbt.Values("scale", 0.5, 2)).Do(func(s *point, e mbt.Event) { *s = mbt.Get[point](e, "p") })
	m.Call("get").Returns(func(s point, _ mbt.Event) any { return s })
	return m
}

func pointSystem(swaps bool) mbt.Adapter {
	return mbt.Func(func() func(mbt.Event) []mbt.Event {
		p := origin
		return func(e mbt.Event) []mbt.Event {
			if e.Action == "get" {
				return mbt.Returned(p)
			}
			p = mbt.Get[point](e, "p")
			if swaps {
				p.X, p.Y = p.Y, p.X
			}
			return mbt.Returned()
		}
	})
}

func TestStructuredValuesSurviveShrinkingAndFiles(t *testing.T) {
	folder := t.TempDir()
	finding := mustRun(t, pointModel(), mbt.Fail, mbt.Options{Failures: folder}, pointSystem(true)).Findings[0]
	if got, want := trace(finding.Steps), `put(p={"X":1,"Y":2,"tags":["é","]"]}, scale=0.5) return get return(result={"X":2,"Y":1,"tags":["é","]"]})`; got != want {
		t.Errorf("got %s", got)
	}
	for swaps, want := range map[bool]mbt.Verdict{true: mbt.Fail, false: mbt.Pass} {
		if result, err := pointModel().Replay(t.Context(), finding.File, mbt.Options{}, pointSystem(swaps)); err != nil || result.Verdict != want {
			t.Errorf("got %v, %v; want %s", result, err, want)
		}
	}

	suite, err := pointModel().Scenarios(t.Context(), scenario.Criterion{Cover: scenario.CoverTransitions}, mbt.SuiteOptions{})
	if err != nil {
		t.Fatal(err)
	}
	data, _ := json.MarshalIndent(suite, "", " ")
	file := filepath.Join(folder, "scenarios.json")
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	scenarios, err := pointModel().ReadScenarios(file)
	if err != nil {
		t.Fatal(err)
	}
	mustRun(t, pointModel(), mbt.Pass, mbt.Options{Scenarios: scenarios}, pointSystem(false))
	mustRun(t, pointModel(), mbt.Fail, mbt.Options{Scenarios: scenarios, ShrinkTime: -1}, pointSystem(true))
}

// Python spells the same values in its own way: with spaces, escapes, 2.0, and keys in another order.
func TestStructuredValuesCrossJSONLines(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("it needs python3:", err)
	}
	const script = `
import json, sys
p = {"tags": ["<a>"], "Y": 0.0, "X": 0}
for line in sys.stdin.buffer:
    call = json.loads(line)
    if call["action"] == "put":
        p = dict(reversed(call["params"]["p"].items()))
        p["X"] = float(p["X"])
    print(json.dumps({"action": "return", "params": {"result": p if call["action"] == "get" else None}}))
    print('{"action": "silence"}', flush=True)
`
	command := &mbt.Command{Args: []string{"python3", "-c", script}, Lockstep: true}
	defer func() { _ = command.Close() }()
	result := mustRun(t, pointModel(), mbt.Pass, mbt.Options{Steps: 60, Timeout: time.Minute}, command)
	if result.Coverage.Outputs != (mbt.Ratio{Covered: 3, Total: 3}) {
		t.Errorf("got %s", result)
	}
}

func TestEachSystemOfAFixtureIsStopped(t *testing.T) {
	running, started := 0, 0
	var stopError error
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	fixture := &mbt.Fixture[int]{
		Start:  func() (int, error) { running, started = running+1, started+1; return 0, nil },
		Handle: func(int, mbt.Event) []mbt.Event { return mbt.Returned(1) },
		Stop:   func(int) error { running--; return stopError },
	}
	options := mbt.Options{Steps: 20, Length: 4}
	mustRun(t, constant(1), mbt.Pass, options, fixture)
	mustRun(t, constant(2), mbt.Fail, options, fixture)
	stopError = errors.New("the file is corrupt")
	wantText(t, mustRun(t, constant(1), mbt.Fail, options, fixture).String(), "teardown: the file is corrupt")
	fixture.Handle = func(int, mbt.Event) []mbt.Event { cancel(); return nil }
	if result, err := constant(1).Run(ctx, options, fixture); err != nil || result.Verdict != mbt.Inconclusive {
		t.Errorf("got %v, %v", result, err)
	}
	if running != 0 || started < 20 {
		t.Errorf("%d of %d systems still run", running, started)
	}
}
