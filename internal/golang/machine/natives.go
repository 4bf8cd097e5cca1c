package machine

import (
	"go/types"
	"math"
	"reflect"

	"github.com/odds/odds/internal/golang/code"
)

var (
	unsafePointer types.Type = types.Typ[types.UnsafePointer]
	intType       types.Type = types.Typ[types.Int]
	stringType    types.Type = types.Typ[types.String]
)

// A routine is a function that the machine carries out itself. It must read all
// that it needs before it writes, since reading a lazy value may restart it.
//
// A routine is named for the instruction that it implements, for the Go
// function that it replaces ("math.Sqrt"), or for the function of package
// odds/machine by which models call it ("machine.Draw").
type routine func(call)

var (
	routines     []routine
	routineIndex = map[string]int{}
)

func define(named map[string]routine) {
	for name, body := range named {
		if _, taken := routineIndex[name]; taken {
			panic("two routines are called " + name)
		}
		routineIndex[name] = len(routines)
		routines = append(routines, body)
	}
}

// A call gives a routine its operands.
type call struct {
	*Machine
	*code.Native
	base int
}

func (c call) operand(o code.Operand) view {
	return c.stackView(c.base+int(o.At), o.Type.RegisterSize())
}

// arg returns the register of an argument, which may be lazy.
func (c call) arg(i int) view { return c.operand(c.Args[i]) }

// value returns an argument as it would lie in memory.
func (c call) value(i int) view { return c.arg(i).part(0, c.Args[i].Type.Size) }

func (c call) bytes(i int) []byte    { return c.concrete(c.arg(i)) }
func (c call) int(i int) int         { return int(c.word(i)) }
func (c call) bool(i int) bool       { return c.word(i) != 0 }
func (c call) pointer(i int) pointer { return pointer(c.word(i)) }
func (c call) iface(i int) iface     { return interfaceIn(c.bytes(i)) }

func (c call) word(i int) uint64 {
	if c.careful {
		c.bytes(i)
	}
	return *c.registersAt(c.base).uint(c.Args[i].At)
}

func (c call) slice(i int) slice {
	if c.careful {
		c.bytes(i)
	}
	r, arg := c.registersAt(c.base), &c.Args[i]
	return slice{pointer(*r.uint(arg.At)), int(*r.int(arg.At + code.Word)), int(*r.int(arg.At + int32(arg.Type.Size) - code.Word))}
}

// text returns the bytes of a string or a byte slice, without copying them.
func (c call) text(i int) []byte   { return c.Machine.text(c.bytes(i)) }
func (c call) string(i int) string { return string(c.text(i)) }

func (c call) float(i int) float64 { return floatOf(c.word(i), c.Args[i].Type.Kind) }

func (c call) result() view { return c.operand(c.Result) }

// resultPart returns one member of a result that is a tuple.
func (c call) resultPart(i int) (view, *code.Type) {
	field := c.Result.Type.Fields[i]
	return c.result().part(field.Offset, field.Type.RegisterSize()), field.Type
}

// give sets the result, word by word.
func (c call) give(words ...uint64) { c.setWords(c.result(), words...) }

func (c call) giveInt(n int)         { c.give(uint64(n)) }
func (c call) giveBool(b bool)       { c.give(truth(b)) }
func (c call) givePointer(p pointer) { c.give(uint64(p)) }
func (c call) giveFloat(f float64)   { c.give(floatWord(f, c.Result.Type.Kind)) }
func (c call) giveText(text []byte)  { c.give(uint64(c.newString(text)), uint64(len(text))) }

func (c call) giveSlice(s slice) {
	*(*slice)(c.registersAt(c.base).at(c.Result.At)) = s
	if c.careful {
		c.untag(c.result().part(0, 3*code.Word))
	}
}

// fill copies a value of type t from memory into a register.
func (m *Machine) fill(register view, t *code.Type, value view) {
	if t.Scalar() && t.Size < code.Word {
		m.extend(register, value, t.Signed())
	} else {
		m.copy(register, value)
	}
}

func (m *Machine) setZero(v view) {
	clear(v.bytes)
	m.untag(v)
}

func floatOf(word uint64, kind reflect.Kind) float64 {
	if kind == reflect.Float32 {
		return float64(math.Float32frombits(uint32(word)))
	}
	return math.Float64frombits(word)
}

func floatWord(f float64, kind reflect.Kind) uint64 {
	if kind == reflect.Float32 {
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}

// numberIn returns the number in 1, 2, 4 or 8 bytes, extended to a word.
func numberIn(b []byte, signed bool) uint64 {
	var word uint64
	switch len(b) {
	case 1:
		word = uint64(b[0])
	case 2:
		word = uint64(le.Uint16(b))
	case 4:
		word = uint64(le.Uint32(b))
	default:
		return le.Uint64(b)
	}
	if spare := 64 - 8*len(b); signed {
		return uint64(int64(word<<spare) >> spare)
	}
	return word
}
