package code

import "reflect"

// An Instr is one instruction. A, B and C are registers unless the opcode's
// picture says otherwise, and K is a constant.
type Instr struct {
	Op   Op
	kind uint8
	Safe bool // a loop or a function starts here, so the machine may pause
	// Shared marks an instruction whose reads and writes could race with those of another goroutine.
	Shared bool

	A, B, C int32
	K       int64
}

// Kind returns the Go type that the operation stands for. Concrete arithmetic
// works on whole words and ignores it; lazy arithmetic needs it.
func (in *Instr) Kind() reflect.Kind { return reflect.Kind(in.kind) }

// SetKind sets what Kind returns.
func (in *Instr) SetKind(kind reflect.Kind) { in.kind = uint8(kind) }

// An Op is an opcode.
type Op uint8

// The opcodes. [Op.Picture] gives the effect of each.
const (
	Const Op = iota
	Zero
	Move
	MoveN
	ExtendS8
	ExtendU8
	ExtendS16
	ExtendU16
	ExtendS32
	ExtendU32

	Add
	Sub
	Mul
	DivS
	DivU
	RemS
	RemU
	And
	Or
	Xor
	AndNot
	Shl
	ShrS
	ShrU
	AddK
	MulK
	DivK
	RemK
	AndK
	XorK
	ShrSK
	ShrUK
	Eq
	Ne
	LtS
	LeS
	LtU
	LeU

	FAdd
	FSub
	FMul
	FDiv
	FNeg
	FEq
	FLt
	FLe
	Convert

	Jump
	JumpEq
	JumpNe
	JumpLtS
	JumpLeS
	JumpLtU
	JumpLeU
	JumpEqK
	JumpNeK
	JumpLtK
	JumpGeK

	New
	FieldAddr
	SliceAddr
	ArrayAddr
	CheckIndex
	CheckShift
	Load
	LoadS8
	LoadU8
	LoadS16
	LoadU16
	LoadS32
	LoadU32
	LoadN
	Store
	StoreN

	Call
	CallValue
	CallMethod
	CallDeferred
	CallNative
	Return
	Panic

	opCount
)

// A Shape says which operands an opcode reads and writes.
type Shape uint8

// The shapes. Operands are one word unless noted.
const (
	Define     Shape = iota // writes A
	Unary                   // A from B
	Binary                  // A from B and C
	Test                    // reads B
	Goto                    // jumps to A
	BranchOne               // may jump to A, reads B
	BranchBoth              // may jump to A, reads B and C
	Irregular               // see Function.effects
)

type opInfo struct {
	picture string
	shape   Shape
}

var ops = [opCount]opInfo{
	Const:     {"$A = $K", Define},
	Zero:      {"$A = zero, $K bytes", Irregular},
	Move:      {"$A = $B", Unary},
	MoveN:     {"$A = $B, $K bytes", Irregular},
	ExtendS8:  {"$A = int8 $B", Irregular},
	ExtendU8:  {"$A = uint8 $B", Irregular},
	ExtendS16: {"$A = int16 $B", Irregular},
	ExtendU16: {"$A = uint16 $B", Irregular},
	ExtendS32: {"$A = int32 $B", Irregular},
	ExtendU32: {"$A = uint32 $B", Irregular},

	Add:    {"$A = $B + $C", Binary},
	Sub:    {"$A = $B - $C", Binary},
	Mul:    {"$A = $B * $C", Binary},
	DivS:   {"$A = $B / $C", Binary},
	DivU:   {"$A = $B / $C, unsigned", Binary},
	RemS:   {"$A = $B % $C", Binary},
	RemU:   {"$A = $B % $C, unsigned", Binary},
	And:    {"$A = $B & $C", Binary},
	Or:     {"$A = $B | $C", Binary},
	Xor:    {"$A = $B ^ $C", Binary},
	AndNot: {"$A = $B &^ $C", Binary},
	Shl:    {"$A = $B << $C", Binary},
	ShrS:   {"$A = $B >> $C", Binary},
	ShrU:   {"$A = $B >> $C, unsigned", Binary},
	AddK:   {"$A = $B + $K", Unary},
	MulK:   {"$A = $B * $K", Unary},
	DivK:   {"$A = $B / $K", Unary},
	RemK:   {"$A = $B % $K", Unary},
	AndK:   {"$A = $B & $K", Unary},
	XorK:   {"$A = $B ^ $K", Unary},
	ShrSK:  {"$A = $B >> $K", Unary},
	ShrUK:  {"$A = $B >> $K, unsigned", Unary},
	Eq:     {"$A = $B == $C", Binary},
	Ne:     {"$A = $B != $C", Binary},
	LtS:    {"$A = $B < $C", Binary},
	LeS:    {"$A = $B <= $C", Binary},
	LtU:    {"$A = $B < $C, unsigned", Binary},
	LeU:    {"$A = $B <= $C, unsigned", Binary},

	FAdd:    {"$A = $B + $C, float", Binary},
	FSub:    {"$A = $B - $C, float", Binary},
	FMul:    {"$A = $B * $C, float", Binary},
	FDiv:    {"$A = $B / $C, float", Binary},
	FNeg:    {"$A = -$B, float", Unary},
	FEq:     {"$A = $B == $C, float", Binary},
	FLt:     {"$A = $B < $C, float", Binary},
	FLe:     {"$A = $B <= $C, float", Binary},
	Convert: {"$A = $B, converted to kind $K", Unary},

	Jump:    {"goto #A", Goto},
	JumpEq:  {"if $B == $C goto #A", BranchBoth},
	JumpNe:  {"if $B != $C goto #A", BranchBoth},
	JumpLtS: {"if $B < $C goto #A", BranchBoth},
	JumpLeS: {"if $B <= $C goto #A", BranchBoth},
	JumpLtU: {"if $B < $C, unsigned goto #A", BranchBoth},
	JumpLeU: {"if $B <= $C, unsigned goto #A", BranchBoth},
	JumpEqK: {"if $B == $K goto #A", BranchOne},
	JumpNeK: {"if $B != $K goto #A", BranchOne},
	JumpLtK: {"if $B < $K goto #A", BranchOne},
	JumpGeK: {"if $B >= $K goto #A", BranchOne},

	New:        {"$A = new(type $K)", Define},
	FieldAddr:  {"$A = $B + $K, unless nil", Unary},
	SliceAddr:  {"$A = &$B[$C], elements of $K bytes", Irregular},
	ArrayAddr:  {"$A = $B + $C*$K, unless nil", Binary},
	CheckIndex: {"check 0 <= $B < $K", Test},
	CheckShift: {"check $B >= 0", Test},
	Load:       {"$A = *($B + $K)", Unary},
	LoadS8:     {"$A = int8 *($B + $K)", Unary},
	LoadU8:     {"$A = uint8 *($B + $K)", Unary},
	LoadS16:    {"$A = int16 *($B + $K)", Unary},
	LoadU16:    {"$A = uint16 *($B + $K)", Unary},
	LoadS32:    {"$A = int32 *($B + $K)", Unary},
	LoadU32:    {"$A = uint32 *($B + $K)", Unary},
	LoadN:      {"$A = *($B + $K), #C bytes", Irregular},
	Store:      {"*($B + $K) = $A", Irregular},
	StoreN:     {"*($B + $K) = $A, #C bytes", Irregular},

	Call:         {"$A = call function $K, #C bytes", Irregular},
	CallValue:    {"$A = call $B, #C bytes", Irregular},
	CallMethod:   {"$A = call method $K of type $B, #C bytes", Irregular},
	CallDeferred: {"pop and call from list $B, or goto #A", BranchOne},
	CallNative:   {"native $K", Irregular},
	Return:       {"return $B, #C bytes", Irregular},
	Panic:        {"panic $B", Irregular},
}

// Picture shows the effect of op. $X is the operand X, and #X is X as a number.
func (op Op) Picture() string { return ops[op].picture }

// Shape returns the operands that op reads and writes.
func (op Op) Shape() Shape { return ops[op].shape }

// Jumps reports whether A is the number of an instruction.
func (op Op) Jumps() bool { return Goto <= op.Shape() && op.Shape() <= BranchBoth }

// Narrow returns how many bytes an Extend or a narrow Load reads, and whether
// they are signed.
func (op Op) Narrow() (size int, signed bool) {
	step := op - ExtendS8
	if op >= LoadS8 {
		step = op - LoadS8
	}
	return 1 << (step / 2), step%2 == 0
}

// The C of a CallNative may say that the machine can often do without the routine.
const (
	DrawsBelow = 1 + iota // it draws uniformly from 0 up to the word in register B
	Reslices              // it is B[low:high], for a slice whose elements have A bytes
)

// Repanic is the K of a Panic that passes on a panic under way.
const Repanic = 1
