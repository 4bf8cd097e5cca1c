package liveness

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/odds/odds/mbt"
	"github.com/odds/odds/mbt/liveness"
)

const seeds = 20

// handshake is what the abstraction hides. That leaves lock, free, result and reject.
var handshake = []string{"request", "yes", "no"}

func events(decision, answer string) []mbt.Event {
	return []mbt.Event{mbt.NewEvent(decision), mbt.NewEvent(answer)}
}

func server() mbt.Adapter {
	return mbt.Func(func() func(mbt.Event) []mbt.Event {
		s := new(Server)
		return func(input mbt.Event) []mbt.Event {
			switch input.Action {
			case "request":
				return events(s.Request())
			case "lock":
				s.Lock()
			case "free":
				s.Free()
			}
			return nil
		}
	})
}

func faultyServer(seed uint64) mbt.Adapter {
	whim := rand.New(rand.NewPCG(seed, 0))
	return mbt.Func(func() func(mbt.Event) []mbt.Event {
		s := &FaultyServer{Whim: whim}
		return func(input mbt.Event) []mbt.Event {
			switch input.Action {
			case "request":
				return events(s.Request())
			case "lock":
				s.Lock()
			}
			return nil
		}
	})
}

func monitor(t *testing.T, m *mbt.Model[State], hidden ...string) *liveness.Monitor {
	t.Helper()
	monitor, err := explore(m, hidden...).Monitor(t.Context(), property)
	if err != nil {
		t.Fatal(err)
	}
	return monitor
}

func run(t *testing.T, m *mbt.Model[State], options mbt.Options, adapter mbt.Adapter) *mbt.Result {
	t.Helper()
	options.Seed++ // 0 would draw one
	options.Steps, options.Length = 300, 30
	result, err := m.Run(t.Context(), options, adapter)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// wantPass also wants every input and output to have happened.
func wantPass(t *testing.T, r *mbt.Result) {
	t.Helper()
	if r.Verdict != mbt.Pass || len(r.Coverage.Unsent)+len(r.Coverage.Unseen) > 0 {
		t.Fatal(r)
	}
}

func TestTheServerPasses(t *testing.T) {
	for seed := range uint64(seeds) {
		wantPass(t, run(t, Model(), mbt.Options{Seed: seed, Monitor: monitor(t, Model(), handshake...)}, server()))
	}
}

func TestTheFaultyServerConforms(t *testing.T) {
	for seed := range uint64(seeds) {
		wantPass(t, run(t, FaultyModel(), mbt.Options{Seed: seed}, faultyServer(seed)))
	}
}

func TestTheMonitorFailsTheFaultyServer(t *testing.T) {
	for seed := range uint64(seeds) {
		r := run(t, FaultyModel(), mbt.Options{Seed: seed, Monitor: monitor(t, FaultyModel(), handshake...)}, faultyServer(seed))
		if r.Verdict != mbt.Fail {
			t.Fatal(r)
		}
		if f := r.Findings[0]; len(f.Steps) != 1 || f.Steps[0].Action != "lock" || !strings.Contains(f.Message, "no run satisfies `G F result`") {
			t.Fatal(r)
		}
	}
}

func TestAnAbstractionThatIsNotClosedMissesTheFault(t *testing.T) {
	blind := monitor(t, FaultyModel(), "lock")
	wantPass(t, run(t, FaultyModel(), mbt.Options{Monitor: blind}, faultyServer(0)))
	if notes := strings.Join(blind.Notes(), "\n"); !strings.Contains(notes, "does not carry over") {
		t.Errorf("got the notes %q", notes)
	}
}

func TestARecordedTrace(t *testing.T) {
	const trace = "request\nyes\nresult\nlock\nrequest\nno\nreject\n"
	if _, err := monitor(t, Model(), handshake...).Replay("log", strings.NewReader(trace)); err != nil {
		t.Error(err)
	}
	_, err := monitor(t, FaultyModel(), handshake...).Replay("log", strings.NewReader(trace))
	if err == nil || !strings.HasPrefix(err.Error(), "log:4: action 4, lock") {
		t.Errorf("got %v, want a failure at the lock", err)
	}
}
