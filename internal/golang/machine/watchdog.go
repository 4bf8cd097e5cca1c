package machine

import (
	"fmt"
	"go/token"
	"math"

	"github.com/odds/odds/internal/golang/code"
)

// A watchdog counts steps, and notices when a run that does not branch comes
// back to a state, and so will never end.
//
// It works in rounds that double in length. A round of about n steps records
// every state in its first √n, and then looks at one state every √n steps. A
// cycle shorter than the round cannot step over that window.
type watchdog struct {
	steps   int64 // taken before the fuel now in hand was granted
	granted int64
	fuel    int64 // exec pauses when it runs out

	pauseAt   int64 // when next to look up from the work
	probeAt   int64
	compactAt int64

	windowEnd, roundEnd, stride int64
	windowBudget                int64               // bytes that the window may still record
	seen                        map[string]payments // what had been paid by then
	probe                       []byte
	clockInRound                token.Pos
	stillReads                  int64 // readings of the clock since it last moved
}

const (
	firstRound  = 1 << 14
	longestRun  = 1 << 22 // between two looks at Machine.Stopped
	probeShare  = 32      // steps of work for each byte that probing saves
	windowBytes = 32 << 20
	lazyPenalty = 7 // further steps that a lazy instruction counts for, as it takes that long

	routinePenalty = 7         // the same for a call of a routine
	largestProbed  = 256 << 20 // bytes of a state; copies of a larger one would exhaust the host
)

func (m *Machine) resetWatchdog() {
	m.steps, m.granted, m.fuel = 0, firstRound, firstRound
	m.pauseAt, m.probeAt, m.compactAt, m.roundEnd = firstRound, firstRound, firstRound, 0
	m.stillReads = 0
}

// account adds the fuel that was used to the steps, and leaves none.
func (m *Machine) account() {
	m.steps += m.granted - m.fuel
	m.granted, m.fuel = 0, 0
}

// pauseSoon asks for a checkpoint at the next place where the state can be saved.
func (m *Machine) pauseSoon() {
	m.account()
	m.pauseAt = 0
}

// pause is called before an instruction when the fuel has run out. It reports
// whether exec should now run that instruction.
func (m *Machine) pause(in *code.Instr) bool {
	m.account()
	if in.Safe && m.steps >= m.pauseAt {
		m.checkpoint()
		if m.stop != running {
			return false
		}
		m.account()
	}
	if m.careful {
		m.steps += lazyPenalty
		return !m.lazyStep(in)
	}
	m.granted = max(0, m.pauseAt-m.steps)
	m.fuel = m.granted
	return true
}

func (m *Machine) checkpoint() {
	m.Yield()
	limit := m.image.options.Limits.Steps
	if m.Stopped != nil && m.Stopped() {
		m.stop = Interrupted
		return
	}
	if m.RunSteps > 0 {
		limit = m.RunSteps
		if m.steps > limit {
			m.refuseAtLimit(fmt.Sprintf("the program runs for more than %d steps", limit), "raise the limit with --max-steps")
		}
	}
	if m.steps > limit {
		m.refuseAtLimit(fmt.Sprintf("the program runs for more than %d steps without a random choice or a repeated state", limit),
			"if it does end, raise the limit with --max-steps")
	}
	if !m.permanent && m.evaluation == nil {
		if m.allocated > m.collectAt {
			m.collect()
		}
		if m.careful && m.steps >= m.compactAt {
			m.compact() // which leaves careful mode if the last lazy value has died
			m.compactAt = m.steps + min(m.steps, longestRun) + probeShare*int64(len(m.scratch))
		}
		if m.steps >= m.probeAt {
			m.probeForCycle()
		}
		m.pauseAt = min(m.probeAt, m.steps+longestRun, limit)
		return
	}
	m.pauseAt = m.steps + longestRun
}

func (m *Machine) probeForCycle() {
	if m.allocated+int64(m.top().base) > largestProbed {
		m.probeAt = m.steps + longestRun
		return
	}
	// A probe reads all of each large object, which a short run should not pay for.
	if due := min(m.pagedBytes/code.Word, m.image.options.Limits.Steps/4); m.steps < due {
		m.probeAt = due
		return
	}
	m.probe = m.save(m.probe[:0], saveProbe)
	cost := int64(len(m.probe)) + 32
	if before, repeated := m.seen[string(m.probe)]; repeated && m.roundEnd > 0 {
		m.endless(before)
		return
	}
	if m.steps >= m.roundEnd {
		m.stride = max(4*int64(math.Sqrt(float64(m.steps))), probeShare*cost)
		m.windowEnd, m.roundEnd = m.steps+m.stride, m.steps+max(m.steps, 2*m.stride)
		m.windowBudget = min(m.steps/probeShare, windowBytes)
		m.seen, m.clockInRound = map[string]payments{}, token.NoPos
	}
	m.probeAt = m.steps + max(m.stride, probeShare*cost)
	if m.windowBudget > 0 {
		m.seen[string(m.probe)] = m.paymentsSoFar()
		m.windowBudget -= cost
		if m.steps >= m.windowEnd {
			m.windowBudget = 0
		}
		if m.windowBudget > 0 {
			m.probeAt = m.steps + 1
		}
	}
}

// progressed tells the watchdog that a sampled run has drawn, printed or been
// observed, so a state that comes again proves nothing.
func (m *Machine) progressed() {
	m.stillReads = 0
	m.forgetStates()
}

func (m *Machine) forgetStates() {
	if len(m.seen) > 0 {
		m.seen = map[string]payments{}
	}
}

// endless deals with a state that has come again.
func (m *Machine) endless(before payments) {
	if m.clockInRound.IsValid() {
		panic(m.image.watchesClock(m.clockInRound))
	}
	if m.awaitsFunction() {
		panic(m.image.watchesClock(m.userPos()))
	}
	const cause = "this loop never ends or branches, and pays %s for ever"
	switch now := m.paymentsSoFar(); {
	case now == before:
		m.finish(Ending{Kind: NeverReturns}, nil)
	case now.gains != before.gains && now.losses != before.losses:
		m.refuse(fmt.Sprintf(cause, "positive and negative amounts"), "give gains and losses a reward each")
	case m.image.options.CutsPayingLoops:
		m.stop = Observed // a loop in the chain goes on paying
	default:
		m.refuse(fmt.Sprintf(cause, "a reward")+", so it has no steps to divide that among",
			`call choice.Label("turn") in the loop, and name "turn" in the property, as in R=? [ S ] / S=? [ "turn" ]`)
	}
}
