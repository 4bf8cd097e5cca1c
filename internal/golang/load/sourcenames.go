package load

import (
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"slices"
)

const choicePath = "github.com/odds/odds/choice"

// SourceNames returns the constant names that the program passes to choice.Label
// and choice.Cost, sorted, and whether it may pass others.
func (p *Program) SourceNames() (labels, costs []string, open bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	choice := p.SSA.ImportedPackage(choicePath)
	if choice == nil {
		return nil, nil, false
	}
	labelFunc, costFunc := choice.Pkg.Scope().Lookup("Label"), choice.Pkg.Scope().Lookup("Cost")
	if labelFunc == nil || costFunc == nil {
		return nil, nil, false
	}
	names := map[types.Object]map[string]bool{labelFunc: {}, costFunc: {}}
	unexplained := 0 // uses that are not calls with a constant name
	for _, u := range p.linked {
		if u.standard && !slices.Contains(p.homes, u) {
			continue
		}
		for _, file := range append(u.syntax(), u.synthetic) {
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.Ident:
					if names[u.info.Uses[node]] != nil {
						unexplained++
					}
				case *ast.CallExpr:
					if set := names[u.info.Uses[calleeName(node)]]; set != nil {
						if name := u.info.Types[node.Args[0]].Value; name != nil {
							set[constant.StringVal(name)] = true
							unexplained--
						}
					}
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(names[labelFunc])), slices.Sorted(maps.Keys(names[costFunc])), unexplained > 0
}

// calleeName returns the f of f(...) or x.f(...), or nil.
func calleeName(call *ast.CallExpr) *ast.Ident {
	callee := ast.Unparen(call.Fun)
	if selector, ok := callee.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := callee.(*ast.Ident)
	return name
}
