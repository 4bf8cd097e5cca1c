package code

import (
	"fmt"
	"go/types"
	"reflect"
)

// A SlotKind says how a piece of a value is saved and traced.
type SlotKind uint8

// The kinds of slot. Those from SlotPointer on refer to objects.
const (
	SlotWord SlotKind = iota
	SlotByte
	SlotUint16
	SlotUint32
	SlotRepeat // values of Slot.Type, end to end
	SlotPointer
	SlotString
	SlotSlice
	SlotInterface
	SlotMap // the header of a map of Slot.Type
)

// A Slot is one indivisible piece of a value or a frame.
type Slot struct {
	Offset, Size int
	Kind         SlotKind
	Type         *Type
}

var wordSlot = []Slot{{Kind: SlotWord, Size: Word}}

// maxUnrolledSlots bounds the slots that an array lists one by one.
const maxUnrolledSlots = 8

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.Uintptr: reflect.Uintptr,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16,
	types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16,
	types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64,
	types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
	types.String: reflect.String, types.UnsafePointer: reflect.UnsafePointer,
	types.UntypedNil: reflect.UnsafePointer,
}

var numberSlots = map[int]SlotKind{1: SlotByte, 2: SlotUint16, 4: SlotUint32, 8: SlotWord}

// layOut follows the gc compiler's rules. It never looks through a pointer, so
// recursive types need no care.
func (t *Type) layOut() {
	switch u := t.Go.Underlying().(type) {
	case *types.Basic:
		t.layOutBasic(basicKinds[u.Kind()])
	case *types.Pointer:
		t.layOutReference(reflect.Pointer, SlotPointer, 1)
	case *types.Chan:
		t.layOutReference(reflect.Chan, SlotPointer, 1)
	case *types.Map:
		t.layOutReference(reflect.Map, SlotPointer, 1)
	case *types.Signature:
		t.layOutReference(reflect.Func, SlotPointer, 1)
	case *types.Slice:
		t.layOutReference(reflect.Slice, SlotSlice, 3)
	case *types.Interface:
		t.layOutReference(reflect.Interface, SlotInterface, 2)
		t.Interfaces, t.Floats = true, true
	case *types.Array:
		t.layOutArray(int(u.Len()))
	case *types.Struct:
		t.layOutStruct(u)
	case *types.Tuple:
		t.layOutTuple(u)
	default:
		panic(fmt.Sprintf("no layout for type %v", t.Go))
	}
}

func (t *Type) layOutBasic(kind reflect.Kind) {
	t.Kind = kind
	t.Floats = t.Float() || t.Complex()
	switch kind {
	case reflect.Invalid: // the unused half of a range loop's pair
	case reflect.String:
		t.layOutReference(kind, SlotString, 2)
	case reflect.UnsafePointer:
		t.layOutReference(kind, SlotPointer, 1)
	case reflect.Complex64, reflect.Complex128:
		half := Bits(kind) / 16
		t.Size, t.Align = 2*half, half
		t.Slots = []Slot{{Size: half, Kind: numberSlots[half]}, {Offset: half, Size: half, Kind: numberSlots[half]}}
	default:
		t.Size = Bits(kind) / 8
		t.Align = t.Size
		t.Slots = []Slot{{Size: t.Size, Kind: numberSlots[t.Size]}}
	}
}

func (t *Type) layOutReference(kind reflect.Kind, slot SlotKind, words int) {
	t.Kind, t.Size, t.Align, t.Pointers = kind, words*Word, Word, true
	t.Slots = []Slot{{Size: t.Size, Kind: slot}}
	t.Comparable = kind != reflect.Map && kind != reflect.Func && kind != reflect.Slice
}

func (t *Type) layOutArray(length int) {
	elem := t.Elem()
	t.Kind, t.Len, t.Align, t.Comparable = reflect.Array, length, elem.Align, elem.Comparable
	if length == 0 || elem.Size == 0 {
		return
	}
	t.Size = hugeSize
	if length < hugeSize/elem.Size {
		t.Size = length * elem.Size
	}
	t.inherit(elem)
	if length > maxUnrolledSlots/len(elem.Slots) {
		t.Slots = []Slot{{Size: t.Size, Kind: SlotRepeat, Type: elem}}
		return
	}
	for i := range length {
		t.Slots = AppendSlots(t.Slots, elem.Slots, i*elem.Size)
	}
}

func (t *Type) layOutStruct(s *types.Struct) {
	t.Kind = reflect.Struct
	for field := range s.Fields() {
		member := t.table.Of(field.Type())
		offset := AlignUp(t.Size, member.Align)
		t.Fields = append(t.Fields, Field{Offset: offset, Type: member, Blank: field.Name() == "_"})
		t.Size, t.Align = min(offset+member.Size, hugeSize), max(t.Align, member.Align)
		t.Slots = AppendSlots(t.Slots, member.Slots, offset)
		t.inherit(member)
	}
	// Go pads after a last field of size zero, so that its address stays inside.
	if t.Size > 0 && t.Fields[len(t.Fields)-1].Type.Size == 0 {
		t.Size++
	}
	t.Size = AlignUp(t.Size, t.Align)
}

func (t *Type) layOutTuple(tuple *types.Tuple) {
	t.Align = Word
	for v := range tuple.Variables() {
		member := t.table.Of(v.Type())
		t.Fields = append(t.Fields, Field{Offset: t.Size, Type: member})
		t.Slots = AppendSlots(t.Slots, member.RegisterSlots(), t.Size)
		t.Size += AlignUp(member.RegisterSize(), Word)
		t.inherit(member)
	}
}

func (t *Type) inherit(member *Type) {
	t.Pointers = t.Pointers || member.Pointers
	t.Interfaces = t.Interfaces || member.Interfaces
	t.Floats = t.Floats || member.Floats
	t.Comparable = t.Comparable && member.Comparable
}

// AppendSlots appends slots to list, moved by offset.
func AppendSlots(list, slots []Slot, offset int) []Slot {
	for _, slot := range slots {
		slot.Offset += offset
		list = append(list, slot)
	}
	return list
}

// AppendSlotsBetween appends the parts of slot that start at from or later, and before to.
func AppendSlotsBetween(list []Slot, slot Slot, from, to int) []Slot {
	start, end := max(from, slot.Offset), min(to, slot.Offset+slot.Size)
	switch elem := slot.Type; {
	case start >= end:
	case slot.Kind != SlotRepeat:
		if start == slot.Offset {
			list = append(list, slot)
		}
	case elem.Scalar(): // whose elements never straddle a bound
		list = append(list, Slot{Offset: start, Size: end - start, Kind: SlotRepeat, Type: elem})
	default:
		for at := start - (start-slot.Offset)%elem.Size; at < end; at += elem.Size {
			for _, member := range elem.Slots {
				member.Offset += at
				list = AppendSlotsBetween(list, member, from, to)
			}
		}
	}
	return list
}
