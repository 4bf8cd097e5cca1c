package watchdog_test

import (
	"strconv"
	"testing"

	"github.com/odds/odds/internal/golang/machine/watchdog"
)

func TestMeterCountsFuelThatWasUsed(t *testing.T) {
	var m watchdog.Meter
	m.Reset()
	m.Fuel -= 100
	m.Add(7)
	if steps := m.Steps(); steps != 107 || m.Fuel != 0 {
		t.Errorf("%d steps and %d fuel, want 107 and none", steps, m.Fuel)
	}
	m.PauseAt = 1000
	m.Refuel()
	if m.Fuel != 893 {
		t.Errorf("%d fuel to go from step 107 to 1000", m.Fuel)
	}
	m.Fuel -= 900 // a routine may overdraw
	m.PauseSoon()
	m.Refuel()
	if fuel, steps := m.Fuel, m.Steps(); steps != 1007 || fuel != 0 {
		t.Errorf("%d steps and %d fuel, want 1007 and none", steps, fuel)
	}
}

// watch probes a run up to a limit. If a state comes again, it returns the two steps.
func watch(limit int64, stateAt func(step int64) int64) (first, again int64, probes int) {
	var cycles watchdog.Cycles[int64]
	for cycles.Reset(); cycles.Due < limit; probes++ {
		step := cycles.Due
		state := strconv.AppendInt(nil, stateAt(step), 10)
		if first, seen := cycles.Seen(state); seen {
			return first, step, probes
		}
		cycles.Probe(step, state, step)
	}
	return 0, 0, probes
}

func TestEveryCycleIsFound(t *testing.T) {
	for _, lead := range []int64{0, 3_000_000} {
		for _, length := range []int64{1, 2, 997, 65_536, 1_000_003} {
			first, again, _ := watch(200_000_000, func(step int64) int64 { return min(step, lead+max(step-lead, 0)%length) })
			if first < lead || again <= first || (again-first)%length != 0 {
				t.Errorf("a cycle of %d after %d steps: steps %d and %d are said to be alike", length, lead, first, again)
			}
		}
	}
}

func TestARunWithNoCycleIsSeldomProbed(t *testing.T) {
	const steps = 100_000_000
	if _, again, probes := watch(steps, func(step int64) int64 { return step }); again != 0 || probes > steps/500 {
		t.Errorf("%d probes, and a repeat at step %d", probes, again)
	}
}

func TestForgottenStatesAreNoCycle(t *testing.T) {
	var cycles watchdog.Cycles[int]
	state := []byte("state")
	for _, forget := range []func(){cycles.Forget, cycles.Reset} {
		cycles.Reset()
		cycles.Probe(cycles.Due, state, 7)
		if note, seen := cycles.Seen(state); !seen || note != 7 {
			t.Fatalf("the first state of a round: note %d, seen %t", note, seen)
		}
		forget()
		if _, seen := cycles.Seen(state); seen {
			t.Error("the state is still seen")
		}
	}
}
