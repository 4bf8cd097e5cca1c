package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// String spells t as the Go runtime does, in panics and for %T.
func (t *Type) String() string {
	if t.Go == nil {
		return "(internal)"
	}
	w := typeWriter{table: t.table}
	w.write(t.Go)
	return w.String()
}

// TypeName is [Type.String] for a type that is in no table.
func TypeName(t types.Type) string { return (&Type{Go: t, table: new(Types)}).String() }

type typeWriter struct {
	strings.Builder
	table       *Types
	inArguments bool // type arguments name their packages by path
}

func (w *typeWriter) write(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			w.WriteString("unsafe.")
		}
		w.WriteString(types.Typ[t.Kind()].Name())
	case *types.Named:
		w.named(t)
	case *types.Pointer:
		w.prefixed("*", t.Elem())
	case *types.Slice:
		w.prefixed("[]", t.Elem())
	case *types.Array:
		w.prefixed("["+strconv.FormatInt(t.Len(), 10)+"]", t.Elem())
	case *types.Map:
		w.prefixed("map[", t.Key())
		w.prefixed("]", t.Elem())
	case *types.Chan:
		w.channel(t)
	case *types.Signature:
		w.WriteString("func")
		w.signature(t)
	case *types.Struct:
		w.braced("struct", t.NumFields(), func(i int) { w.field(t.Field(i), t.Tag(i)) })
	case *types.Interface:
		w.braced("interface", t.NumMethods(), func(i int) {
			method := t.Method(i)
			if !method.Exported() {
				w.qualifier(method.Pkg())
			}
			w.WriteString(method.Name())
			w.signature(method.Signature())
		})
	default:
		w.WriteString(t.String())
	}
}

func (w *typeWriter) prefixed(prefix string, t types.Type) {
	w.WriteString(prefix)
	w.write(t)
}

func (w *typeWriter) qualifier(pkg *types.Package) {
	switch {
	case pkg == nil:
	case w.inArguments:
		w.WriteString(PackagePath(pkg) + ".")
	default:
		w.WriteString(pkg.Name() + ".")
	}
}

// PackagePath returns the path by which a running program knows pkg.
func PackagePath(pkg *types.Package) string {
	switch {
	case pkg == nil:
		return ""
	case pkg.Name() == "main":
		return "main"
	}
	return pkg.Path()
}

func (w *typeWriter) named(t *types.Named) {
	w.qualifier(t.Obj().Pkg())
	w.WriteString(t.Obj().Name())
	outer, separator := w.inArguments, "["
	w.inArguments = true
	for _, arguments := range [][]types.Type{w.table.enclosing[t.Obj()], slices.Collect(t.TypeArgs().Types())} {
		for _, argument := range arguments {
			w.prefixed(separator, argument)
			separator = ","
		}
		if separator == "," {
			separator = ";"
		}
	}
	w.inArguments = outer
	if separator != "[" {
		w.WriteString("]")
	}
	if outer {
		if number := localNumber(t.Obj()); number > 0 {
			w.WriteString("·" + strconv.Itoa(number))
		}
	}
}

func (w *typeWriter) channel(t *types.Chan) {
	inner, nested := types.Unalias(t.Elem()).(*types.Chan)
	switch {
	case t.Dir() == types.SendOnly:
		w.prefixed("chan<- ", t.Elem())
	case t.Dir() == types.RecvOnly:
		w.prefixed("<-chan ", t.Elem())
	case nested && inner.Dir() == types.RecvOnly:
		w.prefixed("chan (", inner)
		w.WriteString(")")
	default:
		w.prefixed("chan ", t.Elem())
	}
}

func (w *typeWriter) signature(sig *types.Signature) {
	w.list(sig.Params(), sig.Variadic())
	switch results := sig.Results(); results.Len() {
	case 0:
	case 1:
		w.prefixed(" ", results.At(0).Type())
	default:
		w.WriteString(" ")
		w.list(results, false)
	}
}

func (w *typeWriter) list(vars *types.Tuple, variadic bool) {
	w.WriteString("(")
	for i := range vars.Len() {
		if i > 0 {
			w.WriteString(", ")
		}
		if slice, ok := vars.At(i).Type().(*types.Slice); ok && variadic && i == vars.Len()-1 {
			w.prefixed("...", slice.Elem())
		} else {
			w.write(vars.At(i).Type())
		}
	}
	w.WriteString(")")
}

func (w *typeWriter) field(field *types.Var, tag string) {
	if !field.Embedded() {
		if w.inArguments && !field.Exported() {
			w.qualifier(field.Pkg())
		}
		w.WriteString(field.Name() + " ")
	}
	w.write(field.Type())
	if tag != "" {
		w.WriteString(" " + strconv.Quote(tag))
	}
}

func (w *typeWriter) braced(keyword string, members int, member func(int)) {
	w.WriteString(keyword + " {")
	for i := range members {
		if i > 0 {
			w.WriteString(";")
		}
		w.WriteString(" ")
		member(i)
	}
	if members > 0 {
		w.WriteString(" ")
	}
	w.WriteString("}")
}

// NoteInstance records which instance of a generic function the types declared
// in it belong to, since the runtime's names for them say so.
func (ts *Types) NoteInstance(fn *ssa.Function) {
	outermost := Outermost(fn)
	if len(outermost.TypeArgs()) == 0 || outermost.Syntax() == nil || !declaresType(outermost.Syntax()) {
		return
	}
	if ts.enclosing == nil {
		ts.enclosing = map[*types.TypeName][]types.Type{}
	}
	var visit func(types.Type)
	visit = func(t types.Type) {
		switch t := types.Unalias(t).(type) {
		case *types.Named:
			name, within := t.Obj(), outermost.Syntax()
			if _, known := ts.enclosing[name]; !known && within.Pos() <= name.Pos() && name.Pos() < within.End() {
				ts.enclosing[name] = outermost.TypeArgs()
			}
			for argument := range t.TypeArgs().Types() {
				visit(argument)
			}
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		}
	}
	for instr := range Instructions(fn) {
		for _, operand := range instr.Operands(nil) {
			if *operand != nil {
				visit((*operand).Type())
			}
		}
	}
}

func declaresType(syntax ast.Node) bool {
	for node := range ast.Preorder(syntax) {
		if _, ok := node.(*ast.TypeSpec); ok {
			return true
		}
	}
	return false
}

// localNumber returns the place of a type among those that its package declares
// inside functions, from 1, or 0 if it is not one of them.
func localNumber(name *types.TypeName) int {
	if name.Pkg() == nil || name.Parent() == name.Pkg().Scope() {
		return 0
	}
	var positions []token.Pos
	for scopes := slices.Collect(name.Pkg().Scope().Children()); len(scopes) > 0; scopes = scopes[1:] {
		scopes = slices.AppendSeq(scopes, scopes[0].Children())
		for _, member := range scopes[0].Names() {
			if declared, ok := scopes[0].Lookup(member).(*types.TypeName); ok && !declared.IsAlias() {
				if _, named := declared.Type().(*types.Named); named {
					positions = append(positions, declared.Pos())
				}
			}
		}
	}
	slices.Sort(positions)
	return slices.Index(positions, name.Pos()) + 1
}
