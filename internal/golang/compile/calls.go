package compile

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// arguments hands out the registers where a callee expects its parameters.
type arguments struct {
	*compiler
	size int
}

func (a *arguments) next(t *code.Type) code.Operand {
	at := a.size
	a.size += code.AlignUp(t.Size, code.Word)
	if a.size > maxFrame {
		panic(unsupported("passes more than 256 MiB of arguments"))
	}
	a.argsSize = max(a.argsSize, a.size)
	return code.Operand{At: firstArgument + int32(at), Type: t}
}

func (a *arguments) pass(values ...code.Operand) {
	for _, value := range values {
		a.move(a.next(value.Type).At, value.At, value.Type.RegisterSize())
	}
}

func (a *arguments) passValues(values []ssa.Value) {
	for _, value := range values {
		a.into(a.next(a.types.Of(value.Type())), value)
	}
}

// call emits the call itself. An absent result is thrown away.
func (a *arguments) call(in code.Instr, result code.Operand) {
	if result.Type != nil {
		in.A, in.C = result.At, int32(result.Type.RegisterSize())
	}
	a.emit(in)
}

// callValue calls a function value, which receives itself as a last argument.
func (a *arguments) callValue(callee, result code.Operand) {
	a.pass(callee)
	a.call(code.Instr{Op: code.CallValue, B: callee.At}, result)
}

func (c *compiler) callInstruction(v *ssa.Call) {
	if callee := v.Call.StaticCallee(); callee != nil && isPackageInitialiser(callee) {
		return // the machine initialises each package itself
	}
	if _, appends := builtinCall(v, "append"); appends {
		c.appendCall(v)
		return
	}
	c.callCommon(&v.Call, c.home(v), c.used(v))
}

func (c *compiler) callCommon(call *ssa.CallCommon, result code.Operand, used bool) {
	args, wanted := &arguments{compiler: c}, result
	if !used {
		wanted = code.Operand{}
	}
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		c.builtin(callee.Name(), result, call.Args)
		return
	case *ssa.Function:
		if !used {
			callee = c.link.Discarding(callee)
		}
		if name, ok := c.link.Native(callee); ok {
			c.native(name, result, c.operands(call.Args...)...).Discarded = !used
			return
		}
		args.passValues(call.Args)
		args.call(code.Instr{Op: code.Call, K: int64(c.link.Function(callee).ID)}, wanted)
		return
	}
	callee := c.operand(call.Value)
	if !call.IsInvoke() {
		args.passValues(call.Args)
		args.callValue(callee, wanted)
		return
	}
	// A method called through an interface takes the data word as its receiver.
	args.pass(code.Operand{At: callee.At + code.Word, Type: c.types.Of(pointerType)})
	args.passValues(call.Args)
	args.call(code.Instr{Op: code.CallMethod, B: callee.At, K: int64(c.link.Method(call.Method))}, wanted)
}

// callRuntime calls a function of the modelled runtime, and returns its result.
func (c *compiler) callRuntime(name string, values ...code.Operand) code.Operand {
	callee := c.link.Runtime(name)
	result := c.register(resultType(callee.Signature))
	args := &arguments{compiler: c}
	args.pass(values...)
	args.call(code.Instr{Op: code.Call, K: int64(c.link.Function(callee).ID)}, result)
	return result
}

func (c *compiler) builtin(name string, result code.Operand, args []ssa.Value) {
	switch name {
	case "len", "cap":
		c.measure(name, result, c.operand(args[0]))
	case "close":
		c.callRuntime("Close", c.operand(args[0]))
	case "panic":
		c.emit(code.Instr{Op: code.Panic, B: c.operand(args[0]).At})
	case "SliceData", "StringData":
		c.move(result.At, c.operand(args[0]).At, code.Word)
	case "Add":
		c.native("offset", result, c.operands(args...)...)
	case "Slice", "String":
		c.native("unsafeSlice", result, c.operands(args...)...).Text = name
	case "Sizeof": // of a type parameter; others are constants
		c.setWord(result.At, uint64(c.types.Of(args[0].Type()).Size))
	case "Alignof":
		c.setWord(result.At, uint64(c.types.Of(args[0].Type()).Align))
	case "ssa:deferstack":
		c.deferList(result)
	case "copy", "clear", "delete", "min", "max", "print", "println",
		"complex", "real", "imag", "recover", "ssa:wrapnilchk":
		c.native(name, result, c.operands(args...)...)
	default:
		panic(unsupported("calls the built-in function " + name + " in a way that odds does not support"))
	}
}

func (c *compiler) measure(name string, result, x code.Operand) {
	switch t := x.Type; {
	case t.Kind == reflect.Array:
		c.setWord(result.At, uint64(t.Len))
	case t.Kind == reflect.Pointer:
		c.setWord(result.At, uint64(t.Elem().Len))
	case t.Kind == reflect.Map:
		c.zero(result.At, code.Word)
		empty := c.emit(code.Instr{Op: code.JumpEqK, B: x.At})
		c.load(result, x, 0)
		c.land(empty)
	case t.Kind == reflect.Chan && name == "len":
		c.move(result.At, c.callRuntime("Len", x).At, code.Word)
	case t.Kind == reflect.Chan:
		c.move(result.At, c.callRuntime("Cap", x).At, code.Word)
	case name == "len":
		c.move(result.At, x.At+code.Word, code.Word)
	default:
		c.move(result.At, x.At+2*code.Word, code.Word)
		c.checkCapacity(result)
	}
}

// parameterTypes lists the receiver, if any, and the parameters.
func parameterTypes(sig *types.Signature) []types.Type {
	var list []types.Type
	if sig.Recv() != nil {
		list = append(list, sig.Recv().Type())
	}
	for param := range sig.Params().Variables() {
		list = append(list, param.Type())
	}
	return list
}
