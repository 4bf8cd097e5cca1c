package mbt_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/odds/odds/mbt"
)

func TestSteeringReachesAGoalOfAnInfiniteModel(t *testing.T) {
	for seed := range uint64(20) {
		for _, goal := range []string{"high", "Rung=12 & !Asked"} {
			result := mustRun(t, ladderModel(), mbt.Pass, mbt.Options{Seed: seed, Reach: goal, Horizon: 100}, ladderSystem(seed, 0.1, nil))
			if got := trace(result.Reached); !strings.HasSuffix(got, strings.Repeat(" up climbed", 12)[1:]) {
				t.Fatalf("seed %d: %s", seed, got)
			}
		}
	}
	// A random test climbs twelve rungs with probability 0.45^12, about 7e-5.
	result := mustRun(t, ladderModel(), mbt.Inconclusive, mbt.Options{Reach: "high", Random: true}, ladderSystem(1, 0.1, nil))
	wantText(t, result.String(), "missed: high was not reached", "labels never reached: high")
}

func TestAScenarioIsResumedWhenTheSystemGoesAnotherWay(t *testing.T) {
	path := scenarioOf(strings.Fields(strings.Repeat("up climbed ", 8) + "up slipped down silence")...)
	for seed := range uint64(20) {
		var made string
		options := mbt.Options{Seed: seed, Scenarios: []mbt.Scenario{path}, ErrorRate: -1, OnTest: func(steps []mbt.Step) { made += trace(steps) + "." }}
		mustRun(t, ladderModel(), mbt.Pass, options, ladderSystem(seed, 0.25, nil))
		wantText(t, made, strings.Repeat("up climbed ", 8)+"up slipped down silence.")
	}
	result := mustRun(t, ladderModel(), mbt.Inconclusive, mbt.Options{Scenarios: []mbt.Scenario{path}, ErrorRate: -1}, ladderSystem(1, 0, nil))
	wantText(t, result.String(), "scenario 1: 1 step not made, the first being slipped", "allowed but never seen: slipped")
}

func TestAFailureIsShrunkThoughItDoesNotAlwaysRecur(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	system := ladderSystem(1, 0.1, func(rung int) []mbt.Event {
		if rung == 2 && random.IntN(2) == 0 {
			return events("flew")
		}
		return nil
	})
	long := scenarioOf(strings.Fields(strings.Repeat("up down up up down down ", 5) + strings.Repeat("up up up down ", 20))...)
	f := mustRun(t, ladderModel(), mbt.Fail, mbt.Options{Scenarios: []mbt.Scenario{long}}, system).Findings[0]
	// It recurs with probability 0.9 * 0.9 / 2.
	if got := trace(f.Steps); got != "up climbed up climbed up flew" || f.Original < 45 || f.Repeats != 20 || f.Recurred < 2 || f.Recurred > 15 {
		t.Errorf("got %s", f)
	}
	wantText(t, f.String(), "<- flew\n         allowed: climbed, slipped\n")
}

func TestEveryMisbehaviourHasAVerdict(t *testing.T) {
	for want, odd := range map[string]func() []mbt.Event{
		"does not hang":                         func() []mbt.Event { time.Sleep(100 * time.Millisecond); return nil },
		"panic at run_test.go":                  func() []mbt.Event { panic("broken") },
		"replies when a reply is due":           func() []mbt.Event { return events() },
		"<- slipped\n         allowed: silence": func() []mbt.Event { return events("climbed", "slipped") },
		`<- "\x1b[2J"`:                          func() []mbt.Event { return events("\x1b[2J") },
		"<- up\n":                               func() []mbt.Event { return events("up") },
	} {
		options := mbt.Options{Scenarios: []mbt.Scenario{scenarioOf("up")}, ShrinkTime: -1}
		if want == "does not hang" {
			options.Timeout, options.Quiet = 50*time.Millisecond, time.Millisecond
		}
		wantText(t, mustRun(t, ladderModel(), mbt.Fail, options, ladderSystem(1, 0, func(int) []mbt.Event { return odd() })).String(), want)
	}
}

// A hooked adapter asks a function before each call.
type hooked struct {
	mbt.Adapter
	reset, send func() error
}

func (h hooked) Reset(ctx context.Context) error {
	if h.reset != nil {
		if err := h.reset(); err != nil {
			return err
		}
	}
	return h.Adapter.Reset(ctx)
}

func (h hooked) Send(ctx context.Context, input mbt.Event) error {
	if h.send != nil {
		if err := h.send(); err != nil {
			return err
		}
	}
	return h.Adapter.Send(ctx, input)
}

func TestTroubleThatIsNotTheSystemsIsInconclusive(t *testing.T) {
	system := ladderSystem(1, 0.1, nil)
	for want, adapter := range map[string]mbt.Adapter{
		"reset: no port":         hooked{Adapter: system, reset: func() error { return errors.New("no port") }},
		"inconclusive: no route": hooked{Adapter: system, send: func() error { return fmt.Errorf("%w: no route", mbt.ErrInconclusive) }},
	} {
		wantText(t, mustRun(t, ladderModel(), mbt.Inconclusive, mbt.Options{}, adapter).String(), want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	result, err := ladderModel().Run(ctx, mbt.Options{}, hooked{Adapter: system, send: func() error { cancel(); return ctx.Err() }})
	if err != nil || result.Verdict != mbt.Inconclusive {
		t.Errorf("an interrupted run gives %v, %v", result, err)
	}
}

// In a bubble, the wait for a dead system to come back takes no time.
func TestTheProbeTellsDeathFromStallFromChance(t *testing.T) { synctest.Test(t, testProbe) }

func testProbe(t *testing.T) {
	probe := scenarioOf("up")
	options := mbt.Options{Probe: &probe, KeepGoing: true, ErrorRate: -1, Scenarios: []mbt.Scenario{probe, scenarioOf("up", "up"), probe}}
	stalls, dead := 0, false
	system := func(odd func() []mbt.Event) mbt.Adapter {
		return hooked{Adapter: ladderSystem(1, 0, func(rung int) []mbt.Event {
			if rung == 1 {
				return odd()
			}
			return nil
		}), reset: func() error { return map[bool]error{true: errors.New("refused")}[dead] }}
	}
	wantText(t, mustRun(t, ladderModel(), mbt.Fail, options, system(func() []mbt.Event { return events() })).String(), "3 tests", "replies when a reply is due")
	wantText(t, mustRun(t, ladderModel(), mbt.Inconclusive, options, system(func() []mbt.Event {
		stalls++
		if stalls == 1 {
			return events()
		}
		return nil
	})).String(), "3 tests", "did not recur")
	f := mustRun(t, ladderModel(), mbt.Fail, options, system(func() []mbt.Event { dead = true; return nil })).Findings
	if len(f) != 1 || trace(f[0].Steps) != "up climbed up climbed silence" || !strings.Contains(f[0].Message, "refused") {
		t.Errorf("a death gives %v", f)
	}
	wantText(t, mustRun(t, ladderModel(), mbt.Inconclusive, options, system(nil)).String(), "0 tests", "should pass does not")
}

func TestABrokenShouldIsReportedAndTheTestGoesOn(t *testing.T) {
	m := mbt.New("greeter", false)
	polite := mbt.Rule{Name: "greets politely", Level: mbt.Should, Section: "1.2"}
	m.Input("knock").Do(func(s *bool, _ mbt.Event) { *s = true })
	m.Output("say", mbt.Values("word", "hello", "what")).When(func(s bool, _ mbt.Event) bool { return s }).
		Require(polite, func(_ bool, e mbt.Event) bool { return e.Text("word") == "hello" }).
		Require(mbt.Rule{Name: "says something"}, func(_ bool, e mbt.Event) bool { return e.Text("word") != "" }).
		Do(func(s *bool, _ mbt.Event) { *s = false })
	m.Otherwise(func(_ bool, reply mbt.Event) mbt.Rule {
		return map[string]mbt.Rule{mbt.Silence: {Name: "answers", Level: mbt.Should}}[reply.Action]
	})
	saying := func(replies ...mbt.Event) mbt.Adapter {
		return mbt.Func(func() func(mbt.Event) []mbt.Event { return func(mbt.Event) []mbt.Event { return replies } })
	}
	say := func(word string) mbt.Event { return mbt.NewEvent("say", mbt.With("word", word), mbt.With("extra", 1)) }
	options := mbt.Options{Scenarios: []mbt.Scenario{scenarioOf("knock", "knock", "knock")}}
	for _, word := range []string{"what", "outside the domain"} {
		if f := mustRun(t, m, mbt.Pass, options, saying(say(word))).Findings; len(f) != 1 || f[0].Rule != polite || f[0].Count != 3 || len(f[0].Steps) != 2 {
			t.Errorf("%s gives %v", word, f)
		}
	}
	wantText(t, mustRun(t, m, mbt.Fail, options, saying(say(""))).String(), "MUST: says something", `allowed: say(word="hello")`)
	wantText(t, mustRun(t, m, mbt.Fail, options, saying(mbt.NewEvent("say", mbt.With("word", 3)))).String(), "one that the model allows")
	wantText(t, mustRun(t, m, mbt.Pass, options, saying()).String(), "SHOULD: answers")
}

type tickets struct {
	Held  []mbt.ID
	Asked string
}

func TestInventedValuesAreBoundAndSentBack(t *testing.T) {
	m := mbt.New("tickets", tickets{})
	m.Input("take").When(func(s tickets, _ mbt.Event) bool { return len(s.Held) < 3 }).Do(func(s *tickets, _ mbt.Event) { s.Asked = "take" })
	m.Output("ticket", mbt.Fresh("id")).When(func(s tickets, _ mbt.Event) bool { return s.Asked == "take" }).
		Do(func(s *tickets, e mbt.Event) { *s = tickets{Held: append(s.Held, e.ID("id"))} })
	m.Input("redeem", mbt.Known("id")).Do(func(s *tickets, e mbt.Event) {
		*s = tickets{slices.DeleteFunc(s.Held, func(id mbt.ID) bool { return id == e.ID("id") }), "redeem"}
	})
	m.Output("ok").When(func(s tickets, _ mbt.Event) bool { return s.Asked == "redeem" }).Do(func(s *tickets, _ mbt.Event) { s.Asked = "" })

	random := rand.New(rand.NewPCG(1, 1))
	system := func(newID func(held []int) int, valid func(place int) bool) mbt.Adapter {
		return mbt.Func(func() func(mbt.Event) []mbt.Event {
			var held []int
			return func(input mbt.Event) []mbt.Event {
				if input.Action == "take" {
					held = append(held, newID(held))
					return []mbt.Event{mbt.NewEvent("ticket", mbt.With("id", held[len(held)-1]))}
				}
				place := slices.Index(held, input.Int("id"))
				if !valid(place) {
					return events("unknown")
				}
				held = slices.Delete(held, place, place+1)
				return events("ok")
			}
		})
	}
	fresh, present := func([]int) int { return random.Int() }, func(place int) bool { return place >= 0 }
	if c := mustRun(t, m, mbt.Pass, mbt.Options{}, system(fresh, present)).Coverage; c.States.Covered != c.States.Total || c.Transitions.Covered != c.Transitions.Total {
		t.Errorf("got %s", c)
	}
	for seed := range uint64(10) {
		f := mustRun(t, m, mbt.Fail, mbt.Options{Seed: seed, Random: true}, system(fresh, func(place int) bool { return place == 0 })).Findings[0]
		if got := trace(f.Steps); got != "take ticket(id=#1) take ticket(id=#2) redeem(id=#2) unknown" {
			t.Errorf("seed %d: %s", seed, got)
		}
	}
	f := mustRun(t, m, mbt.Fail, mbt.Options{}, system(func(held []int) int { return len(held) }, present)).Findings[0]
	wantText(t, f.String(), "an invented value differs from those in use", "#2 is 1")
}

func TestFrequencies(t *testing.T) {
	failures := func(slip, errorRate float64) (count int) {
		for seed := range uint64(40) {
			options := mbt.Options{Seed: seed, Random: true, Steps: 1500, Horizon: 1, ErrorRate: errorRate}
			result, err := ladderModel().Run(t.Context(), options, ladderSystem(seed, slip, nil))
			if err != nil || result.ErrorRate != errorRate {
				t.Fatal(result, err)
			}
			count += len(result.Findings)
		}
		return count
	}
	if n := failures(0.1, 0.2); n > 8 {
		t.Errorf("%d of 40 runs fail a true system, at an error rate of 0.2", n)
	}
	for _, slip := range []float64{0, 0.3} {
		if n := failures(slip, 1e-6); n != 40 {
			t.Errorf("%d of 40 runs notice slips at %v for 0.1", n, slip)
		}
	}
}

func TestFrequenciesOfHiddenChoicesAndOfSilence(t *testing.T) {
	m := mbt.New("channel", "idle")
	from := func(state string) func(string, mbt.Event) bool {
		return func(s string, _ mbt.Event) bool { return s == state }
	}
	to := func(state string) func(*string, mbt.Event) { return func(s *string, _ mbt.Event) { *s = state } }
	m.Input("send").Do(to("sent"))
	m.Hidden("retry").When(from("sent")).Weight(2)
	m.Hidden("lose").When(from("sent")).Weight(1).Do(to("idle"))
	m.Output("deliver").When(from("sent")).Weight(3).Do(to("idle"))
	channel := func(loss float64) mbt.Adapter {
		random := rand.New(rand.NewPCG(1, 1))
		return mbt.Func(func() func(mbt.Event) []mbt.Event {
			return func(mbt.Event) []mbt.Event {
				return map[bool][]mbt.Event{false: events("deliver")}[random.Float64() < loss]
			}
		})
	}
	mustRun(t, m, mbt.Pass, mbt.Options{Steps: 10_000}, channel(0.25))
	wantText(t, mustRun(t, m, mbt.Fail, mbt.Options{Steps: 10_000}, channel(1./6)).String(), "as frequent as", "chances, where the model expects")
}

func TestCoverageCountsOnlyWhatSurelyHappened(t *testing.T) {
	m := mbt.New("diamond", 0)
	for _, a := range []arc{{0, 1, "i", false}, {1, 2, "h1", false}, {1, 3, "h2", false}, {2, 4, "o", false}, {3, 4, "o", false}} {
		addArc(m, a)
	}
	system := mbt.Func(func() func(mbt.Event) []mbt.Event { return func(mbt.Event) []mbt.Event { return events("o") } })
	c := mustRun(t, m, mbt.Pass, mbt.Options{Steps: 20}, system).Coverage
	if c.Transitions != (mbt.Ratio{Covered: 1, Total: 5}) || c.States != (mbt.Ratio{Covered: 3, Total: 5}) {
		t.Errorf("got %s", c)
	}
}

func TestSeveralAdaptersShareTheWorkUntilAllIsCovered(t *testing.T) {
	m := mbt.New("form", false)
	m.Input("submit", mbt.Range("a", 1, 5), mbt.Range("b", 1, 5), mbt.Range("c", 1, 5), mbt.Range("d", 1, 5)).
		When(func(done bool, _ mbt.Event) bool { return !done }).Do(func(done *bool, _ mbt.Event) { *done = true })
	var adapters []mbt.Adapter
	for range 3 {
		adapters = append(adapters, mbt.Func(func() func(mbt.Event) []mbt.Event { return func(mbt.Event) []mbt.Event { return nil } }))
	}
	// An orthogonal array has 25 rows.
	if r := mustRun(t, m, mbt.Pass, mbt.Options{UntilCovered: true}, adapters...); r.Tests != 25 || r.Coverage.Inputs != (mbt.Ratio{Covered: 25, Total: 25}) {
		t.Errorf("got %s", r)
	}
}

func TestAnEndlessHiddenActionExplainsSilenceAndNoReply(t *testing.T) {
	m := mbt.New("ticking", 0)
	m.Input("poke")
	m.Hidden("tick").Optional().Do(func(s *int, _ mbt.Event) { *s++ })
	mustRun(t, m, mbt.Pass, mbt.Options{Steps: 20}, replying(nil))
	wantText(t, mustRun(t, m, mbt.Inconclusive, mbt.Options{Steps: 1}, replying(events("ouch"))).String(), "may repeat without end: tick", "2 <- ouch")
}

// An orderMonitor rejects a ring after a cancel.
type orderMonitor struct{ last string }

func (m *orderMonitor) Reset() { m.last = "" }

func (m *orderMonitor) Observe(event string) error {
	if event == "ring" && m.last == "i_cancel" {
		return errors.New("it rang too late")
	}
	m.last = event
	return nil
}

func TestAMonitorIsNotMisledByACrossing(t *testing.T) {
	m := modelOf([]arc{{0, 1, "i_start", false}, {1, 0, "i_cancel", false}, {0, 0, "i_cancel", false}})
	m.Output("ring").Optional().When(func(s int, _ mbt.Event) bool { return s == 1 }).Do(func(s *int, _ mbt.Event) { *s = 0 })
	for _, cause := range []string{"i_start", "i_cancel"} {
		system := mbt.Func(func() func(mbt.Event) []mbt.Event {
			armed := false
			return func(input mbt.Event) []mbt.Event {
				rings := input.Action == cause && (armed || cause == "i_start")
				armed = input.Action == "i_start"
				return map[bool][]mbt.Event{true: events("ring")}[rings]
			}
		})
		if notes := mustRun(t, m, mbt.Pass, mbt.Options{Monitor: new(orderMonitor)}, system).Notes; (len(notes) > 0) != (cause == "i_cancel") {
			t.Errorf("ringing on %s gives the notes %q", cause, notes)
		}
	}
}
