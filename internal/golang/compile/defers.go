package compile

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// Deferred calls form a list in memory, where a range-over-func body can add to
// it and where it is saved like anything else. A node is (next, func()).

func (c *compiler) openDefers() {
	list := c.allocate(c.register(pointerType), c.types.Of(pointerType))
	c.out.Defers = &code.Defers{List: list.At, Panic: c.register(anyType).At, Ready: int32(len(c.out.Code))}
}

// deferList copies the pointer to this function's list, which from here on may
// hold calls.
func (c *compiler) deferList(dst code.Operand) {
	if c.out.Defers == nil {
		c.zero(dst.At, code.Word)
		return
	}
	c.out.Defers.Armed = append(c.out.Defers.Armed, int32(len(c.out.Code)))
	c.move(dst.At, c.out.Defers.List, code.Word)
}

func (c *compiler) deferCall(instr *ssa.Defer) {
	call := &instr.Call
	if call.IsInvoke() {
		c.checkNil(c.operand(call.Value).At)
	}
	var captured []ssa.Value
	for _, v := range append([]ssa.Value{call.Value}, call.Args...) {
		if _, builtin := v.(*ssa.Builtin); !builtin && !isConstant(v) && !slices.Contains(captured, v) {
			captured = append(captured, v)
		}
	}
	thunk := c.link.NewFunction(c.fn.Name + "$defer")
	thunk.Wrapper = true
	if err := build(c.link, thunk, func(t *compiler) {
		t.pos = c.pos
		t.unpack(captured)
		t.callCommon(call, t.register(resultType(call.Signature())), false)
		t.returnValue(code.Operand{})
	}); err != nil {
		panic(unsupported("defers a call: " + err.Error()))
	}
	deferred, head, list := c.register(pointerType), c.register(pointerType), c.register(pointerType)
	c.closure(deferred, thunk, captured)
	if instr.DeferStack != nil {
		c.into(list, instr.DeferStack)
	} else {
		c.deferList(list)
	}
	node := c.allocate(c.register(pointerType), c.types.Record(pointerType, pointerType))
	c.load(head, list, 0)
	c.store(node, 0, head)
	c.store(node, code.Word, deferred)
	c.store(list, 0, node)
}

func (c *compiler) runDefers() {
	if c.out.Defers == nil {
		return
	}
	c.argsSize = max(c.argsSize, code.Word)
	next := c.emit(code.Instr{Op: code.CallDeferred, B: c.out.Defers.List})
	c.emit(code.Instr{Op: code.Jump, A: int32(next)})
	c.land(next)
}

// unwinder emits the code to which a panic sends this frame. It runs the
// deferred calls, and passes the panic on unless one of them recovered.
func (c *compiler) unwinder(recovered *ssa.BasicBlock) {
	c.out.Defers.Unwind = int32(len(c.out.Code))
	c.runDefers()
	c.aim(c.emit(code.Instr{Op: code.JumpEqK, B: c.out.Defers.Panic}), recovered)
	c.emit(code.Instr{Op: code.Panic, B: c.out.Defers.Panic, K: code.Repanic})
}

// skipsDefers finds a fault of go/ssa, which drops RunDefers from a function whose
// defer statements all lie in the bodies of range-over-func loops.
func skipsDefers(instr *ssa.Return) bool {
	block, recovered := instr.Block(), instr.Parent().Recover
	return recovered != nil && block != recovered && !slices.ContainsFunc(block.Instrs, is[*ssa.RunDefers])
}

// panicWith gives the panics of a misused iterator the values that gc gives them.
func (c *compiler) panicWith(instr *ssa.Panic) {
	switch block := instr.Block(); {
	case instr.Pos().IsValid():
	case block.Comment == "yield-invalid":
		test := block.Preds[0].Instrs[len(block.Preds[0].Instrs)-1].(*ssa.If).Cond.(*ssa.BinOp)
		c.native("yieldedLate", code.Operand{}, c.operand(test.X))
	case block.Comment == "rangefunc.resume.busy":
		c.native("swallowedPanic", code.Operand{})
	}
	c.emit(code.Instr{Op: code.Panic, B: c.operand(instr.X).At})
}
