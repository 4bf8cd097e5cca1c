package machine

import (
	"fmt"

	"github.com/odds/odds/internal/golang/code"
)

// push calls fn, whose arguments are in place.
func (m *Machine) push(fn *code.Function) {
	if fn.Code == nil {
		m.compile(fn)
	}
	base := m.nextBase()
	if len(m.frames) == cap(m.frames) {
		m.growFrames()
	}
	if base+fn.Room >= len(m.stack) {
		m.growStack(base + fn.Room + 1)
	}
	m.frames = append(m.frames, frame{fn: fn, base: base})
}

func (m *Machine) nextBase() int {
	switch {
	case len(m.frames) > 0:
		return m.top().base + m.top().fn.FrameSize
	case m.evaluation != nil:
		return m.evaluation.floor
	}
	return 0
}

func (m *Machine) growFrames() {
	limit := m.image.options.Limits.Depth
	if len(m.frames) >= limit {
		m.refuseAtLimit(fmt.Sprintf("calls nest more than %d deep", limit), "if the recursion does end, raise the limit with --max-depth")
	}
	m.frames = append(make([]frame, 0, min(2*len(m.frames), limit)), m.frames...)
}

func (m *Machine) growStack(needed int) {
	if limit := min(m.image.options.Limits.Allocation, 1<<31); int64(needed) > max(limit, int64(len(m.stack))) {
		m.refuseAtLimit(fmt.Sprintf("the stack of %d calls takes more than %d bytes", len(m.frames), limit),
			"if the recursion does end, raise the limit with --max-alloc")
	}
	grown := make([]byte, max(needed, len(m.stack)+min(len(m.stack), 1<<28)))
	copy(grown, m.stack)
	m.stack = grown
}

// pop returns result to the caller.
func (m *Machine) pop(result view) {
	m.frames = m.frames[:len(m.frames)-1]
	if len(m.frames) == 0 {
		m.stop, m.spareEvaluation.result = idle, result
		return
	}
	caller := m.top()
	if call := &caller.fn.Code[caller.pc]; call.C > 0 {
		m.copy(m.register(call.A, int(call.C)), result.part(0, int(call.C)))
	}
	caller.pc++
}

func (m *Machine) closureFunction(closure pointer) *code.Function {
	id := le.Uint64(m.load(closure, code.Word))
	if id >= uint64(len(m.image.functions)) {
		m.refuse("the program uses package unsafe to call something that is not a function", "")
	}
	return m.image.functions[id]
}

// callDeferred starts the next call on the list, or jumps if there is none.
func (m *Machine) callDeferred(in *code.Instr, list pointer) {
	node := m.loadPointer(list)
	if node == 0 {
		m.top().pc = int(in.A)
		return
	}
	closure := m.loadPointer(node.add(code.Word))
	m.push(m.closureFunction(closure))
	m.storePointer(list, m.loadPointer(node))
	m.setWords(m.register(0, code.Word), uint64(closure))
}

// setWords fills the start of dst with concrete words.
func (m *Machine) setWords(dst view, words ...uint64) {
	for i, word := range words {
		le.PutUint64(dst.bytes[i*code.Word:], word)
	}
	m.untag(dst.part(0, len(words)*code.Word))
}

func init() {
	define(map[string]routine{
		"machine.Suspend": suspend,
		"machine.Resume":  resume,
	})
}

// A suspended coroutine is a list of its frames, outermost first. Each node is
// (next, site, frame), and each frame an object with the site's live slots.
func (m *Machine) suspendedType() *code.Type {
	return m.image.types.Record(unsafePointer, intType, unsafePointer)
}

// suspend is func(coroutine unsafe.Pointer, stack *unsafe.Pointer). It moves into
// *stack the frames down to the call of iter.oddsEnter for that coroutine, and
// makes that call return.
func suspend(c call) {
	coroutine, place := c.pointer(0), c.pointer(1)
	entry := c.image.pkg("iter").Func("oddsEnter")
	c.top().pc++
	var list pointer
	for calling, entered := false, false; !entered; calling = true {
		top := c.top()
		entered = top.fn.SSA == entry && pointerIn(c.stack[top.base:]) == coroutine
		site := c.image.site(top, calling)
		saved, _ := c.allocate(c.image.types.Frame(site), 1)
		c.copy(c.writable(saved, top.fn.FrameSize), c.stackView(top.base, top.fn.FrameSize))
		node, _ := c.allocate(c.suspendedType(), 1)
		c.setWords(c.writable(node, 3*code.Word), uint64(list), uint64(site.ID), uint64(saved))
		list, c.frames = node, c.frames[:len(c.frames)-1]
	}
	c.storePointer(place, list)
}

// resume is func(stack *unsafe.Pointer). It puts the frames of *stack in place
// of its caller's.
func resume(c call) {
	place := c.pointer(0)
	c.frames = c.frames[:len(c.frames)-1]
	for node := c.loadPointer(place); node != 0; node = c.loadPointer(node) {
		fields := c.load(node, 3*code.Word)
		site := c.image.sites[intIn(fields, 1)]
		c.push(site.Function)
		c.top().pc = site.PC
		size := site.Function.FrameSize
		c.copy(c.register(0, size), c.read(pointer(intIn(fields, 2)), size))
	}
	c.storePointer(place, 0)
	c.redirected = true
}
