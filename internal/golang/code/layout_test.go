package code

import (
	"fmt"
	"go/token"
	"go/types"
	"math/rand/v2"
	"slices"
	"testing"
)

var gc = types.SizesFor("gc", "amd64")

func randomType(r *rand.Rand, depth int) types.Type {
	if depth == 0 || r.IntN(4) == 0 {
		return types.Typ[types.Bool+types.BasicKind(r.IntN(int(types.UnsafePointer)))]
	}
	inner := randomType(r, depth-1)
	switch r.IntN(6) {
	case 0:
		references := []types.Type{
			types.NewPointer(inner), types.NewSlice(inner), types.NewChan(types.SendRecv, inner),
			types.NewMap(types.Typ[types.Int], inner), types.NewInterfaceType(nil, nil),
			types.NewSignatureType(nil, nil, nil, nil, nil, false),
		}
		return references[r.IntN(len(references))]
	case 1:
		return types.NewArray(inner, []int64{0, 1, 3, 9}[r.IntN(4)])
	case 2:
		return types.NewNamed(types.NewTypeName(token.NoPos, nil, "Named", nil), inner.Underlying(), nil)
	}
	fields := make([]*types.Var, r.IntN(5))
	for i := range fields {
		fields[i] = types.NewField(token.NoPos, nil, fmt.Sprint("F", i), randomType(r, depth-1), false)
	}
	return types.NewStruct(fields, nil)
}

// picture has a character for each byte of t: a letter for the kind of reference
// that it is part of, n in a number, and a dot in padding.
func picture(t types.Type) []byte {
	out := slices.Repeat([]byte{'.'}, int(gc.Sizeof(t)))
	fill := byte('p')
	switch u := t.Underlying().(type) {
	case *types.Array:
		return slices.Repeat(picture(u.Elem()), int(u.Len()))
	case *types.Struct:
		for i, offset := range gc.Offsetsof(slices.Collect(u.Fields())) {
			copy(out[offset:], picture(u.Field(i).Type()))
		}
		return out
	case *types.Slice:
		fill = 's'
	case *types.Interface:
		fill = 'i'
	case *types.Basic:
		if u.Kind() == types.String {
			fill = 't'
		} else if u.Kind() != types.UnsafePointer {
			fill = 'n'
		}
	}
	return slices.Repeat([]byte{fill}, len(out))
}

func paint(out []byte, slots []Slot) {
	letters := map[SlotKind]byte{
		SlotWord: 'n', SlotByte: 'n', SlotUint16: 'n', SlotUint32: 'n',
		SlotPointer: 'p', SlotString: 't', SlotSlice: 's', SlotInterface: 'i',
	}
	for _, slot := range slots {
		part := out[slot.Offset:][:slot.Size]
		if slot.Kind != SlotRepeat {
			copy(part, slices.Repeat([]byte{letters[slot.Kind]}, slot.Size))
			continue
		}
		for element := range slices.Chunk(part, slot.Type.Size) {
			paint(element, slot.Type.Slots)
		}
	}
}

func TestLayoutsMatchGoTypes(t *testing.T) {
	r, table := rand.New(rand.NewPCG(1, 2)), &Types{}
	for range 3000 {
		goType := randomType(r, 3)
		got, want := table.Of(goType), picture(goType)
		if got.Size != len(want) || int64(got.Align) != gc.Alignof(goType) {
			t.Fatalf("%v has size %d and alignment %d, want %d and %d", goType, got.Size, got.Align, len(want), gc.Alignof(goType))
		}
		painted := slices.Repeat([]byte{'.'}, got.Size)
		paint(painted, got.Slots)
		if !slices.Equal(painted, want) {
			t.Fatalf("the slots of %v cover\n%s, want\n%s", goType, painted, want)
		}
		if pointers := slices.ContainsFunc(want, func(b byte) bool { return b != 'n' && b != '.' }); got.Pointers != pointers {
			t.Fatalf("%v: Pointers is %v", goType, got.Pointers)
		}
		if got.Comparable != types.Comparable(goType) {
			t.Fatalf("%v: Comparable is %v", goType, got.Comparable)
		}
		if s, ok := goType.Underlying().(*types.Struct); ok {
			for i, offset := range gc.Offsetsof(slices.Collect(s.Fields())) {
				if int64(got.Fields[i].Offset) != offset {
					t.Fatalf("field %d of %v is at %d, want %d", i, goType, got.Fields[i].Offset, offset)
				}
			}
		}
	}
}

func TestOnlyIdenticalTypesShareALayout(t *testing.T) {
	table, word := &Types{}, types.Typ[types.Int]
	if first, second := table.Of(types.NewSlice(word)), table.Of(types.NewSlice(word)); first != second {
		t.Error("two spellings of []int differ")
	}
	if table.Of(types.NewNamed(types.NewTypeName(token.NoPos, nil, "Count", nil), word, nil)) == table.Of(word) {
		t.Error("a defined type is confused with the type under it")
	}
}

func TestHugeArraysDoNotWrapRound(t *testing.T) {
	huge := types.NewArray(types.NewArray(types.Typ[types.Int], 1<<32), 1<<32)
	if size := new(Types).Of(huge).Size; size < 1<<48 {
		t.Errorf("%v has size %d", huge, size)
	}
}
