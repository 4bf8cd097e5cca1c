package mbt_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/odds/odds/mbt"
)

// An arc is a transition of a small random model.
type arc struct {
	From, To int
	Name     string
	Relaxed  bool // Optional, or Anytime
}

func (a arc) kind() mbt.Kind {
	return map[byte]mbt.Kind{'i': mbt.Input, 'o': mbt.Output, 'h': mbt.Hidden}[a.Name[0]]
}

func drawArcs(t *rapid.T) []arc {
	state := rapid.IntRange(0, 4)
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) arc {
		return arc{
			state.Draw(t, "from"), state.Draw(t, "to"),
			rapid.SampledFrom([]string{"i1", "o1", "i2", "o2", "h"}).Draw(t, "name"), rapid.IntRange(0, 3).Draw(t, "relaxed") == 3,
		}
	}), 6, 16).Draw(t, "arcs")
}

func addArc(m *mbt.Model[int], a arc) {
	add := map[mbt.Kind]func(string, ...mbt.Param) mbt.Action[int]{mbt.Input: m.Input, mbt.Output: m.Output, mbt.Hidden: m.Hidden}[a.kind()]
	action := add(a.Name).When(func(s int, _ mbt.Event) bool { return s == a.From }).Do(func(s *int, _ mbt.Event) { *s = a.To })
	if a.Relaxed && a.kind() == mbt.Input {
		action.Anytime()
	} else if a.Relaxed {
		action.Optional()
	}
}

func modelOf(arcs []arc) *mbt.Model[int] {
	m := mbt.New("arcs", 0)
	for _, a := range arcs {
		addArc(m, a)
	}
	return m
}

// A walker does what the arcs allow, behind two queues, at a pace of its own.
type walker struct {
	arcs          []arc
	random        *rand.Rand
	state         int
	inbox, outbox []string
	lost          bool // it got an input that the arcs do not have, and now talks nonsense
	everLost      bool // in any test
}

func (w *walker) Reset(context.Context) error {
	*w = walker{arcs: w.arcs, random: w.random, everLost: w.everLost}
	return nil
}

// move makes one move, and reports whether the walker had to.
func (w *walker) move() bool {
	owes := slices.ContainsFunc(w.arcs, func(a arc) bool { return a.From == w.state && a.kind() != mbt.Input && !a.Relaxed })
	reads := func(a arc) bool {
		return a.From == w.state && len(w.inbox) > 0 && a.Name == w.inbox[0] && (!owes || a.Relaxed)
	}
	if !owes && len(w.inbox) > 0 && !slices.ContainsFunc(w.arcs, reads) {
		w.lost, w.everLost = true, true
	}
	busy := owes || len(w.inbox) > 0
	moves := slices.DeleteFunc(slices.Clone(w.arcs), func(a arc) bool { return !reads(a) && (a.From != w.state || a.kind() == mbt.Input) })
	if len(moves) == 0 || !busy && w.random.IntN(2) == 0 {
		return false
	}
	a := moves[w.random.IntN(len(moves))]
	w.state = a.To
	if a.kind() == mbt.Input {
		w.inbox = w.inbox[1:]
	} else if a.kind() == mbt.Output {
		w.outbox = append(w.outbox, a.Name)
	}
	return true
}

func (w *walker) Send(_ context.Context, input mbt.Event) error {
	for range w.random.IntN(3) {
		w.move()
	}
	w.inbox = append(w.inbox, input.Action)
	return nil
}

func (w *walker) Receive(context.Context, time.Duration) (mbt.Event, error) {
	for moves := 0; len(w.outbox) == 0 && !w.lost && w.move(); moves++ {
		if moves == 500 { // it only takes hidden actions
			w.lost = len(w.inbox) > 0
			break
		}
	}
	if len(w.outbox) > 0 {
		reply := w.outbox[0]
		w.outbox = w.outbox[1:]
		return mbt.NewEvent(reply), nil
	} else if w.lost && !slices.ContainsFunc(w.arcs, func(a arc) bool { return a.From == w.state && a.kind() == mbt.Hidden && !a.Relaxed }) {
		return mbt.NewEvent("nonsense"), nil
	}
	w.inbox = nil
	return mbt.NewEvent(mbt.Silence), nil
}

// seedRapid makes a property a short, fixed test, unless the environment asks for other runs.
func seedRapid(t *testing.T) {
	if os.Getenv("RAPID_SEED") == "" {
		for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
			if err := flag.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestAnAllowedReplyIsNeverAFailure(t *testing.T) {
	seedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		arcs, seed := drawArcs(t), rapid.Uint64().Draw(t, "seed")
		options := mbt.Options{Seed: seed, Steps: 60, Length: 20, Random: seed%3 == 0, ShrinkTime: -1}
		options = options.KeepOnly(rapid.IntRange(0, 2).Draw(t, "sample"))
		w := &walker{arcs: arcs, random: rand.New(rand.NewPCG(seed, 1))}
		result, err := modelOf(arcs).Run(context.Background(), options, w)
		if err != nil || len(result.Findings) > 0 {
			t.Fatalf("%v\n%v %v", arcs, result, err)
		}
		// Only a walker that got an input which the arcs do not have may leave a test open.
		if result.Inconclusive > 0 && !w.everLost {
			t.Fatalf("%v\n%v", arcs, result)
		}
	})
}
