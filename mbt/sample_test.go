package mbt_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/odds/odds/mbt"
)

// Jobs end independently and unseen, so n of them may be in 2^n states.
type jobs struct {
	Ended uint64 // a bit for each
	Asked int    // the job, from 1
}

func jobsModel(n int, optional bool) *mbt.Model[jobs] {
	m := mbt.New("jobs", jobs{})
	for i := range n {
		end := m.Hidden(fmt.Sprint("end", i)).
			When(func(s jobs, _ mbt.Event) bool { return s.Asked == 0 && s.Ended>>i&1 == 0 }).
			Do(func(s *jobs, _ mbt.Event) { s.Ended |= 1 << i })
		if optional {
			end.Optional()
		}
	}
	m.Input("ask", mbt.Range("job", 0, n-1)).Do(func(s *jobs, e mbt.Event) { s.Asked = e.Int("job") + 1 })
	m.Output("is", mbt.Values("ended", false, true)).
		When(func(s jobs, e mbt.Event) bool { return s.Asked > 0 && e.Bool("ended") == (s.Ended>>(s.Asked-1)&1 == 1) }).
		Do(func(s *jobs, _ mbt.Event) { s.Asked = 0 })
	return m
}

// jobsSystem answers by ended, which is told how often the job has been asked for before.
func jobsSystem(ended func(job, asked int) bool) mbt.Adapter {
	return mbt.Func(func() func(mbt.Event) []mbt.Event {
		asked := map[int]int{}
		return func(input mbt.Event) []mbt.Event {
			job := input.Int("job")
			asked[job]++
			return mbt.Reply("is", mbt.With("ended", ended(job, asked[job]-1)))
		}
	})
}

func TestManyIndependentHiddenActions(t *testing.T) {
	for _, n := range []int{14, 40} {
		options := mbt.Options{Steps: 200}
		mustRun(t, jobsModel(n, true), mbt.Pass, options, jobsSystem(func(job, asked int) bool { return asked >= job%3 }))
		mustRun(t, jobsModel(n, false), mbt.Pass, options, jobsSystem(func(int, int) bool { return true }))
	}
}

func askFor(jobs ...int) mbt.Options {
	var s mbt.Scenario
	for _, job := range jobs {
		s.Steps = append(s.Steps, mbt.Step{Event: mbt.NewEvent("ask", mbt.With("job", job))})
	}
	return mbt.Options{Scenarios: []mbt.Scenario{s}, ShrinkTime: -1}
}

// No job comes back once it has ended.
func TestAFaultAmongManyHiddenActionsIsFound(t *testing.T) {
	revived := jobsSystem(func(_, asked int) bool { return asked == 0 })
	f := mustRun(t, jobsModel(14, true), mbt.Fail, askFor(13, 13), revived).Findings[0]
	wantText(t, f.String(), "4 <- is(ended=false)\n         allowed: is(ended=true)\n")
}

// A config is a state of some arcs, and how many inputs are on their way to it.
type config struct{ state, unread int }

// firstWrong returns how many steps it takes to leave the arcs, or 0.
func firstWrong(arcs []arc, steps []mbt.Step) int {
	owes := func(state int) bool {
		return slices.ContainsFunc(arcs, func(a arc) bool { return a.From == state && a.kind() != mbt.Input && !a.Relaxed })
	}
	possible := []config{{}}
	for i, step := range steps {
		for j := 0; j < len(possible); j++ {
			for _, a := range arcs {
				c, next := possible[j], config{a.To, possible[j].unread}
				if a.kind() == mbt.Input {
					next.unread--
				}
				unseen := a.kind() == mbt.Hidden || a.kind() == mbt.Input && c.unread > 0 && !owes(c.state)
				if a.From == c.state && unseen && !slices.Contains(possible, next) {
					possible = append(possible, next)
				}
			}
		}
		var next []config
		for _, c := range possible {
			if step.Kind == mbt.Input {
				next = append(next, config{c.state, c.unread + 1})
			} else if step.Action == mbt.Silence && c.unread == 0 && !owes(c.state) {
				next = append(next, c)
			}
			for _, a := range arcs {
				if a.From == c.state && a.Name == step.Action && step.Kind == mbt.Output && !slices.Contains(next, config{a.To, c.unread}) {
					next = append(next, config{a.To, c.unread})
				}
			}
		}
		possible = next
		if len(possible) == 0 {
			return i + 1
		}
	}
	return 0
}

// Every state takes the one input, and owed hidden actions form no cycle, so the oracle is simple.
func TestASampleGivesTheVerdictOfAllStates(t *testing.T) {
	seedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		arcs := slices.DeleteFunc(drawArcs(t), func(a arc) bool { return a.kind() == mbt.Input })
		for i, a := range arcs {
			arcs[i].Relaxed = a.Relaxed || a.kind() == mbt.Hidden && a.To <= a.From
		}
		for state := range 5 {
			arcs = append(arcs, arc{state, rapid.IntRange(0, 4).Draw(t, "to"), "i", false})
		}
		// The system is the model with one arc astray.
		system := slices.Clone(arcs)
		system[rapid.IntRange(0, len(arcs)-1).Draw(t, "fault")].To = rapid.IntRange(0, 4).Draw(t, "astray")
		var steps []mbt.Step
		options := mbt.Options{Seed: 1, Steps: 20, ShrinkTime: -1, OnTest: func(made []mbt.Step) {
			if wrong := firstWrong(arcs, steps); wrong > 0 {
				t.Errorf("step %d of %s passes", wrong, trace(steps))
			}
			steps = made
		}}
		result, err := modelOf(arcs).Run(t.Context(), options.KeepOnly(1), &walker{arcs: system, random: rand.New(rand.NewPCG(1, 1))})
		if err != nil {
			t.Fatal(err)
		}
		wrong := firstWrong(arcs, steps)
		if result.Inconclusive > 0 || (result.Verdict == mbt.Fail) != (wrong > 0) || wrong > 0 && wrong != len(steps) {
			t.Fatalf("%v\nstep %d of %s is wrong, but\n%s", arcs, wrong, trace(steps), result)
		}
	})
}

func TestASampleDecidesNoInvariantOrGoal(t *testing.T) {
	// After i the system is in 1, 2 or 3, unless o shows that it went to 4.
	arcs := []arc{{0, 1, "i", false}, {0, 2, "i", false}, {0, 3, "i", false}, {3, 4, "o", true}}
	options := mbt.Options{Steps: 5, ShrinkTime: -1}.KeepOnly(1)
	m := modelOf(arcs)
	m.Invariant("of 0 and 3", func(s int) bool { return s == 0 || s == 3 })
	mustRun(t, m, mbt.Pass, options, replying(nil))
	wantText(t, mustRun(t, m, mbt.Fail, options, replying(events("o"))).String(), "the invariant of 0 and 3")

	options.Reach = "state!=0 & state!=3"
	mustRun(t, modelOf(arcs), mbt.Inconclusive, options, replying(nil))
	options.Reach = "state>0"
	mustRun(t, modelOf(arcs), mbt.Pass, options, replying(nil))
}

func TestASampleDoesNotMakeAReplyOverdue(t *testing.T) {
	options := mbt.Options{Steps: 5, Timeout: 20 * time.Millisecond, ShrinkTime: -1}.KeepOnly(1)
	// After i, o is due in 1, 2 and 3, and the system may beat in each.
	arcs := []arc{{0, 1, "i", false}, {0, 2, "i", false}, {0, 3, "i", false}, {1, 0, "o", false}, {2, 0, "o", false}, {3, 0, "o", false}}
	for verdict, last := range map[mbt.Verdict]int{mbt.Fail: 3, mbt.Pass: 4} {
		m := modelOf(append(slices.Clip(arcs), arc{0, last, "i", false}))
		m.Output("beat").Optional()
		mustRun(t, m, verdict, options, heart{replying(nil), time.Millisecond})
	}
}

// The sample is sure of an input that one of all the states lacks, so a wrong reply is only a suspect.
func TestASampleDoesNotMakeAnInputSure(t *testing.T) {
	arcs := []arc{{0, 1, "h", true}, {1, 2, "h", true}, {2, 3, "h", true}, {4, 0, "o", false}}
	for state := range 3 {
		arcs = append(arcs, arc{state, 4, "i", false})
	}
	calls := 0
	flaky := mbt.Func(func() func(mbt.Event) []mbt.Event {
		return func(mbt.Event) []mbt.Event {
			calls++
			if calls%3 == 0 {
				return events("denied")
			}
			return events("o")
		}
	})
	result := mustRun(t, modelOf(arcs), mbt.Inconclusive, mbt.Options{Steps: 50}.KeepOnly(1), flaky)
	wantText(t, result.String(), "in the state 3, which does not enable i")
}
