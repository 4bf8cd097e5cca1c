package machine

import (
	"go/types"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
)

var (
	unsafePointer types.Type = types.Typ[types.UnsafePointer]
	intType       types.Type = types.Typ[types.Int]
	stringType    types.Type = types.Typ[types.String]
)

// A Routine is a function that the machine carries out itself. It must read all
// that it needs before it writes, since reading a lazy value may restart it.
//
// A routine is named for the instruction that it implements, for the Go
// function that it replaces ("math.Sqrt"), or for the function of package
// odds/machine by which models call it ("machine.Draw").
type Routine func(Call)

// Routines are routines by name.
type Routines map[string]Routine

// builtins are the routines of the language itself, and those by which package
// odds/machine starts, observes and ends a program.
var builtins = []Routines{
	numberRoutines, stringRoutines, sliceRoutines, mapRoutines, rangeRoutines, proofRoutines, sortRoutines,
	interfaceRoutines, unsafeRoutines, panicRoutines, coroutineRoutines,
	printRoutines, startRoutines, skipRoutines, eventRoutines, clockRoutines, ageRoutines, formatRoutines, endRoutines,
	goroutineRoutines, channelRoutines, reductionRoutines, raceRoutines, counterRoutines, testRoutines,
}

// A Library is the host's side of the models of the standard library, for one image.
// Machines on several goroutines use it at once, so it must call [Image.Grow]
// before it changes anything of its own.
type Library struct {
	Routines []Routines
	// Replaces reports whether the named routine is to stand in for its Go function.
	Replaces func(name string) bool
	// Draws names the routines that do no more than Draw(Word(0), false) where that branches.
	// The machine then branches without calling them.
	Draws []string
	// BeforeDraw, unless it is nil, may refuse a draw.
	BeforeDraw Routine
	// Describe returns the contents of a type's descriptor.
	Describe func(*TypeInfo) []byte
}

func (im *Image) define(tables []Routines) {
	for _, table := range tables {
		for name, body := range table {
			if _, taken := im.routineIndex[name]; taken {
				panic("two routines are called " + name)
			}
			im.routineIndex[name], im.routines = len(im.routines), append(im.routines, body)
		}
	}
}

// A Call is all that a routine has of the machine: its operands, the memory, and draws.
//
// Word, Int, Bool, Float, Pointer, Slice, Interface, Bytes and String return argument
// i, after splitting until it is concrete. Arg, Value, Contents, Integer and LazyFloat
// leave it lazy. The methods that begin with Give set the result.
type Call struct {
	*Memory
	*code.Native
	m    *Machine
	base int
}

// IsLazy reports whether some byte of an argument is lazy.
func (c Call) IsLazy(i int) bool { return c.Tagged(c.Arg(i)) }

// GiveNew sets the result to the address of count new zero values.
func (c Call) GiveNew(t *code.Type, count int) {
	p, _ := c.Allocate(t, count)
	c.GivePointer(p)
}

// GiveValue sets the result to a copy of a register.
func (c Call) GiveValue(v View) { c.Copy(c.result(), v) }

// GiveNumbers sets a result that is one number, or a tuple of numbers.
func (c Call) GiveNumbers(results ...arith.Result) {
	for i, result := range results {
		c.setResult(c.result().Part(i*code.Word, code.Word), result)
	}
}

func (c Call) operand(o code.Operand) View {
	return c.stackView(c.base+int(o.At), o.Type.RegisterSize())
}

// Arg returns the register of an argument, which may be lazy.
func (c Call) Arg(i int) View { return c.operand(c.Args[i]) }

// Value returns an argument as it would lie in memory.
func (c Call) Value(i int) View { return c.Arg(i).Part(0, c.Args[i].Type.Size) }

func (c Call) concreteArg(i int) []byte  { return c.Concrete(c.Arg(i)) }
func (c Call) Int(i int) int             { return int(c.Word(i)) }
func (c Call) Bool(i int) bool           { return c.Word(i) != 0 }
func (c Call) Pointer(i int) Pointer     { return Pointer(c.Word(i)) }
func (c Call) Interface(i int) Interface { return interfaceIn(c.concreteArg(i)) }

func (c Call) Word(i int) uint64 {
	if c.hasLazy {
		c.concreteArg(i)
	}
	return *c.registersAt(c.base).uint(c.Args[i].At)
}

func (c Call) Slice(i int) Slice {
	if c.hasLazy {
		c.concreteArg(i)
	}
	r, arg := c.registersAt(c.base), &c.Args[i]
	return Slice{Pointer(*r.uint(arg.At)), int(*r.int(arg.At + code.Word)), int(*r.int(arg.At + int32(arg.Type.Size) - code.Word))}
}

// Bytes returns the bytes of a string or a byte slice, without copying them.
func (c Call) Bytes(i int) []byte  { return c.LoadText(c.concreteArg(i)) }
func (c Call) String(i int) string { return string(c.Bytes(i)) }

func (c Call) Float(i int) float64 { return arith.FloatOf(c.Word(i), c.Args[i].Type.Kind) }

func (c Call) result() View { return c.operand(c.Result) }

// resultPart returns one member of a result that is a tuple.
func (c Call) resultPart(i int) (View, *code.Type) {
	field := c.Result.Type.Fields[i]
	return c.result().Part(field.Offset, field.Type.RegisterSize()), field.Type
}

// commaOk returns the register for a result of type t. If the result is a pair, it sets the flag in that.
func (c Call) commaOk(t *code.Type, ok bool) View {
	if c.Result.Type == t {
		return c.result()
	}
	flag, _ := c.resultPart(1)
	c.SetWords(flag, arith.Truth(ok))
	value, _ := c.resultPart(0)
	return value
}

// Give sets the result, word by word.
func (c Call) Give(words ...uint64) { c.SetWords(c.result(), words...) }

func (c Call) GiveInt(n int)         { c.Give(uint64(n)) }
func (c Call) GiveBool(b bool)       { c.Give(arith.Truth(b)) }
func (c Call) GivePointer(p Pointer) { c.Give(uint64(p)) }
func (c Call) GiveFloat(f float64)   { c.Give(arith.FloatWord(f, c.Result.Type.Kind)) }
func (c Call) GiveText(text []byte)  { c.Give(uint64(c.NewString(text)), uint64(len(text))) }

func (c Call) GiveSlice(s Slice) {
	*(*Slice)(c.registersAt(c.base).at(c.Result.At)) = s
	if c.hasLazy {
		c.untag(c.result().Part(0, 3*code.Word))
	}
}

func (c Call) Integer(i int) lazy.Value {
	return c.integer(c.Value(i), c.Args[i].Type.Signed())
}
func (c Call) LazyFloat(i int) arith.Float { return c.float(c.Value(i), 8*c.Args[i].Type.Size) }

func (c Call) Contents(i int) View {
	s := c.Slice(i)
	return c.Read(s.Start, s.Len)
}

// Words returns the words of an argument that is an array. A lazy one is not wrapped, which would hide differences.
func (c Call) Words(i int) []lazy.Value {
	words := make([]lazy.Value, c.Args[i].Type.Size/code.Word)
	for j := range words {
		v := c.Arg(i).Part(j*code.Word, code.Word)
		if value, ok := c.whole(v); ok {
			words[j] = value.Value
		} else {
			words[j] = c.integer(v, true)
		}
	}
	return words
}

// GiveLazy sets a result that is one number.
func (c Call) GiveLazy(v lazy.Value) {
	value := arith.Number{Value: v}
	if c.Result.Type.Float() {
		value.FloatSize = byte(c.Result.Type.Size)
	}
	c.setLazy(c.result(), value)
}
