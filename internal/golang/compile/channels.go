package compile

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// The modelled runtime knows nothing of element types: it passes pointers to
// copies of the elements, and nil for the zero value. It is told whether a
// received value is wanted, since to want a timer's is to read the clock.

func (c *compiler) makeChannel(v *ssa.MakeChan) {
	dst := c.home(v)
	made := c.callRuntime("MakeChan", c.operand(v.Size), c.number(intType, dst.Type.Elem().Size))
	c.move(dst.At, made.At, code.Word)
}

func (c *compiler) send(instr *ssa.Send) {
	c.callRuntime("Send", c.operand(instr.Chan), c.cell(c.operand(instr.X)))
}

func (c *compiler) receive(v *ssa.UnOp) {
	dst, got := c.home(v), c.callRuntime("Receive", c.operand(v.X), c.flag(c.usesPart(v, 0)))
	if v.CommaOk {
		c.move(member(dst, 1).At, member(got, 1).At, code.Word)
		dst = member(dst, 0)
	}
	c.loadOrZero(dst, member(got, 0))
}

func (c *compiler) loadOrZero(dst, pointer code.Operand) {
	c.zero(dst.At, dst.Type.RegisterSize())
	absent := c.emit(code.Instr{Op: code.JumpEqK, B: pointer.At})
	c.load(dst, pointer, 0)
	c.land(absent)
}

// selectCases fills the tuple (index, ok, a value for each receiving case).
func (c *compiler) selectCases(v *ssa.Select) {
	cases := c.number(pointerType, 0)
	part := 2
	for i, state := range v.States {
		sent, wanted := c.number(pointerType, 0), false
		if state.Dir == types.SendOnly {
			sent = c.cell(c.operand(state.Send))
		} else {
			wanted = c.usesPart(v, part)
			part++
		}
		cases = c.callRuntime("AddCase", cases, c.number(intType, i), c.operand(state.Chan), sent, c.flag(wanted))
	}
	dst, got := c.home(v), c.callRuntime("Select", cases, c.flag(v.Blocking))
	c.zero(dst.At, dst.Type.Size)
	c.move(dst.At, got.At, 2*code.Word)
	received := 2
	for i, state := range v.States {
		if state.Dir == types.RecvOnly {
			other := c.emit(code.Instr{Op: code.JumpNeK, B: got.At, K: int64(i)})
			c.loadOrZero(member(dst, received), member(got, 2))
			c.land(other)
			received++
		}
	}
}

// usesPart reports whether v is used or, if it is a tuple, that member of it.
func (c *compiler) usesPart(v ssa.Value, index int) bool {
	for _, use := range *v.Referrers() {
		if part, ok := use.(*ssa.Extract); c.needed[use] && (!ok || part.Index == index) {
			return true
		}
	}
	return false
}

func (c *compiler) flag(set bool) code.Operand {
	if set {
		return c.number(boolType, 1)
	}
	return c.number(boolType, 0)
}
