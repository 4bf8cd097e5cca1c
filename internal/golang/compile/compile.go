// Package compile translates go/ssa functions into the register code that
// package code describes.
//
// Every SSA value gets a register of its own, or an alias into another's.
// Whatever is more than a few machine instructions (maps, strings, append)
// becomes a call of a native routine, by name. Channels become calls of Go
// functions in the modelled runtime.
package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// A Linker gives the compiler the numbers and addresses that code refers to.
type Linker interface {
	Types() *code.Types
	// Function returns the function to call in place of fn, compiled or not.
	Function(fn *ssa.Function) *code.Function
	// NewFunction returns an empty function for the compiler to fill in.
	NewFunction(name string) *code.Function
	// Runtime returns a function of the modelled runtime.
	Runtime(name string) *ssa.Function
	// Native names the routine that stands in for fn, if one does.
	Native(fn *ssa.Function) (name string, ok bool)
	// Discarding returns what to call in place of fn when its results are unused.
	Discarding(fn *ssa.Function) *ssa.Function
	Routine(name string) int
	Method(method *types.Func) int
	Global(global *ssa.Global) uint64
	Text(text string) uint64
	FuncValue(fn *code.Function) uint64
	Hooks(fn *ssa.Function) Hooks
	Program() Program
}

// A Program tells the compiler what go/ssa does not.
type Program interface {
	// InitStep reports whether instr opens the initialiser of some variables.
	InitStep(instr ssa.Instruction) (variables []*ssa.Global, ok bool)
	// FusingProcessor returns the target's GOARCH if gc fuses x*y+z there, and otherwise "".
	FusingProcessor() string
	// InitExpressions returns the statements of a package's initialiser, by position.
	InitExpressions(pkg *ssa.Package) []ast.Expr
}

// maxFrame bounds a frame, which keeps registers within an int32.
const maxFrame = 1 << 28

// unsupported is the panic by which the compiler gives up on a function.
type unsupported string

type compiler struct {
	link  Linker
	types *code.Types
	fn    *code.Function
	out   code.Function // copied into fn only once it is whole
	pos   token.Pos

	homes     map[ssa.Value]code.Operand
	promoted  map[*ssa.Alloc]bool
	addresses map[ssa.Value]bool // uintptrs that only ever become pointers again
	needed    map[ssa.Instruction]bool
	fused     map[ssa.Instruction]bool // carried out by the instruction that follows

	webs  map[ssa.Value]*sliceWeb
	calls map[token.Pos]*ast.CallExpr // see callAt

	blockStart []int
	blockJumps []int // instructions whose A is still the index of a block
	argsSize   int
	init       *initSteps
	observer
	mapLooping
	firstSlots map[*ssa.MapUpdate]int // see placeEntries
}

// Function compiles fn.SSA, which must have a body, into fn.
func Function(link Linker, fn *code.Function) error {
	return build(link, fn, func(c *compiler) { c.function(fn.SSA) })
}

func build(link Linker, fn *code.Function, body func(*compiler)) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case unsupported:
			err = fmt.Errorf("%s %s", fn.Name, string(cause))
		default:
			panic(cause)
		}
	}()
	c := &compiler{link: link, types: link.Types(), fn: fn, out: *fn, homes: map[ssa.Value]code.Operand{}}
	body(c)
	c.finish()
	return nil
}

func (c *compiler) function(fn *ssa.Function) {
	c.pos = fn.Pos()
	c.types.NoteInstance(fn)
	c.webs = map[ssa.Value]*sliceWeb{}
	c.promoted, c.addresses = promotable(c.types, fn), pointerArithmetic(fn)
	for _, param := range fn.Params {
		c.homes[param] = c.register(param.Type())
	}
	c.unpack(asValues(fn.FreeVars))
	c.observe(fn)
	c.keepLocals(fn)
	c.needed, c.fused = neededInstructions(fn, c.showsLocal), map[ssa.Instruction]bool{}
	c.findMapLoops(fn)
	if fn.Recover != nil {
		c.openDefers()
	}
	c.init = findInitSteps(c.link, fn)
	c.blockStart = make([]int, len(fn.Blocks))
	blocks := c.arrangeBlocks(fn)
	c.findUpdates(blocks)
	for index, instrs := range blocks {
		c.blockStart[index] = len(c.out.Code)
		c.block(instrs)
	}
	if fn.Recover != nil {
		c.unwinder(fn.Recover)
	}
	c.closeInitSteps()
	c.nameRegisters()
}

// unpack takes the closure as the next parameter, and copies what it holds into
// registers, so that each captured variable is dead once it is no longer used.
func (c *compiler) unpack(captured []ssa.Value) {
	if len(captured) == 0 {
		return
	}
	closure, layout := c.register(pointerType), c.closureType(captured)
	for i, value := range captured {
		c.homes[value] = c.register(value.Type())
		c.load(c.homes[value], closure, layout.Fields[i+1].Offset)
	}
}

func (c *compiler) block(instrs []ssa.Instruction) {
	for i, instr := range instrs {
		if pos := instr.Pos(); pos.IsValid() {
			c.pos = pos
		} else if end := implicitEnd(instr); end.IsValid() {
			c.pos = end
		}
		if c.markInitStep(instr) {
			continue
		}
		c.hookBefore(instr)
		c.beforeInLoop(instr)
		if comparison, ok := instr.(*ssa.BinOp); ok {
			c.checkSharing(comparison)
			c.checkZeroSize(comparison)
		}
		if i+1 < len(instrs) && c.fusesInto(instr, instrs[i+1]) {
			c.fused[instr] = true
			continue
		}
		start := len(c.out.Code)
		c.instruction(instr)
		c.markUpdate(instr, start)
		c.countAfter(instr)
		c.afterInLoop(instr)
		c.hookAfter(instr, instrs[i+1:])
	}
}

func (c *compiler) neededIn(block *ssa.BasicBlock) []ssa.Instruction {
	return slices.DeleteFunc(slices.Clone(block.Instrs), func(instr ssa.Instruction) bool { return !c.needed[instr] })
}

func (c *compiler) instruction(instr ssa.Instruction) {
	if value, ok := instr.(ssa.Value); ok {
		if _, aliased := c.alias(value); !aliased {
			c.value(value)
		}
		return
	}
	switch instr := instr.(type) {
	case *ssa.DebugRef: // for its hook
	case *ssa.Jump:
		c.edge(instr.Block(), 0, true)
	case *ssa.If:
		c.branch(instr)
	case *ssa.Return:
		if skipsDefers(instr) {
			c.runDefers()
			c.aim(c.emit(code.Instr{Op: code.Jump}), instr.Parent().Recover) // which returns the results as they now stand
		} else {
			c.ret(instr.Results)
		}
	case *ssa.Panic:
		c.panicWith(instr)
	case *ssa.Store:
		c.assign(instr)
	case *ssa.MapUpdate:
		c.mapUpdate(instr)
	case *ssa.Defer:
		c.deferCall(instr)
	case *ssa.RunDefers:
		c.runDefers()
	case *ssa.Send:
		c.send(instr)
	case *ssa.Go:
		c.goStatement(instr)
	default:
		panic(unsupported(fmt.Sprintf("has an instruction that odds does not know: %v", instr)))
	}
}

func (c *compiler) value(v ssa.Value) {
	switch v := v.(type) {
	case *ssa.Phi: // set on the edges into its block
	case *ssa.Alloc:
		c.alloc(v)
	case *ssa.BinOp:
		c.binary(v)
	case *ssa.UnOp:
		c.unary(v)
	case *ssa.Call:
		c.callInstruction(v)
	case *ssa.Convert:
		c.convert(v)
	case *ssa.ChangeType:
		c.into(c.home(v), v.X)
	case *ssa.ChangeInterface:
		c.into(c.home(v), v.X)
	case *ssa.Field:
		x := c.operand(v.X)
		c.fetch(c.home(v), x.At+int32(x.Type.Fields[v.Field].Offset))
	case *ssa.FieldAddr:
		c.fieldAddr(v)
	case *ssa.IndexAddr:
		c.indexAddr(v)
	case *ssa.Index:
		c.index(v)
	case *ssa.MakeClosure:
		c.closure(c.home(v), c.link.Function(v.Fn.(*ssa.Function)), v.Bindings)
	case *ssa.MakeChan:
		c.makeChannel(v)
	case *ssa.Select:
		c.selectCases(v)
	default:
		if _, framed := c.framedValues(v); !framed {
			c.nativeValue(v)
		}
	}
}

// nativeValue compiles the instructions that are one native routine each.
func (c *compiler) nativeValue(v ssa.Value) {
	result := c.home(v)
	switch v := v.(type) {
	case *ssa.MakeInterface:
		c.countResult(v)
		c.native("box", result, c.operand(v.X))
	case *ssa.TypeAssert:
		c.native("assert", result, c.operand(v.X)).Type = c.types.Of(v.AssertedType)
	case *ssa.MakeMap:
		c.makeMap(v)
	case *ssa.Lookup:
		c.native("lookup", result, c.operands(v.X, v.Index)...)
	case *ssa.MakeSlice:
		c.native("makeSlice", result, c.operands(v.Len, v.Cap)...)
	case *ssa.Slice:
		c.slice(result, v)
	case *ssa.SliceToArrayPointer:
		c.native("sliceToArray", result, c.operand(v.X))
	case *ssa.Range:
		c.native("range", result, c.operand(v.X))
	case *ssa.Next:
		c.pos = v.Iter.Pos() // it has none of its own
		name := "nextInMap"
		if v.IsString {
			name = "nextInString"
		}
		c.native(name, result, c.operand(v.Iter)).Type = c.types.Of(v.Iter.(*ssa.Range).X.Type())
	default:
		panic(unsupported(fmt.Sprintf("has an instruction that odds does not know: %v", v)))
	}
}

func (c *compiler) emit(in code.Instr) int {
	c.out.Code, c.out.Pos = append(c.out.Code, in), append(c.out.Pos, c.pos)
	return len(c.out.Code) - 1
}

// land makes the jump at pc lead to the next instruction.
func (c *compiler) land(pc int) { c.out.Code[pc].A = int32(len(c.out.Code)) }

// native emits a call of a routine. The pointer is good until the next one.
func (c *compiler) native(name string, result code.Operand, args ...code.Operand) *code.Native {
	c.emit(code.Instr{Op: code.CallNative, Shared: true, K: int64(len(c.out.Natives))})
	c.out.Natives = append(c.out.Natives, code.Native{Name: name, Routine: c.link.Routine(name), Args: args, Result: result})
	return &c.out.Natives[len(c.out.Natives)-1]
}

// finish fills in what depends on the size of the frame and the places of blocks.
func (c *compiler) finish() {
	for _, pc := range c.blockJumps {
		c.out.Code[pc].A = int32(c.blockStart[c.out.Code[pc].A])
	}
	c.out.Code[0].Safe = true
	for pc := range c.out.Code {
		switch in := &c.out.Code[pc]; {
		case in.Op.Jumps() && int(in.A) <= pc:
			c.out.Code[in.A].Safe = true
		case !in.Op.Jumps() && in.A >= firstArgument:
			in.A += int32(c.out.FrameSize) - firstArgument
		}
	}
	c.out.Room = c.out.FrameSize + c.argsSize
	c.out.Tidy()
	*c.fn = c.out
}

func asValues[V ssa.Value](list []V) []ssa.Value {
	values := make([]ssa.Value, len(list))
	for i, v := range list {
		values[i] = v
	}
	return values
}
