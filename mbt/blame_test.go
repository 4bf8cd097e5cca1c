package mbt_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/odds/odds/mbt"
)

var advice = mbt.Rule{Name: "advice", Level: mbt.Should}

func never(bool, mbt.Event) bool { return false }

// asking returns a model in which "ask" is answered by "ok", and a way to add other answers.
func asking() (*mbt.Model[bool], func(string, ...mbt.Param) mbt.Action[bool]) {
	m := mbt.New("asking", false)
	m.Input("ask").Do(func(s *bool, _ mbt.Event) { *s = true })
	answer := func(name string, params ...mbt.Param) mbt.Action[bool] {
		return m.Output(name, params...).When(func(s bool, _ mbt.Event) bool { return s }).Do(func(s *bool, _ mbt.Event) { *s = false })
	}
	answer("ok")
	return m, answer
}

func replying(replies []mbt.Event) mbt.Adapter {
	return mbt.Func(func() func(mbt.Event) []mbt.Event { return func(mbt.Event) []mbt.Event { return replies } })
}

func TestAShouldMasksNoMust(t *testing.T) {
	m, answer := asking()
	answer("wrong").Require(mbt.Rule{Name: "never wrong"}, never)
	m.Otherwise(func(bool, mbt.Event) mbt.Rule { return advice })
	wantText(t, mustRun(t, m, mbt.Fail, mbt.Options{}, replying(events("wrong"))).String(), "MUST: never wrong")
	wantText(t, mustRun(t, m, mbt.Pass, mbt.Options{Steps: 4}, replying(events("other"))).String(), "SHOULD: advice")

	m, answer = asking()
	answer("later", mbt.Values("polite", true, false), mbt.Range("n", 1, 3)).Require(advice, func(_ bool, e mbt.Event) bool { return e.Bool("polite") })
	for n, want := range map[int]mbt.Verdict{3: mbt.Pass, 4: mbt.Fail} {
		mustRun(t, m, want, mbt.Options{Steps: 4}, replying(mbt.Reply("later", mbt.With("polite", false), mbt.With("n", n))))
	}
}

func TestAMistypedReplyIsTheSystemsFault(t *testing.T) {
	m, _ := asking()
	m.Otherwise(func(_ bool, reply mbt.Event) mbt.Rule { return mbt.Rule{Name: fmt.Sprint("code ", reply.Int("n"))} })
	wantText(t, mustRun(t, m, mbt.Fail, mbt.Options{}, replying(mbt.Reply("error", mbt.With("n", "x")))).String(), "one that the model allows")
}

func TestASystemCannotNameAnID(t *testing.T) {
	m := mbt.New("ids", mbt.ID(0))
	m.Input("make")
	m.Output("made", mbt.Fresh("id")).Optional().Do(func(s *mbt.ID, e mbt.Event) { *s = e.ID("id") })
	m.Output("done", mbt.Known("id")).Optional()
	replies := append(mbt.Reply("made", mbt.With("id", "a")), mbt.NewEvent("done", mbt.With("id", mbt.ID(1))))
	mustRun(t, m, mbt.Fail, mbt.Options{Scenarios: []mbt.Scenario{scenarioOf("make")}}, replying(replies))
}

// A heart beats for ever, and says nothing else.
type heart struct {
	mbt.Adapter
	pause time.Duration
}

func (h heart) Receive(context.Context, time.Duration) (mbt.Event, error) {
	time.Sleep(h.pause)
	return mbt.NewEvent("beat"), nil
}

func TestAHeartbeatIsNoReply(t *testing.T) {
	m, _ := asking()
	m.Output("beat").Optional()
	options := mbt.Options{Steps: 5, Timeout: 20 * time.Millisecond, ShrinkTime: -1}
	wantText(t, mustRun(t, m, mbt.Fail, options, heart{replying(nil), time.Millisecond}).String(), "only optional outputs came within 20ms")
	options.Timeout = time.Hour
	wantText(t, mustRun(t, m, mbt.Inconclusive, options, heart{replying(nil), 0}).String(), "optional outputs came in its place")
	mustRun(t, m, mbt.Pass, options, replying(events("beat", "beat", "ok")))
}

// The system is always asked before it has warmed up, and then hits once in ten times.
func TestNoFrequencyIsExpectedOfARace(t *testing.T) {
	type state struct{ Started, Warm, Asked bool }
	m := mbt.New("race", state{})
	m.Input("start").When(func(s state, _ mbt.Event) bool { return !s.Started }).Do(func(s *state, _ mbt.Event) { s.Started = true })
	m.Hidden("warm").When(func(s state, _ mbt.Event) bool { return s == state{Started: true} }).Do(func(s *state, _ mbt.Event) { s.Warm = true })
	m.Input("get").Anytime().When(func(s state, _ mbt.Event) bool { return s.Started && !s.Asked }).Do(func(s *state, _ mbt.Event) { s.Asked = true })
	for name, weights := range map[string]map[bool]float64{"hit": {false: 1, true: 9}, "miss": {false: 9, true: 1}} {
		m.Output(name).When(func(s state, _ mbt.Event) bool { return s.Asked }).
			WeightBy(func(s state, _ mbt.Event) float64 { return weights[s.Warm] }).Do(func(s *state, _ mbt.Event) { *s = state{} })
	}
	gets := 0
	mustRun(t, m, mbt.Pass, mbt.Options{}, mbt.Func(func() func(mbt.Event) []mbt.Event {
		return func(input mbt.Event) []mbt.Event {
			if input.Action == "start" {
				return nil
			}
			gets++
			if gets%10 == 0 {
				return events("hit")
			}
			return events("miss")
		}
	}))
}

func TestEndlessHiddenActions(t *testing.T) {
	counting := func(next func(int) int) *mbt.Model[int] {
		m := mbt.New("counting", 0)
		m.Input("start").Do(func(s *int, _ mbt.Event) { *s = 1 })
		m.Hidden("tick").When(func(s int, _ mbt.Event) bool { return s > 0 }).Do(func(s *int, _ mbt.Event) { *s = next(*s) })
		return m
	}
	options := mbt.Options{Scenarios: []mbt.Scenario{scenarioOf("start", mbt.Silence)}}
	_, err := counting(func(n int) int { return n + 1 }).Run(t.Context(), options, replying(nil))
	wantText(t, fmt.Sprint(err), "step 2", "a hidden action may repeat without end")
	mustRun(t, counting(func(n int) int { return n%3000 + 1 }), mbt.Pass, options, replying(nil))
}

func TestAMistypedScenarioIsRefused(t *testing.T) {
	s := mbt.Scenario{Steps: []mbt.Step{{Event: mbt.NewEvent("up", mbt.With("n", 1))}}}
	_, err := ladderModel().Run(t.Context(), mbt.Options{Scenarios: []mbt.Scenario{s}}, flyingLadder())
	wantText(t, fmt.Sprint(err), "up(n=1) does not have the model's parameters")
}

// A brittle system can be reset only so often.
type brittle struct {
	mbt.Adapter
	resets int
}

func (b *brittle) Reset(ctx context.Context) error {
	b.resets--
	if b.resets < 0 {
		return errors.New("worn out")
	}
	return b.Adapter.Reset(ctx)
}

func TestATestWithoutAVerdictIsNoRepeat(t *testing.T) {
	m, _ := asking()
	wantText(t, mustRun(t, m, mbt.Fail, mbt.Options{}, &brittle{replying(events("wrong")), 4}).String(), "recurs in 3 of 3 repeats")
}
