package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// On some processors gc computes x*y+z with one rounding. This file follows its rules
// within a function. It cannot follow a product that inlining brings to a sum. On amd64
// it also matters whether an operand is in a register, so there the two results must agree.

// fuse follows the sum or difference v, already computed, with its fused form if gc uses that.
func (c *compiler) fuse(v *ssa.BinOp) {
	processor := c.link.FusingProcessor()
	if processor == "" || v.Op != token.ADD && (v.Op != token.SUB || processor == "amd64") {
		return
	}
	terms := []ssa.Value{v.X, v.Y}
	candidates := []int{0, 1}
	if processor == "arm64" || processor == "riscv64" {
		slices.Reverse(candidates)
	}
	for _, i := range candidates {
		product, negated := c.productIn(terms[i], processor == "arm64")
		if product == nil {
			continue
		}
		signs := []byte("++")
		if negated != (v.Op == token.SUB && i == 1) {
			signs[0] = '-'
		}
		if v.Op == token.SUB && i == 0 {
			signs[1] = '-'
		}
		operands := c.operands(product.X, product.Y, terms[1-i], v)
		if processor != "amd64" {
			c.native("fuse", c.home(v), operands...).Text = string(signs)
			return
		}
		c.native("checkFusion", code.Operand{}, operands...).Text = string(signs)
	}
}

// productIn returns the product that v is, or with negation that -v is, if gc could fuse it.
func (c *compiler) productIn(v ssa.Value, negation bool) (product *ssa.BinOp, negated bool) {
	if minus, ok := v.(*ssa.UnOp); ok && negation && minus.Op == token.SUB && !c.isRounded(minus) {
		v, negated = minus.X, true
	}
	product, ok := v.(*ssa.BinOp)
	if !ok || product.Op != token.MUL || isConstant(product.X) && isConstant(product.Y) || c.isRounded(product) {
		return nil, false
	}
	return product, negated
}

// isRounded reports whether the source converts v, as in float64(x*y), which forbids fusion.
// go/ssa drops a conversion to the same type.
func (c *compiler) isRounded(v ssa.Value) bool {
	c.callAt(token.NoPos) // fills c.calls
	for _, call := range c.calls {
		name, named := ast.Unparen(call.Fun).(*ast.Ident)
		if named && len(call.Args) == 1 && operatorOf(call.Args[0]) == v.Pos() {
			_, converts := c.lookUp(name).(*types.TypeName)
			return converts
		}
	}
	return false
}

func operatorOf(expr ast.Expr) token.Pos {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BinaryExpr:
		return expr.OpPos
	case *ast.UnaryExpr:
		return expr.OpPos
	}
	return token.NoPos
}
