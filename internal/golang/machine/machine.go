// Package machine runs the register code of package code, stops wherever the
// program branches at random, and saves and restores its state as bytes that are
// equal exactly when the states are equal up to addresses.
//
// An [Image] holds what never differs between states: code, types, and static
// objects as initialisation left them. A [Machine] holds one state: a stack, a
// heap, and private copies of the static objects that it has written to.
//
// One loop, in exec.go, dispatches on concrete words. While a state holds a
// lazy draw, lazystep.go looks at each instruction first. An instruction that
// cannot go on panics with a [programPanic], a *lazy.Split or a *[Refusal]
// before it has changed anything, so it can run again once the choice is made.
//
// The machine has no way to reach the operating system: a function runs only if
// it has Go source or a routine in this package.
package machine

import (
	"math/big"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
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
)

// A Machine is one state of a program, and the means to run it.
type Machine struct {
	// Sampler, if set, makes every random choice, so the machine never branches.
	Sampler Sampler
	// Stopped, if set, is asked now and then whether to give up.
	Stopped func() bool
	// RunSteps, if positive, limits the steps of a sampled run in place of Limits.Steps.
	RunSteps int64

	// HoldsDraws stops the machine before any draw, as if it had branched, so that
	// sampled runs can share all that comes before. It goes with a nil Sampler.
	HoldsDraws bool
	// Tracing keeps a list of the draws; see SaveTraced and Trace.
	Tracing bool

	Branch  Branch
	Ending  Ending
	Refusal *Refusal
	// Draws counts the draws since the last Restore.
	Draws uint64

	image  *Image
	gate   *gate // of a fork
	stack  []byte
	frames []frame
	heap
	lazyState
	watchdog
	clockWatch
	observing
	encoder  encoder
	decoder  decoder
	snapshot snapshot

	// These serve large objects, in the middle of the other two.
	pageEncoder  encoder
	pageDecoder  decoder
	slotList     []code.Slot
	changedNodes []int32
	recent       *[recentChunks]uint64 // each hash<<32 | chunk
	weights      map[string][]*big.Rat // see Machine.probabilities

	stop        Stop
	redirected  bool              // a native routine has moved the program counter itself
	pristine    bool              // nothing has branched yet, so the state can still become static
	sampledWide bool              // a sampled run has made a draw that would be lazy
	panickedAt  string            // for the message of a sampled run
	leftCalls   map[int]*leftCall // by the depth to which a panic has unwound
	scratch     []byte
	trace       pointer
	// observedHere says that the restored state stopped to be observed, and does not branch.
	observedHere bool
	outcome      []byte
}

type frame struct {
	fn   *code.Function
	pc   int // of the instruction in progress, which in a caller is the call
	base int
}

// New returns a machine with no state. Start or Restore gives it one.
func New(image *Image) *Machine {
	m := &Machine{image: image, stack: make([]byte, 1<<12), frames: make([]frame, 0, min(64, image.options.Limits.Depth))}
	m.Levels, m.Paid = image.options.Levels, make([]Payment, len(image.options.Events))
	m.space = lazy.NewSpace(image.options.Limits.Width)
	m.space.Spent = func() int { return intIn(m.load(m.spent(), code.Word), 0) }
	m.encoder.init(m)
	m.decoder.init(m)
	m.reset()
	return m
}

func (m *Machine) reset() {
	m.clear()
	m.levels = m.levels[:0]
	m.begin()
}

// begin counts a run from the state in hand.
func (m *Machine) begin() {
	m.untilAging = agingUnit
	m.stop, m.Draws, m.events = running, 0, m.events[:0]
	m.clockWatch, m.sampledWide = clockWatch{}, false
	if len(m.Paid) > 0 {
		clear(m.Paid)
	}
	if m.leftCalls != nil {
		m.leftCalls = nil
	}
	m.resetWatchdog()
	if m.careful {
		m.account()
	}
}

// clear empties the state, and leaves what is counted about the run.
func (m *Machine) clear() {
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
		m.guard(m.exec)
	}
	if (m.stop == Branched && !m.HoldsDraws || m.stop == Observed) && m.watchesClock() {
		m.guard(m.countLook)
	}
	if m.pristine && (m.stop == Branched || m.stop == Observed) {
		m.pristine = false
		if !slices.ContainsFunc(m.runningTimers(), m.mayBeAbandoned) { // nothing static is ever garbage
			m.freeze()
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
	top := m.top()
	in := &top.fn.Code[top.pc]
	if in.Op == code.CallNative && !m.careful && m.branchesAt(in) {
		return Branched, false
	}
	m.guard(func() {
		if m.careful && m.lazyStep(in) {
			return
		}
		if in.Op == code.CallNative {
			m.step(in)
		}
	})
	if m.stop != running {
		return m.stop, m.stop != Branched
	}
	return m.Run(), true
}

func (m *Machine) top() *frame { return &m.frames[len(m.frames)-1] }

// An interruption passes on that Machine.Stopped said so.
type interruption struct{}

// A heldDraw stops the machine for Machine.HoldsDraws.
type heldDraw struct{}

// guard runs work, and deals with the panics by which instructions stop.
func (m *Machine) guard(work func()) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case programPanic:
			m.guard(func() { m.raise(cause) })
		case *lazy.Split:
			m.stop, m.Branch = Branched, Branch{Parts: cause.Parts(), Split: cause}
		case heldDraw:
			m.stop, m.Branch = Branched, Branch{}
		case code.Sealed:
			panic(cause)
		case interruption:
			m.stop = Interrupted
		case *Refusal:
			m.refused(cause)
		default:
			m.refused(m.internalError(cause))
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
	case *Refusal:
		*err = cause
	case programPanic:
		*err = m.refusal("the program uses package unsafe to make a value that points nowhere", "")
	default:
		*err = m.internalError(cause)
	}
}

func (m *Machine) refused(refusal *Refusal) {
	if refusal.Fatal || !m.abandonInitialiser(refusal) {
		m.stop, m.Refusal = Refused, m.image.unique(refusal)
	}
}
