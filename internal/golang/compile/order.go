package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"sort"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// An evaluationOrder settles what the language leaves open. In `return n, inc()`
// go/ssa reads n before the call and the gc compiler reads it after. Programs are
// tested with gc, so reads sink below the calls of their own statement, and below its
// && and ||. See isCopied for the reads that gc makes early after all.
type evaluationOrder struct {
	*compiler
	statements []ast.Node // those with a call, by position; none holds another
	// carried holds, for the block where the paths of && or || join, what sinks into it.
	carried map[*ssa.BasicBlock][]ssa.Instruction
	joining map[*ssa.BasicBlock]ast.Node // and the statement
}

// arrangeBlocks returns the needed instructions of each block, in the order to run them.
func (c *compiler) arrangeBlocks(fn *ssa.Function) [][]ssa.Instruction {
	order := &evaluationOrder{compiler: c, carried: map[*ssa.BasicBlock][]ssa.Instruction{}, joining: map[*ssa.BasicBlock]ast.Node{}}
	if body := bodyOf(fn); body != nil {
		order.collect(body)
	} else if isPackageInitialiser(fn) {
		for _, expr := range c.link.Program().InitExpressions(fn.Pkg) {
			order.collect(expr)
		}
	}
	arranged := make([][]ssa.Instruction, len(fn.Blocks))
	for _, block := range fn.DomPreorder() {
		arranged[block.Index] = order.arrange(block, c.neededIn(block))
	}
	return arranged
}

func (o *evaluationOrder) collect(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.ValueSpec, ast.Expr:
			if hasCall(node) {
				o.statements = append(o.statements, node)
			}
			return false
		}
		return true
	})
}

func hasCall(statement ast.Node) (found bool) {
	ast.Inspect(statement, func(node ast.Node) bool {
		_, call := node.(*ast.CallExpr)
		_, literal := node.(*ast.FuncLit)
		unary, _ := node.(*ast.UnaryExpr)
		found = found || call || unary != nil && unary.Op == token.ARROW
		return !found && !literal
	})
	return found
}

// statementAt returns the statement with a call that holds pos, or nil.
func (o *evaluationOrder) statementAt(pos token.Pos) ast.Node {
	i := sort.Search(len(o.statements), func(i int) bool { return o.statements[i].End() > pos })
	if i < len(o.statements) && o.statements[i].Pos() <= pos {
		return o.statements[i]
	}
	return nil
}

// maxSinking keeps the work on a statement linear in its length.
const maxSinking = 256

// arrange returns the instructions of a block in the order to run them.
func (o *evaluationOrder) arrange(block *ssa.BasicBlock, instrs []ssa.Instruction) []ssa.Instruction {
	if len(o.statements) == 0 {
		return instrs
	}
	arranged := make([]ssa.Instruction, 0, len(instrs))
	sinking, current := o.carried[block], o.joining[block]
	for _, instr := range instrs {
		statement := current
		_, branches := instr.(*ssa.If)
		if branches { // it has no position, and may be all that a new statement has done so far
			statement = o.statementAt(operatorPos(joinAfter(block)))
		} else if pos := instr.Pos(); pos.IsValid() {
			statement = o.statementAt(pos)
		}
		if statement != current || len(sinking) > maxSinking {
			arranged, sinking, current = append(arranged, sinking...), nil, statement
		}
		switch {
		case current != nil && branches:
			arranged, sinking = release(arranged, sinking, instr)
			o.carried[joinAfter(block)], o.joining[joinAfter(block)] = sinking, current
		case current != nil && o.sinks(instr) && o.isCopied(instr, current):
			arranged, sinking = release(arranged, sinking, instr)
		case current != nil && o.sinks(instr) && (usesAny(instr, sinking) || !harmless(instr) && instr.Pos().IsValid()),
			current != nil && fillsLiteralOf(current, instr) && usesAny(instr, sinking):
			sinking = append(sinking, instr)
			continue
		case overtakes(instr) || harmless(instr) || current != nil && (fillsLiteralOf(current, instr) || fillsMapOf(current, instr)):
			arranged, sinking = release(arranged, sinking, instr)
		default:
			arranged, sinking = append(arranged, sinking...), nil
		}
		arranged = append(arranged, instr)
	}
	return arranged
}

// joinAfter returns the block that has the value of the && or || that block starts, or nil.
func joinAfter(block *ssa.BasicBlock) *ssa.BasicBlock {
	for _, later := range block.Dominees() {
		if later.Comment == "binop.done" {
			return later
		}
	}
	return nil
}

// operatorPos returns the position of the && or || whose paths meet in join, which may be nil.
func operatorPos(join *ssa.BasicBlock) token.Pos {
	if join == nil {
		return token.NoPos
	}
	for _, instr := range join.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok && (phi.Comment == "&&" || phi.Comment == "||") {
			return phi.Pos()
		}
	}
	return token.NoPos
}

// sinks reports whether gc evaluates instr only after the calls around it.
func (o *evaluationOrder) sinks(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.UnOp: // a load that nothing uses is the nil check of &*p
		return instr.Op != token.ARROW && slices.ContainsFunc(*instr.Referrers(), isReal)
	case *ssa.BinOp, *ssa.FieldAddr, *ssa.Field, *ssa.IndexAddr, *ssa.Index, *ssa.Lookup,
		*ssa.ChangeType, *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.MakeClosure, *ssa.SliceToArrayPointer,
		*ssa.DebugRef: // so that watching a variable does not change when it is read
		return true
	case *ssa.TypeAssert:
		return !instr.CommaOk && isPointerShaped(instr.AssertedType)
	case *ssa.Slice:
		return allocatedFor(instr.X, "slicelit")
	case *ssa.Convert:
		_, toBytes := elementOf(instr.Type())
		return !toBytes || o.isInserted(instr)
	}
	return false
}

// isInserted reports whether v is a conversion that the loader has put before an index.
func (o *evaluationOrder) isInserted(v ssa.Value) bool {
	if !is[*ssa.Convert](v) {
		return false
	}
	call := o.callAt(v.Pos())
	return call != nil && call.Pos() == call.Lparen
}

func isReal(instr ssa.Instruction) bool { return !is[*ssa.DebugRef](instr) }

func usesAny(user ssa.Instruction, instrs []ssa.Instruction) bool {
	return len(instrs) > 0 && slices.ContainsFunc(user.Operands(nil), func(operand *ssa.Value) bool {
		source, ok := (*operand).(ssa.Instruction)
		return ok && slices.Contains(instrs, source)
	})
}

// overtakes reports whether instr may run before reads that it does not use.
func overtakes(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call:
		return instr.Pos().IsValid()
	case *ssa.UnOp, *ssa.Alloc, *ssa.Slice, *ssa.MakeSlice, *ssa.MakeMap, *ssa.TypeAssert, *ssa.IndexAddr, *ssa.FieldAddr:
		return true
	case *ssa.Store: // of new(x)
		return allocatedFor(instr.Addr, "new") && instr.Pos() == instr.Addr.Pos()
	}
	return false
}

// literalAt returns the literal that address lies in, or nil.
func literalAt(address ssa.Value) *ssa.Alloc {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return literalAt(address.X)
	case *ssa.IndexAddr:
		return literalAt(address.X)
	case *ssa.Alloc:
		if address.Comment == "varargs" || address.Comment == "slicelit" || address.Comment == "complit" {
			return address
		}
	}
	return nil
}

// fillsLiteralOf reports whether instr sets an element of a literal that statement builds.
func fillsLiteralOf(statement ast.Node, instr ssa.Instruction) bool {
	store, ok := instr.(*ssa.Store)
	if !ok {
		return false
	}
	literal := literalAt(store.Addr)
	return literal != nil && holds(statement, literal.Pos())
}

// fillsMapOf reports whether instr adds to a map that statement makes.
func fillsMapOf(statement ast.Node, instr ssa.Instruction) bool {
	update, ok := instr.(*ssa.MapUpdate)
	return ok && is[*ssa.MakeMap](update.Map) && holds(statement, update.Map.Pos())
}

// release moves to arranged the sinking instructions that user depends on.
func release(arranged, sinking []ssa.Instruction, user ssa.Instruction) (_, _ []ssa.Instruction) {
	if len(sinking) == 0 {
		return arranged, nil
	}
	wanted, filled := map[ssa.Value]bool{}, map[*ssa.Alloc]bool{}
	want := func(instr ssa.Instruction) {
		for _, operand := range instr.Operands(nil) {
			wanted[*operand] = true
			if !onlyLocates(instr, *operand) {
				filled[literalAt(*operand)] = true
			}
		}
	}
	isWanted := func(instr ssa.Instruction) bool {
		if store, ok := instr.(*ssa.Store); ok {
			return filled[literalAt(store.Addr)]
		}
		value, ok := instr.(ssa.Value)
		return ok && wanted[value]
	}
	want(user)
	released := make([]bool, len(sinking))
	for i, instr := range slices.Backward(sinking) {
		released[i] = isWanted(instr)
		if released[i] {
			want(instr)
		}
	}
	var rest []ssa.Instruction
	for i, instr := range sinking {
		if released[i] {
			arranged = append(arranged, instr)
		} else {
			rest = append(rest, instr)
		}
	}
	return arranged, rest
}

// onlyLocates reports whether instr has no need of what operand points to.
func onlyLocates(instr ssa.Instruction, operand ssa.Value) bool {
	switch instr := instr.(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return true
	case *ssa.Store:
		return operand != instr.Val
	}
	return false
}

// gc copies some operands to temporaries where they stand, before the calls to their
// right. What comes next follows addrTemp, cheapExpr and mapKeyTemp in cmd/compile's walk/order.go.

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
	i := slices.IndexFunc(values, func(value ast.Expr) bool { return holds(value, pos) })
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
		return holds(statement, pos)
	}
	v, ok := instr.(ssa.Value)
	if !ok {
		return true
	}
	return !is[*ssa.Phi](v) && slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool { return isReal(use) && liesIn(use, statement) })
}

func loadedFrom(v ssa.Value) ssa.Value {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		return load.X
	}
	return nil
}

func isVariable(v ssa.Value) bool {
	return is[*ssa.Global](loadedFrom(v)) || isLocalVariable(loadedFrom(v))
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
