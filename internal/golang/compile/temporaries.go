package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// gc copies some operands to temporaries where they stand, before the calls to their
// right. This file follows addrTemp, cheapExpr and mapKeyTemp in cmd/compile's walk/order.go.

// isCopied reports whether the statement uses instr in a way for which gc copies it.
func (o *evaluationOrder) isCopied(instr ssa.Instruction, statement ast.Node) bool {
	v, ok := instr.(ssa.Value)
	if !ok {
		return false
	}
	if lookup, ok := v.(*ssa.Lookup); ok && borrowsBytes(lookup.Index) {
		return true
	}
	return slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		return o.copies(use, v) && (liesIn(use, statement) || o.assignsInterface(statement, v.Pos()))
	})
}

// assignsInterface reports whether statement gives the value at pos to a variable that is an
// interface. That conversion has no position, and perhaps no use before later statements.
func (o *evaluationOrder) assignsInterface(statement ast.Node, pos token.Pos) bool {
	var targets, values []ast.Expr
	switch statement := statement.(type) {
	case *ast.AssignStmt:
		targets, values = statement.Lhs, statement.Rhs
	case *ast.ValueSpec:
		for _, name := range statement.Names {
			targets = append(targets, &ast.Ident{NamePos: statement.End(), Name: name.Name})
		}
		values = statement.Values
	}
	i := slices.IndexFunc(values, func(value ast.Expr) bool { return value.Pos() <= pos && pos < value.End() })
	if i < 0 {
		return false
	}
	name, ok := targets[i].(*ast.Ident)
	if !ok {
		return false
	}
	variable := o.lookUp(name)
	return variable != nil && types.IsInterface(variable.Type())
}

func (o *evaluationOrder) copies(use ssa.Instruction, v ssa.Value) bool {
	t := o.types.Of(v.Type())
	switch use := use.(type) {
	case *ssa.Slice:
		return v != use.X && !isVariable(v)
	case *ssa.MakeInterface:
		return boxesByAddress(t) && !o.isAddressable(v)
	case *ssa.BinOp:
		return isAggregate(t) && !o.isAddressable(v)
	case *ssa.Lookup:
		return v == use.Index && o.copiesKey(o.types.Of(use.X.Type()), v)
	case *ssa.MapUpdate:
		return v == use.Key && o.copiesKey(o.types.Of(use.Map.Type()), v)
	}
	return false
}

// liesIn reports whether instr belongs to the statement. One without a position is where it is used.
func liesIn(instr ssa.Instruction, statement ast.Node) bool {
	if pos := instr.Pos(); pos.IsValid() {
		return statement.Pos() <= pos && pos < statement.End()
	}
	v, ok := instr.(ssa.Value)
	if !ok {
		return true
	}
	_, joins := v.(*ssa.Phi)
	return !joins && slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool { return isReal(use) && liesIn(use, statement) })
}

func loadedFrom(v ssa.Value) ssa.Value {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		return load.X
	}
	return nil
}

func isVariable(v ssa.Value) bool {
	_, global := loadedFrom(v).(*ssa.Global)
	return global || isLocalVariable(loadedFrom(v))
}

func (o *evaluationOrder) isAddressable(v ssa.Value) bool {
	address := loadedFrom(v)
	if element, ok := address.(*ssa.IndexAddr); ok && o.isInserted(element.X) {
		return false
	}
	literal := literalAt(address)
	return address != nil && (literal == nil || literal.Heap)
}

func isAggregate(t *code.Type) bool { return t.Kind == reflect.Struct || t.Kind == reflect.Array }

func isPointerShaped(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Chan, *types.Signature:
		return true
	}
	return isBasic(t, types.UnsafePointer)
}

// boxesByAddress reports whether the runtime wants the address of a t to put it in an interface.
func boxesByAddress(t *code.Type) bool {
	if !t.Pointers && t.Size == t.Align && t.Size > 1 {
		return false
	}
	sole := soleComponent(t)
	return sole.Kind != reflect.String && sole.Kind != reflect.Slice
}

func soleComponent(t *code.Type) *code.Type {
	switch {
	case t.Kind == reflect.Struct && len(t.Fields) == 1:
		return soleComponent(t.Fields[0].Type)
	case t.Kind == reflect.Array && t.Len == 1:
		return soleComponent(t.Elem())
	}
	return t
}

// copiesKey reports whether gc copies the key with which a map, or a string, is indexed.
func (o *evaluationOrder) copiesKey(indexed *code.Type, key ssa.Value) bool {
	const largestFastElement = 128
	if indexed.Kind != reflect.Map {
		return false
	}
	t := indexed.Key()
	word := (t.Size == 4 || t.Size == code.Word) && !t.Floats
	if fast := word || soleComponent(t).Kind == reflect.String; fast && indexed.Elem().Size <= largestFastElement {
		return isAggregate(t)
	}
	return !o.isAddressable(key)
}

// borrowsBytes reports whether key is string(b), for which gc looks a map up without a copy.
func borrowsBytes(key ssa.Value) bool {
	conversion, ok := key.(*ssa.Convert)
	if !ok {
		return false
	}
	elem, ofSlice := elementOf(conversion.X.Type())
	return ofSlice && isBasic(elem, types.Byte)
}
