package mbt_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/mbt"
)

type lease struct {
	Held  bool
	Asked string
}

// leaseModel may expire unseen, so the tester is never sure that it may renew.
func leaseModel() *mbt.Model[lease] {
	m := mbt.New("lease", lease{})
	m.Hidden("expire").Optional().When(func(s lease, _ mbt.Event) bool { return s == lease{Held: true} }).Do(func(s *lease, _ mbt.Event) { s.Held = false })
	m.Input("release").Do(func(s *lease, _ mbt.Event) { s.Held = false })
	leaseCall(m, "acquire", false, "granted")
	leaseCall(m, "renew", true, "renewed")
	return m
}

// leaseCall adds an input for a lease that is held or not, after whose reply it is held.
func leaseCall(m *mbt.Model[lease], input string, held bool, reply string) {
	m.Input(input).When(func(s lease, _ mbt.Event) bool { return s.Held == held }).Do(func(s *lease, _ mbt.Event) { s.Asked = reply })
	m.Output(reply).When(func(s lease, _ mbt.Event) bool { return s.Asked == reply }).Do(func(s *lease, _ mbt.Event) { *s = lease{Held: true} })
}

// leaseSystem asks expires before each call, and renew for the reply to a renewal of a lease
// that is held. It denies what the model does not enable.
func leaseSystem(expires func(age int) bool, renew func() []mbt.Event) mbt.Adapter {
	return mbt.Func(func() func(mbt.Event) []mbt.Event {
		held, age := false, 0
		return func(input mbt.Event) []mbt.Event {
			age++
			held = held && !expires(age)
			switch {
			case input.Action == "release":
				held = false
				return nil
			case input.Action == "acquire" && !held:
				held, age = true, 0
				return events("granted")
			case input.Action == "renew" && held:
				return renew()
			}
			return events("denied")
		}
	})
}

func lasting(int) bool { return false }

func renewed() []mbt.Event { return events("renewed") }

// eachStrategy gives options for three seeds, both steered and random.
func eachStrategy(yield func(mbt.Options) bool) {
	for seed := range uint64(6) {
		if !yield(mbt.Options{Seed: seed + 1, Random: seed%2 == 1}) {
			return
		}
	}
}

func TestAnInputThatOnlySomeStatesEnableIsTested(t *testing.T) {
	for options := range eachStrategy {
		if c := mustRun(t, leaseModel(), mbt.Pass, options, leaseSystem(lasting, renewed)).Coverage; len(c.Unsent)+len(c.Unseen) > 0 {
			t.Fatalf("got %s", c)
		}
		for want, renew := range map[string]func() []mbt.Event{
			"acquire granted renew":         func() []mbt.Event { panic("broken") },
			"acquire granted renew granted": func() []mbt.Event { return events("granted") },
			"acquire granted renew silence": func() []mbt.Event { return nil },
		} {
			f := mustRun(t, leaseModel(), mbt.Fail, options, leaseSystem(lasting, renew)).Findings[0]
			if trace(f.Steps) != want {
				t.Fatalf("seed %d: want %s, got %s", options.Seed, want, f)
			}
			wantText(t, f.Message, "step 3", "{Held:false Asked:}, which does not enable renew")
		}
	}
}

func TestASavedFailureOfSuchAnInputReplays(t *testing.T) {
	wrong := func() []mbt.Event { return events("granted") }
	file := mustRun(t, leaseModel(), mbt.Fail, mbt.Options{Failures: t.TempDir()}, leaseSystem(lasting, wrong)).Findings[0].File
	for want, renew := range map[mbt.Verdict]func() []mbt.Event{mbt.Fail: wrong, mbt.Pass: renewed} {
		if result, err := leaseModel().Replay(t.Context(), file, mbt.Options{}, leaseSystem(lasting, renew)); err != nil || result.Verdict != want {
			t.Errorf("want %s, got %v, %v", want, result, err)
		}
	}
}

// To deny the renewal of an expired lease breaks no rule, but looks just like denying that of a held one.
func TestAReplyThatAnotherStateMayExplainGetsNoVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	complete := leaseModel()
	complete.Input("renew").When(func(s lease, _ mbt.Event) bool { return !s.Held }).Do(func(s *lease, _ mbt.Event) { s.Asked = "denied" })
	complete.Output("denied").When(func(s lease, _ mbt.Event) bool { return s.Asked == "denied" }).Do(func(s *lease, _ mbt.Event) { s.Asked = "" })
	for options := range eachStrategy {
		for _, expires := range []func(int) bool{func(int) bool { return random.IntN(3) == 0 }, func(age int) bool { return age > 1 }} {
			result := mustRun(t, leaseModel(), mbt.Inconclusive, options, leaseSystem(expires, renewed))
			wantText(t, result.String(), "<- denied", "which does not enable renew")
			mustRun(t, complete, mbt.Pass, options, leaseSystem(expires, renewed))
		}
	}
}

// The system need never expire, so its denial is no fault. But reclaim has not been tested either.
func TestAnInputThatNeedsAnOptionalMove(t *testing.T) {
	m := mbt.New("orphan", lease{Held: true})
	m.Hidden("expire").Optional().When(func(s lease, _ mbt.Event) bool { return s.Asked == "" }).Do(func(s *lease, _ mbt.Event) { s.Held = false })
	leaseCall(m, "reclaim", false, "granted")
	panicking := mbt.Func(func() func(mbt.Event) []mbt.Event { return func(mbt.Event) []mbt.Event { panic("broken") } })
	for options := range eachStrategy {
		mustRun(t, m, mbt.Pass, options, replying(events("granted")))
		mustRun(t, m, mbt.Fail, options, panicking)
		if result := mustRun(t, m, mbt.Inconclusive, options, replying(events("denied"))); result.Inconclusive > 0 {
			t.Fatalf("go test would fail on %s", result)
		}
	}
}

// The guard only keeps the model small. The system never drains, and has no bound.
func TestAGuardThatBoundsAModelIsKept(t *testing.T) {
	m := mbt.New("queue", register{})
	m.Input("push").When(func(s register, _ mbt.Event) bool { return s.Value < 2 }).Do(func(s *register, _ mbt.Event) { s.Value++ })
	m.Hidden("drain").Optional().When(func(s register, _ mbt.Event) bool { return s.Value > 0 }).Do(func(s *register, _ mbt.Event) { s.Value-- })
	m.Input("count").Do(func(s *register, _ mbt.Event) { s.Asked = true })
	m.Output("size", mbt.From("n", func(s register) []int { return []int{s.Value} })).
		When(func(s register, _ mbt.Event) bool { return s.Asked }).Do(func(s *register, _ mbt.Event) { s.Asked = false })
	for options := range eachStrategy {
		mustRun(t, m, mbt.Pass, options, mbt.Func(func() func(mbt.Event) []mbt.Event {
			size := 0
			return func(input mbt.Event) []mbt.Event {
				if input.Action == "count" {
					return mbt.Reply("size", mbt.With("n", size))
				}
				size++
				return nil
			}
		}))
	}
}

// One reply to acquire in ten is wrong, whatever came before.
func TestSuchAnInputHidesNoOtherFault(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for options := range eachStrategy {
		system := mbt.Func(func() func(mbt.Event) []mbt.Event {
			return func(input mbt.Event) []mbt.Event {
				if input.Action == "acquire" && random.IntN(10) == 0 {
					return events("flew")
				}
				return map[string][]mbt.Event{"acquire": events("granted"), "renew": renewed()}[input.Action]
			}
		})
		if f := mustRun(t, leaseModel(), mbt.Fail, options, system).Findings[0]; !strings.HasSuffix(trace(f.Steps), "acquire flew") || f.Message != "" {
			t.Fatalf("got %s", f)
		}
	}
}

func TestAnIDThatMayHaveExpiredIsSentBack(t *testing.T) {
	m := mbt.New("ticket", tickets{})
	m.Input("take").Do(func(s *tickets, _ mbt.Event) { *s = tickets{Asked: "take"} })
	m.Output("ticket", mbt.Fresh("id")).When(func(s tickets, _ mbt.Event) bool { return s.Asked == "take" }).
		Do(func(s *tickets, e mbt.Event) { *s = tickets{Held: []mbt.ID{e.ID("id")}} })
	m.Hidden("expire").Optional().Do(func(s *tickets, _ mbt.Event) { s.Held = nil })
	m.Input("show", mbt.Known("id"))
	for options := range eachStrategy {
		var shown []string
		mustRun(t, m, mbt.Pass, options, mbt.Func(func() func(mbt.Event) []mbt.Event {
			return func(input mbt.Event) []mbt.Event {
				if input.Action == "take" {
					return mbt.Reply("ticket", mbt.With("id", "t"))
				}
				shown = append(shown, input.Text("id"))
				return nil
			}
		}))
		if !slices.Equal(slices.Compact(shown), []string{"t"}) {
			t.Fatalf("the system was shown %q", shown)
		}
	}
}
