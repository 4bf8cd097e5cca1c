package compile

import (
	"go/token"
	"go/types"

	"github.com/odds/odds/internal/golang/code"
)

// Native fills fn with a call of a native routine, for when the routine is
// called through a function value or an interface.
func Native(link Linker, fn *code.Function, sig *types.Signature, routine string) error {
	return build(link, fn, func(c *compiler) {
		params := c.parameters(sig)
		result, parts := c.results(sig)
		var hooks Hooks
		if fn.Declared != nil {
			hooks = link.Hooks(fn.Declared)
		}
		if hooks.Call {
			c.hook("observeCall", token.NoPos, params...)
		} else if hooks.Statements {
			c.hook("observe", token.NoPos)
		}
		c.native(routine, result, params...)
		if hooks.Return {
			c.hook("observeReturn", token.NoPos, parts...)
		}
		c.returnValue(result)
	})
}

func (c *compiler) parameters(sig *types.Signature) []code.Operand {
	var params []code.Operand
	for _, t := range parameterTypes(sig) {
		params = append(params, c.register(t))
	}
	return params
}

// results returns the register for a call's result, and those of its parts.
func (c *compiler) results(sig *types.Signature) (whole code.Operand, parts []code.Operand) {
	whole = c.register(resultType(sig))
	if sig.Results().Len() == 1 {
		return whole, []code.Operand{whole}
	}
	for i := range sig.Results().Len() {
		parts = append(parts, member(whole, i))
	}
	return whole, parts
}

// Caller fills fn with a func(callee unsafe.Pointer, cells *unsafe.Pointer).
// It calls a function of type sig. The cells point to each argument, and then
// to the place for each result.
func Caller(link Linker, fn *code.Function, sig *types.Signature) error {
	return build(link, fn, func(c *compiler) {
		callee, cells := c.register(pointerType), c.register(pointerType)
		params := c.parameters(sig)
		whole, parts := c.results(sig)
		for i, param := range params {
			c.load(param, c.nthCell(cells, i), 0)
		}
		args := &arguments{compiler: c}
		args.pass(params...)
		args.callValue(callee, whole)
		for i, part := range parts {
			c.store(c.nthCell(cells, len(params)+i), 0, part)
		}
		c.returnValue(code.Operand{})
	})
}

// Adapter fills fn with the inverse of a [Caller]: a function of type sig whose
// closure holds a func(cells *unsafe.Pointer) that does the work.
func Adapter(link Linker, fn *code.Function, sig *types.Signature) error {
	return build(link, fn, func(c *compiler) {
		params := c.parameters(sig)
		closure, handler := c.register(pointerType), c.register(pointerType)
		whole, parts := c.results(sig)
		count := int64(len(params) + len(parts))
		cells := c.allocate(c.register(pointerType), c.types.Of(types.NewArray(pointerType, count)))
		for i, param := range params {
			c.store(cells, i*code.Word, c.cell(param))
		}
		for i, part := range parts {
			c.store(cells, (len(params)+i)*code.Word, c.allocate(c.register(pointerType), part.Type))
		}
		c.load(handler, closure, code.Word)
		args := &arguments{compiler: c}
		args.pass(cells)
		args.callValue(handler, code.Operand{})
		for i, part := range parts {
			c.load(part, c.nthCell(cells, len(params)+i), 0)
		}
		c.returnValue(whole)
	})
}

func (c *compiler) nthCell(cells code.Operand, i int) code.Operand {
	cell := c.register(pointerType)
	c.load(cell, cells, i*code.Word)
	return cell
}
