package machine

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// A timerList says where package odds/machine keeps the timers that are running.
type timerList struct {
	head           *ssa.Global
	function, next int // offsets in a timer
}

func (im *Image) timerList() *timerList {
	if im.timers == nil {
		im.grow()
		pkg := im.pkg(intrinsics)
		timer := pkg.Type("Timer").Type()
		offset := func(field string) int {
			_, path, _ := types.LookupFieldOrMethod(timer, false, pkg.Pkg, field)
			return im.types.Of(timer).Fields[path[0]].Offset
		}
		im.timers = &timerList{pkg.Var("timers"), offset("Func"), offset("next")}
	}
	return im.timers
}

// runningTimers lists the timers that have still to fire, in the order started.
func (m *Machine) runningTimers() (timers []pointer) {
	if !m.image.startedTimer {
		return nil
	}
	list := m.image.timerList()
	for t := m.pointerAt(pointer(m.image.Global(list.head))); t != 0; t = m.pointerAt(t.add(list.next)) {
		timers = append(timers, t)
	}
	return timers
}

func (m *Machine) pointerAt(p pointer) pointer { return pointerIn(m.read(p, code.Word).bytes) }

func (m *Machine) callsFunction(timer pointer) bool {
	return m.pointerAt(timer.add(m.image.timerList().function)) != 0
}

// mayBeAbandoned reports whether a timer matters only while the program can reach it.
func (m *Machine) mayBeAbandoned(timer pointer) bool {
	return !timer.static() && !m.callsFunction(timer)
}

// dropAbandonedTimers stops the timers that only their list refers to. Otherwise
// each time.After that lost its select would tell states apart until it fired.
func (m *Machine) dropAbandonedTimers() {
	timers := m.runningTimers()
	if !slices.ContainsFunc(timers, m.mayBeAbandoned) {
		return
	}
	list := m.image.timerList()
	link := pointer(m.image.Global(list.head))
	set := func(at, to pointer) { m.setWords(m.writable(at, code.Word), uint64(to)) }
	set(link, 0)
	for _, t := range timers {
		set(t.add(list.next), 0)
	}
	live := m.markLive(slices.DeleteFunc(slices.Clone(timers), m.mayBeAbandoned)...)
	for _, t := range timers {
		if t.static() || m.objects[t.id()].mark == live {
			set(link, t)
			link = t.add(list.next)
		}
	}
}

func (m *Machine) awaitsFunction() bool {
	return slices.ContainsFunc(m.runningTimers(), m.callsFunction)
}

func init() {
	define(map[string]routine{
		"machine.noteTimer": func(c call) { c.image.note(&c.image.startedTimer) },
	})
}
