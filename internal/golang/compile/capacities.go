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
	return ok && allocatedFor(values.X, "varargs")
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
	return strings.EqualFold(last.Name(), "cap") && isBasic(last.Type(), types.Int) &&
		(is[*ssa.Convert](field.X) || strings.HasSuffix(strings.ToLower(header.String()), "sliceheader"))
}

// checkSharing precedes &a[i] == &b[j], by which a program asks whether slices share an array.
func (c *compiler) checkSharing(v *ssa.BinOp) {
	if (v.Op == token.EQL || v.Op == token.NEQ) && (locatesElement(v.X) || locatesElement(v.Y)) && !isConstant(v.X) && !isConstant(v.Y) {
		c.native("checkSharing", code.Operand{}, c.operands(v.X, v.Y)...)
	}
}

func locatesElement(v ssa.Value) bool {
	_, first := builtinCall(v, "SliceData")
	return first || is[*ssa.IndexAddr](v)
}

// A sliceWeb is the values of one function that flow into each other by append,
// by slicing and where paths join: roughly, one slice variable.
type sliceWeb struct {
	values  []ssa.Value // the slices, and the addresses of their elements
	appends []*ssa.Call
	// leaks are the uses that may keep the array, or look at its capacity.
	leaks []ssa.Instruction

	foreign  bool // some value comes from elsewhere, so others may have its array
	variable bool // it starts as the variables do that gc moves to the heap late
	resliced bool
	extended bool // some reslicing may go past the length

	exclusive map[*ssa.Call]bool
}

// maxWeb bounds the values that are compared with each other.
const maxWeb = 128

func builtinCall(v ssa.Value, name string) (*ssa.Call, bool) {
	call, ok := v.(*ssa.Call)
	if !ok {
		return nil, false
	}
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return call, ok && builtin.Name() == name
}

// webOf returns the web of a slice that an instruction computes.
func (c *compiler) webOf(v ssa.Value) *sliceWeb {
	if known, ok := c.webs[v]; ok {
		return known
	}
	web := &sliceWeb{exclusive: map[*ssa.Call]bool{}}
	for work := []ssa.Value{v}; len(work) > 0; work = work[1:] {
		if _, null := work[0].(*ssa.Const); null {
			web.variable = true
		} else if c.webs[work[0]] == nil {
			c.webs[work[0]], web.values = web, append(web.values, work[0])
			work = append(append(work, web.sources(work[0])...), web.derived(work[0])...)
		}
	}
	if !web.foreign && len(web.values) <= maxWeb {
		for _, call := range web.appends {
			web.exclusive[call] = web.owns(call)
		}
	}
	return web
}

// sources returns the values of the web that v is made from.
func (w *sliceWeb) sources(v ssa.Value) []ssa.Value {
	if call, ok := builtinCall(v, "append"); ok {
		w.appends = append(w.appends, call)
		return call.Call.Args[:1]
	}
	switch v := v.(type) {
	case *ssa.Phi:
		return v.Edges
	case *ssa.ChangeType:
		return []ssa.Value{v.X}
	case *ssa.Slice:
		if _, ofSlice := elementOf(v.X.Type()); ofSlice {
			w.resliced, w.extended = true, w.extended || v.Max != nil || !withinLength(v.High, v.X)
			return []ssa.Value{v.X}
		}
		literal := allocatedFor(v.X, "slicelit")
		w.variable = w.variable || literal
		w.foreign = w.foreign || !literal && !allocatedFor(v.X, "makeslice")
	case *ssa.MakeSlice, *ssa.Convert, *ssa.IndexAddr, *ssa.FieldAddr:
	case *ssa.Parameter:
		w.foreign, w.variable = true, true
	case *ssa.UnOp:
		w.foreign, w.variable = true, w.variable || v.Op == token.MUL && isLocalVariable(v.X)
	default:
		w.foreign = true
	}
	return nil
}

func isLocalVariable(address ssa.Value) bool {
	return is[*ssa.Alloc](address) || is[*ssa.FreeVar](address)
}

// withinLength reports whether the bound high is absent, 0, len(x), or len(x) less a constant.
func withinLength(high, x ssa.Value) bool {
	switch high := high.(type) {
	case nil:
		return true
	case *ssa.Const:
		return high.Uint64() == 0
	case *ssa.BinOp:
		k, constant := high.Y.(*ssa.Const)
		return high.Op == token.SUB && constant && k.Int64() >= 0 && withinLength(high.X, x)
	}
	length, ok := builtinCall(high, "len")
	return ok && length.Call.Args[0] == x
}

// derived returns the values of the web that are made from v, and notes its leaks.
func (w *sliceWeb) derived(v ssa.Value) (made []ssa.Value) {
	_, isSlice := elementOf(v.Type())
	for _, use := range *v.Referrers() {
		switch use := use.(type) {
		case *ssa.DebugRef, *ssa.UnOp:
			continue
		case *ssa.IndexAddr, *ssa.FieldAddr:
			made = append(made, use.(ssa.Value))
			continue
		case *ssa.Phi, *ssa.ChangeType, *ssa.Slice:
			if isSlice {
				made = append(made, use.(ssa.Value))
				continue
			}
		case *ssa.BinOp, *ssa.Convert: // with nil, or to a string
			if isSlice {
				continue
			}
		case *ssa.Store:
			if use.Val != v {
				continue
			}
		case *ssa.Call:
			if _, appends := builtinCall(use, "append"); appends && use.Call.Args[0] == v {
				made = append(made, use)
			}
			if builtin, ok := use.Call.Value.(*ssa.Builtin); ok && slices.Contains([]string{"append", "len", "copy", "clear"}, builtin.Name()) {
				continue
			}
		}
		w.leaks = append(w.leaks, use)
	}
	return made
}

// owns reports whether the result of call is all that can reach its array afterwards.
func (w *sliceWeb) owns(call *ssa.Call) bool {
	if hasPath([]ssa.Instruction{call}, nil, func(instr ssa.Instruction) bool { return slices.Contains(w.leaks, instr) }) {
		return false
	}
	return !slices.ContainsFunc(w.values, func(v ssa.Value) bool { return v != call && liveAfter(v, call) })
}

func liveAfter(v ssa.Value, point ssa.Instruction) bool {
	var uses []ssa.Instruction
	for _, use := range *v.Referrers() {
		phi, joins := use.(*ssa.Phi)
		if !joins && isReal(use) {
			uses = append(uses, use)
		}
		for i := 0; joins && i < len(phi.Edges); i++ {
			if from := phi.Block().Preds[i].Instrs; phi.Edges[i] == v {
				uses = append(uses, from[len(from)-1])
			}
		}
	}
	definition, _ := v.(ssa.Instruction)
	return hasPath(uses, definition, func(instr ssa.Instruction) bool { return instr == point })
}

// hasPath reports whether some path leads from an instruction that is wanted to
// one of the ends, without passing barrier.
func hasPath(ends []ssa.Instruction, barrier ssa.Instruction, wanted func(ssa.Instruction) bool) bool {
	type prefix struct {
		block  *ssa.BasicBlock
		length int
	}
	var work []prefix
	for _, end := range ends {
		work = append(work, prefix{end.Block(), slices.Index(end.Block().Instrs, end)})
	}
	seen := map[*ssa.BasicBlock]bool{}
	for ; len(work) > 0; work = work[1:] {
		instrs := work[0].block.Instrs[:work[0].length]
		stop := slices.Index(instrs, barrier)
		if slices.ContainsFunc(instrs[stop+1:], wanted) {
			return true
		}
		for _, from := range work[0].block.Preds {
			if stop < 0 && !seen[from] {
				seen[from], work = true, append(work, prefix{from, len(from.Instrs)})
			}
		}
	}
	return false
}

// private reports whether nothing can tell what capacities the web has.
func (w *sliceWeb) private() bool {
	return !w.foreign && !w.extended && len(w.leaks) == 0 &&
		!slices.ContainsFunc(w.appends, func(call *ssa.Call) bool { return !w.exclusive[call] })
}

// movable reports whether gc might keep the array on the stack until it escapes.
// It does that for a variable that is appended to more than once.
func (w *sliceWeb) movable() bool {
	return w.variable && (len(w.appends) > 1 || slices.ContainsFunc(w.values, func(v ssa.Value) bool {
		load, loads := v.(*ssa.UnOp)
		return is[*ssa.Phi](v) || loads && isLocalVariable(load.X)
	}))
}
