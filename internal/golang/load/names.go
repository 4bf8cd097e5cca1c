package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/odds/odds/internal/suggest"
)

// findFunc resolves F or T.M, in home or after a package's name or import path.
func findFunc(name string, home *unit, loaded []*unit) (*types.Func, error) {
	first, _, _ := strings.Cut(name, ".")
	if home.types.Scope().Lookup(first) != nil && !strings.Contains(name, "/") || first == name {
		return findMember(home.types, name)
	}
	var undefined error
	for _, candidates := range qualifierCandidates(name, home, loaded) {
		var found []*types.Func
		for _, candidate := range candidates {
			fn, err := findMember(candidate.pkg, candidate.member)
			if err == nil {
				found = append(found, fn)
			} else if undefined == nil {
				undefined = err
			}
		}
		switch len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return nil, fmt.Errorf("%s could be %s or %s; write the import path", name, found[0].FullName(), found[1].FullName())
		}
	}
	if undefined != nil {
		return nil, undefined
	}
	hint := didYouMean(first, slices.Concat(home.types.Scope().Names(), home.importNames()))
	return nil, undefinedError{fmt.Errorf("undefined: %s is in no type or package of this program%s", name, hint)}
}

func unitOf(pkg *types.Package, loaded []*unit) *unit {
	return loaded[slices.IndexFunc(loaded, func(u *unit) bool { return u.types == pkg })]
}

type qualifiedName struct {
	pkg    *types.Package
	member string
}

// qualifierCandidates returns the readings of pkg.member in three ranks: by
// home's name for an import, by import path, and by any loaded package's name.
func qualifierCandidates(name string, home *unit, loaded []*unit) [3][]qualifiedName {
	var ranks [3][]qualifiedName
	first, member, _ := strings.Cut(name, ".")
	for _, dep := range home.importedAs(first) {
		ranks[0] = append(ranks[0], qualifiedName{dep.types, member})
	}
	for _, u := range loaded {
		if member, ok := strings.CutPrefix(name, u.path+"."); ok {
			ranks[1] = append(ranks[1], qualifiedName{u.types, member})
		}
		if u.types.Name() == first {
			ranks[2] = append(ranks[2], qualifiedName{u.types, member})
		}
	}
	return ranks
}

func findMember(pkg *types.Package, name string) (*types.Func, error) {
	first, method, isMethod := strings.Cut(name, ".")
	object := pkg.Scope().Lookup(first)
	if object == nil {
		return nil, undefinedError{fmt.Errorf("undefined: %s.%s%s", pkg.Name(), first, didYouMean(first, pkg.Scope().Names()))}
	}
	if isMethod {
		receiver, ok := object.(*types.TypeName)
		if !ok {
			return nil, fmt.Errorf("%s is not a type; name a method as T.%s", first, method)
		}
		var path []int
		object, path, _ = types.LookupFieldOrMethod(receiver.Type(), true, pkg, method)
		if object == nil {
			return nil, undefinedError{fmt.Errorf("undefined: %s%s", name, didYouMean(method, fieldsAndMethods(receiver.Type())))}
		}
		if fn, ok := object.(*types.Func); ok && types.IsInterface(fn.Signature().Recv().Type()) {
			return nil, fmt.Errorf("%s is a method of an interface; name the method of a concrete type", name)
		} else if ok && len(path) > 1 {
			return nil, fmt.Errorf("%s comes from an embedded field; name it as %s", name, fn.FullName())
		}
	}
	fn, ok := object.(*types.Func)
	if !ok {
		return nil, fmt.Errorf("%s is not a declared function or method", name)
	}
	return fn.Origin(), nil
}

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
	t = withoutPointer(t)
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
