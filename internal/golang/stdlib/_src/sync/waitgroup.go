package sync

import (
	"unsafe"

	"odds/machine"
)

// oddsGroup lies over a WaitGroup.
type oddsGroup struct {
	count   int32
	waiters int32 // that have called Wait, and may or may not have blocked yet
	phase   int32
	bubble  int32 // of synctest, while the count is not zero
}

// The phases. A waiter can go on unless the group is busy.
const (
	oddsIdle      = 0
	oddsBusy      = 1
	oddsReleased  = -1 // the count has come down to zero, and a waiter has yet to return
	oddsOvertaken = -2 // and it has gone up again
)

func (wg *WaitGroup) oddsState() *oddsGroup { return (*oddsGroup)(unsafe.Pointer(wg)) }

func (wg *WaitGroup) Add(delta int) {
	g := wg.oddsState()
	switch {
	case !machine.Concurrent:
	case delta < 0:
		machine.Await(machine.Releasing, unsafe.Pointer(g), nil)
		machine.Publish(unsafe.Pointer(g))
	default: // never on speculation, since a Done that came first might panic
		machine.Await(machine.Shared, unsafe.Pointer(g), nil)
	}
	switch count := g.count; {
	case count == 0:
		if g.waiters > 0 {
			machine.NoteHazard()
		}
	case g.bubble != machine.Bubble:
		fatal("sync: WaitGroup.Add called from inside and outside synctest bubble")
	case g.phase == oddsBusy && count+int32(delta) > 0:
		g.count = count + int32(delta)
		return
	}
	g.count, g.bubble = g.count+int32(delta), machine.Bubble
	if g.count == 0 {
		g.bubble = 0
	}
	switch {
	case g.count < 0:
		machine.NoteHazard()
		panic("sync: negative WaitGroup counter")
	case g.phase == oddsOvertaken:
	case g.count > 0 && g.phase == oddsReleased:
		g.oddsReuse()
	case g.count > 0:
		g.phase = oddsBusy
	case g.phase == oddsBusy && g.waiters > 0:
		g.phase = oddsReleased
	case g.phase == oddsBusy:
		g.phase = oddsIdle
	}
}

// oddsReuse is for an Add that comes too early. All is well if the waiters had not blocked.
func (g *oddsGroup) oddsReuse() {
	switch machine.Choose(3, machine.GoroutineOrder) {
	case 0:
		g.phase = oddsBusy
	case 1:
		g.phase = oddsOvertaken
	default:
		panic("sync: WaitGroup misuse: Add called concurrently with Wait")
	}
}

func (wg *WaitGroup) Wait() {
	g := wg.oddsState()
	if !machine.Concurrent && g.count == 0 {
		return
	}
	g.waiters++
	machine.Await(machine.Reads, unsafe.Pointer(g), &g.phase)
	machine.Acquire(unsafe.Pointer(g))
	g.waiters--
	switch {
	case g.waiters > 0:
	case g.count > 0:
		g.phase = oddsBusy
	default:
		g.phase = oddsIdle
	}
	if g.count > 0 {
		panic("sync: WaitGroup is reused before previous Wait has returned")
	}
}
