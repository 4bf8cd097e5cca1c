package load

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
)

// removeUnbuildable takes away the bodies of generic functions that hold a method
// expression such as List[T].Map[U]. go/ssa loses the method's own type parameters
// when it substitutes into the receiver, and would give up on the whole package.
func (l *loader) removeUnbuildable(u *unit) {
	var found []ast.Expr
	for expr, selection := range u.info.Selections {
		if selection.Kind() == types.MethodExpr && isGenericMethod(selection.Obj()) && !isFixedReceiver(selection.Recv()) {
			found = append(found, expr)
		}
	}
	slices.SortFunc(found, func(a, b ast.Expr) int { return cmp.Compare(a.Pos(), b.Pos()) })
	for _, expr := range found {
		for _, file := range u.own {
			for _, fn := range funcDecls(file) {
				if fn.Body != nil && within(expr.Pos(), fn.Body) && hasTypeParameters(u.info.Defs[fn.Name]) {
					cause := "odds cannot read this expression of a generic method inside generic code; call the method on a value"
					u.missing[fn], fn.Body = l.sources.format(l.sources.at(expr.Pos(), cause)), nil
				}
			}
		}
	}
}

func isGenericMethod(method types.Object) bool {
	return method.(*types.Func).Signature().TypeParams().Len() > 0
}

func hasTypeParameters(fn types.Object) bool {
	signature := fn.(*types.Func).Signature()
	return signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0
}

// isFixedReceiver reports whether substituting type arguments leaves t alone.
func isFixedReceiver(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.TypeArgs().Len() == 0 && named.Obj().Parent() == named.Obj().Pkg().Scope()
}
