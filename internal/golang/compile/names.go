package compile

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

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
