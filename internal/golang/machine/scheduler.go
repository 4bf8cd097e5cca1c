package machine

import (
	"go/token"
	"slices"

	"github.com/odds/odds/internal/golang/machine/arith"
	"github.com/odds/odds/internal/golang/machine/schedule"
)

// park takes the turn from the running goroutine.
func (m *Machine) park(why status) {
	m.irrevocable()
	m.running().status, m.switching, m.stop = why, true, yielded
}

// The further kinds of machine.Await, after those of package schedule. Both wait to be woken.
const (
	awaitWaking = schedule.Selects + 1 + iota
	awaitTimer
)

// await is func(kind Kind, object unsafe.Pointer, busy *int32). With no arguments, it takes them to be zero.
func await(c Call) {
	m := c.m
	var w wait
	if len(c.Args) > 0 {
		w = wait{schedule.Kind(c.Int(0)), c.Pointer(1), c.Pointer(2)}
	}
	object, busy := w.object, w.busy
	if !m.concurrent() || m.evaluation != nil || m.running().status == finishing {
		if busy == 0 || int32(le.Uint32(c.Load(busy, 4))) <= 0 {
			return
		}
		if !m.concurrent() || m.evaluation != nil {
			m.finish(Ending{Kind: Deadlocked}, nil)
			return
		}
	}
	if m.slice > 0 && m.busyWord(busy) <= 0 {
		m.keepTurn()
		return
	}
	if object != 0 { // the step may be blocked for ever by one that it could have overtaken
		m.checkOvertaking(w.kind, object, 1)
	}
	if !c.showsChange() {
		m.running().wait = w
		m.park(awaiting)
	}
}

// hasTurn reports whether the running goroutine may go on with its routine. If not, it is parked, and
// the routine must return at once. It runs again once the goroutine has the turn, and must then call usedTurn.
func (m *Machine) hasTurn(why status) bool {
	if !m.concurrent() || m.evaluation != nil || m.running().granted || m.running().status == finishing {
		return true
	}
	m.park(why)
	return false
}

func (m *Machine) usedTurn() {
	if m.concurrent() && m.evaluation == nil {
		m.running().granted = false
	}
}

// A switched goroutine has been parked in the middle of a routine.
type switched struct{}

// beforeDraw is mayDraw for a routine that cannot simply return.
func (m *Machine) beforeDraw(subject Subject) {
	if !m.mayDraw(subject) {
		panic(switched{})
	}
}

// mayDraw is hasTurn for a draw or a choice. A draw shares nothing, and so is made at once unless
// something counts it. A choice is not, since it could keep the others waiting for ever.
func (m *Machine) mayDraw(subject Subject) bool {
	if len(m.all) < 2 {
		return true
	}
	waits := m.sampling() || subject != Chance || m.image.Options.CountsDraws || m.offersTurnAt(&m.thread)
	waits = waits || m.image.Meets(needsEarlyStarts) && slices.ContainsFunc(m.all, func(g *goroutine) bool { return g.status == started })
	return !waits || m.hasTurn(drawing)
}

// afterDraw comes before a draw or a choice is traced.
func (m *Machine) afterDraw() {
	if m.concurrent() && m.running().status != finishing {
		m.usedTurn()
		m.traceTurn()
	}
}

// stepOf returns what a goroutine does next, if it can run.
func (m *Memory) stepOf(index int) (step schedule.Step, ready bool) {
	step.Goroutine = index
	g := m.all[index]
	switch g.status {
	case spinning, returned:
		return step, false
	case awaiting:
	default:
		return step, true
	}
	word := m.busyWord(g.wait.busy)
	switch {
	case g.wait.kind < awaitWaking:
		step.Kind, step.Address = g.wait.kind, uint64(g.wait.object)
	case word < 0:
		step.Kind = schedule.Private
	default:
		step.Kind = schedule.Selects
	}
	if word <= 0 && m.offersTurnAt(m.threadOf(index)) {
		step.Kind = schedule.Global
	}
	return step, word <= 0
}

// busyWord returns the word that a goroutine waits for, or 0 if there is none.
func (m *Memory) busyWord(busy Pointer) int32 {
	if busy == 0 {
		return 0
	}
	if p := readIn(m.objects, uint64(busy), 4); p != nil {
		return *(*int32)(p)
	}
	return int32(le.Uint32(m.Read(busy, 4).Bytes))
}

// A wait is the arguments of a machine.Await.
type wait struct {
	kind         schedule.Kind
	object, busy Pointer
}

// awaited returns those of the one at which the thread stands.
func (t *thread) awaited() wait {
	top := t.top()
	r, args := t.registersAt(top.base), top.Fn.Natives[top.Fn.Code[top.PC].K].Args
	if len(args) == 0 {
		return wait{}
	}
	return wait{schedule.Kind(*r.uint(args[0].At)), Pointer(*r.uint(args[1].At)), Pointer(*r.uint(args[2].At))}
}

// takeTurns is exec for several goroutines.
func (m *Machine) takeTurns() {
	for m.stop == running {
		if m.switching {
			m.schedule()
			continue
		}
		m.exec()
		if m.stop == yielded {
			m.stop = running
		}
	}
}

// schedule gives a goroutine the turn, or else stops to branch.
func (m *Machine) schedule() {
	m.Spend(len(m.all))
	if m.Sampler != nil && len(m.all) > 1 {
		m.sampleTurn()
		return
	}
	if i := slices.IndexFunc(m.all, func(g *goroutine) bool { return g.status == started }); i >= 0 {
		m.giveTurn(i, true, false)
		return
	}
	m.listSteps()
	switch ready := m.steps.Ready; {
	case len(ready) == 0:
		m.advanceClock()
	case m.chosen > 0:
		part := m.chosen - 1
		m.chosen = 0
		m.Choices++
		m.chooseTurn(ready[part].Goroutine)
	case m.reduces() && m.takeAtOnce():
	case len(ready) == 1:
		m.chooseTurn(ready[0].Goroutine)
	default:
		m.image.note(&m.image.chose[GoroutineOrder])
		m.offerSteps()
	}
}

// advanceClock is for when no goroutine can run.
func (m *Machine) advanceClock() {
	m.races.ConfirmAll()
	m.start(m.image.Function(m.image.Runtime("advance")), 0).id = clockID
	m.giveTurn(len(m.all)-1, false, false)
}

func (m *Machine) listSteps() {
	m.steps.Ready, m.steps.Blocked = m.steps.Ready[:0], m.steps.Blocked[:0]
	for i := range m.all {
		if step, ready := m.stepOf(i); ready {
			m.steps.Ready = append(m.steps.Ready, step)
		} else if step.Address != 0 {
			m.steps.Blocked = append(m.steps.Blocked, step)
		}
	}
}

func (m *Machine) offerSteps() {
	m.stop, m.Branch = Branched, Branch{Parts: uint64(len(m.steps.Ready)), Subject: GoroutineOrder, again: true}
}

// chooseTurn gives a goroutine the turn, where every one that can run is tried.
func (m *Machine) chooseTurn(index int) {
	m.races.Confirm(&m.all[index].order)
	m.giveTurn(index, false, false)
}

// sampleTurn is schedule for a sampled run, which needs to know only who can run.
func (m *Machine) sampleTurn() {
	ready, count := slices.Grow(m.ids[:0], len(m.all))[:len(m.all)], 0
	for i, g := range m.all {
		ready[count] = g.id
		switch g.status {
		case awaiting: // with no branch on what the processor cannot foresee
			count += int(arith.Truth(m.busyWord(g.wait.busy) <= 0))
		case started:
			m.giveTurn(i, true, false)
			return
		case spinning, returned:
		default:
			count++
		}
	}
	ready = ready[:count]
	m.ids = ready
	if len(ready) == 0 {
		m.advanceClock()
		return
	}
	slices.Sort(ready)
	id, err := m.Sampler.Goroutine(ready)
	Check(err)
	if len(ready) > 1 {
		m.image.note(&m.image.chose[GoroutineOrder])
		m.Choices++
		m.progressed()
	}
	m.giveTurn(m.indexOf(id), false, false)
	if m.Slices && m.turns > slicedFrom && len(ready) > 1 {
		m.slice = sliceLength
	}
}

// See Machine.Slices.
const slicedFrom, sliceLength = 1 << 20, 100

func (m *Machine) keepTurn() {
	m.slice--
	m.turns++
	m.running().lastTurn = m.turns
	m.progressed()
}

// giveTurn lets a goroutine run. If early, others could have run instead and are not tried.
func (m *Machine) giveTurn(index int, early, speculative bool) {
	m.switchTo(index)
	g := m.running()
	was := g.status
	m.turns++
	g.status, g.lastTurn, m.switching, m.unseenFrom = active, m.turns, false, token.NoPos
	m.forgetFresh()
	m.speculating, m.slice = speculative, 0
	if early && was != started {
		m.putOffAt, m.putOffIn = m.userPos(), m.turns
		if m.image.levelsRun {
			m.unseenFrom = m.putOffAt
		}
	}
	switch was {
	case awaiting:
		if g.wait.object != 0 {
			m.use(g.wait.kind, g.wait.object)
		}
		m.traceTurn()
		m.top().PC++
	case concluding:
		m.traceTurn()
		g.granted = true
	case drawing, showing:
		g.granted = true
	}
	m.goOnAlone()
}

// goOnAlone makes the state a sequential one again, if the main goroutine is the last and comes after all that the others did.
func (m *Memory) goOnAlone() {
	if len(m.all) == 1 && m.races.Follows(&m.all[0].order) {
		m.dropGoroutines()
		m.setConcurrent(false)
		m.outliveGoroutines()
	}
}

// turnInTrace stands in a trace where a draw has the size of its float.
const turnInTrace = -1

// traceTurn notes that the running goroutine takes a step which a replay will ask about.
// That is every step but those which only labels need, whether or not it had rivals here.
func (m *Machine) traceTurn() {
	if m.Tracing && len(m.all) > 1 && !m.TraceFull() {
		m.Choices++
		m.SetWords(m.extendTrace(turnInTrace, GoroutineOrder), uint64(m.running().id))
	}
}

// goesRound deals with a state that has come again since an earlier turn, while there are several
// goroutines. It reports whether the program goes on.
func (m *Machine) goesRound(since int64) bool {
	switch {
	case m.putOffIn > since:
		m.image.Require(needsTurnAt + SeedNeed(m.putOffAt))
	case m.turns == since && m.running().status != finishing:
		m.park(spinning)
		m.cycles.Forget()
		return true
	case m.passedIn <= since && m.Sleeps():
		panic(m.image.watchesClock(m.userPos()))
	}
	return false
}

// Sleeps reports whether some goroutine waits for the clock to move.
func (m *Memory) Sleeps() bool {
	for i, g := range m.all {
		if _, ready := m.stepOf(i); g.status == awaiting && !ready && g.wait.kind == awaitTimer && len(m.timers().runningTimers()) > 0 {
			return true
		}
	}
	return false
}

// stuck returns how a program ends in which the goroutines that have not run since some turn never will.
func (m *Machine) stuck(since int64, ifAlone EndKind) Ending {
	if !m.concurrent() {
		return Ending{Kind: ifAlone}
	}
	m.stuckSince = since
	blocked := func(g *goroutine) bool { return g.status == awaiting && g.lastTurn <= since }
	switch main := m.all[0]; {
	case main.status == returned && slices.ContainsFunc(m.all, blocked):
		return Ending{Kind: Leaked}
	case blocked(main):
		return Ending{Kind: Deadlocked}
	}
	return Ending{Kind: NeverReturns}
}

// A Standing is how one goroutine stands in a state, for fairness.
type Standing struct {
	// Origin is its index in the state that was restored, unless it has Moved since.
	Origin  int
	Moved   bool
	Ready   bool
	Blocked bool
}

// Standings appends those of the goroutines, in the order that the last Save or Restore gave them.
func (m *Machine) Standings(list []Standing) []Standing {
	for i, g := range m.all {
		_, ready := m.stepOf(i)
		list = append(list, Standing{Origin: g.id - mainID, Moved: g.lastTurn > 0, Ready: ready, Blocked: g.status == awaiting && !ready})
	}
	return list
}

// ClockMoved reports whether time has passed since the state was restored, while there were several goroutines.
func (m *Machine) ClockMoved() bool { return m.passedIn > 0 }

// RefuseWatchingClock refuses the loop that the machine stands in.
func (m *Machine) RefuseWatchingClock() { panic(m.image.watchesClock(m.userPos())) }

// ShowRival makes Where name a goroutine that can run, if the state is a choice among several.
func (m *Machine) ShowRival() {
	if !m.switching {
		return
	}
	best := 0
	for i := len(m.all) - 1; i > 0; i-- {
		if _, ready := m.stepOf(i); ready && m.threadOf(i).UserDepth() >= 0 {
			best = i
		}
	}
	m.switchTo(best)
}
