package mbt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/sys/ordered"
	"github.com/odds/odds/mbt/internal/bias"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
	"github.com/odds/odds/mbt/internal/system"
)

// A run is a series of tests. Each test is a session, whose steps a driver chooses, and whose
// belief holds the states that the system may be in. All sessions share the run's graph.
//
// Its mutex guards all of it, and its graph.
type run struct {
	*graph
	Options
	mutex       sync.Mutex
	connections []*connection
	random      *rand.Rand
	result      *Result
	steering    steeringState
	frequencies *bias.Test[situation] // nil if they are not checked
	goal        func(*node) bool
	speculationState
	timing
	free   bool // the tester chooses the inputs
	finite bool // under UntilCovered, the whole model is within the horizon

	waiting    []plan // scenarios that no test has begun
	covered    bool   // under UntilCovered, nothing new is in reach
	finished   bool   // no further test may begin
	dead       bool   // the system no longer passes the probe
	emptyTests int    // tests in a row that came to nothing
}

// A plan is a scenario that fits the model.
type plan struct {
	name      string
	steps     []Step
	waypoints []waypoint // nil if it has only inputs
}

// Run tests a system online. With several adapters it runs one test at a time on each,
// and the order of the tests may then vary.
//
// An error means that the model or the options are wrong. Whatever the system does,
// and if ctx ends, there is a verdict.
func (m *Model[S]) Run(ctx context.Context, options Options, adapters ...Adapter) (*Result, error) {
	return execute(ctx, &m.definition, options.withSeed(), adapters, (*run).work)
}

// execute does the work on each adapter, and then draws the conclusions.
func execute(ctx context.Context, d *spec.Definition, options Options, adapters []Adapter, work func(*run, context.Context, *connection)) (_ *Result, err error) {
	defer spec.Catch(&err)
	start := time.Now()
	r, err := newRun(d, options, adapters)
	if err != nil {
		return nil, err
	}
	r.mutex.Lock()
	if r.Probe != nil {
		if err := r.probe(ctx, r.connections[0]); err != nil {
			r.inconclusive(fmt.Errorf("the test that should pass does not: %w", err))
			r.finished, r.dead = true, true
		}
	}
	r.mutex.Unlock()
	faults := make([]error, len(r.connections))
	var workers sync.WaitGroup
	for i, conn := range r.connections {
		workers.Go(func() {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			defer func() { r.finished = r.finished || faults[i] != nil }()
			defer spec.Catch(&faults[i])
			work(r, ctx, conn)
		})
	}
	workers.Wait()
	if err := cmp.Or(faults...); err != nil {
		return nil, fmt.Errorf("%w (seed %d)", err, r.Seed)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.conclude(ctx)
	r.result.Notes = append(r.result.Notes, d.Assumed("assuming ")...)
	r.result.stuck = slices.ContainsFunc(r.connections, func(conn *connection) bool { return conn.stuck })
	r.result.Seconds = time.Since(start).Seconds()
	return r.result, nil
}

func newRun(d *spec.Definition, options Options, adapters []Adapter) (*run, error) {
	if err := cmp.Or(d.Validate(), options.validate(len(adapters))); err != nil {
		return nil, err
	}
	options = options.withDefaults()
	r := &run{
		graph: newGraph(d, options.Strength), Options: options, random: rand.New(rand.NewPCG(options.Seed, 0)),
		result:           &Result{Model: d.Name, Seed: options.Seed, Findings: []Finding{}},
		steering:         steeringState{maxMisses: initialMaxMisses, arrivals: map[*edge]int{}},
		speculationState: speculationState{answered: map[place]bool{}},
	}
	r.timing, r.latency = newTiming(d, options.Slack), options.Quiet
	for _, adapter := range adapters {
		if adapter == nil {
			return nil, errors.New("an adapter is nil")
		}
		if err := checkConcurrent(adapter); err != nil && r.Callers > 1 {
			return nil, err
		}
		r.connections = append(r.connections, &connection{Adapter: adapter})
	}
	if r.ErrorRate > 0 && slices.ContainsFunc(d.Actions, func(a *spec.Action) bool { return a.Kind != Input && a.Weight != nil }) {
		r.frequencies = bias.New[situation](r.ErrorRate)
	}
	if r.Probe != nil {
		steps, err := d.Resolve(r.Probe.Steps)
		if err != nil {
			return nil, fmt.Errorf("the probe, %w", err)
		}
		r.Probe = &Scenario{Steps: steps}
	}
	r.finite = r.UntilCovered && r.exploreAll() != nil
	return r, cmp.Or(r.readGoal(), r.readScenarios())
}

func (r *run) readGoal() error {
	if r.Reach == "" {
		return nil
	}
	holds, err := system.Predicate(r.Definition, r.Strength, r.Reach)
	known := map[*node]bool{}
	r.goal = func(n *node) bool {
		if _, ok := known[n]; !ok {
			known[n] = holds(n.key)
		}
		return known[n]
	}
	return err
}

func (r *run) readScenarios() error {
	for i, scenario := range r.Scenarios {
		p := plan{name: show.Printable(cmp.Or(scenario.Name, fmt.Sprint("scenario ", i+1)))}
		var err error
		if p.steps, err = r.Resolve(scenario.Steps); err == nil && slices.ContainsFunc(p.steps, func(s Step) bool { return s.Kind != Input }) {
			p.waypoints, err = r.waypoints(p.steps)
		}
		if err != nil {
			return fmt.Errorf("%s, %w", p.name, err)
		}
		r.waiting = append(r.waiting, p)
	}
	return nil
}

func (r *run) mayTest(ctx context.Context, conn *connection) bool {
	return !r.finished && !r.covered && !conn.stuck && ctx.Err() == nil && r.result.Steps < r.Steps
}

func (r *run) halfDone() bool { return r.result.Steps >= r.Steps/2 }

// work runs tests on one adapter until the run is over.
func (r *run) work(ctx context.Context, conn *connection) {
	for r.mayTest(ctx, conn) {
		switch {
		case r.Callers > 1:
			r.free = true
			r.runCounted(ctx, conn, &concurrentDriver{})
		case len(r.Scenarios) == 0:
			r.free = true
			r.runCounted(ctx, conn, r.newSteeringDriver())
		case len(r.waiting) == 0:
			return
		default:
			p := r.waiting[0]
			r.waiting = r.waiting[1:]
			r.runScenario(ctx, conn, p)
		}
	}
}

// runScenario runs a scenario, and lists what it could not do.
func (r *run) runScenario(ctx context.Context, conn *connection, p plan) {
	var missed []Step
	if p.waypoints == nil {
		d := &scriptDriver{steps: p.steps}
		if r.Continue {
			d.then = r.newSteeringDriver()
		}
		if s := r.runCounted(ctx, conn, d); len(s.violations) == 0 {
			missed = slices.Concat(d.skipped, d.steps)
		}
	} else {
		d := newPathDriver(p.waypoints)
		for len(d.waypoints) > 0 && r.mayTest(ctx, conn) {
			if s := r.runCounted(ctx, conn, d); s.failed() {
				return
			}
		}
		missed = d.missed
		for _, rest := range d.waypoints {
			missed = append(missed, rest.Step)
		}
	}
	if len(missed) > 0 {
		r.miss("%s: %s not made, the first being %s", p.name, show.Count(len(missed), "step"), missed[0].Event)
	}
}

// runCounted runs a test that counts, and takes in its outcome.
func (r *run) runCounted(ctx context.Context, conn *connection, d driver) *session {
	s := r.test(ctx, conn, d, true)
	if r.covered && s.inputs == 0 && len(s.violations) == 0 && s.noVerdict == nil && r.result.Tests > 0 {
		return s // it only found that nothing is left
	}
	r.result.Tests++
	if r.OnTest != nil {
		r.OnTest(slices.Clone(s.steps))
	}
	r.confirm(ctx, s)
	if s.inputs > 0 {
		conn.last = s.steps
	}
	for _, v := range s.violations {
		if v.suspect() {
			v = r.suspect(ctx, conn, v)
		}
		if v != nil {
			r.report(v)
			r.finished = r.finished || event.IsFatal(v.rule) && (!r.KeepGoing || v.rule == ruleFrequency)
		}
	}
	if s.noVerdict != nil && ctx.Err() == nil {
		r.inconclusive(s.noVerdict)
	}

	// Neither a system that cannot be reset nor a model without events may keep the run going.
	const maxEmptyTests = 5
	r.emptyTests++
	if s.noVerdict == nil && (len(r.Scenarios) > 0 || slices.ContainsFunc(s.steps, func(step Step) bool { return step.Action != Silence })) {
		r.emptyTests = 0
	} else if r.emptyTests >= maxEmptyTests && len(s.steps) <= 1 || r.result.Steps == 0 && errors.Is(s.noVerdict, errHung) {
		r.finished = true
	}
	return s
}

// arrive ends the run at its goal.
func (r *run) arrive(s *session) {
	if r.result.Reached == nil {
		r.result.Reached = append([]Step{}, s.steps...)
	}
	r.finished = true
}

// report adds a violation to the finding of its rule, which keeps the shortest.
func (r *run) report(v *violation) *Finding {
	f := r.result.finding(v.rule)
	if f == nil {
		r.result.Findings = append(r.result.Findings, Finding{Rule: v.rule, FirstStep: r.result.Steps})
		f = r.result.finding(v.rule)
	}
	f.Count++
	if f.Count == 1 || len(v.steps) < len(f.Steps) {
		f.show(v)
	}
	return f
}

func (r *run) inconclusive(cause error) {
	const maxCauses = 10
	r.result.Inconclusive++
	if len(r.result.Causes) < maxCauses {
		r.result.Causes = ordered.Append(r.result.Causes, cause.Error())
	}
}

func (r *run) note(text string) { r.result.Notes = ordered.Append(r.result.Notes, text) }

// miss lists something that the run was meant to do, and did not.
func (r *run) miss(format string, arguments ...any) {
	r.result.Missed = append(r.result.Missed, fmt.Sprintf(format, arguments...))
}
