package load

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

// locals returns the variables of fn and of its literals, grouped by name.
func (u *unit) locals(fn *types.Func) [][]*types.Var {
	for _, file := range u.syntax() {
		for _, decl := range funcDecls(file) {
			if u.info.Defs[decl.Name] == fn {
				return u.localsIn(decl)
			}
		}
	}
	return nil
}

func (u *unit) localsIn(decl *ast.FuncDecl) [][]*types.Var {
	var groups [][]*types.Var
	index := map[string]int{}
	add := func(object types.Object) {
		v, ok := object.(*types.Var)
		if !ok || v.IsField() || v.Name() == "_" {
			return
		}
		if _, seen := index[v.Name()]; !seen {
			index[v.Name()] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[v.Name()]] = append(groups[index[v.Name()]], v)
	}
	hasBody := map[*ast.FuncType]bool{decl.Type: true}
	ast.Inspect(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			hasBody[node.Type] = true
		case *ast.FuncType:
			return hasBody[node] // the parameters of a mere type are no variables
		case *ast.Ident:
			add(u.info.Defs[node])
		case *ast.CaseClause:
			add(u.info.Implicits[node])
		}
		return true
	})
	return groups
}

func checkOneType(fn *types.Func, group []*types.Var) error {
	for _, v := range group[1:] {
		if !types.Identical(v.Type(), group[0].Type()) {
			return fmt.Errorf("%s has several variables called %s, of types %s and %s; rename one",
				fn.Name(), v.Name(), typeName(group[0].Type()), typeName(v.Type()))
		}
	}
	return nil
}

func typeName(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

func genericError(name string, t types.Type) error {
	return fmt.Errorf("%s is of the generic type %s, and only names whose type is the same in every instance can be used", name, typeName(t))
}

// isParameterised reports whether t depends on a type parameter.
func isParameterised(t types.Type) bool {
	seen := map[types.Type]bool{}
	var depends func(t types.Type) bool
	depends = func(t types.Type) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		var parts []types.Type
		switch t := types.Unalias(t).(type) {
		case *types.TypeParam:
			return true
		case *types.Named:
			parts = slices.Collect(t.TypeArgs().Types())
			if pkg := t.Obj().Pkg(); pkg != nil && t.Obj().Parent() != pkg.Scope() {
				parts = append(parts, t.Underlying())
			}
		case *types.Map:
			parts = []types.Type{t.Key(), t.Elem()}
		case interface{ Elem() types.Type }:
			parts = []types.Type{t.Elem()}
		case *types.Signature:
			parts = []types.Type{t.Params(), t.Results()}
		case *types.Tuple:
			for v := range t.Variables() {
				parts = append(parts, v.Type())
			}
		case *types.Struct:
			for field := range t.Fields() {
				parts = append(parts, field.Type())
			}
		case *types.Interface:
			for method := range t.Methods() {
				parts = append(parts, method.Type())
			}
		}
		return slices.ContainsFunc(parts, depends)
	}
	return depends(t)
}
