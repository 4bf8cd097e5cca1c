package compile

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/odds/odds/internal/golang/code"
)

// callAt returns the call or conversion of the function being compiled whose
// parenthesis opens at pos, or nil.
func (c *compiler) callAt(pos token.Pos) *ast.CallExpr {
	if body := bodyOf(c.fn.SSA); body != nil && c.calls == nil {
		c.calls = map[token.Pos]*ast.CallExpr{}
		for node := range ast.Preorder(body) {
			if call, ok := node.(*ast.CallExpr); ok {
				c.calls[call.Lparen] = call
			}
		}
	}
	return c.calls[pos]
}

// lookUp returns what a name in the function being compiled stands for, or nil.
func (c *compiler) lookUp(name *ast.Ident) types.Object {
	pkg := code.PackageOf(c.fn.SSA)
	if pkg == nil {
		return nil
	}
	scope := pkg.Scope()
	if inner := scope.Innermost(name.Pos()); inner != nil {
		scope = inner
	}
	_, object := scope.LookupParent(name.Name, name.Pos())
	return object
}
