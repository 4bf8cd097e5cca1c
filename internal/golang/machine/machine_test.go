package machine_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/internal/golang/library"
	"github.com/odds/odds/internal/golang/load"
	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/golang/stdlib"
)

// start returns a machine at the start of a call in testdata/states.
func start(t *testing.T, call string) *machine.Machine {
	t.Helper()
	source, err := load.Load(t.Context(), load.Config{Target: "./testdata/states", Call: call, Models: stdlib.Source()})
	if err != nil {
		t.Fatal(err)
	}
	limits := machine.Limits{Steps: 1e7, Depth: 100, Allocation: 1 << 24, Width: 1 << 10}
	m := machine.New(machine.NewImage(source, machine.Options{Library: library.New, Limits: limits, Seeds: new(machine.SeedPlan)}))
	m.Start()
	return m
}

func TestSaveRestoreSaveGivesEqualBytes(t *testing.T) {
	m := start(t, "Everything()")
	outcomes, seen := map[string]bool{}, map[string]bool{}
	var waiting [][]byte
	run := func() {
		switch stop := m.Run(); stop {
		case machine.Ended:
			outcomes[string(m.Ending.Outcome)] = true
		case machine.Branched:
			if state := m.Save(nil); !seen[string(state)] {
				seen[string(state)], waiting = true, append(waiting, state)
			}
		default:
			t.Fatalf("stop %d: %v", stop, m.Refusal)
		}
	}
	for run(); len(waiting) > 0; waiting = waiting[1:] {
		state := waiting[0]
		m.Hold(state)
		m.Resume()
		for part := range m.Branch.Parts {
			m.Rewind()
			if again := m.Save(nil); !bytes.Equal(again, state) {
				t.Fatalf("a state is\n%x, but once restored it is saved as\n%x", state, again)
			}
			if stop, moved := m.Resume(); stop != machine.Branched || moved {
				t.Fatalf("a restored state does not branch at once: stop %d", stop)
			}
			m.Choose(&m.Branch, part)
			run()
		}
	}
	// Three coins count 0 to 3 heads in seven ways, and the wide draw adds 100 or not.
	want := []string{"0", "100", "107", "114", "121", "14", "21", "7"}
	if got := slices.Sorted(maps.Keys(outcomes)); !slices.Equal(got, want) {
		t.Errorf("outcomes %v, want %v", got, want)
	}
	// Paths with as many heads merge: 1, 2 and 3 states wait for a coin, and 4 for the wide draw.
	if len(seen) != 10 {
		t.Errorf("%d states, want 10", len(seen))
	}
}

func TestARefusalFromTheHeapHasTheUsersLines(t *testing.T) {
	m := start(t, "TooLarge()")
	if m.Run() != machine.Refused {
		t.Fatal("it is not refused")
	}
	if r := m.Refusal; !strings.HasSuffix(r.Where, "states.go:10") || len(r.Stack) != 2 || !strings.HasSuffix(r.Stack[1], "states.go:8") {
		t.Errorf("refused with %v", r)
	}
}
