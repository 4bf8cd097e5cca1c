package compile

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// bodyOf returns the source of fn's body, or nil if go/ssa made fn up.
func bodyOf(fn *ssa.Function) *ast.BlockStmt {
	switch syntax := fn.Syntax().(type) {
	case *ast.FuncDecl:
		return syntax.Body
	case *ast.FuncLit:
		return syntax.Body
	case *ast.RangeStmt:
		return syntax.Body
	}
	return nil
}

// implicitEnd returns the closing brace of the function, if instr leaves it.
func implicitEnd(instr ssa.Instruction) token.Pos {
	switch instr.(type) {
	case *ssa.Return, *ssa.RunDefers:
		if body := bodyOf(instr.Parent()); body != nil {
			return body.Rbrace
		}
	}
	return token.NoPos
}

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

func holds(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

// nameRegisters records which source variable each register holds, where that is known.
func (c *compiler) nameRegisters() {
	for v, home := range c.homes {
		if name := sourceName(v); token.IsIdentifier(name) {
			c.out.Names = append(c.out.Names, code.Name{Register: home, Variable: name})
		}
	}
	slices.SortFunc(c.out.Names, func(a, b code.Name) int {
		return cmp.Or(cmp.Compare(a.Register.At, b.Register.At), cmp.Compare(a.Variable, b.Variable))
	})
}

func sourceName(v ssa.Value) string {
	if v.Referrers() != nil {
		for _, use := range *v.Referrers() {
			if ref, ok := use.(*ssa.DebugRef); ok {
				if variable, ok := ref.Object().(*types.Var); ok && !variable.IsField() && variable.Parent() != variable.Pkg().Scope() {
					return variable.Name()
				}
			}
		}
	}
	switch v := v.(type) {
	case *ssa.Parameter, *ssa.FreeVar:
		return v.Name()
	case *ssa.Phi:
		if v.Pos().IsValid() {
			return v.Comment
		}
	}
	return ""
}
