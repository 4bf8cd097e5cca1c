package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// NoteInstance records which instance of a generic function the types declared
// in it belong to, since the runtime's names for them say so.
func (ts *Types) NoteInstance(fn *ssa.Function) {
	outermost := fn
	for outermost.Parent() != nil {
		outermost = outermost.Parent()
	}
	if len(outermost.TypeArgs()) == 0 || outermost.Syntax() == nil || !declaresType(outermost.Syntax()) {
		return
	}
	if ts.enclosing == nil {
		ts.enclosing = map[*types.TypeName][]types.Type{}
	}
	var visit func(types.Type)
	visit = func(t types.Type) {
		switch t := types.Unalias(t).(type) {
		case *types.Named:
			name, within := t.Obj(), outermost.Syntax()
			if _, known := ts.enclosing[name]; !known && within.Pos() <= name.Pos() && name.Pos() < within.End() {
				ts.enclosing[name] = outermost.TypeArgs()
			}
			for argument := range t.TypeArgs().Types() {
				visit(argument)
			}
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		}
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			for _, operand := range instr.Operands(nil) {
				if *operand != nil {
					visit((*operand).Type())
				}
			}
		}
	}
}

func declaresType(syntax ast.Node) bool {
	for node := range ast.Preorder(syntax) {
		if _, ok := node.(*ast.TypeSpec); ok {
			return true
		}
	}
	return false
}

// localNumber returns the place of a type among those that its package declares
// inside functions, from 1, or 0 if it is not one of them.
func localNumber(name *types.TypeName) int {
	if name.Pkg() == nil || name.Parent() == name.Pkg().Scope() {
		return 0
	}
	var positions []token.Pos
	for scopes := slices.Collect(name.Pkg().Scope().Children()); len(scopes) > 0; scopes = scopes[1:] {
		scopes = slices.AppendSeq(scopes, scopes[0].Children())
		for _, member := range scopes[0].Names() {
			if declared, ok := scopes[0].Lookup(member).(*types.TypeName); ok && !declared.IsAlias() {
				if _, named := declared.Type().(*types.Named); named {
					positions = append(positions, declared.Pos())
				}
			}
		}
	}
	slices.Sort(positions)
	return slices.Index(positions, name.Pos()) + 1
}
