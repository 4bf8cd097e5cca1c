package mbt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/odds/odds/mbt/internal/spec"
)

// resetTimeout is the least time that an adapter has for Reset.
const resetTimeout = 20 * time.Second

// Options steer a run, which is a series of tests that each begin with a reset. The
// zero value steers for 1,000 steps, and stops at the first failure.
type Options struct {
	// Seed picks among the inputs that are equally good. If it is 0, each run draws one,
	// which is in the result, or takes it from go test's flag -mbt.seed.
	Seed uint64
	// Steps is how many inputs and observations the run may make: 1,000 by default, 20,000 with
	// Callers, and a million under UntilCovered or with Scenarios. The test in hand is finished.
	Steps int
	// Length is the most steps of one test, 200 by default. A scenario may be longer.
	Length int
	// Strength is how many parameters of an input are combined in every way, 2 by default.
	Strength int
	// Horizon is how many states the tester may look ahead to, 2,000 by default.
	Horizon int
	// Random draws inputs by their weights, and does not steer.
	Random bool
	// UntilCovered steers only for labels, and for events that differ in a parameter
	// of Values or Range, or of From if the whole model is within the horizon. The run ends
	// when it finds no way to another.
	UntilCovered bool

	// Callers, if above 1, is how many goroutines call the system at once. The tester then draws inputs
	// by their weights, and checks that each test is linearizable. It needs a [ConcurrentAdapter].
	Callers int

	// Reach is a goal: a label, or a condition on the state's fields in the syntax of
	// properties. The run ends once the system has surely been in such a state.
	Reach string
	// Scenarios are run in place of free tests.
	Scenarios []Scenario
	// Continue lets a test go on freely after a scenario that has only inputs. The probe, and
	// a test that is repeated, then go on for as long as the model leaves a single input.
	Continue bool

	// Timeout is how long to wait for a reply that is due, for Send, or for
	// a check of linearizability: 5 s by default.
	Timeout time.Duration
	// Quiet is how long to listen where silence is allowed: 100 ms by default. An
	// output that takes longer is taken to come after a silence.
	Quiet time.Duration
	// Slack is how far the system's timers and deadlines may be off on the real clock: 5 ms by default.
	Slack time.Duration
	// Probe has the inputs of a test that is known to pass. It is run first, last, and
	// after each error and each silence that is not allowed. If it then fails, a test has
	// killed the system, unless that is back within Timeout and the test does not bring it
	// down again. Otherwise the trouble is a finding only if it recurs twice.
	Probe *Scenario
	// Transient names the outputs that, like silence, a dying system or its network may
	// cause, such as a lost connection. The probe is run after these too.
	Transient []string

	// Monitor, if set, sees each input and output. It needs a single adapter.
	Monitor Monitor
	// ErrorRate bounds the probability that a run fails a system whose replies are as
	// frequent as the model's weights say. It is 1e-6 by default; negative turns the check off.
	ErrorRate float64

	// KeepGoing goes on after a failure, and groups the failures by rule.
	KeepGoing bool
	// ShrinkTime is how long each finding may be shrunk and repeated: 30 s by default, and
	// not at all if negative.
	ShrinkTime time.Duration
	// Failures is a folder in which to save each finding at level Must, for [Model.Replay].
	Failures string
	// OnTest, if set, is given the steps of each test, one test at a time.
	OnTest func(steps []Step)

	seeded            bool // Seed stands, even if it is 0
	keepAll, keepSome int  // fewCandidates and sampleSize, which the package's tests lower
}

func (o Options) validate(adapters int) error {
	switch {
	case adapters == 0:
		return errors.New("a run needs an adapter")
	case min(o.Steps, o.Length, o.Strength, o.Horizon) < 0 || min(o.Timeout, o.Quiet, o.Slack) < 0:
		return errors.New("steps, length, strength, horizon and timeouts must not be negative")
	case o.Callers < 0 || o.Callers > maxCallers:
		return fmt.Errorf("there may be from 1 to %d callers", maxCallers)
	case o.Callers > 1 && (o.Reach != "" || len(o.Scenarios) > 0 || o.UntilCovered || o.Monitor != nil || o.Probe != nil):
		return errors.New("several callers do not go with a goal, scenarios, running until covered, a monitor or a probe")
	case o.ErrorRate >= 1 || math.IsNaN(o.ErrorRate):
		return errors.New("the error rate must be below 1")
	case o.Monitor != nil && adapters > 1:
		return errors.New("a monitor follows one test at a time, so it needs a single adapter")
	case o.Reach != "" && (len(o.Scenarios) > 0 || o.UntilCovered), o.UntilCovered && (o.Random || len(o.Scenarios) > 0):
		return errors.New("give only one of a goal to reach, scenarios, and running until covered, which cannot be random")
	}
	return nil
}

func (o Options) withDefaults() Options {
	if o.UntilCovered || len(o.Scenarios) > 0 {
		o.Steps = cmp.Or(o.Steps, 1_000_000)
	}
	if o.Callers > 1 {
		o.Steps = cmp.Or(o.Steps, 20_000)
	}
	o.Slack = cmp.Or(o.Slack, 5*time.Millisecond)
	o.Steps, o.Length, o.Strength, o.Horizon = cmp.Or(o.Steps, 1000), cmp.Or(o.Length, 200), cmp.Or(o.Strength, spec.DefaultStrength), cmp.Or(o.Horizon, 2000)
	o.Timeout, o.Quiet = cmp.Or(o.Timeout, 5*time.Second), cmp.Or(o.Quiet, 100*time.Millisecond)
	o.ErrorRate, o.ShrinkTime = cmp.Or(o.ErrorRate, 1e-6), cmp.Or(o.ShrinkTime, 30*time.Second)
	o.keepAll, o.keepSome = cmp.Or(o.keepAll, fewCandidates), cmp.Or(o.keepSome, sampleSize)
	return o
}
