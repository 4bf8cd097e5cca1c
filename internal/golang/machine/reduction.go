package machine

import (
	"go/token"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine/race"
	"github.com/odds/odds/internal/golang/machine/schedule"
)

// What the reduction of schedules does without, until a run shows the need.
const (
	needsReleases SeedNeed = (iota + 1) << 56
	needsLag
	needsEarlyStarts   // a new goroutine runs before its parent draws, as in a replay, which counts loops over maps in that order
	needsOrderedAdds   // see addKind
	needsCancelOrder   // see mapRange.cancelsUnseen
	needsLaterAccesses // see atomicUses
	needsAtomicsOf     // plus a number for a type; likewise
	needsReadsOf       // plus a number for some static objects; see Memory.isWritten
	needsWatchOf       // plus a number for some objects; see visibility
	needsSendsAt       // plus a position, whose channels are not only closed
	needsOrdersAt      // plus a position, whose operations are not taken on speculation
	needsTurnAt        // plus a position, from which no goroutine may go on without the others being offered a turn
	afterScheduleNeeds
)

func (need SeedNeed) isOfSchedules() bool { return need >= needsReleases && need < afterScheduleNeeds }

// observations are what runs have done so far, which may yet add up to a need.
type observations struct {
	shortWait, otherTime bool // see noteTime
	unorderedAdd, raced  bool // see addKind
	atomicUses
}

// reduces reports whether steps that commute are taken in one order only.
func (m *Memory) reduces() bool { return !m.image.Options.EveryOrder && !m.sampled() }

func (m *Machine) noteHazard(need SeedNeed) {
	if m.image.startedGoroutine && m.reduces() && m.evaluation == nil && !m.writesImage {
		m.image.Require(need)
	}
}

// noteTime is told of a short wait, or else of any other use of time. A program that only takes
// short sleeps cannot tell when they end.
func (m *Machine) noteTime(short bool) {
	switch im := m.image; {
	case m.writesImage || m.evaluation != nil || m.sampling():
	case short:
		im.note(&im.shortWait)
	default:
		im.note(&im.otherTime)
	}
	m.checkLag()
}

func (m *Machine) checkLag() {
	if m.image.shortWait && m.image.otherTime {
		m.noteHazard(needsLag)
	}
}

// offersTurnAt reports whether the others must be offered a turn before a goroutine goes on from where it is.
func (m *Memory) offersTurnAt(t *thread) bool {
	return m.image.offersTurns && m.image.Meets(needsTurnAt+SeedNeed(t.position(m.image)))
}

// A knownProgram is the [schedule.Program] of a state.
type knownProgram struct{ *Memory }

func (p knownProgram) Contended(goroutine int) bool {
	return p.image.Meets(needsOrdersAt + SeedNeed(p.threadOf(goroutine).position(p.image)))
}

func (p knownProgram) Alone(goroutine int, address uint64) bool {
	object := Pointer(address).ID()
	for i, g := range p.all { // which mostly spares a walk of the heap
		if i != goroutine && g.status == awaiting && g.wait.object.ID() == object {
			return false
		}
	}
	return p.reach.Alone(goroutine, object)
}

// turnsInARow is how many steps are taken at once before the next goroutine in turn has one.
const turnsInARow = 1024

// takeAtOnce gives the turn to a goroutine whose step need not be tried in any other order, if there is one.
func (m *Machine) takeAtOnce() bool {
	ready := m.steps.Ready
	m.reach.forget()
	m.earlyTurns++
	m.steps.Hazards, m.steps.InTurn = m.image.hazards, m.earlyTurns%turnsInARow == 0
	if m.steps.InTurn {
		m.steps.First = m.earlyTurns / turnsInARow % len(ready)
	} else {
		m.steps.First = max(0, slices.IndexFunc(ready, func(step schedule.Step) bool { return step.Goroutine >= m.current }))
	}
	index, speculative := m.steps.Ample(knownProgram{&m.Memory})
	if index < 0 {
		return false
	}
	m.giveTurn(ready[index].Goroutine, len(ready) > 1, speculative && len(m.all) > 1)
	return true
}

// use is told what the step in progress does at an address.
func (m *Memory) use(kind schedule.Kind, at Pointer) {
	m.checkOvertaking(kind, at, 1)
	if kind != schedule.Reads {
		m.noteWatchedWrite(at.ID())
	}
	m.speculate(kind, at)
}

func (m *Memory) speculate(kind schedule.Kind, at Pointer) {
	if m.speculating {
		m.races.Speculate(&m.running().order, race.Access{At: race.Address(at), Kind: kind, Pos: m.userPos()})
	}
}

// checkOvertaking gives the run up if what the running goroutine does could have come before a speculative step.
func (m *Memory) checkOvertaking(kind schedule.Kind, at Pointer, size int) {
	if kind == schedule.Releasing && m.image.hazards.Releases {
		kind = schedule.Shared // to release once too often does not commute with a read lock
	}
	if earlier, overtakes := m.races.Overtakes(&m.running().order, race.Address(at), size, kind); overtakes {
		m.overtake(earlier)
	}
}

// overtake marks the running goroutine's line too. It would nearly always fail next, which would cost another restart.
func (m *Memory) overtake(earlier race.Access) {
	m.image.Require(needsOrdersAt+SeedNeed(earlier.Pos), needsOrdersAt+SeedNeed(m.userPos()))
}

// withdraw is func(kind Kind, object, arrival unsafe.Pointer).
func withdraw(c Call) {
	g, kind, at := c.ordering(), schedule.Kind(c.Int(0)), c.Pointer(1)
	if g == nil {
		return
	}
	if earlier, overtakes := c.races.Withdraw(g, race.Address(at), kind, race.Carrier{At: race.Address(c.Pointer(2))}); overtakes {
		c.overtake(earlier)
	}
	c.speculate(kind, at)
}

// use is func(kind Kind, object unsafe.Pointer).
func use(c Call) {
	switch kind, at := schedule.Kind(c.Int(0)), c.Pointer(1); {
	case c.ordering() == nil:
	case at != 0:
		c.use(kind, at)
	case c.speculating && !c.image.hazards.Commutes(kind):
		c.image.Require(needsOrdersAt + SeedNeed(c.userPos()))
	}
}

// holdReadLock is func(readers *int32), for a read lock that has been taken.
func holdReadLock(c Call) {
	if g := c.ordering(); g != nil && c.speculating {
		c.races.Hold(g, race.Access{At: race.Address(c.Pointer(0)), Pos: c.userPos()})
	}
}

// releaseReadLock is func(readers *int32, count int32). If each of the count could have come later, this could be one release too many.
func releaseReadLock(c Call) {
	if g := c.ordering(); g != nil && c.races.Unhold(g, race.Address(c.Pointer(0))) >= c.Int(1) {
		c.m.noteHazard(needsReleases)
	}
}

// addKind is func() Kind, for an atomic addition. Two commute if their results are not used, but the
// order that the first passes to the second does not. So none is passed, until that makes for a race.
func addKind(c Call) {
	kind := schedule.Writes
	if c.m.reduces() && !c.image.Meets(needsOrderedAdds) && c.discardsResultOf("sync/atomic") {
		c.image.note(&c.image.unorderedAdd)
		c.image.checkAdds()
		kind = schedule.Adds
	}
	c.GiveInt(int(kind))
}

func (im *Image) checkAdds() {
	if im.unorderedAdd && im.raced {
		im.Require(needsOrderedAdds)
	}
}

// discardsResultOf reports whether the innermost call into a package has its result dropped.
func (t *thread) discardsResultOf(path string) bool {
	for _, f := range slices.Backward(t.frames) {
		if f.Fn.SSA == nil || code.PackageOf(f.Fn.SSA) == nil || code.PackageOf(f.Fn.SSA).Path() != path {
			call := &f.Fn.Code[f.PC]
			return call.Op == code.Call && call.C == 0
		}
	}
	return false
}

// OfferTurns is told that the running goroutine keeps the others waiting for ever. It gives the run up,
// unless they are offered a turn where it stands.
func (m *Machine) OfferTurns() {
	if m.concurrent() && !m.switching {
		m.image.Require(needsTurnAt + SeedNeed(m.userPos()))
	}
}

// callSite is never token.NoPos.
func (m *Memory) callSite() token.Pos { return max(m.userPos(), 1) }

// sendsOn reports whether some run may send on a channel that a line has made.
func (m *Memory) sendsOn(origin token.Pos) bool {
	return !m.reduces() || m.image.Meets(needsSendsAt+SeedNeed(origin))
}

var reductionRoutines = Routines{
	"machine.Use":             use,
	"machine.withdraw":        withdraw,
	"machine.HoldReadLock":    holdReadLock,
	"machine.ReleaseReadLock": releaseReadLock,
	"machine.lags":            func(c Call) { c.GiveBool(c.image.hazards.Lag) },
	"machine.AddKind":         addKind,
	"machine.NoteHazard":      func(c Call) { c.m.noteHazard(needsReleases) },
	"machine.noteTime":        func(c Call) { c.m.noteTime(c.Word(0)&1 != 0) },
	"machine.callSite":        func(c Call) { c.GiveInt(int(c.callSite())) },
	"machine.sendsOn":         func(c Call) { c.GiveBool(c.sendsOn(token.Pos(c.Int(0)))) },
	"machine.noteSend":        func(c Call) { c.m.noteHazard(needsSendsAt + SeedNeed(c.Int(0))) },
}
