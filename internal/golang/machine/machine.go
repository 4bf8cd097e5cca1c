package machine

import (
	"errors"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
	"github.com/odds/odds/internal/golang/machine/watchdog"
)

// A Stop says why the machine stopped.
type Stop uint8

// The reasons to stop.
const (
	running     Stop = iota
	Branched         // see Machine.Branch
	Observed         // at a labelled event, or where a level has changed
	Ended            // see Machine.Ending
	Refused          // see Machine.Refusal
	Interrupted      // Machine.Stopped said so
	idle             // the outermost function returned
	yielded          // the running goroutine has lost its turn
	rehearsed        // a rehearsal has come to its end
	spoilt           // or cannot go on
)

// A Machine is one state of a program, and the means to run it.
type Machine struct {
	// Sampler, if set, makes every draw and choice, so the machine never branches.
	Sampler Sampler
	// Stopped, if set, is asked now and then whether to give up.
	Stopped func() bool
	// RunSteps, if positive, limits the steps of a sampled run in place of Limits.Steps.
	RunSteps int64
	// HoldsDraws stops the machine before any draw or choice, as if it had branched, so that
	// sampled runs can share all that comes before. It goes with a nil Sampler.
	HoldsDraws bool
	// OpensRange, if set, says of each loop over a map whether its order is to be sampled. If not, it is ascending.
	// Otherwise the machine finds out whether the order matters.
	OpensRange func() bool
	// Slices lets a goroutine keep its turn for a while without the Sampler being asked, as Go's scheduler
	// does, once a run has had very many. Such a run cannot be replayed from its draws.
	Slices bool
	// Tracing keeps a list of the draws; see SaveTraced and Trace.
	Tracing bool

	Branch  Branch
	Ending  Ending
	Refusal *Refusal
	// Draws and Choices count those since the last Restore.
	Draws, Choices uint64

	Memory
	observer
	evaluator evaluator
	saver     saver
	restorer  restorer
	snapshot  snapshot
	clock     clockWatch
	cycles    watchdog.Cycles[milestone]
	weights   weightCache
	touches   []touch // scratch for proofs
	spaces    []uint64
	gate      *gate // of a fork

	stop        Stop
	chosen      uint64 // one more than the part of a choice that the next instruction is to take
	redirected  bool   // a routine has moved the program counter itself
	sampledWide bool   // a sampled run has made a draw that would be lazy
	// observedHere says that the restored state stopped to be observed, and does not branch.
	observedHere   bool
	probe, outcome []byte
}

// New returns a machine with no state. Start or Restore gives it one.
func New(image *Image) *Machine {
	m := new(Machine)
	m.thread, m.heap = newThread(image.Options.Limits.Depth), newHeap(image)
	m.observer = observer{m: m, Levels: image.Options.Levels, Paid: make([]Payment, len(image.Options.Events))}
	m.space = lazy.NewSpace(image.Options.Limits.Width)
	m.space.Spent = func() int { return intIn(m.Load(m.image.runtimeVariable("spent"), code.Word), 0) }
	m.space.Snaps = slices.ContainsFunc(image.Options.Levels, func(l Level) bool { return l.Law }) // anything unexplored would leave the mean without bounds
	m.space.Guesses = image.Options.Guesses
	if m.space.Guesses || image.Options.Seeds != nil && !image.Options.Seeds.untied.Load() {
		m.space.Untie = m.untie
	}
	m.reach.m, m.sampled = &m.Memory, m.sampling
	m.saver.init(m)
	m.restorer.init(m)
	m.reset()
	return m
}

// untie is [lazy.Space.Untie].
func (m *Machine) untie() {
	if m.space.Guesses {
		Refuse("the odds depend on a comparison whose answer was guessed", "")
	}
	m.image.Grow()
	m.image.Options.Seeds.untied.Store(true)
	panic(searchAgain())
}

func (m *Machine) reset() {
	m.clear()
	m.levels = m.levels[:0]
	m.begin()
}

// begin counts a run from the state in hand.
func (m *Machine) begin() {
	m.untilAging, m.snapshot.intact = agingUnit, 0
	m.stop, m.Draws, m.events = running, 0, m.events[:0]
	m.Choices, m.chosen, m.Passed = 0, 0, 0
	m.speculating, m.earlyTurns = false, 0
	m.clock.forget()
	m.sampledWide = false
	if len(m.Paid) > 0 {
		clear(m.Paid)
	}
	if m.leftCalls != nil {
		m.leftCalls = nil
	}
	m.resetWatchdog()
	if m.hasLazy {
		m.meter.Steps()
	}
}

// clear empties the state, and leaves what is counted about the run.
func (m *Memory) clear() {
	if m.concurrent() {
		m.dropGoroutines()
	}
	if m.notesAlone {
		m.notesAlone = false
		m.openHeap()
	}
	m.frames, m.trace = m.frames[:0], 0
	m.resetLazy()
	m.resetHeap()
}

// Run runs until the program branches, is observed, ends or is refused.
func (m *Machine) Run() Stop {
	if m.stop == Observed {
		m.stop, m.events = running, m.events[:0]
	}
	for m.stop == running {
		if m.concurrent() {
			m.guard(m.takeTurns)
		} else {
			m.guard(m.exec)
		}
		if m.stop == yielded {
			m.stop = running
		}
	}
	if (m.stop == Branched && !m.HoldsDraws || m.stop == Observed) && m.watchesClock() {
		m.guard(m.countLook)
	}
	if m.hasLazy && m.image.Options.Counters != nil && (m.stop == Branched || m.stop == Observed) {
		m.guard(m.mergeCounters)
	}
	if m.Tracing && m.Passed > 0 {
		m.tracePassed(passedInTrace)
	}
	if m.unbranched {
		m.image.Options.Test.TellInitialising(false)
	}
	if m.unbranched && (m.stop == Branched || m.stop == Observed) {
		m.unbranched = false
		if !m.timers().anyMayBeAbandoned() { // nothing static is ever garbage
			m.freeze()
			if m.stop == Branched && !m.HoldsDraws {
				m.noteRestart()
			}
		}
	}
	return m.stop
}

// Resume is Run for a state just restored. It also reports whether the machine
// moved; if not, the state itself is the one that branches.
func (m *Machine) Resume() (stop Stop, moved bool) {
	if m.observedHere {
		return m.Run(), true
	}
	if m.switching {
		m.listSteps()
		m.offerSteps()
		return Branched, false
	}
	top := m.top()
	in := &top.Fn.Code[top.PC]
	if in.Op == code.CallNative && !m.hasLazy && m.branchesAt(in) {
		return Branched, false
	}
	m.guard(func() {
		if m.hasLazy && (lazyStepper{m}).lazyStep(in) {
			return
		}
		if in.Op == code.CallNative {
			m.step(in)
		}
	})
	if m.stop == yielded {
		m.stop = running
	}
	if m.stop != running {
		return m.stop, m.stop != Branched
	}
	return m.Run(), true
}

// An interruption passes on that Machine.Stopped said so.
type interruption struct{}

// A heldDraw stops the machine for Machine.HoldsDraws.
type heldDraw struct{}

// guard runs work, and deals with the panics by which instructions stop.
func (m *Machine) guard(work func()) {
	defer func() {
		m.checking, m.log.hidden = m.watching, false
		switch cause := recover().(type) {
		case nil, switched:
		case programPanic:
			m.guard(func() { m.raise(cause) })
		case *lazy.Split:
			m.stop, m.Branch = Branched, Branch{Parts: cause.Parts(), Split: cause}
		case arith.Failure:
			if errors.Is(cause.Err, lazy.ErrDivideByZero) {
				m.guard(PanicDivide)
			} else {
				m.refused(m.explain(cause))
			}
		case spoiler:
			m.stop = spoilt
		case heldDraw:
			m.stop, m.Branch = Branched, Branch{}
		case code.Sealed:
			panic(cause)
		case interruption:
			m.stop = Interrupted
		default:
			m.refused(m.explain(cause))
		}
	}()
	work()
}

// Catch, deferred around work with the machine, turns a failure to save or to
// restore a state into an error. Only misuse of package unsafe can cause one.
// It also gives [ErrSealed].
func (m *Machine) Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case code.Sealed:
		m.giveUp()
		*err = ErrSealed
	case programPanic:
		*err = m.explain(newRefusal("the program uses package unsafe to make a value that points nowhere", ""))
	default:
		*err = m.explain(cause)
	}
}

func (m *Machine) refused(refusal *Refusal) {
	if r := m.rehearsal; r != nil {
		m.stop, m.Refusal = spoilt, refusal
		if refusal.Fatal || r.purpose == trying && r.order == 0 { // which is the run that a replay would make
			m.stop = Refused
		}
	} else if refusal.Fatal || refusal.race != nil || !m.abandonInitialiser(refusal) {
		m.stop, m.Refusal = Refused, m.image.unique(refusal)
	}
}
