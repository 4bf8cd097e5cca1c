// Package effects finds what some code might write to, without running it.
//
// The analysis ignores the order of instructions. It tells objects apart by the type
// of the pointer, slice, map or channel that refers to them, and by the variable,
// field, parameter or result that holds that reference. It follows
// calls of function values and of interfaces to the functions and types that the
// code makes or that the caller adds, as in Bacon and Sweeney's rapid type analysis.
// The standard library is not read, but summarised; see library.go.
package effects

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/odds/odds/internal/golang/code"
)

// A Source gives the analysis the program's functions.
type Source interface {
	// Body returns the function that a call of fn runs, or nil if it does nothing.
	Body(fn *ssa.Function) *ssa.Function
	// Build gives fn its blocks, if it can have any.
	Build(fn *ssa.Function)
	// Standard reports whether a package, which may be nil, is to be summarised.
	Standard(pkg *types.Package) bool
}

// Writers says who might write to something.
type Writers uint8

// The bits of Writers.
const (
	ByCode    Writers = 1 << iota // the code that the analysis has read
	ByLibrary                     // a function that it has summarised
)

// An Analysis grows as code, functions and types are added to it.
type Analysis struct {
	// Variables lists those that the code names. Functions and Types list the function
	// values and the dynamic types that it may come by.
	Variables []*ssa.Global
	Functions []*ssa.Function
	Types     []types.Type

	program   *ssa.Program
	source    Source
	canonical typeutil.Map
	work      []ssa.Instruction

	named      map[*ssa.Global]bool
	visited    map[*ssa.Function]bool
	isFunction map[*ssa.Function]bool
	isType     map[types.Type]bool

	called  map[types.Type]bool // the signatures of calls of function values
	invoked map[invocation]bool
	library

	written         map[place]Writers
	writtenAnywhere map[types.Type]Writers // by the type of the reference, whatever holds it
	sources         map[place][]place      // see flow
	flows           map[[2]place]bool
}

type invocation struct {
	receiver *types.Interface
	method   *types.Func
	// byLibrary says that the library makes the call, and so with arguments of its own.
	byLibrary bool
}

// New returns an analysis of no code.
func New(program *ssa.Program, source Source) *Analysis {
	return &Analysis{
		program: program, source: source,
		named: map[*ssa.Global]bool{}, visited: map[*ssa.Function]bool{},
		isFunction: map[*ssa.Function]bool{}, isType: map[types.Type]bool{},
		called: map[types.Type]bool{}, invoked: map[invocation]bool{},
		written: map[place]Writers{}, writtenAnywhere: map[types.Type]Writers{},
		sources: map[place][]place{}, flows: map[[2]place]bool{},
		library: library{handed: map[handing]bool{}},
	}
}

// AddCode adds instructions that might run, and all that they might call.
func (a *Analysis) AddCode(instrs []ssa.Instruction) {
	a.work = append(a.work, instrs...)
	a.settle()
}

// AddFunction says that the code may come by fn as a function value.
func (a *Analysis) AddFunction(fn *ssa.Function) {
	if a.isFunction[fn] {
		return
	}
	a.isFunction[fn], a.Functions = true, append(a.Functions, fn)
	if a.reflectsCalls || a.called[a.signatureOf(fn)] {
		a.enter(fn)
	}
	a.settle()
}

// AddType says that the code may come by an interface that holds a t.
func (a *Analysis) AddType(t types.Type) {
	a.addType(t)
	a.settle()
}

// AddVariable says that the code may come by what a variable refers to.
func (a *Analysis) AddVariable(variable *ssa.Global) {
	if !a.named[variable] {
		a.named[variable], a.Variables = true, append(a.Variables, variable)
	}
}

// Assigns reports who might write to the variable itself.
func (a *Analysis) Assigns(variable *ssa.Global) Writers { return a.written[variablePlace(variable)] }

// WritesThrough reports who might write to what a reference of type t refers to.
// It is held by the variable, or by a field of that name, or, given neither, in some other way.
func (a *Analysis) WritesThrough(t types.Type, variable *ssa.Global, field string) Writers {
	return a.written[a.heldBy(holder{}, t)] | a.written[a.heldBy(holder{variable: variable, field: field}, t)]
}

// WritesThroughAny is WritesThrough for a reference that may have been held anywhere.
func (a *Analysis) WritesThroughAny(t types.Type) Writers {
	return a.writtenAnywhere[a.unique(t.Underlying())]
}

// unique returns one value for all identical types.
func (a *Analysis) unique(t types.Type) types.Type {
	if known, ok := a.canonical.At(t).(types.Type); ok {
		return known
	}
	a.canonical.Set(t, t)
	return t
}

// signatureOf ignores a receiver, as the identity of types does.
func (a *Analysis) signatureOf(fn *ssa.Function) types.Type { return a.unique(fn.Signature) }

func (a *Analysis) settle() {
	for len(a.work) > 0 {
		instr := a.work[len(a.work)-1]
		a.work = a.work[:len(a.work)-1]
		a.read(instr)
	}
}

func (a *Analysis) read(instr ssa.Instruction) {
	for _, operand := range instr.Operands(nil) {
		switch operand := (*operand).(type) {
		case *ssa.Global:
			a.AddVariable(operand)
		case *ssa.Function:
			if call, ok := instr.(ssa.CallInstruction); !ok || call.Common().Value != operand {
				a.enter(operand)
			}
		}
	}
	a.noteFlows(instr)
	switch instr := instr.(type) {
	case *ssa.Store:
		a.write(instr.Addr, ByCode)
	case *ssa.MapUpdate:
		a.write(instr.Map, ByCode)
	case *ssa.Send:
		a.write(instr.Chan, ByCode)
	case *ssa.UnOp:
		if instr.Op == token.ARROW {
			a.write(instr.X, ByCode)
		}
	case *ssa.Select:
		for _, state := range instr.States {
			a.write(state.Chan, ByCode)
		}
	case *ssa.MakeInterface:
		a.addType(instr.X.Type())
	case ssa.CallInstruction:
		a.call(instr.Common())
	}
}

func (a *Analysis) call(call *ssa.CallCommon) {
	builtin, isBuiltin := call.Value.(*ssa.Builtin)
	switch callee := call.StaticCallee(); {
	case isBuiltin:
		if slices.Contains([]string{"append", "clear", "close", "copy", "delete"}, builtin.Name()) {
			a.write(call.Args[0], ByCode)
		}
	case call.IsInvoke():
		a.invoke(invocation{call.Value.Type().Underlying().(*types.Interface), call.Method, false})
	case callee == nil:
		a.callValue(call.Signature())
	case !a.visit(callee):
		a.callLibrary(callee, call.Args)
	}
}

// enter adds a call of fn whose arguments are not known.
func (a *Analysis) enter(fn *ssa.Function) {
	if !a.visit(fn) {
		a.enterLibrary(fn)
	} else if body := a.source.Body(fn); body != nil {
		for _, parameter := range body.Params {
			a.flow(a.heldBy(holder{}, parameter.Type()), a.heldBy(holder{parameter: parameter}, parameter.Type()))
		}
	}
}

// visit adds the body of fn, and reports false if it must be summarised instead.
func (a *Analysis) visit(fn *ssa.Function) bool {
	body := a.source.Body(fn)
	if body == nil {
		return true
	}
	if a.isLibrary(body) {
		return false
	}
	a.source.Build(body)
	if body.Blocks == nil {
		return false
	}
	if !a.visited[body] {
		a.visited[body] = true
		a.work = slices.AppendSeq(a.work, code.Instructions(body))
	}
	return true
}

func (a *Analysis) callValue(signature *types.Signature) {
	wanted := a.unique(signature)
	if a.called[wanted] {
		return
	}
	a.called[wanted] = true
	for _, fn := range a.Functions {
		if a.signatureOf(fn) == wanted {
			a.enter(fn)
		}
	}
}

func (a *Analysis) invoke(call invocation) {
	if a.invoked[call] {
		return
	}
	a.invoked[call] = true
	for _, t := range a.Types {
		a.invokeOn(t, call)
	}
}

func (a *Analysis) invokeOn(t types.Type, call invocation) {
	method := a.program.MethodSets.MethodSet(t).Lookup(call.method.Pkg(), call.method.Name())
	switch {
	case method == nil || !types.Implements(t, call.receiver):
	case call.byLibrary && a.source.Standard(method.Obj().Pkg()) && len(method.Index()) == 1:
		a.hand(t, false)
	default:
		a.enterMethod(method)
	}
}

func (a *Analysis) enterMethod(method *types.Selection) {
	if fn := a.program.MethodValue(method); fn != nil {
		a.enter(fn)
	}
}

func (a *Analysis) addType(t types.Type) {
	t = a.unique(t)
	if a.isType[t] {
		return
	}
	a.isType[t], a.Types = true, append(a.Types, t)
	for call := range a.invoked {
		a.invokeOn(t, call)
	}
	a.reflectOn(t)
}
