package machine

import (
	"fmt"
	"go/token"
	"math/bits"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine/watchdog"
)

// Limits bound what a program may do between two states.
type Limits struct {
	Steps      int64 // instructions
	Depth      int   // calls in progress
	Allocation int64 // bytes in use
	Width      int64 // values of one draw to enumerate
}

const (
	longestRun  = 1 << 22 // between two looks at Machine.Stopped
	lazyPenalty = 7       // further steps that a lazy instruction counts for, as it takes that long

	stepsPerObject = 256 // of work, that pay for saving one
	manyObjects    = 2 * watchdog.FirstPause / stepsPerObject

	routinePenalty = 7         // the same for a call of a routine
	largestProbed  = 256 << 20 // bytes of a state; copies of a larger one would exhaust the host
)

// needsStackOf, plus a number of bits, says that the program has lowered Go's limit on a stack.
const needsStackOf SeedNeed = 1 << 60

// realFrame is how many bytes of Go's stack a call is taken to need at most.
const realFrame = 1 << 10

// limitStack is func(bytes int), for debug.SetMaxStack. The limit then holds for all of every run.
func limitStack(c Call) {
	if c.Int(0) < realFrame*firstFrames {
		Refuse("debug.SetMaxStack leaves so little that Go's stack may overflow", AdviseStub)
	}
	c.image.Require(needsStackOf + SeedNeed(bits.Len(uint(c.Int(0)))-1))
	c.Assume("calls take at most 1 KiB each of the stack that debug.SetMaxStack allows")
}

// checkDepth refuses to make room for so many calls, if Go's stack might overflow.
func (im *Image) checkDepth(calls int) {
	for _, need := range im.seedNeeds {
		if need >= needsStackOf && need < needsStackOf+64 && calls > 1<<(need-needsStackOf)/realFrame {
			Refuse("calls nest so deep that Go's stack may overflow the limit of debug.SetMaxStack", AdviseStub)
		}
	}
}

func (m *Machine) resetWatchdog() {
	m.meter.Reset()
	m.cycles.Reset()
	m.compactAt, m.clock.stillReads = watchdog.FirstPause, 0
	if m.end > manyObjects { // to compact or to probe goes through them all, which a short run should not pay for
		m.compactAt = max(watchdog.FirstPause, min(stepsPerObject*int64(m.end/2), m.image.Options.Limits.Steps/4))
		m.cycles.Due = m.compactAt
	}
}

// pause is called before an instruction when the fuel has run out. It reports
// whether exec should now run that instruction.
func (m *Machine) pause(in *code.Instr) bool {
	steps := m.meter.Steps()
	if in.Safe && steps >= m.meter.PauseAt {
		m.checkpoint(steps)
		if m.stop != running {
			return false
		}
		m.meter.Steps()
	}
	if m.hasLazy {
		return m.stepAmongLazy(in, steps)
	}
	m.meter.Refuel()
	return true
}

// checkpoint enforces the limits, collects garbage and looks for a cycle.
func (m *Machine) checkpoint(steps int64) {
	m.Yield()
	limit := m.image.Options.Limits.Steps
	if m.Stopped != nil && m.Stopped() {
		m.stop = Interrupted
		return
	}
	if m.RunSteps > 0 {
		limit = m.RunSteps
		if steps > limit {
			refuseAtLimit(fmt.Sprintf("the program runs for more than %d steps", limit), "raise the limit with --max-steps")
		}
	}
	if steps > limit {
		refuseAtLimit(fmt.Sprintf("the program runs for more than %d steps without a random choice or a repeated state", limit),
			"if it does end, raise the limit with --max-steps")
	}
	if m.rehearsal != nil {
		m.pauseSkipped = true
		if limit := m.image.Options.Limits.Allocation; m.allocated > limit || m.log.size() > 2*limit {
			m.irrevocable()
		}
	} else if !m.writesImage && m.evaluation == nil {
		if m.allocated > m.collectAt || m.races.Crowded() {
			m.collect()
		}
		if m.hasLazy && steps >= m.compactAt {
			m.compact() // which leaves lazy stepping if the last lazy value has died
			m.compactAt = steps + min(steps, longestRun) + watchdog.StepsPerByte*int64(len(m.scratch))
		}
		if steps >= m.cycles.Due {
			m.probeForCycle(steps)
		}
		m.meter.PauseAt = min(m.cycles.Due, steps+longestRun, limit)
		return
	}
	m.meter.PauseAt = steps + longestRun/4
}

func (m *Machine) probeForCycle(steps int64) {
	if m.allocated+int64(m.top().base) > largestProbed {
		m.cycles.Due = steps + longestRun
		return
	}
	// A probe reads all of each large object, which a short run should not pay for.
	if due := min(m.pagedBytes/code.Word, m.image.Options.Limits.Steps/4); steps < due {
		m.cycles.Due = due
		return
	}
	m.probe = m.saver.save(m.probe[:0], saveProbe)
	m.cycles.Overhead = int64(m.races.Size()) // most of which is garbage, and not in the state
	if before, repeated := m.cycles.Seen(m.probe); repeated {
		m.endless(before)
	} else if m.cycles.Probe(steps, m.probe, milestone{m.paymentsSoFar(), m.turns}) {
		m.clock.readInRound = token.NoPos
	}
}

// progressed tells the watchdog that a sampled run has drawn, printed or been
// observed, so a state that comes again proves nothing.
func (m *Machine) progressed() {
	m.clock.stillReads = 0
	m.cycles.Forget()
}

// A milestone is how far a run had come by some state.
type milestone struct {
	payments
	turns int64
}

// endless deals with a state that has come again.
func (m *Machine) endless(before milestone) {
	if m.clock.readInRound.IsValid() {
		panic(m.image.watchesClock(m.clock.readInRound))
	}
	if m.concurrent() && m.goesRound(before.turns) {
		return
	}
	const cause = "this loop never ends or branches, and pays %s for ever"
	switch now := m.paymentsSoFar(); {
	case now == before.payments:
		m.finish(m.stuck(before.turns, NeverReturns), nil)
	case now.gains != before.gains && now.losses != before.losses:
		Refuse(fmt.Sprintf(cause, "positive and negative amounts"), "give gains and losses a reward each")
	case m.image.Options.CutsPayingLoops:
		m.stop = Observed // a loop in the chain goes on paying
	default:
		Refuse(fmt.Sprintf(cause, "a reward")+", so it has no steps to divide that among",
			`call choice.Label("turn") in the loop, and name "turn" in the property, as in R=? [ S ] / S=? [ "turn" ]`)
	}
}
