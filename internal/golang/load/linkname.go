package load

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

const linknameDirective = "//go:linkname"

// linknames maps local names to the symbols that directives give them.
func linknames(files []*ast.File) map[string]string {
	links := map[string]string{}
	for _, comment := range directives(linknameDirective, files...) {
		if fields := strings.Fields(comment.Text); len(fields) >= 3 && fields[0] == linknameDirective {
			links[fields[1]] = fields[2]
		}
	}
	return links
}

// refuseLinkedVariables gives each variable that is another package's in
// disguise an initialiser that cannot run, lest it pass for zero.
func (u *unit) refuseLinkedVariables() {
	for _, name := range slices.Sorted(maps.Keys(u.links)) {
		if variable, ok := u.types.Scope().Lookup(name).(*types.Var); ok {
			variables := []*types.Var{variable}
			run := u.missingInitialiser(&types.Initializer{Lhs: variables, Rhs: identAt(variable.Pos(), name)}, "it is linked to "+u.links[name])
			u.steps = append([]initStep{{variables, run}}, u.steps...)
		}
	}
}

// Linkname returns the function that //go:linkname joins to the bodiless fn,
// and its name as pkg.name. If fn names a function that is not loaded, only
// the name is returned.
func (p *Program) Linkname(fn *ssa.Function) (target *ssa.Function, name string) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.linkname(fn)
}

func (p *Program) linkname(fn *ssa.Function) (target *ssa.Function, name string) {
	if fn.Pkg == nil || fn.Signature.Recv() != nil || hasBody(fn) {
		return nil, ""
	}
	u := p.created[fn.Pkg.Pkg]
	name = u.links[fn.Name()]
	symbol := cmp.Or(name, u.symbolPrefix()+fn.Name())
	for _, other := range p.linked {
		if local, ok := strings.CutPrefix(symbol, other.symbolPrefix()); ok {
			if named := p.symbol(other, local); named != nil && named != fn && !hasBody(target) {
				target, name = named, symbol
			}
		}
		for _, local := range other.linkedTo(symbol) {
			// Another bodiless function only uses the symbol, unless its body was dropped.
			pushed := other.ssa.Func(local)
			if pushed != nil && pushed != fn && !hasBody(target) && (hasBody(pushed) || other.declarationsOnly && name == "") {
				target, name = pushed, other.path+"."+local
			}
		}
	}
	return target, name
}

func (u *unit) linkedTo(symbol string) []string {
	locals := slices.DeleteFunc(slices.Collect(maps.Keys(u.links)), func(local string) bool { return u.links[local] != symbol })
	slices.Sort(locals)
	return locals
}

func (u *unit) symbolPrefix() string {
	if u.types.Name() == "main" {
		return "main."
	}
	return symbolPrefix(u.path) + "."
}

// symbol finds a function that is written F, T.M or (*T).M.
func (p *Program) symbol(u *unit, local string) *ssa.Function {
	receiver, method, isMethod := strings.Cut(local, ".")
	if !isMethod {
		return u.ssa.Func(local)
	}
	if named := u.ssa.Type(strings.Trim(receiver, "(*)")); named != nil {
		object, _, _ := types.LookupFieldOrMethod(named.Type(), true, u.types, method)
		if fn, ok := object.(*types.Func); ok {
			return p.SSA.FuncValue(fn)
		}
	}
	return nil
}

func hasBody(fn *ssa.Function) bool {
	if fn == nil {
		return false
	}
	decl, ok := fn.Syntax().(*ast.FuncDecl)
	return !ok || decl.Body != nil
}
