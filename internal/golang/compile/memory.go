package compile

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// frameOffset returns where in the frame address points, if into a promoted variable.
func (c *compiler) frameOffset(address ssa.Value) (int32, bool) {
	switch address := address.(type) {
	case *ssa.Alloc:
		if !c.promoted[address] {
			return 0, false
		}
		if _, ok := c.homes[address]; !ok {
			t := c.pointee(address)
			c.homes[address] = c.reserve(t, t.Slots)
		}
		return c.homes[address].At, true
	case *ssa.FieldAddr:
		if at, ok := c.frameOffset(address.X); ok {
			return at + int32(c.fieldOffset(address)), true
		}
	case *ssa.IndexAddr:
		if at, ok := c.frameOffset(address.X); ok {
			index, _ := c.wordConstant(address.Index)
			return at + int32(int(index)*c.pointee(address).Size), true
		}
	}
	return 0, false
}

func (c *compiler) pointee(address ssa.Value) *code.Type { return c.types.Of(address.Type()).Elem() }

func (c *compiler) fieldOffset(v *ssa.FieldAddr) int { return c.pointee(v.X).Fields[v.Field].Offset }

func (c *compiler) alloc(v *ssa.Alloc) {
	if at, ok := c.frameOffset(v); ok {
		c.zero(at, c.pointee(v).Size)
		return
	}
	c.allocate(c.home(v), c.pointee(v))
}

func (c *compiler) allocate(dst code.Operand, t *code.Type) code.Operand {
	c.emit(code.Instr{Op: code.New, A: dst.At, K: int64(t.ID)})
	return dst
}

// cell returns a pointer to a new copy of value.
func (c *compiler) cell(value code.Operand) code.Operand {
	pointer := c.allocate(c.register(pointerType), value.Type)
	c.store(pointer, 0, value)
	return pointer
}

func (c *compiler) fieldAddr(v *ssa.FieldAddr) {
	if _, ok := c.frameOffset(v); !ok {
		c.emit(code.Instr{Op: code.FieldAddr, A: c.home(v).At, B: c.operand(v.X).At, K: int64(c.fieldOffset(v))})
	}
}

func (c *compiler) indexAddr(v *ssa.IndexAddr) {
	if _, ok := c.frameOffset(v); ok {
		return
	}
	x, index := c.operand(v.X), c.operand(v.Index)
	in := code.Instr{Op: code.SliceAddr, A: c.home(v).At, B: x.At, C: index.At, K: int64(c.pointee(v).Size)}
	if x.Type.Kind == reflect.Pointer {
		in.Op = code.ArrayAddr
		c.checkIndex(index, x.Type.Elem())
	}
	c.operate(index.Type, in)
}

func (c *compiler) checkIndex(index code.Operand, array *code.Type) {
	c.operate(index.Type, code.Instr{Op: code.CheckIndex, B: index.At, K: int64(array.Len)})
}

func (c *compiler) index(v *ssa.Index) {
	x, index := c.operand(v.X), c.operand(v.Index)
	if x.Type.Kind == reflect.Array {
		c.checkIndex(index, x.Type)
		c.native("element", c.home(v), x, index)
		return
	}
	address := c.register(pointerType)
	c.operate(index.Type, code.Instr{Op: code.SliceAddr, A: address.At, B: x.At, C: index.At, K: 1})
	c.load(c.home(v), address, 0)
}

// baseAndOffset splits an address whose FieldAddr was fused into its user.
func (c *compiler) baseAndOffset(address ssa.Value) (code.Operand, int) {
	if field, ok := address.(*ssa.FieldAddr); ok && c.fused[field] {
		return c.operand(field.X), c.fieldOffset(field)
	}
	return c.operand(address), 0
}

func (c *compiler) dereference(dst code.Operand, address ssa.Value) {
	if at, ok := c.frameOffset(address); ok {
		c.fetch(dst, at)
		return
	}
	base, offset := c.baseAndOffset(address)
	first := len(c.out.Code)
	c.load(dst, base, offset)
	c.share(first, address)
}

func (c *compiler) assign(instr *ssa.Store) {
	t := c.pointee(instr.Addr)
	at, inFrame := c.frameOffset(instr.Addr)
	switch field, ok := instr.Addr.(*ssa.FieldAddr); {
	case ok && c.pointee(field.X).Fields[field.Field].Blank: // a literal's value for _ is dropped
	case inFrame && t.RegisterSize() == t.Size:
		c.into(code.Operand{At: at, Type: t}, instr.Val)
	case inFrame:
		c.move(at, c.operand(instr.Val).At, t.Size)
	case t.Size > maxPromoted && isConstant(instr.Val):
		base, offset := c.baseAndOffset(instr.Addr)
		address := c.register(pointerType)
		c.emit(code.Instr{Op: code.FieldAddr, A: address.At, B: base.At, K: int64(offset)})
		c.native("setZero", code.Operand{}, address).Type = t
	default:
		base, offset := c.baseAndOffset(instr.Addr)
		value := c.operand(instr.Val)
		first := len(c.out.Code)
		c.store(base, offset, value)
		if !returnsItself(instr) {
			c.share(first, instr.Addr)
		}
	}
}

func (c *compiler) load(dst, pointer code.Operand, offset int) {
	in := code.Instr{Op: code.Load, A: dst.At, B: pointer.At, K: int64(offset)}
	if step, ok := narrowing(dst.Type); ok {
		in.Op = code.LoadS8 + step
	} else if dst.Type.Size != code.Word {
		in.Op, in.C = code.LoadN, int32(dst.Type.Size)
	}
	c.access(in, dst.Type)
}

func (c *compiler) store(pointer code.Operand, offset int, value code.Operand) {
	in := code.Instr{Op: code.Store, A: value.At, B: pointer.At, K: int64(offset)}
	if value.Type.Size != code.Word {
		in.Op, in.C = code.StoreN, int32(value.Type.Size)
	}
	c.access(in, value.Type)
}

// access emits a load or a store. One of no bytes only checks for nil, and so
// must one whose offset would carry a nil pointer into the object numbers.
func (c *compiler) access(in code.Instr, t *code.Type) {
	if t.Size == 0 || in.K > maxFrame {
		c.checkNil(in.B)
	}
	if t.Size > 0 {
		c.emit(in)
	}
}

func (c *compiler) checkNil(at int32) {
	c.emit(code.Instr{Op: code.FieldAddr, A: c.register(pointerType).At, B: at})
}

// closureType lays out a closure: the number of its function, then what it captures.
func (c *compiler) closureType(captured []ssa.Value) *code.Type {
	members := append(make([]types.Type, 0, len(captured)+1), intType)
	for _, value := range captured {
		members = append(members, value.Type())
	}
	return c.types.Record(members...)
}

func (c *compiler) closure(dst code.Operand, fn *code.Function, captured []ssa.Value) {
	layout := c.closureType(captured)
	c.allocate(dst, layout)
	c.store(dst, 0, c.number(intType, fn.ID))
	for i, value := range captured {
		c.store(dst, layout.Fields[i+1].Offset, c.operand(value))
	}
}

// isLength reports whether v is a constant from 0 to limit.
func (c *compiler) isLength(v ssa.Value, limit int) bool {
	n, constant := c.wordConstant(v)
	return constant && 0 <= n && n <= int64(limit)
}

// checkZeroSize precedes a comparison with the address of a local variable of size zero.
// gc finds that equal to another only if both escape.
func (c *compiler) checkZeroSize(v *ssa.BinOp) {
	if (is[*ssa.Alloc](v.X) || is[*ssa.Alloc](v.Y)) && v.X != v.Y && c.pointee(v.X).Size == 0 {
		c.native("checkZeroSize", code.Operand{}, c.operands(v.X, v.Y)...)
	}
}

func (c *compiler) slice(result code.Operand, v *ssa.Slice) {
	array, isNew := v.X.(*ssa.Alloc)
	switch {
	case isNew && array.Comment == "makeslice" && !c.isLength(v.High, c.pointee(array).Len):
		// go/ssa writes make([]T, n, 3) as new([3]T)[:n], which panics in other words.
		c.native("makeSlice", result, c.operand(v.High), c.number(intType, c.pointee(array).Len))
	case isNew && v.Low == nil && v.High == nil: // as for a literal, or variadic arguments
		c.zero(result.At, result.Type.Size) // liveness needs one instruction to write the whole slot
		c.move(result.At, c.home(array).At, code.Word)
		c.setWord(result.At+code.Word, uint64(c.pointee(array).Len))
		c.setWord(result.At+2*code.Word, uint64(c.pointee(array).Len))
	default:
		x := c.native("slice", result, c.operands(v.X, v.Low, v.High, v.Max)...).Args[0]
		if x.Type.Kind == reflect.Slice && v.Max == nil && x.Type.Elem().Size <= maxFrame {
			in := &c.out.Code[len(c.out.Code)-1]
			in.A, in.B, in.C = int32(x.Type.Elem().Size), x.At, code.Reslices
		}
	}
}
