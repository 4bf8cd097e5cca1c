package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// ErrUnknownVariable is wrapped by the error for a name that no variable has.
var ErrUnknownVariable = errors.New("unknown variable")

// A Variable is a package-level variable, or the locals of one name in a function.
type Variable struct {
	Type     types.Type
	Global   *ssa.Global   // nil for a local
	Function *ssa.Function // for generics, the origin
	Locals   []*types.Var  // all of that name in Function and its literals
}

// Variable resolves v, pkg.V, Func.local or Type.Method.local. The function
// must be of the target package.
func (p *Program) Variable(name string) (found Variable, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	err = inFirstOf(p.homes, func(home *unit) error {
		found, err = p.variableIn(home, receiverPunctuation.ReplaceAllString(name, ""))
		return err
	})
	return found, err
}

func (p *Program) variableIn(home *unit, name string) (Variable, error) {
	dot := strings.LastIndex(name, ".")
	if dot < 0 {
		return p.global(home.types, name, name)
	}
	owner, member := name[:dot], name[dot+1:]
	first, _, _ := strings.Cut(name, ".")
	switch home.types.Scope().Lookup(first).(type) {
	case *types.Var:
		return Variable{}, fmt.Errorf("%s is part of a variable; test it in a label, as in --label 'NAME=%[1]s == ...'", name)
	case nil:
		for _, rank := range qualifierCandidates(name, home, p.linked) {
			for _, candidate := range rank {
				if candidate.member == member && candidate.pkg.Scope().Lookup(member) != nil {
					return p.global(candidate.pkg, member, name)
				}
			}
		}
		if imported := home.importedAs(owner); len(imported) > 0 {
			return Variable{}, undefinedError{fmt.Errorf("%w %s%s", ErrUnknownVariable, name, didYouMean(member, imported[0].types.Scope().Names()))}
		}
	}
	fn, err := findFunc(owner, home, p.linked)
	if isUndefined(err) {
		return Variable{}, p.unknownVariable(name)
	} else if err != nil {
		return Variable{}, fmt.Errorf("%s: %w", name, err)
	}
	u := p.created[fn.Pkg()]
	if !slices.Contains(p.homes, u) {
		return Variable{}, fmt.Errorf("%s is a local of another package; test it in a label, as in --label 'NAME=in %s: %s == ...'", name, owner, member)
	}
	for _, group := range u.locals(fn) {
		if group[0].Name() != member {
			continue
		}
		if isParameterised(group[0].Type()) {
			return Variable{}, genericError(name, group[0].Type())
		}
		return Variable{Type: group[0].Type(), Function: p.SSA.FuncValue(fn), Locals: group}, checkOneType(fn, group)
	}
	return Variable{}, p.unknownVariable(name)
}

func (p *Program) global(pkg *types.Package, member, name string) (Variable, error) {
	switch object := pkg.Scope().Lookup(member).(type) {
	case *types.Var:
		return Variable{Type: object.Type(), Global: p.SSA.Package(pkg).Var(member)}, nil
	case nil:
		return Variable{}, p.unknownVariable(name)
	}
	return Variable{}, fmt.Errorf("%s is not a variable", name)
}

func (p *Program) unknownVariable(name string) error {
	names := p.VariableNames()
	hint := didYouMean(name, names)
	if i := slices.IndexFunc(names, func(local string) bool { return strings.HasSuffix(local, "."+name) }); i >= 0 {
		hint = " (did you mean " + names[i] + "?)"
	}
	return undefinedError{fmt.Errorf("%w %s%s", ErrUnknownVariable, name, hint)}
}

// VariableNames lists the target's package-level variables, and then its locals.
func (p *Program) VariableNames() []string {
	var globals, locals []string
	for _, home := range p.homes {
		for _, name := range home.types.Scope().Names() {
			if _, ok := home.types.Scope().Lookup(name).(*types.Var); ok {
				globals = append(globals, name)
			}
		}
		for _, decl := range funcDecls(home.own...) {
			if name := funcName(decl); name != "init" && decl.Name.Name != "_" {
				for _, group := range home.localsIn(decl) {
					locals = append(locals, name+"."+group[0].Name())
				}
			}
		}
	}
	return append(globals, locals...)
}

// locals returns the variables of fn and of its literals, grouped by name.
func (u *unit) locals(fn *types.Func) [][]*types.Var {
	for _, decl := range funcDecls(u.syntax()...) {
		if u.info.Defs[decl.Name] == fn {
			return u.localsIn(decl)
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
			parts = code.TypesOf(t)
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
