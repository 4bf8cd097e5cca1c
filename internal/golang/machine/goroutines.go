package machine

import (
	"go/token"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine/arith"
	"github.com/odds/odds/internal/golang/machine/race"
	"github.com/odds/odds/internal/golang/machine/schedule"
)

// A goroutine is a thread, and where it stands with the scheduler.
type goroutine struct {
	thread // stale while it is the current one, whose thread Memory has
	order  race.Goroutine
	status status
	wait   wait // a copy of its registers, while it is awaiting
	// granted says that it has been given the turn for the routine that it stands at; see Machine.hasTurn.
	granted bool

	// These two are no part of a state of the chain.
	id       int   // the least that was free when it started, or clockID
	lastTurn int64 // when it last ran, or 0 if not since the state was restored
}

// The numbers of goroutines.
const (
	clockID = 0 // moves the clock while all others are blocked
	mainID  = 1
)

// A status says why a goroutine is not running.
type status uint8

const (
	active     status = iota // it has the turn
	started                  // it has yet to run
	awaiting                 // it stands at machine.Await, whose arguments say what for
	drawing                  // it stands at a draw or a choice
	concluding               // it stands at a routine that ends the program
	showing                  // it stands at a routine that makes a label happen, or pays
	paused                   // its next statement may change a level
	finishing                // active, and the call has returned, so its results are being printed
	spinning                 // it loops for ever and shares nothing
	returned                 // it is the main one, and waits to see whether the others leak
)

// goroutines are those of one state. There are none while the main one is alone, and nothing is left to race with.
type goroutines struct {
	Hooks
	all     []*goroutine // the main one first
	current int
	spare   []*goroutine
	sorted  []*goroutine // scratch
	// switching says that no goroutine has the turn.
	switching bool
	// unseenFrom is where the running goroutine last went on without the others being offered a turn.
	// It is kept only if there are levels.
	unseenFrom token.Pos

	// speculating says that the step in progress was taken at once, and may yet be overtaken. It is
	// no part of a state, so a model must say what it uses before it can branch.
	speculating bool
	earlyTurns  int // since the state was restored
	slice       int // how many more steps the running goroutine may take unasked

	turns      int64
	putOffAt   token.Pos // where a step was last taken at once, though another goroutine could run
	putOffIn   int64     // the turn
	stuckSince int64     // the turn after which those have not run that are blocked for ever
	passedIn   int64     // the last turn in which the clock moved
	steps      schedule.State
	ids        []int
	taken      []bool
	orderings  []*race.Goroutine
}

func (gs *goroutines) concurrent() bool    { return len(gs.all) > 0 }
func (gs *goroutines) running() *goroutine { return gs.all[gs.current] }

// threadOf returns the thread of the goroutine with that index.
func (m *Memory) threadOf(index int) *thread {
	if index == m.current {
		return &m.thread
	}
	return &m.all[index].thread
}

// mainThread returns the thread that runs the initialisers and the call.
func (m *Memory) mainThread() *thread { return m.threadOf(0) }

// threads yields every thread.
func (m *Memory) threads(yield func(*thread) bool) {
	for i := range max(1, len(m.all)) {
		if !yield(m.threadOf(i)) {
			return
		}
	}
}

// OtherGoroutines makes each goroutine but the running one current in turn, and yields whether it can run.
func (m *Memory) OtherGoroutines(yield func(ready bool) bool) {
	running := m.current
	defer m.switchTo(running)
	for i := range m.all {
		if i == running {
			continue
		}
		_, ready := m.stepOf(i)
		m.switchTo(i)
		if !yield(ready) {
			return
		}
	}
}

// switchTo makes a goroutine the current one.
func (m *Memory) switchTo(index int) {
	if index != m.current {
		m.running().thread = m.thread
		m.current, m.thread = index, m.all[index].thread
	}
}

// addGoroutine adds one that has no frames. The first stands for the main thread.
func (m *Memory) addGoroutine() *goroutine {
	var g *goroutine
	if last := len(m.spare) - 1; last >= 0 {
		g, m.spare = m.spare[last], m.spare[:last]
	} else {
		g = new(goroutine)
	}
	switch {
	case !m.concurrent():
		m.readable, m.unguarded, m.moved = nil, nil, true
	case g.stack == nil:
		g.thread = thread{stack: make([]byte, 1<<9), frames: make([]Frame, 0, min(8, m.image.Options.Limits.Depth))}
	}
	g.order.Reset()
	g.status, g.granted, g.id, g.lastTurn = active, false, len(m.all)+mainID, 0
	m.all = append(m.all, g)
	return g
}

// dropGoroutine removes one that is neither current nor the main one.
func (m *Memory) dropGoroutine(index int) {
	g := m.all[index]
	g.frames, g.leftCalls, g.panickedAt = g.frames[:0], nil, ""
	g.clearTags()
	m.all, m.spare = slices.Delete(m.all, index, index+1), append(m.spare, g)
	if index < m.current {
		m.current--
	}
}

// dropGoroutines leaves the main thread alone.
func (m *Memory) dropGoroutines() {
	m.switchTo(0)
	for len(m.all) > 1 {
		m.dropGoroutine(len(m.all) - 1)
	}
	m.all[0].thread = thread{}
	m.all, m.spare = m.all[:0], append(m.spare, m.all[0])
	m.switching, m.unseenFrom = false, token.NoPos
	m.races.Reset()
	m.openHeap()
}

// setConcurrent tells the models whether they must mind other goroutines.
func (m *Memory) setConcurrent(concurrent bool) {
	im := m.image
	if im.concurrentFlag == 0 {
		im.Grow()
		im.concurrentFlag = im.runtimeVariable("Concurrent")
		if im.Options.EveryOrder {
			im.unreducedFlag = im.runtimeVariable("unreduced")
		}
	}
	m.overwrite(im.concurrentFlag, 1)[0] = byte(arith.Truth(concurrent))
	if concurrent && im.Options.EveryOrder {
		m.overwrite(im.unreducedFlag, 1)[0] = 1
	}
}

// start adds a goroutine that calls fn, with an argument if that is not nil.
func (m *Memory) start(fn *code.Function, argument Pointer) *goroutine {
	if fn.Code == nil {
		m.image.compile(fn)
	}
	parent, g := m.current, m.addGoroutine()
	m.switchTo(len(m.all) - 1)
	m.push(fn)
	if argument != 0 {
		m.SetWords(m.register(0, code.Word), uint64(argument))
	}
	m.switchTo(parent)
	g.status, g.lastTurn = started, max(m.turns, 1)
	return g
}

// keepOrderOfIDs moves the last goroutine before those with greater numbers, so that a sampled run has little to sort.
func (m *Memory) keepOrderOfIDs() {
	if !m.sampled() {
		return
	}
	running := m.running()
	last := len(m.all) - 1
	added := m.all[last]
	for ; m.all[last-1].id > added.id; last-- {
		m.all[last] = m.all[last-1]
	}
	m.all[last] = added
	m.current = slices.Index(m.all, running)
}

func (gs *goroutines) indexOf(id int) int {
	if i := id - mainID; i >= 0 && i < len(gs.all) && gs.all[i].id == id { // as it is until one has ended
		return i
	}
	return slices.IndexFunc(gs.all, func(g *goroutine) bool { return g.id == id })
}

func (gs *goroutines) freeID() int {
	taken := append(gs.taken[:0], make([]bool, len(gs.all)+mainID+1)...)
	gs.taken = taken
	for _, g := range gs.all {
		if g.id < len(taken) {
			taken[g.id] = true
		}
	}
	return mainID + slices.Index(taken[mainID:], false)
}

// mostGoroutines bounds those of one state, since each step looks at them all.
const mostGoroutines = 1 << 14

// spawn is func(f func()).
func spawn(c Call) {
	c.irrevocable()
	f := c.Pointer(0)
	switch {
	case c.writesImage || c.evaluation != nil:
		Refuse("it starts a goroutine", AdviseStub)
	case c.m.HoldsDraws && c.m.Sampler == nil:
		panic(heldDraw{})
	case len(c.all) >= mostGoroutines:
		refuseAtLimit("the program has more than 16384 goroutines at once", "")
	}
	c.image.note(&c.image.startedGoroutine)
	c.m.checkLag()
	run := c.image.Function(c.image.Runtime("run"))
	if !c.concurrent() {
		c.m.noteFirstGoroutine()
		c.setConcurrent(true)
		c.addGoroutine()
	}
	c.turns++
	c.running().lastTurn = c.turns
	id := c.freeID()
	child := c.start(run, f)
	child.id = id
	c.keepOrderOfIDs()
	if c.OnSpawn != nil {
		c.OnSpawn(id)
	}
	c.running().order.Start(&child.order)
	c.forgetFresh()
}

// exit ends the running goroutine, which is not the main one.
func exit(c Call) {
	c.irrevocable()
	m := c.m
	index := m.current
	m.switchTo(0)
	m.dropGoroutine(index)
	m.switching, m.stop = true, yielded
}

// nextDeferred is func() func(). It takes the next deferred call from the frames under runtime.Goexit.
func nextDeferred(c Call) {
	for _, f := range slices.Backward(c.frames[:len(c.frames)-1]) {
		if f.runsTest() {
			break
		}
		defers := f.Fn.Defers
		if defers == nil || f.PC < int(defers.Ready) || f.Fn.Name == Intrinsics+".Goexit" {
			continue
		}
		list := PointerIn(c.stack[f.base+int(defers.List):])
		if node := c.LoadPointer(list); node != 0 {
			c.storePointer(list, c.LoadPointer(node))
			c.GivePointer(c.LoadPointer(node.Add(code.Word)))
			return
		}
	}
	c.Give(0)
}

var goroutineRoutines = Routines{
	"machine.spawn":        spawn,
	"machine.exit":         exit,
	"machine.nextDeferred": nextDeferred,
	"machine.Await":        await,
	"machine.turn":         await,
	"machine.isMain":       func(c Call) { c.GiveBool(c.current == 0) },
	"machine.goroutines":   func(c Call) { c.GiveInt(max(1, len(c.all))) },
	"machine.observe":      func(c Call) { c.happen(nil) },
	// Choose is func(n, subject int) int.
	"machine.Choose": func(c Call) {
		if part, ok := c.Choice(c.Int(0), Subject(c.Int(1))); ok {
			c.GiveInt(part)
		}
	},
	drawCase: func(c Call) { c.draw(c.Word(0), false) },
}

// drawCase is the draw of a select. It is part of that operation, so no other goroutine may come between.
const drawCase = "machine.drawCase"
