package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// operate emits an instruction that stands for an operation on values of type t.
func (c *compiler) operate(t *code.Type, in code.Instr) int {
	in.SetKind(t.Kind)
	return c.emit(in)
}

// wideUnsigned reports whether t needs unsigned instructions. Narrower unsigned
// values are positive as signed words.
func wideUnsigned(t *code.Type) bool { return t.Integer() && !t.Signed() && t.Size == code.Word }

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

func (c *compiler) binary(v *ssa.BinOp) {
	dst, t := c.home(v), c.types.Of(v.X.Type())
	switch {
	case c.addresses[v]:
		c.native("offset", dst, c.operands(v.X, v.Y)...).Text = v.Op.String()
	case isComparison(v.Op):
		c.compare(dst, v)
	case t.Integer():
		c.integerBinary(dst, v)
	case t.Float():
		c.floatBinary(dst, v)
	case t.Complex():
		c.native("complexBinary", dst, c.operands(v.X, v.Y)...).Text = v.Op.String()
	default:
		c.native("concat", dst, c.operands(v.X, v.Y)...)
	}
}

var integerOps = map[token.Token][2]code.Op{ // signed, unsigned
	token.ADD: {code.Add, code.Add}, token.SUB: {code.Sub, code.Sub}, token.MUL: {code.Mul, code.Mul},
	token.QUO: {code.DivS, code.DivU}, token.REM: {code.RemS, code.RemU},
	token.AND: {code.And, code.And}, token.OR: {code.Or, code.Or}, token.XOR: {code.Xor, code.Xor},
	token.AND_NOT: {code.AndNot, code.AndNot},
	token.SHL:     {code.Shl, code.Shl}, token.SHR: {code.ShrS, code.ShrU},
}

func (c *compiler) integerBinary(dst code.Operand, v *ssa.BinOp) {
	x, y := v.X, v.Y
	if isConstant(x) && (v.Op == token.ADD || v.Op == token.MUL || v.Op == token.AND || v.Op == token.XOR) {
		x, y = y, x
	}
	in := code.Instr{Op: integerOps[v.Op][0], A: dst.At, B: c.operand(x).At}
	if wideUnsigned(dst.Type) {
		in.Op = integerOps[v.Op][1]
	}
	if k, ok := c.wordConstant(y); !ok || !withConstant(&in, k) {
		right := c.operand(y)
		in.C = right.At
		if (v.Op == token.SHL || v.Op == token.SHR) && right.Type.Signed() {
			c.operate(right.Type, code.Instr{Op: code.CheckShift, B: right.At})
		}
	}
	c.operate(dst.Type, in)
	switch v.Op {
	case token.ADD, token.SUB, token.MUL, token.QUO, token.SHL:
		c.wrap(dst)
	}
}

// wrap brings a narrow integer back into the range of its type.
func (c *compiler) wrap(dst code.Operand) {
	if dst.Type.Size < code.Word {
		c.fetch(dst, dst.At)
	}
}

// withConstant rewrites in to take k as its second operand, if it has such a form.
func withConstant(in *code.Instr, k int64) bool {
	shift := 0 <= k && k < 64
	switch {
	case in.Op == code.Add:
		in.Op = code.AddK
	case in.Op == code.Sub:
		in.Op, k = code.AddK, -k
	case in.Op == code.Mul:
		in.Op = code.MulK
	case in.Op == code.DivS && k > 0:
		in.Op = code.DivK
	case in.Op == code.RemS && k > 0:
		in.Op = code.RemK
	case in.Op == code.And:
		in.Op = code.AndK
	case in.Op == code.Xor:
		in.Op = code.XorK
	case in.Op == code.Shl && shift:
		in.Op, k = code.MulK, 1<<k
	case in.Op == code.ShrS && shift:
		in.Op = code.ShrSK
	case in.Op == code.ShrU && shift:
		in.Op = code.ShrUK
	default:
		return false
	}
	in.K = k
	return true
}

// widened returns v as a float64. One sum, product or quotient of float32s,
// rounded first to a float64, still rounds to the right float32.
func (c *compiler) widened(v ssa.Value) int32 {
	x := c.operand(v)
	if x.Type.Kind == reflect.Float64 {
		return x.At
	}
	wide := c.register(types.Typ[types.Float64])
	c.convertNumber(wide, x)
	return wide.At
}

func (c *compiler) floatResult(dst code.Operand, in code.Instr) {
	if dst.Type.Kind == reflect.Float64 {
		in.A = dst.At
		c.operate(dst.Type, in)
		return
	}
	wide := c.register(types.Typ[types.Float64])
	in.A = wide.At
	c.operate(dst.Type, in)
	c.convertNumber(dst, wide)
}

var floatOps = map[token.Token]code.Op{token.ADD: code.FAdd, token.SUB: code.FSub, token.MUL: code.FMul, token.QUO: code.FDiv}

func (c *compiler) floatBinary(dst code.Operand, v *ssa.BinOp) {
	c.floatResult(dst, code.Instr{Op: floatOps[v.Op], B: c.widened(v.X), C: c.widened(v.Y)})
	c.fuse(v)
}

func (c *compiler) unary(v *ssa.UnOp) {
	dst := c.home(v)
	switch t := dst.Type; {
	case v.Op == token.MUL:
		c.dereference(dst, v.X)
		if isCapacityField(v.X) {
			c.checkCapacity(dst)
		}
		if t.Kind == reflect.String && isCastFromOtherType(v.X) {
			c.native("lend", code.Operand{}, dst)
		}
	case v.Op == token.ARROW:
		c.receive(v)
	case v.Op == token.NOT:
		c.not(dst, c.operand(v.X).At)
	case t.Float():
		c.floatResult(dst, code.Instr{Op: code.FNeg, B: c.widened(v.X)})
	case t.Complex():
		c.native("complexNegate", dst, c.operand(v.X))
	default:
		c.operate(t, code.Instr{Op: code.MulK, A: dst.At, B: c.operand(v.X).At, K: -1})
		if v.Op == token.XOR { // ^x is -x-1, which keeps a lazy draw linear
			c.operate(t, code.Instr{Op: code.AddK, A: dst.At, B: dst.At, K: -1})
		}
		c.wrap(dst)
	}
}

// isCastFromOtherType reports whether address is (*string)(unsafe.Pointer(p)), for a typed p.
func isCastFromOtherType(address ssa.Value) bool {
	cast, ok := address.(*ssa.Convert)
	return ok && is[*ssa.Convert](cast.X)
}

func (c *compiler) not(dst code.Operand, src int32) {
	c.operate(dst.Type, code.Instr{Op: code.XorK, A: dst.At, B: src, K: 1})
}

// comparesWords reports whether the first words of v's operands decide it.
func (c *compiler) comparesWords(v *ssa.BinOp) bool {
	switch t := c.types.Of(v.X.Type()); t.Kind {
	case reflect.Interface:
		return isConstant(v.X) || isConstant(v.Y)
	case reflect.String, reflect.Struct, reflect.Array:
		return false
	default:
		return isComparison(v.Op) && !t.Float() && !t.Complex()
	}
}

// wordComparison returns the instruction among Eq..LeU for x op y.
func wordComparison(op token.Token, x, y code.Operand) code.Instr {
	in := code.Instr{B: x.At, C: y.At}
	if op == token.GTR || op == token.GEQ {
		in.B, in.C = in.C, in.B
	}
	switch op {
	case token.EQL:
		in.Op = code.Eq
	case token.NEQ:
		in.Op = code.Ne
	case token.LSS, token.GTR:
		in.Op = code.LtS
	default:
		in.Op = code.LeS
	}
	if in.Op >= code.LtS && wideUnsigned(x.Type) {
		in.Op += code.LtU - code.LtS
	}
	in.SetKind(x.Type.Kind)
	return in
}

func (c *compiler) compare(dst code.Operand, v *ssa.BinOp) {
	t := c.types.Of(v.X.Type())
	equality := v.Op == token.EQL || v.Op == token.NEQ
	switch {
	case c.comparesWords(v):
		in := wordComparison(v.Op, c.operand(v.X), c.operand(v.Y))
		in.A = dst.At
		c.emit(in)
		return
	case t.Float():
		in := code.Instr{Op: code.FEq, A: dst.At, B: c.widened(v.X), C: c.widened(v.Y)}
		if v.Op == token.GTR || v.Op == token.GEQ {
			in.B, in.C = in.C, in.B
		}
		if v.Op == token.LSS || v.Op == token.GTR {
			in.Op = code.FLt
		} else if !equality {
			in.Op = code.FLe
		}
		c.operate(t, in)
	case equality:
		c.native("equal", dst, c.operands(v.X, v.Y)...)
	default:
		sign := c.register(intType)
		c.native("internal/bytealg.CompareString", sign, c.operands(v.X, v.Y)...)
		in := wordComparison(v.Op, sign, c.number(intType, 0))
		in.A = dst.At
		c.emit(in)
	}
	if v.Op == token.NEQ {
		c.not(dst, dst.At)
	}
}

var (
	negated  = map[token.Token]token.Token{token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR}
	mirrored = map[token.Token]token.Token{token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ}
	jumpsOnK = map[token.Token]code.Op{token.EQL: code.JumpEqK, token.NEQ: code.JumpNeK, token.LSS: code.JumpLtK, token.GEQ: code.JumpGeK, token.LEQ: code.JumpLtK, token.GTR: code.JumpGeK}
)

// jumpIf emits a jump, not yet aimed, that is taken when condition equals want.
func (c *compiler) jumpIf(condition ssa.Value, want bool) int {
	v, ok := condition.(*ssa.BinOp)
	if !ok || !c.fused[v] {
		in := code.Instr{Op: code.JumpEqK, B: c.operand(condition).At}
		if want {
			in.Op = code.JumpNeK
		}
		return c.operate(c.types.Of(boolType), in)
	}
	op, x, y := v.Op, v.X, v.Y
	if !want {
		op = negated[op]
	}
	if _, ok := x.(*ssa.Const); ok {
		op, x, y = mirrored[op], y, x
	}
	left := c.operand(x)
	k, constant := c.wordConstant(y)
	if constant && (op == token.EQL || op == token.NEQ || !wideUnsigned(left.Type) && k < math.MaxInt64) {
		if op == token.LEQ || op == token.GTR {
			k++
		}
		return c.operate(left.Type, code.Instr{Op: jumpsOnK[op], B: left.At, K: k})
	}
	in := wordComparison(op, left, c.operand(y))
	in.Op += code.JumpEq - code.Eq
	return c.emit(in)
}

// sameBits reports whether the conversion leaves a register as it is.
func (c *compiler) sameBits(v *ssa.Convert) bool {
	from, to := c.types.Of(c.registerType(v.X)), c.types.Of(c.registerType(v))
	pointers := from.Direct() && to.Direct()
	return pointers || from.Kind == to.Kind || from.Integer() && to.Integer() && to.Size == code.Word
}

func (c *compiler) convert(v *ssa.Convert) {
	dst := c.home(v)
	if c.sameBits(v) {
		c.into(dst, v.X)
		return
	}
	x := c.operand(v.X)
	switch from, to := x.Type, dst.Type; {
	case from.Integer() && to.Integer():
		c.fetch(dst, x.At)
	case from.Scalar() && to.Scalar():
		c.convertNumber(dst, x)
	case from.Kind == reflect.UnsafePointer:
		c.native("address", dst, x)
	case to.Kind == reflect.UnsafePointer:
		c.native("pointerAt", dst, x)
	case to.Complex():
		c.native("complexConvert", dst, x)
	case to.Kind == reflect.String:
		c.native("toString", dst, x)
	case from.Kind == reflect.String:
		c.native("fromString", dst, x).Growth = c.conversionGrowth(v)
	default:
		panic(unsupported("converts " + from.String() + " to " + to.String()))
	}
}

func (c *compiler) convertNumber(dst, x code.Operand) {
	c.operate(x.Type, code.Instr{Op: code.Convert, A: dst.At, B: x.At, K: int64(dst.Type.Kind)})
}

func elementOf(t types.Type) (types.Type, bool) {
	slice, ok := t.Underlying().(*types.Slice)
	if !ok {
		return nil, false
	}
	return slice.Elem(), true
}

// On some processors gc computes x*y+z with one rounding. The compiler follows its rules
// within a function. It cannot follow a product that inlining brings to a sum. On amd64
// it also matters whether an operand is in a register, so there the two results must agree.

// fuse follows the sum or difference v, already computed, with its fused form if gc uses that.
func (c *compiler) fuse(v *ssa.BinOp) {
	processor := c.link.Program().FusingProcessor()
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
