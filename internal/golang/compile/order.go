package compile

import (
	"go/ast"
	"go/token"
	"slices"
	"sort"

	"golang.org/x/tools/go/ssa"
)

// An evaluationOrder settles what the language leaves open. In `return n, inc()`
// go/ssa reads n before the call and the gc compiler reads it after. Programs are
// tested with gc, so reads sink below the calls of their own statement, and below its
// && and ||. See temporaries.go for the reads that gc makes early after all.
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
		for _, expr := range c.link.InitExpressions(fn.Pkg) {
			order.collect(expr)
		}
	}
	arranged := make([][]ssa.Instruction, len(fn.Blocks))
	for _, block := range fn.DomPreorder() {
		arranged[block.Index] = order.arrange(block, c.neededIn(block))
	}
	return arranged
}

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
		literal, ok := instr.X.(*ssa.Alloc)
		return ok && literal.Comment == "slicelit"
	case *ssa.Convert:
		_, toBytes := elementOf(instr.Type())
		return !toBytes || o.isInserted(instr)
	}
	return false
}

// isInserted reports whether v is a conversion that the loader has put before an index.
func (o *evaluationOrder) isInserted(v ssa.Value) bool {
	_, converts := v.(*ssa.Convert)
	if !converts {
		return false
	}
	call := o.callAt(v.Pos())
	return call != nil && call.Pos() == call.Lparen
}

func isReal(instr ssa.Instruction) bool {
	_, debug := instr.(*ssa.DebugRef)
	return !debug
}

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
		made, ok := instr.Addr.(*ssa.Alloc)
		return ok && made.Comment == "new" && instr.Pos() == made.Pos()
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
	return literal != nil && statement.Pos() <= literal.Pos() && literal.Pos() < statement.End()
}

// fillsMapOf reports whether instr adds to a map that statement makes.
func fillsMapOf(statement ast.Node, instr ssa.Instruction) bool {
	update, ok := instr.(*ssa.MapUpdate)
	if !ok {
		return false
	}
	made, ok := update.Map.(*ssa.MakeMap)
	return ok && statement.Pos() <= made.Pos() && made.Pos() < statement.End()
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
