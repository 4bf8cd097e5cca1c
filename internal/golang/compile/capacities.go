package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// The capacity of a slice depends on whether gc put its array on the stack. The
// compiler says where gc might have, and the machine follows every possibility.
// Such a slice has a negative number in place of its capacity.

func (c *compiler) appendCall(call *ssa.Call) {
	result, args := c.home(call), call.Call.Args
	if values, framed := c.framedValues(args[1]); framed {
		c.native("appendValues", result, c.operand(args[0]), values).Growth = c.appendGrowth(call)
	} else {
		c.native("append", result, c.operands(args...)...).Growth = c.appendGrowth(call)
	}
}

// appendGrowth follows cmd/compile: ssagen's append, and package slice.
func (c *compiler) appendGrowth(call *ssa.Call) (growth code.Growth) {
	web := c.webOf(call)
	if web.private() {
		return 0
	}
	if web.exclusive[call] {
		growth |= code.Exclusive
	}
	if web.movable() {
		growth |= code.Moved
	}
	if !listsValues(call) || escapes(call) && !web.movable() {
		return growth
	}
	if web.exclusive[call] && web.movable() && !web.resliced {
		growth |= code.Unmoved
	}
	return growth | code.Buffered
}

// listsValues tells append(s, x, y) from append(s, more...).
func listsValues(call *ssa.Call) bool {
	values, ok := call.Call.Args[1].(*ssa.Slice)
	if !ok {
		return false
	}
	array, ok := values.X.(*ssa.Alloc)
	return ok && array.Comment == "varargs"
}

// escapes reports whether v is stored where gc takes it to reach the heap,
// whatever is inlined.
func escapes(v ssa.Value) bool {
	return slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.Store:
			return use.Val == v && indirect(use.Addr)
		case *ssa.MapUpdate, *ssa.Send:
			return true
		}
		return false
	})
}

// indirect reports whether address is certainly no part of a local variable or a literal.
func indirect(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return indirect(address.X)
	case *ssa.IndexAddr:
		return indirect(address.X)
	case *ssa.Phi: // perhaps the variable of a loop
		return false
	}
	return !isLocalVariable(address)
}

// conversionGrowth is appendGrowth for []byte(s) and []rune(s).
func (c *compiler) conversionGrowth(v *ssa.Convert) code.Growth {
	web := c.webOf(v)
	_, known := v.X.(*ssa.Const)
	switch {
	case known && !c.namesVariable(v):
		return code.Constant
	case web.private(), escapes(v) && !known:
		return 0
	case len(web.appends) > 0 && !known:
		return code.Buffered
	}
	return code.Buffered | code.Exact // bytes that are never changed are not copied
}

// namesVariable reports whether the source of a conversion mentions a variable.
// go/ssa replaces some by their values, and gc does not.
func (c *compiler) namesVariable(v *ssa.Convert) (found bool) {
	call := c.callAt(v.Pos())
	if call == nil {
		return false
	}
	for node := range ast.Preorder(call) {
		if name, ok := node.(*ast.Ident); ok {
			_, variable := c.lookUp(name).(*types.Var)
			found = found || variable
		}
	}
	return found
}

// checkCapacity turns the last word of a slice into its capacity.
func (c *compiler) checkCapacity(word code.Operand) {
	certain := c.operate(word.Type, code.Instr{Op: code.JumpGeK, B: word.At})
	c.native("capacity", word, word)
	c.land(certain)
}

// isCapacityField reports whether address is the capacity in a struct that stands
// for a slice, as in package reflect.
func isCapacityField(address ssa.Value) bool {
	field, ok := address.(*ssa.FieldAddr)
	if !ok || field.Field != 2 {
		return false
	}
	header := field.X.Type().Underlying().(*types.Pointer).Elem()
	last := header.Underlying().(*types.Struct).Field(2)
	_, cast := field.X.(*ssa.Convert)
	return strings.EqualFold(last.Name(), "cap") && isBasic(last.Type(), types.Int) &&
		(cast || strings.HasSuffix(strings.ToLower(header.String()), "sliceheader"))
}

// checkSharing precedes &a[i] == &b[j], by which a program asks whether slices share an array.
func (c *compiler) checkSharing(v *ssa.BinOp) {
	if (v.Op == token.EQL || v.Op == token.NEQ) && (locatesElement(v.X) || locatesElement(v.Y)) && !isConstant(v.X) && !isConstant(v.Y) {
		c.native("checkSharing", code.Operand{}, c.operands(v.X, v.Y)...)
	}
}

func locatesElement(v ssa.Value) bool {
	_, element := v.(*ssa.IndexAddr)
	_, first := builtinCall(v, "SliceData")
	return element || first
}
