package machine

import (
	"slices"
	"strings"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine/race"
	"github.com/odds/odds/internal/golang/machine/schedule"
	"github.com/odds/odds/internal/target"
)

// While there are several goroutines, every load and store takes the slow path. There
// step sets checking for the instructions that are marked as Shared.
type racing struct {
	races    race.Detector
	checking bool
	// notesAlone says that the main goroutine is alone again, and its accesses are checked still; see atomicUses.
	notesAlone bool
	sampled    func() bool // see Machine.sampling
	reach      reach
}

// uncheckedModels are the packages whose models stand for code that synchronises by itself.
var uncheckedModels = []string{
	Intrinsics, "sync", "sync/atomic", "internal/sync", "internal/poll", "context",
	"fmt", "iter", "math/rand", "math/rand/v2", "os", "runtime", "syscall", "testing", "time", "unique", "weak",
}

// readsResults are the routines that print what the call has returned, which another goroutine may have written.
var readsResults = []string{"machine.returnPlain", "machine.returnAs", "machine.plainText"}

// markUnshared leaves the accesses of a model out of the search for races.
func (im *Image) markUnshared(fn *code.Function) {
	pkg := code.PackageOf(fn.SSA)
	if pkg == nil || !im.Source.Modelled(fn.SSA.Pos()) || !slices.Contains(uncheckedModels, pkg.Path()) || strings.HasPrefix(fn.Name, Intrinsics+".Swapper") {
		return
	}
	for pc := range fn.Code {
		in := &fn.Code[pc]
		in.Shared = in.Op == code.CallNative && slices.Contains(readsResults, fn.Natives[in.K].Name)
	}
}

// access is told of each read or write while checking is set.
func (m *Memory) access(p Pointer, size int, write bool) {
	switch {
	case m.watching:
		m.noteWatchedRead(p.ID())
		return
	case write:
		m.noteWatchedWrite(p.ID())
	}
	if id := p.ID(); m.log.hidden || p.Static() && m.image.static(id).cannotRace() || m.isFresh(id) {
		return
	}
	access := race.Access{At: race.Address(p), Size: size, Write: write}
	m.noteUsage(access)
	if !m.concurrent() || p.Static() && !m.isWritten(p.ID(), write) {
		return
	}
	access.Pos = m.userPos()
	m.checkAccess(access)
	if write { // it may be to a lock or a group, whose operations are no accesses
		m.checkOvertaking(schedule.Writes, p, size)
	} else {
		m.checkOvertaking(schedule.Reads, p, size)
	}
	if m.rehearsal != nil {
		m.log.accesses = append(m.log.accesses, access)
	} else {
		m.races.Record(&m.running().order, access)
	}
}

func (s *static) cannotRace() bool { return s.readOnly || s.unchecked }

// isWritten reports whether some run writes to a static object. Most never change, and states need not
// remember who has read those. The search starts again once one is found to be both read and written.
func (m *Memory) isWritten(id uint32, writes bool) bool {
	s := m.image.static(id)
	switch {
	case !m.reduces() || m.image.Meets(s.readsNeed()):
		return true
	case writes || s.written || !m.isShared(id):
		m.image.Require(s.readsNeed())
	}
	m.image.note(&s.readUnrecorded)
	return false
}

// noteWritten is told of the first write to a static object. What initialisers write stays in the image.
func (im *Image) noteWritten(s *static, byInitialiser bool) {
	if s.readUnrecorded {
		im.Require(s.readsNeed())
	}
	if !byInitialiser {
		im.note(&s.written)
	}
}

// readsNeed names a static object in a way that outlasts its image. Those that are no variables share two names.
func (s *static) readsNeed() SeedNeed {
	switch {
	case s.global != nil:
		return needsReadsOf + 2 + SeedNeed(s.global.Pos())
	case s.library:
		return needsReadsOf + 1
	}
	return needsReadsOf
}

func (m *Memory) checkAccess(access race.Access) {
	if m.OnAccess != nil {
		m.OnAccess(access)
	}
	earlier, races := m.races.Check(&m.running().order, access)
	if !races || m.image.Options.IgnoresRaces {
		return
	}
	if m.reduces() {
		m.image.note(&m.image.raced)
		m.image.checkAdds()
	}
	if cause, ok := m.image.otherOrderAccesses[earlier.Pos]; ok {
		m.image.Require(cause.need())
	}
	describe := func(a race.Access) target.Access {
		return target.Access{Where: m.image.Source.Where(a.Pos), Write: a.Write}
	}
	if earlier.Pos > access.Pos || earlier.Pos == access.Pos && access.Write {
		earlier, access = access, earlier
	}
	found := &target.Race{Accesses: [2]target.Access{describe(earlier), describe(access)}}
	panic(&Refusal{Cause: found.Error(), race: found})
}

// NoteWrite counts some bytes as written, whether or not they change.
func (m *Memory) NoteWrite(p Pointer, size int) {
	if m.checking && p != 0 {
		m.access(p, size, true)
	}
}

// ordering returns what the running goroutine is ordered after, or nil if no order counts now.
func (m *Memory) ordering() *race.Goroutine {
	if !m.concurrent() || m.evaluation != nil {
		return nil
	}
	m.irrevocable()
	return &m.running().order
}

func (m *Memory) releaseOrder(carrier race.Carrier) {
	if g := m.ordering(); g != nil {
		m.races.Release(g, carrier)
		m.forgetFresh()
	}
}

func (m *Memory) acquireOrder(carrier race.Carrier) {
	if g := m.ordering(); g != nil {
		m.races.Acquire(g, carrier)
		m.goOnAlone()
	}
}

func (c Call) carrier() race.Carrier { return race.Carrier{At: race.Address(c.Pointer(0))} }

var raceRoutines = Routines{
	"machine.Acquire": func(c Call) { c.acquireOrder(c.carrier()) },
	"machine.Publish": func(c Call) { c.releaseOrder(c.carrier()) },
	"machine.Atomic":  noteAtomic,
	"machine.NoteBytes": func(c Call) {
		if p := c.Slice(0); c.ordering() != nil && p.Len > 0 {
			c.access(p.Start, p.Len, c.Bool(1))
		}
	},
	"machine.NoteWrite": func(c Call) {
		if c.ordering() != nil {
			c.access(c.Pointer(0), 1, true)
		}
	},
}

func (gs *goroutines) allOrderings() []*race.Goroutine {
	gs.orderings = gs.orderings[:0]
	for _, g := range gs.all {
		gs.orderings = append(gs.orderings, &g.order)
	}
	return gs.orderings
}

// A markedHeap is the heap after a walk, whose objects keep their numbers.
type markedHeap struct{ *reach }

func (h markedHeap) Name(object uint32) (name, dropped uint32, live bool) {
	return object, 0, object&1 == 1 || h.m.objects[object].mark == h.m.epoch
}

// pruneAccesses forgets those that can no longer race, or whose objects the last walk of the heap did not meet.
func (m *Memory) pruneAccesses() {
	m.reach.forget()
	m.scratch = m.races.Append(m.scratch[:0], m.allOrderings(), markedHeap{&m.reach})
	m.races.Read(m.scratch, m.orderings, func(name uint32) uint32 { return name })
}
