package golang

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/num/rational"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// A System is a program as an [explorer.System] and a [label.Observer]. Its
// states mean nothing to any other System. It is not safe for concurrent use,
// but see [System.Fork].
type System struct {
	ctx     context.Context
	program *Program
	plan    *plan
	image   *machine.Image
	machine *machine.Machine

	forked      bool // it is a fork
	started     bool
	scouts      int                  // see target.View
	traces      bool                 // it keeps what a witness needs
	startsEarly bool                 // the first state is in an initialiser
	tracedStart []byte               // the first state, with the draws that led to it
	racedStart  []target.Draw        // those that led to a race, if there is no first state
	prepaid     []*big.Rat           // what was paid on the way there
	polled      *explorer.Successors // what the machine asks whether to stop
	state       []byte               // the successor being written
	amounts     []*big.Rat           // what the edge to it pays
	blocked     map[string]string    // the label of each state in which Review has found a goroutine blocked for good
	narrator    *narrator            // made when first needed
}

// stateRoom is more than most states need. The machine saves quicker where there is room.
const stateRoom = 4096

// System returns a system that has not yet run. It gives up once ctx is done.
// It may share code with an earlier System, which must then not be expanded again.
func (p *Program) System(ctx context.Context, view target.View) (*System, error) {
	p, err := p.current(ctx)
	if err != nil {
		return nil, err
	}
	plan, err := p.plan(view)
	if err != nil {
		return nil, err
	}
	s := p.system(ctx, plan, p.image(view, plan))
	s.traces = view.Witnesses || p.races
	s.machine.Tracing, s.scouts = s.traces, view.Scouts
	return s, nil
}

func (p *Program) system(ctx context.Context, plan *plan, image *machine.Image) *System {
	image.Bind(p.bindings)
	s := &System{ctx: ctx, program: p, plan: plan, image: image, machine: machine.New(image), state: make([]byte, 0, stateRoom)}
	s.machine.Levels = plan.levels
	return s
}

func (p *Program) newImage(rules machine.Options, view target.View, plan *plan) *machine.Image {
	rules.Levels, rules.Events, rules.CountsDraws = plan.levels, plan.events, slices.Contains(plan.payers, paidByDraws)
	rules.CutsPayingLoops, rules.Leaks = view.CutPayingLoops, plan.leaks
	rules.EveryOrder = rules.EveryOrder || view.EveryOrder
	rules.MapOrder, rules.ListedResults = mapOrders[view.MapOrder], 1<<8
	if view.Counts {
		rules.Counters, rules.Guesses = p.counters, view.Guesses
	}
	if view.ListResults {
		rules.ListedResults = 1 << 16
	}
	if p.pool != nil {
		return p.borrowImage(rules)
	}
	return machine.NewImage(p.source, rules)
}

// image returns an image for the view. In a sweep, it is the one that the
// previous run used, with its compiled code and its initialised variables.
func (p *Program) image(view target.View, plan *plan) *machine.Image {
	key := fmt.Sprintf("%q %q %v %v %v %v", view.Labels, view.Rewards, view.CutPayingLoops, view.MapOrder, view.ListResults, view.ResultLaw)
	key += fmt.Sprint(view.EveryOrder)
	for _, watch := range view.Watch {
		key += " " + watch.Name
	}
	image := p.images[key]
	switch {
	case p.latestKey == key && !view.Counts && p.latest.Renew(view.Witnesses || p.races):
		image = p.latest
	case image == nil || !image.Reusable():
		image = p.newImage(p.machineOptions(), view, plan)
	}
	if view.Counts {
		return image
	}
	p.latestKey, p.latest = key, image
	if len(p.config.Constants) > 0 {
		p.images[key] = image
	}
	return image
}

// Initial runs the program up to its first state. If it has earned a reward by
// then, the initial state is a prelude, whose one edge pays that.
func (s *System) Initial(out *explorer.Successors) (err error) {
	defer s.machine.Catch(&err)
	if s.started {
		return errors.New("a program's system can be explored only once")
	}
	m := s.machine
	s.started, m.Stopped = true, out.Stopped
	m.Start()
	stop := m.Run()
	switch stop {
	case machine.Refused:
		if target.RaceIn(m.Refusal) == nil {
			return m.Refusal
		}
		if m.Tracing && !m.TraceFull() {
			s.racedStart = s.listDraws(m.Trace())
		}
		out.Refuse(big.NewRat(1, 1), m.Refusal)
		return nil
	case machine.Interrupted:
		return s.ctx.Err()
	}
	first := s.save(stop) // which puts the goroutines in order, for the traced state too
	if m.Tracing && !m.TraceFull() {
		s.tracedStart = m.SaveTraced(nil)
	}
	s.startsEarly = m.InInitialiser()
	m.Tracing, s.prepaid = false, s.plan.paid(m)
	if s.scouts > 0 && s.image.Concurrent() && !s.startsEarly {
		first = slices.Clone(first)
		if err := s.scout(first, s.scouts); err != nil {
			return err
		}
	}
	if s.prepaid != nil {
		first = machine.State(first).AppendPrelude(nil)
	}
	out.Add(first, 1, 1)
	return nil
}

// Expand runs the program from state, once for each way its draw or its choice can go.
func (s *System) Expand(state []byte, out *explorer.Successors) error {
	if _, final := machine.State(state).Final(); final {
		out.Add(state, 1, 1)
		return nil
	}
	if first, ok := machine.State(state).PreludeOf(); ok {
		out.Pay(s.prepaid)
		out.Add(first, 1, 1)
		return nil
	}
	s.poll(out)
	e := expansion{System: s, out: out}
	return e.run(state)
}

// poll has the machine ask out whether to stop.
func (s *System) poll(out *explorer.Successors) {
	if out != s.polled {
		s.polled, s.machine.Stopped = out, out.Stopped
	}
}

// save returns the state in which the machine has stopped.
func (s *System) save(stop machine.Stop) []byte {
	if stop == machine.Ended {
		s.state = s.machine.SaveEnding(s.state[:0])
		if s.machine.Goroutines() > 1 && s.machine.Ending.Kind == machine.Returned {
			s.plan.outlived.Store(true)
		}
	} else {
		s.state = s.machine.Save(s.state[:0])
	}
	return s.state
}

// Extend implements [target.System].
func (s *System) Extend(ctx context.Context) { s.ctx = ctx }

// Final reports whether a run stays in state for ever. So it does in that of a race.
func (*System) Final(state []byte) bool {
	_, final := machine.State(state).Final()
	return final
}

// MayLeak reports whether the call has been seen to return before another goroutine. When main returns, they all end.
func (s *System) MayLeak() bool { return s.plan.outlived.Load() && s.program.config.Call != "" }

// Labels lists the labels that Holds knows: the built-in ones, and those of Options.
func (s *System) Labels() []string {
	named := append(slices.Collect(maps.Keys(s.plan.stateLabels)), slices.Collect(maps.Keys(s.plan.eventLabels))...)
	if s.plan.leaks {
		named = append(named, label.Leak)
	}
	slices.Sort(named)
	return append(slices.Clone(builtInLabels), named...)
}

// Holds reports whether state has the label.
func (s *System) Holds(name string, state []byte) bool {
	switch kind, final := machine.State(state).Final(); name {
	case label.End:
		if !final {
			_, lingers := s.lingers(state)
			return lingers
		}
		return kind == machine.Returned || kind == machine.Exited || kind == machine.Panicked || kind == machine.Leaked
	case label.Panicked:
		return final && kind == machine.Panicked
	case label.Deadlock:
		return final && kind == machine.Deadlocked || s.blocked != nil && s.blocked[string(state)] == name
	case label.Leak:
		if s.plan.leaks {
			return final && kind == machine.Leaked || s.blocked[string(state)] == name
		}
	}
	if level, ok := s.plan.stateLabels[name]; ok {
		return machine.State(state).Level(level).Bool
	}
	event, ok := s.plan.eventLabels[name]
	return ok && machine.State(state).Happened(event)
}

// lingers reports whether the call has returned in a state in which other goroutines go on, and with which outcome.
func (s *System) lingers(state []byte) (outcome []byte, lingers bool) {
	if !s.plan.leaks {
		return nil, false
	}
	return machine.State(state).Lingers(len(s.plan.levels))
}

// InScope reports whether the variables that a label tests exist in state.
func (s *System) InScope(name string, state []byte) bool {
	level, ok := s.plan.stateLabels[name]
	return !ok || !s.plan.testsVariables(level) || machine.State(state).Level(level).Kind != label.Absent
}

// Value returns what a watched variable holds in state.
func (s *System) Value(variable string, state []byte) label.Value {
	if level, ok := s.plan.variables[variable]; ok {
		return machine.State(state).Level(level)
	}
	return label.Value{}
}

// ResultLaw implements [target.System].
func (s *System) ResultLaw(state []byte, share float64) *target.Law {
	if s.plan.law < 0 {
		return nil
	}
	law := machine.State(state).Law(s.plan.law)
	if law == nil {
		return nil
	}
	law.Prepare(share)
	return &target.Law{
		Least: law.Least, Most: law.Most, Loose: law.Loose, AtMost: law.AtMost, Error: law.Error, Drift: law.Drift,
		Moments: func() *target.Moments { return (*target.Moments)(law.Moments()) },
	}
}

// StateReward returns what a PerState reward earns in state: 1 where its
// condition holds, or the value of its number. The caller must not change it.
func (s *System) StateReward(name string, state []byte) *big.Rat {
	var value label.Value
	if level, ok := s.plan.stateRewards[name]; ok {
		value = machine.State(state).Level(level)
	}
	switch {
	case value.Number != nil:
		return value.Number
	case value.Kind == label.Float:
		return rational.FloatMeaning(value.Float, 64)
	case value.Bool:
		return wholeAmount(1)
	}
	return wholeAmount(0)
}

// Outcome returns how the program ended in state, as %v prints it, or NeverReturns
// if it has not. Values that differ may print alike.
func (s *System) Outcome(state []byte) string { return s.OutcomeKey(state).Plain() }

// OutcomeKey is Outcome, but is another for each value.
func (s *System) OutcomeKey(state []byte) outcome.Key {
	if !s.Holds(label.End, state) {
		return program.NeverReturns
	}
	if key, lingers := s.lingers(state); lingers {
		return outcome.Key(key)
	}
	return outcome.Key(machine.State(state).Outcome())
}

// Assumptions lists the lines at which the states explored so far lean on a rule
// that could hide a bug.
func (s *System) Assumptions() []string { return s.image.Assumptions() }

// Notes lists what else the user should know about the states explored so far.
func (s *System) Notes() (notes []string) {
	if where := s.image.FixedSeed(); where != "" {
		notes = append(notes, where+": a generator with a fixed seed runs as written; --real-seeds=false asks about an ideal one")
	}
	if !s.image.Drew() && s.image.Chosen() == nil {
		notes = append(notes, target.NoDrawNote)
	}
	return notes
}

// InitialStates implements [target.System].
func (*System) InitialStates(graph *explorer.Graph) []int { return target.FirstStates(graph) }

// A program's states are opaque, and reading them cannot fail.

func (*System) Variables() []label.Variable  { return nil }
func (*System) Describe([]byte) string       { return "" }
func (*System) Explain(_, _ []byte) []string { return nil }
func (*System) Reads(_, _ []string) []byte   { return nil }
func (*System) Err() error                   { return nil }

// ExplainAction is for [target.System]. The names of a program's actions say all.
func (*System) ExplainAction([]byte, int) []string { return nil }
