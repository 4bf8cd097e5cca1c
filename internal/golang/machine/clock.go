package machine

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
)

// A clockWatch is how a run has used the clock. Virtual time stands still until the
// program sleeps, so a loop that waits for it to move would get another answer than a real one.
type clockWatch struct {
	// These two are since the last state or draw.
	lastRead token.Pos
	compared bool // some times have been

	readInRound token.Pos // of the search for a cycle
	stillReads  int64     // readings since the clock last moved
}

func (w *clockWatch) forget() { w.lastRead, w.compared = token.NoPos, false }

// noteClockRead refuses to read the clock too often, between two states, while it stands still.
func noteClockRead(c Call) {
	if c.writesImage {
		return
	}
	c.m.noteTime(false)
	c.image.note(&c.image.readClock)
	c.m.clock.lastRead = c.userPos()
	c.m.clock.readInRound = c.m.clock.lastRead
	c.m.clock.stillReads++
	if c.m.clock.stillReads > max(1<<20, c.image.Options.Limits.Steps>>10) {
		refusal := c.image.watchesClock(c.m.clock.lastRead)
		refusal.Advice, refusal.Costly = refusal.Advice+" or, if it does end, raise the limit with --max-steps", true
		panic(refusal)
	}
}

// noteDifference notices times that are compared as numbers.
func (w *clockWatch) noteDifference(s *lazy.Space, x, y lazy.Value) {
	if w.lastRead.IsValid() && s.DependsOn(x, StartSeconds) && !s.DependsOn(arith.Must(s.Sub(x, y)), StartSeconds) {
		w.compared = true
	}
}

// refuseEqualReadings refuses to call two readings of the clock equal, as a real clock moves between them.
func refuseEqualReadings(s *lazy.Space, x, y lazy.Value) {
	if s.DependsOn(x, StartSeconds) && s.DiffersByMarks(x, y) {
		Refuse("two readings of the clock in nanoseconds may or may not be equal", "sleep between them")
	}
}

// watchesClock reports whether the run has looked at the clock. To go on alone while a
// timer has a function to call is to do so, as a loop does that polls a context.
func (m *Machine) watchesClock() bool {
	return m.clock.compared && m.clock.lastRead.IsValid() || m.concurrent() && !m.switching && m.timers().onlyFunctionsWait()
}

// countLook counts a look at the clock in the state, and refuses one too many.
func (m *Machine) countLook() {
	where := m.clock.lastRead
	if !where.IsValid() {
		where = m.userPos()
	}
	m.clock.forget()
	looks := m.Writable(m.image.runtimeVariable("stillLooks"), code.Word)
	count := intIn(looks.Bytes, 0) + 1
	if int64(count) > max(1000, m.image.Options.Limits.Steps/1_000_000) {
		refusal := m.image.watchesClock(where)
		refusal.Advice, refusal.Fatal = refusal.Advice+" or, if it ends long before its deadline, raise the limit with --max-steps", true
		panic(refusal)
	}
	m.SetWords(looks, uint64(count))
}

// watchesClock returns the refusal of a loop that reads the clock at pos.
func (im *Image) watchesClock(pos token.Pos) *Refusal {
	return &Refusal{
		Where:  im.Source.Where(pos),
		Cause:  "a loop watches the clock, but time is virtual and moves only when the program sleeps or waits",
		Advice: "call time.Sleep in the loop",
	}
}

var clockRoutines = Routines{
	"machine.noteClockRead":  noteClockRead,
	"machine.noteTimer":      func(c Call) { c.image.note(&c.image.startedTimer) },
	"machine.NoteComparison": func(c Call) { c.m.clock.compared = true },
	"machine.noteTimePassed": func(c Call) { c.m.clock, c.passedIn = clockWatch{readInRound: c.m.clock.readInRound}, max(c.turns, 1) },
	"machine.tick":           func(c Call) { c.GiveBool(c.image.Options.Ticks) },
	"machine.lag":            func(c Call) { c.GiveInt(int(c.image.Options.Lag)) },

	"machine.dropAbandonedTimers": func(c Call) {
		if c.evaluation == nil && !c.writesImage {
			c.liftGuards()
			c.timers().dropAbandonedTimers()
			c.guardTwins()
		}
	},
}

// A timerList says where package odds/machine keeps the timers that are running.
type timerList struct {
	head           *ssa.Global
	function, next int // offsets in a timer
}

func (im *Image) timerList() *timerList {
	if im.timers == nil {
		im.Grow()
		pkg := im.Package(Intrinsics)
		timer := im.types.Of(pkg.Type("Timer").Type())
		im.timers = &timerList{pkg.Var("timers"), timer.Fields[timer.FieldIndex("Func")].Offset, timer.Fields[timer.FieldIndex("next")].Offset}
	}
	return im.timers
}

// timers reads the list of running timers in one state.
type timers struct{ *Memory }

func (m *Memory) timers() timers { return timers{m} }

// runningTimers lists the timers that have still to fire.
func (m timers) runningTimers() (running []Pointer) {
	if !m.image.startedTimer {
		return nil
	}
	list := m.image.timerList()
	for t := m.pointerAt(Pointer(m.image.Global(list.head))); t != 0; t = m.pointerAt(t.Add(list.next)) {
		running = append(running, t)
	}
	return running
}

func (m timers) pointerAt(p Pointer) Pointer { return PointerIn(m.Read(p, code.Word).Bytes) }

func (m timers) callsFunction(timer Pointer) bool {
	return m.pointerAt(timer.Add(m.image.timerList().function)) != 0
}

// mayBeAbandoned reports whether a timer matters only while the program can reach it.
func (m timers) mayBeAbandoned(timer Pointer) bool {
	return !timer.Static() && !m.callsFunction(timer)
}

// dropAbandonedTimers stops the timers that only their list refers to. Otherwise
// each time.After that lost its select would tell states apart until it fired.
func (m timers) dropAbandonedTimers() {
	running := m.runningTimers()
	if !slices.ContainsFunc(running, m.mayBeAbandoned) {
		return
	}
	list := m.image.timerList()
	link := Pointer(m.image.Global(list.head))
	set := func(at, to Pointer) { m.SetWords(m.Writable(at, code.Word), uint64(to)) }
	set(link, 0)
	for _, t := range running {
		set(t.Add(list.next), 0)
	}
	live := m.markLive(slices.DeleteFunc(slices.Clone(running), m.mayBeAbandoned)...)
	for _, t := range running {
		if t.Static() || m.objects[t.ID()].mark == live {
			set(link, t)
			link = t.Add(list.next)
		}
	}
}

// onlyFunctionsWait reports whether every goroutine but the main one waits to call a timer's function.
func (m timers) onlyFunctionsWait() bool {
	return m.image.startedTimer && len(m.all) > 1 && len(m.all) == 1+len(slices.DeleteFunc(m.runningTimers(), func(timer Pointer) bool { return !m.callsFunction(timer) }))
}

func (m timers) anyMayBeAbandoned() bool {
	return slices.ContainsFunc(m.runningTimers(), m.mayBeAbandoned)
}
