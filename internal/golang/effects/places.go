package effects

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A place is a variable, or else what some references of one type refer to: all of them,
// or only those that the holder has held.
type place struct {
	reference types.Type // canonical; nil for the variable itself
	holder
}

// A holder is where a reference is kept. At most one of its fields is set.
type holder struct {
	variable  *ssa.Global
	field     string // of any struct
	parameter *ssa.Parameter
	result    *ssa.Function
	// pointedTo stands for a variable or a field that is assigned through a pointer.
	pointedTo bool
}

func isReference(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan:
		return true
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	}
	return false
}

// bases returns the references that v is computed from, if it points into what they do.
func bases(v ssa.Value) []ssa.Value {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		return []ssa.Value{v.X}
	case *ssa.IndexAddr:
		return []ssa.Value{v.X}
	case *ssa.Slice:
		return []ssa.Value{v.X}
	case *ssa.SliceToArrayPointer:
		return []ssa.Value{v.X}
	case *ssa.ChangeType:
		return []ssa.Value{v.X}
	case *ssa.Convert:
		return []ssa.Value{v.X}
	case *ssa.BinOp: // on a uintptr
		return []ssa.Value{v.X, v.Y}
	case *ssa.Phi:
		return v.Edges
	case *ssa.Call:
		builtin, ok := v.Call.Value.(*ssa.Builtin)
		if ok && slices.Contains([]string{"append", "Add", "Slice", "SliceData"}, builtin.Name()) {
			return v.Call.Args[:1]
		}
	}
	return nil
}

// places returns where a reference may point. What the code has made itself is left
// out, since it cannot be shared without a write to something else.
func (a *Analysis) places(reference ssa.Value) (found []place) {
	seen := map[ssa.Value]bool{}
	for work := []ssa.Value{reference}; len(work) > 0; work = work[1:] {
		v := work[0]
		if seen[v] {
			continue
		}
		seen[v] = true
		if variable, ok := v.(*ssa.Global); ok {
			found = append(found, variablePlace(variable))
		} else if from := bases(v); from != nil {
			work = append(work, from...)
		} else if isReference(v.Type()) && !a.isNew(v) {
			found = append(found, a.origin(v))
		}
	}
	return found
}

func (a *Analysis) isNew(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan, *ssa.Const:
		return true
	case *ssa.Extract:
		return a.returnsNew(v.Tuple, v.Type())
	}
	return a.returnsNew(v, v.Type())
}

func variablePlace(variable *ssa.Global) place { return place{holder: holder{variable: variable}} }

func (a *Analysis) heldBy(h holder, t types.Type) place { return place{a.unique(t.Underlying()), h} }

func fieldOf(t types.Type, index int) *types.Var {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return t.Underlying().(*types.Struct).Field(index)
}

// holderAt returns the variable or the field at an address, or else the zero holder.
func holderAt(address ssa.Value) holder {
	switch address := address.(type) {
	case *ssa.Global:
		return holder{variable: address}
	case *ssa.FieldAddr:
		return holder{field: fieldOf(address.X.Type(), address.Field).Name()}
	}
	return holder{}
}

// origin returns the place of a reference that is not computed from another.
func (a *Analysis) origin(v ssa.Value) place {
	var from holder
	switch v := v.(type) {
	case *ssa.UnOp:
		if v.Op == token.MUL {
			from = holderAt(v.X)
		}
	case *ssa.Field:
		from.field = fieldOf(v.X.Type(), v.Field).Name()
	case *ssa.Parameter:
		from.parameter = v
	case *ssa.Call:
		from.result = a.bodyCalled(&v.Call)
	case *ssa.Extract:
		if call, ok := v.Tuple.(*ssa.Call); ok {
			from.result = a.bodyCalled(&call.Call)
		}
	}
	return a.heldBy(from, v.Type())
}

// bodyCalled returns the function whose code a call runs, if that is known and is read.
func (a *Analysis) bodyCalled(call *ssa.CallCommon) *ssa.Function {
	if callee := call.StaticCallee(); callee != nil && a.visit(callee) {
		return a.source.Body(callee)
	}
	return nil
}

func (a *Analysis) write(reference ssa.Value, by Writers) {
	for _, p := range a.places(reference) {
		a.mark(p, by)
	}
}

func (a *Analysis) mark(p place, by Writers) {
	if a.written[p]&by == by {
		return
	}
	a.written[p] |= by
	if p.reference != nil {
		a.writtenAnywhere[p.reference] |= by
	}
	if p.reference != nil && (p.variable != nil || p.field != "") {
		a.mark(place{p.reference, holder{pointedTo: true}}, by)
	}
	for _, source := range a.sources[p] {
		a.mark(source, by)
	}
}

// flow notes that a write to one place may be a write to the source.
func (a *Analysis) flow(source, to place) {
	if source != to && !a.flows[[2]place{source, to}] {
		a.flows[[2]place{source, to}], a.sources[to] = true, append(a.sources[to], source)
		a.mark(source, a.written[to])
	}
}

// keep notes that values, of which some may be references, are put in a holder.
func (a *Analysis) keep(in holder, values ...ssa.Value) {
	for _, v := range values {
		if v == nil || !isReference(v.Type()) {
			continue
		}
		for _, source := range a.places(v) {
			a.flow(source, a.heldBy(in, v.Type()))
			a.flow(source, a.heldBy(holder{}, v.Type()))
		}
	}
}

// noteFlows finds the references that instr keeps, or gives to other code.
func (a *Analysis) noteFlows(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Store:
		in := holderAt(instr.Addr)
		_, element := instr.Addr.(*ssa.IndexAddr)
		_, local := instr.Addr.(*ssa.Alloc)
		in.pointedTo = in == holder{} && !element && !local
		a.keep(in, instr.Val)
	case *ssa.MapUpdate:
		a.keep(holder{}, instr.Key, instr.Value)
	case *ssa.Send:
		a.keep(holder{}, instr.X)
	case *ssa.Select:
		for _, state := range instr.States {
			a.keep(holder{}, state.Send)
		}
	case *ssa.MakeInterface:
		a.keep(holder{}, instr.X)
	case *ssa.MakeClosure:
		a.keep(holder{}, instr.Bindings...)
	case *ssa.Return:
		a.keep(holder{result: instr.Parent()}, instr.Results...)
	case ssa.CallInstruction:
		a.noteArguments(instr.Common())
	}
}

func (a *Analysis) noteArguments(call *ssa.CallCommon) {
	_, builtin := call.Value.(*ssa.Builtin)
	switch body := a.bodyCalled(call); {
	case body != nil && len(body.Params) == len(call.Args):
		for i, parameter := range body.Params {
			a.keep(holder{parameter: parameter}, call.Args[i])
		}
	case !builtin:
		a.keep(holder{}, call.Args...)
	}
}
