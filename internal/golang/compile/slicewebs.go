package compile

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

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
		array, ok := v.X.(*ssa.Alloc)
		literal := ok && array.Comment == "slicelit"
		w.variable = w.variable || literal
		w.foreign = w.foreign || !literal && (!ok || array.Comment != "makeslice")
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
	switch address.(type) {
	case *ssa.Alloc, *ssa.FreeVar:
		return true
	}
	return false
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
	if reaches([]ssa.Instruction{call}, nil, func(instr ssa.Instruction) bool { return slices.Contains(w.leaks, instr) }) {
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
	return reaches(uses, definition, func(instr ssa.Instruction) bool { return instr == point })
}

// reaches reports whether some path leads from an instruction that is wanted to
// one of the ends, without passing barrier.
func reaches(ends []ssa.Instruction, barrier ssa.Instruction, wanted func(ssa.Instruction) bool) bool {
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
		_, joins := v.(*ssa.Phi)
		return joins || loads && isLocalVariable(load.X)
	}))
}
