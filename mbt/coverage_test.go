package mbt_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/mbt"
)

func firstLine(result *mbt.Result) string {
	line, _, _ := strings.Cut(result.String(), "\n")
	return line
}

// storing returns a register that keeps what it is given, or nothing.
func storing(keeps bool) mbt.Adapter {
	return mbt.Func(func() func(mbt.Event) []mbt.Event {
		value := 0
		return func(input mbt.Event) []mbt.Event {
			if input.Action == "get" {
				return mbt.Reply("got", mbt.With("v", value))
			}
			if keeps {
				value = input.Int("v")
			}
			return nil
		}
	})
}

func TestCoverageCountsTheValuesOfFrom(t *testing.T) {
	cache := registerModel()
	cache.Hidden("evict").Optional().Do(func(s *register, _ mbt.Event) { s.Value = 0 })
	result := mustRun(t, cache, mbt.Pass, mbt.Options{}, storing(false))
	if c := result.Coverage; c.Outputs != (mbt.Ratio{Covered: 1, Total: 3}) || !slices.Equal(c.Unseen, []string{"got(v=1)", "got(v=2)"}) {
		t.Errorf("got %s", c)
	}
	wantText(t, firstLine(result), "register: pass, but never saw got with v other than 0")

	for _, options := range []mbt.Options{{}, {UntilCovered: true}} {
		result = mustRun(t, cache, mbt.Pass, options, storing(true))
		wantText(t, firstLine(result), "register: pass after")
		if result.Coverage.Outputs != (mbt.Ratio{Covered: 3, Total: 3}) {
			t.Errorf("got %s", result)
		}
	}
}

func TestEndlessValuesOfFromDoNotKeepARunGoing(t *testing.T) {
	m := mbt.New("counter", 0)
	m.Input("next", mbt.From("n", func(s int) []int { return []int{s} })).Do(func(s *int, _ mbt.Event) { *s++ })
	if result := mustRun(t, m, mbt.Pass, mbt.Options{UntilCovered: true}, replying(nil)); result.Tests != 1 {
		t.Errorf("got %s", result)
	}
}

func TestAKindOfReplyThatNeverCameIsSaidFirst(t *testing.T) {
	m, answer := asking()
	answer("hit", mbt.Range("v", 1, 3))
	result := mustRun(t, m, mbt.Pass, mbt.Options{}, replying(events("ok")))
	wantText(t, firstLine(result), "asking: pass, but never saw hit")
	if !slices.Equal(result.Coverage.Absent, []string{"hit"}) {
		t.Errorf("got %q", result.Coverage.Absent)
	}
}

func TestKindsOfReplyThatShareAName(t *testing.T) {
	m, answer := asking()
	answer("ok", mbt.Range("v", 1, 3))
	if absent := mustRun(t, m, mbt.Pass, mbt.Options{}, replying(events("ok"))).Coverage.Absent; !slices.Equal(absent, []string{"ok with v"}) {
		t.Errorf("got %q", absent)
	}

	// A string that never came is a kind of reply, and a number is not.
	m, answer = asking()
	answer("is", mbt.Values("status", "hit", "miss", "busy"), mbt.Range("age", 0, 2))
	turn := 0
	alternating := mbt.Func(func() func(mbt.Event) []mbt.Event {
		return func(mbt.Event) []mbt.Event {
			turn = 1 - turn
			return mbt.Reply("is", mbt.With("status", []string{"miss", "busy"}[turn]), mbt.With("age", turn))
		}
	})
	if absent := mustRun(t, m, mbt.Pass, mbt.Options{}, alternating).Coverage.Absent; !slices.Equal(absent, []string{"ok", `is with status="hit"`}) {
		t.Errorf("got %q", absent)
	}
}

func TestARunThatNeverSentAnInputIsInconclusive(t *testing.T) {
	m := modelOf([]arc{{0, 1, "i_ask", false}, {1, 0, "ok", false}, {1, 2, "overloaded", false}, {2, 0, "i_retry", false}})
	wantText(t, mustRun(t, m, mbt.Inconclusive, mbt.Options{}, replying(events("ok"))).String(), "missed: i_retry was never sent")
	wantText(t, logOfTest(m, mbt.Options{Failures: t.TempDir()}, replying(events("ok"))), "SKIP")

	// Scenarios choose their own inputs, but must test something.
	mustRun(t, m, mbt.Pass, mbt.Options{Scenarios: []mbt.Scenario{scenarioOf("i_ask")}}, replying(events("ok")))
	mustRun(t, m, mbt.Inconclusive, mbt.Options{Scenarios: []mbt.Scenario{{}}}, replying(nil))

	talker := mbt.New("talker", false)
	talker.Output("beat")
	talker.Input("stop")
	mustRun(t, talker, mbt.Inconclusive, mbt.Options{Steps: 10}, heart{replying(nil), 0})
}

func TestAnInputThatNoStateEnablesIsSaidFirst(t *testing.T) {
	m, _ := asking()
	m.Input("retry").When(never)
	wantText(t, firstLine(mustRun(t, m, mbt.Pass, mbt.Options{}, replying(events("ok")))), "pass, but never sent retry, which no state enables")
}

// There are more values than steps, so the tester must not try them all first.
func TestAnInputWithManyValuesCrowdsOutNoOther(t *testing.T) {
	m := mbt.New("door", false)
	m.Input("guess", mbt.Range("code", 1, 1000))
	m.Input("open").Do(func(s *bool, _ mbt.Event) { *s = true })
	m.Input("enter").When(func(s bool, _ mbt.Event) bool { return s })
	for seed := range uint64(5) {
		mustRun(t, m, mbt.Pass, mbt.Options{Seed: seed, Steps: 50}, replying(nil))
	}
}
