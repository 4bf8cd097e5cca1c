package mbt_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/odds/odds/mbt"
)

// A ladder is climbed one rung for each "up", unless the system slips to the bottom.
type ladder struct {
	Rung  int
	Asked bool
}

func ladderModel() *mbt.Model[ladder] {
	m := mbt.New("ladder", ladder{})
	asked := func(s ladder, _ mbt.Event) bool { return s.Asked }
	m.Input("up").Do(func(s *ladder, _ mbt.Event) { s.Asked = true })
	m.Input("down").Do(func(s *ladder, _ mbt.Event) { s.Rung = 0 })
	m.Output("climbed").When(asked).Weight(0.9).Do(func(s *ladder, _ mbt.Event) { *s = ladder{Rung: s.Rung + 1} })
	m.Output("slipped").When(asked).Weight(0.1).Do(func(s *ladder, _ mbt.Event) { *s = ladder{} })
	m.Label("high", func(s ladder) bool { return s.Rung == 12 })
	return m
}

// ladderSystem slips with that probability. On each "up" it first asks odd, if any, for a reply.
func ladderSystem(seed uint64, slip float64, odd func(rung int) []mbt.Event) mbt.Adapter {
	random := rand.New(rand.NewPCG(seed, 2))
	return mbt.Func(func() func(mbt.Event) []mbt.Event {
		rung := 0
		return func(input mbt.Event) []mbt.Event {
			if input.Action == "down" {
				rung = 0
				return nil
			}
			if odd != nil {
				if replies := odd(rung); replies != nil {
					return replies
				}
			}
			rung++
			if random.Float64() < slip {
				rung = 0
				return events("slipped")
			}
			return events("climbed")
		}
	})
}

func events(names ...string) []mbt.Event {
	list := []mbt.Event{}
	for _, name := range names {
		list = append(list, mbt.NewEvent(name))
	}
	return list
}

func scenarioOf(names ...string) mbt.Scenario {
	var s mbt.Scenario
	for _, e := range events(names...) {
		s.Steps = append(s.Steps, mbt.Step{Event: e})
	}
	return s
}

func mustRun[S any](t *testing.T, m *mbt.Model[S], want mbt.Verdict, options mbt.Options, adapters ...mbt.Adapter) *mbt.Result {
	t.Helper()
	result, err := m.Run(t.Context(), options, adapters...)
	if err != nil {
		t.Fatal(err)
	}
	if result.Verdict != want {
		t.Fatalf("want %s, got %s", want, result)
	}
	return result
}

func trace(steps []mbt.Step) string {
	var words []string
	for _, step := range steps {
		words = append(words, step.String())
	}
	return strings.Join(words, " ")
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
