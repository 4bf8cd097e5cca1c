package effects

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/lazyregexp"
)

// A function of the library is taken to write to what its arguments refer to, and
// to what the library's own types lead to from there. It calls the functions and the
// interfaces that it finds. Only one that uses reflection writes to a value in an
// interface, or deep inside a type that is not the library's.
type library struct {
	handed map[handing]bool
	// These say that the library may, by reflection, print, write to or call anything.
	reflectsPrints, reflectsWrites, reflectsCalls bool
}

type handing struct {
	t          types.Type
	reflective bool
}

var (
	// These match a function's package and name, without its receiver.
	readsOnly = lazyregexp.New(`^(fmt\.(S?[pP]rint|Errorf)|log\.(Print|Fatal|Panic)|strings\.(Join|NewReplacer)$|regexp\.|` +
		`(bytes|slices|maps|unicode|unicode/utf8)\.(Contains|Index|Equal|Compare|Has|Is|In$|Valid|Decode|Clone|Keys|Values|All|Max|Min|BinarySearch)|` +
		`path(/filepath)?\.Join$|os\.WriteFile$)`)
	reflectsWrites = lazyregexp.New(`^(encoding/\w+(/v2)?\.(Unmarshal|Decode|Read)|(fmt|database/sql)\.\w*[sS]can|errors\.As$|sort\.Slice|reflect\.(Set|Copy|Append|Clear|Grow|Send|Swapper|Interface$|UnsafePointer$))`)
	reflectsCalls  = lazyregexp.New(`^(reflect\.Call|(text|html)/template\.Execute)`)
	// changesPackage matches those that change their own package's variables for good.
	changesPackage = lazyregexp.New(`^(os|syscall|flag|expvar|mime|image|crypto|archive/zip|database/sql|encoding/gob|math/rand|net/http)\.` +
		`((Set|Unset|Clear)env|Seed|Register\w*|Publish|AddExtensionType|Handle|HandleFunc|Set)$`)

	printingMethod = lazyregexp.New(`^(Format|Error|String|GoString|LogValue|IsZero|Is|As|Unwrap|(Marshal|Append)(JSON|Text|Binary|XML)|GobEncode)$`)
	decodingMethod = lazyregexp.New(`^(Unmarshal\w+|Scan|GobDecode)$`)
)

func (a *Analysis) isLibrary(fn *ssa.Function) bool {
	return a.source.Standard(code.PackageOf(fn))
}

// nameOf returns the path of a function's package and its name, as in "sync.Lock".
func nameOf(fn *ssa.Function) string {
	fn = code.Declaration(fn)
	if fn.Pkg == nil {
		return fn.Name()
	}
	return fn.Pkg.Pkg.Path() + "." + fn.Name()
}

// mayWriteTo reports whether the function of that name might write to an argument of type t.
func mayWriteTo(name string, t types.Type) bool {
	_, isSlice := t.Underlying().(*types.Slice)
	return !readsOnly().MatchString(name) && (!isSlice || !strings.HasSuffix(name, ".Write"))
}

func (a *Analysis) callLibrary(fn *ssa.Function, args []ssa.Value) {
	name := nameOf(fn)
	reflective := reflectsWrites().MatchString(name)
	a.changePackage(fn)
	for _, arg := range args {
		if boxed, ok := arg.(*ssa.MakeInterface); ok && reflective {
			arg = boxed.X
		}
		if mayWriteTo(name, arg.Type()) {
			a.write(arg, ByLibrary)
		}
		a.handContents(arg.Type(), reflective)
	}
	a.noteReflection(name)
}

// enterLibrary is callLibrary for arguments of which only the types are known.
func (a *Analysis) enterLibrary(fn *ssa.Function) {
	name := nameOf(fn)
	a.changePackage(fn)
	for _, argument := range code.Parameters(fn.Signature) {
		if mayWriteTo(name, argument.Type()) {
			a.hand(argument.Type(), reflectsWrites().MatchString(name))
		} else {
			a.handContents(argument.Type(), false)
		}
	}
	for _, captured := range fn.FreeVars {
		a.hand(captured.Type(), false)
		if cell, ok := captured.Type().(*types.Pointer); ok {
			a.hand(cell.Elem(), false)
		}
	}
	a.noteReflection(name)
}

// returnsNew reports whether v is a call of the library that takes no reference and
// gives a slice, as os.ReadFile and strings.Split do.
func (a *Analysis) returnsNew(v ssa.Value, result types.Type) bool {
	call, ok := v.(*ssa.Call)
	if !ok || call.Call.StaticCallee() == nil {
		return false
	}
	_, isSlice := result.Underlying().(*types.Slice)
	body := a.source.Body(call.Call.StaticCallee())
	return isSlice && body != nil && a.isLibrary(body) && !slices.ContainsFunc(call.Call.Args, func(arg ssa.Value) bool {
		_, plain := arg.Type().Underlying().(*types.Basic)
		return !plain
	})
}

// hand gives the library a value of type t.
func (a *Analysis) hand(t types.Type, reflective bool) {
	if isReference(t) {
		a.mark(a.heldBy(holder{}, t), ByLibrary)
	}
	a.handContents(t, reflective)
}

// handContents gives the library what it can find in or behind a value of type t.
func (a *Analysis) handContents(t types.Type, reflective bool) {
	key := handing{a.unique(t), reflective}
	if a.handed[key] {
		return
	}
	a.handed[key] = true
	switch t := t.Underlying().(type) {
	case *types.Signature:
		a.callValue(t)
	case *types.Interface:
		a.handInterface(t, reflective)
	case *types.Struct:
		for field := range t.Fields() {
			if reflective {
				a.hand(field.Type(), true)
			} else if a.source.Standard(field.Pkg()) {
				a.mark(a.heldBy(holder{field: field.Name()}, field.Type()), ByLibrary)
				a.handContents(field.Type(), false)
			}
		}
	case interface{ Elem() types.Type }:
		if reflective {
			a.hand(t.Elem(), true)
		} else {
			a.handContents(t.Elem(), false)
		}
	}
}

func (a *Analysis) handInterface(t *types.Interface, reflective bool) {
	for method := range t.Methods() {
		a.invoke(invocation{t, method, true})
	}
	if t.Empty() {
		a.widen(&a.reflectsPrints)
	}
	if t.Empty() && reflective {
		a.widen(&a.reflectsWrites)
	}
}

func (a *Analysis) noteReflection(name string) {
	if name == "flag.Set" || strings.HasPrefix(name, "reflect.") && reflectsWrites().MatchString(name) {
		a.widen(&a.reflectsWrites)
	}
	if reflectsCalls().MatchString(name) && !a.reflectsCalls {
		a.widen(&a.reflectsCalls)
		for _, fn := range a.Functions {
			a.enter(fn)
		}
	}
}

// widen sets one of the flags about reflection.
func (a *Analysis) widen(flag *bool) {
	if *flag {
		return
	}
	*flag = true
	for _, t := range a.Types {
		a.reflectOn(t)
	}
}

// reflectOn does to a dynamic type what reflection might.
func (a *Analysis) reflectOn(t types.Type) {
	if a.reflectsWrites {
		a.hand(t, true)
	}
	for method := range a.program.MethodSets.MethodSet(t).Methods() {
		name := method.Obj().Name()
		prints := a.reflectsPrints && printingMethod().MatchString(name) && !a.source.Standard(method.Obj().Pkg())
		if prints || a.reflectsWrites && decodingMethod().MatchString(name) || a.reflectsCalls && method.Obj().Exported() {
			a.enterMethod(method)
		}
	}
}

// changePackage notes the variables that a function such as os.Setenv keeps its work in.
func (a *Analysis) changePackage(fn *ssa.Function) {
	if a.visited[fn] || fn.Signature.Recv() != nil || !changesPackage().MatchString(nameOf(fn)) {
		return
	}
	a.visited[fn] = true
	a.source.Build(fn)
	for instr := range code.Instructions(fn) {
		for _, operand := range instr.Operands(nil) {
			switch operand := (*operand).(type) {
			case *ssa.Global:
				a.AddVariable(operand)
				a.mark(variablePlace(operand), ByCode)
			case *ssa.Function:
				a.changePackage(operand)
			}
		}
	}
}
