package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/odds/odds/internal/suggest"
)

// An undefinedError says that a name is not known. Test files may yet declare it.
type undefinedError struct{ error }

func (e undefinedError) Unwrap() error { return e.error }

// explain formats a type error, and suggests a spelling for an undefined name.
func (s *scope) explain(problem types.Error, expr ast.Expr, info *types.Info) error {
	if !strings.Contains(problem.Msg, "undefined") {
		return s.errorAt(problem.Pos, problem.Msg)
	}
	hint := ""
	for node := range ast.Preorder(expr) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.Pos() == problem.Pos {
			hint = didYouMean(selector.Sel.Name, members(selector.X, info))
			break
		}
		if id, ok := node.(*ast.Ident); ok && id.Pos() == problem.Pos && problem.Msg == "undefined: "+id.Name {
			hint = didYouMean(id.Name, slices.Concat(s.names.Names(), s.home.types.Scope().Names(), s.home.importNames(), types.Universe.Names()))
			break
		}
	}
	if strings.Contains(problem.Msg, "but does have") {
		hint = "" // go/types has made its own suggestion
	}
	return undefinedError{s.errorAt(problem.Pos, problem.Msg+hint)}
}

func didYouMean(name string, candidates []string) string {
	if nearest := suggest.Nearest(name, candidates); nearest != "" {
		return " (did you mean " + nearest + "?)"
	}
	return ""
}

func (u *unit) importNames() []string {
	var names []string
	for _, dep := range u.imported() {
		names = append(names, dep.types.Name())
	}
	return names
}

// members returns the names that may follow x and a dot.
func members(x ast.Expr, info *types.Info) []string {
	if id, ok := x.(*ast.Ident); ok {
		if name, ok := info.Uses[id].(*types.PkgName); ok {
			return slices.DeleteFunc(name.Imported().Scope().Names(), func(name string) bool { return !token.IsExported(name) })
		}
	}
	if t := info.TypeOf(x); t != nil {
		return fieldsAndMethods(t)
	}
	return nil
}

func fieldsAndMethods(t types.Type) []string {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	var names []string
	if structure, ok := t.Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			names = append(names, field.Name())
		}
	}
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for method := range types.NewMethodSet(t).Methods() {
		names = append(names, method.Obj().Name())
	}
	return names
}
