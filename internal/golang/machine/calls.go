package machine

import "github.com/odds/odds/internal/golang/code"

// push calls fn, whose arguments are in place.
func (m *Memory) push(fn *code.Function) {
	if fn.Code == nil {
		m.image.compile(fn)
	}
	m.enter(fn, &m.image.Options.Limits)
}

// pop returns result to the caller.
func (m *Machine) pop(result View) {
	m.frames = m.frames[:len(m.frames)-1]
	if len(m.frames) == 0 {
		m.stop, m.evaluator.result = idle, result
		return
	}
	caller := m.top()
	if call := &caller.Fn.Code[caller.PC]; call.C > 0 {
		m.Copy(m.register(call.A, int(call.C)), result.Part(0, int(call.C)))
	}
	caller.PC++
}

func (m *Memory) ClosureFunction(closure Pointer) *code.Function {
	id := le.Uint64(m.Load(closure, code.Word))
	if id >= uint64(len(m.image.functions)) {
		Refuse("the program uses package unsafe to call something that is not a function", "")
	}
	return m.image.functions[id]
}

// callDeferred starts the next call on the list, or jumps if there is none.
func (m *Memory) callDeferred(in *code.Instr, list Pointer) {
	node := m.LoadPointer(list)
	if node == 0 {
		m.top().PC = int(in.A)
		return
	}
	closure := m.LoadPointer(node.Add(code.Word))
	m.push(m.ClosureFunction(closure))
	m.storePointer(list, m.LoadPointer(node))
	m.SetWords(m.register(0, code.Word), uint64(closure))
}

var coroutineRoutines = Routines{
	"machine.Suspend": suspend,
	"machine.Resume":  resume,
}

// A suspended coroutine is a list of its frames, outermost first. Each node is
// (next, site, frame), and each frame an object with the site's live slots.
func (im *Image) suspendedType() *code.Type {
	return im.types.Record(unsafePointer, intType, unsafePointer)
}

// suspend is func(coroutine unsafe.Pointer, stack *unsafe.Pointer). It moves into
// *stack the frames down to the call of iter.oddsEnter for that coroutine, and
// makes that call return.
func suspend(c Call) {
	coroutine, place := c.Pointer(0), c.Pointer(1)
	entry := c.image.Package("iter").Func("oddsEnter")
	c.top().PC++
	var list Pointer
	for calling, entered := false, false; !entered; calling = true {
		top := c.top()
		entered = top.Fn.SSA == entry && PointerIn(c.stack[top.base:]) == coroutine
		site := c.image.site(top, calling)
		saved, _ := c.Allocate(c.image.types.Frame(site), 1)
		c.Copy(c.Writable(saved, top.Fn.FrameSize), c.stackView(top.base, top.Fn.FrameSize))
		node, _ := c.Allocate(c.image.suspendedType(), 1)
		c.SetWords(c.Writable(node, 3*code.Word), uint64(list), uint64(site.ID), uint64(saved))
		list, c.frames = node, c.frames[:len(c.frames)-1]
	}
	c.storePointer(place, list)
}

// resume is func(stack *unsafe.Pointer). It puts the frames of *stack in place
// of its caller's.
func resume(c Call) {
	place := c.Pointer(0)
	c.frames = c.frames[:len(c.frames)-1]
	for node := c.LoadPointer(place); node != 0; node = c.LoadPointer(node) {
		fields := c.Load(node, 3*code.Word)
		site := c.image.sites[intIn(fields, 1)]
		c.push(site.Function)
		c.top().PC = site.PC
		size := site.Function.FrameSize
		c.Copy(c.register(0, size), c.Read(Pointer(intIn(fields, 2)), size))
	}
	c.storePointer(place, 0)
	c.m.redirected = true
}
