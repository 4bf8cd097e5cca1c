package code

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// Word is the size of a pointer, in bytes.
const Word = 8

// hugeSize stands for every size that no allocation could have.
const hugeSize = 1 << 50

// A Type is a Go type with its layout. Identical types share one Type.
type Type struct {
	ID     int
	Go     types.Type
	Kind   reflect.Kind // Invalid for a tuple
	Size   int
	Align  int
	Len    int     // of an array
	Fields []Field // of a struct or a tuple
	Slots  []Slot  // everything that holds data, so no padding

	Pointers   bool // some slot refers to an object
	Interfaces bool // some slot is an interface
	Floats     bool // some slot may be a NaN
	Comparable bool

	table     *Types
	elem, key *Type
	entry     *Type
	header    *Type
}

// A Field is a member of a struct or a tuple.
type Field struct {
	Offset int
	Type   *Type
	Blank  bool // named _, so comparison skips it
}

// Types makes and numbers the types of one program.
type Types struct {
	byType typeutil.Map
	ByID   []*Type
	// enclosing gives the type arguments of the function that declares a type.
	enclosing map[*types.TypeName][]types.Type
	sealed    bool
}

// Sealed is the panic of whatever would add to a table that is sealed.
type Sealed struct{}

// Seal says whether the table must stay as it is. While it must, several
// goroutines may use it and its types.
func (ts *Types) Seal(sealed bool) { ts.sealed = sealed }

// Grow comes before every change to the table, or to what is sealed with it.
func (ts *Types) Grow() {
	if ts.sealed {
		panic(Sealed{})
	}
}

// Of returns the layout of t.
func (ts *Types) Of(t types.Type) *Type {
	t = types.Unalias(types.Default(t))
	if known, ok := ts.byType.At(t).(*Type); ok {
		return known
	}
	made := ts.add(t)
	ts.byType.Set(t, made)
	made.layOut()
	return made
}

func (ts *Types) add(t types.Type) *Type {
	ts.Grow()
	made := &Type{ID: len(ts.ByID), Go: t, Align: 1, Comparable: true, table: ts}
	ts.ByID = append(ts.ByID, made)
	return made
}

// Basic returns the layout of a predeclared type.
func (ts *Types) Basic(kind types.BasicKind) *Type { return ts.Of(types.Typ[kind]) }

// Record returns a struct with the given members, for the machine's own objects.
func (ts *Types) Record(members ...types.Type) *Type {
	fields := make([]*types.Var, len(members))
	for i, member := range members {
		fields[i] = types.NewField(token.NoPos, nil, "_", types.Default(member), false)
	}
	return ts.Of(types.NewStruct(fields, nil))
}

// Frame returns a type whose values are the live slots of a frame at site.
func (ts *Types) Frame(site *Site) *Type {
	if site.frame == nil {
		site.frame = ts.add(nil)
		site.frame.Size, site.frame.Slots, site.frame.Pointers = max(site.Function.FrameSize, Word), site.Live, true
	}
	return site.frame
}

// Elem returns the element of an array, channel, map, pointer or slice.
func (t *Type) Elem() *Type {
	if t.elem == nil {
		t.findElem()
	}
	return t.elem
}

func (t *Type) findElem() {
	t.table.Grow()
	t.elem = t.table.Of(t.Go.Underlying().(interface{ Elem() types.Type }).Elem())
}

// Key returns the key of a map.
func (t *Type) Key() *Type {
	if t.key == nil {
		t.table.Grow()
		t.key = t.table.Of(t.Go.Underlying().(*types.Map).Key())
	}
	return t.key
}

// Entry returns the record that holds one pair of a map: key, value, and
// whether the pair is still there.
func (t *Type) Entry() *Type {
	if t.entry == nil {
		t.table.Grow()
		t.entry = t.table.Record(t.Key().Go, t.Elem().Go, types.Typ[types.Bool])
	}
	return t.entry
}

// Header returns the object that a map value points to: the number of pairs,
// the number of entries used, and a pointer to the entries.
func (t *Type) Header() *Type {
	if t.header == nil {
		t.table.Grow()
		plain := t.table.Of(t.Go.Underlying())
		if plain.header == nil {
			h := t.table.add(nil)
			h.Size, h.Align, h.Pointers = 3*Word, Word, true
			h.Slots = []Slot{{Kind: SlotMap, Size: h.Size, Type: plain}}
			plain.header = h
		}
		t.header = plain.header
	}
	return t.header
}

// FieldIndex returns the index of a struct's field, or -1.
func (t *Type) FieldIndex(name string) int {
	fields := slices.Collect(t.Go.Underlying().(*types.Struct).Fields())
	return slices.IndexFunc(fields, func(field *types.Var) bool { return field.Name() == name })
}

// Direct reports whether an interface holds the value itself, not a pointer to it.
func (t *Type) Direct() bool { return t.Size == Word && t.Pointers }

// Integer reports whether t is an integer type.
func (t *Type) Integer() bool { return reflect.Int <= t.Kind && t.Kind <= reflect.Uintptr }

// Signed reports whether t is a signed integer type.
func (t *Type) Signed() bool { return Signed(t.Kind) }

// Float reports whether t is a floating-point type.
func (t *Type) Float() bool { return t.Kind == reflect.Float32 || t.Kind == reflect.Float64 }

// Complex reports whether t is a complex type.
func (t *Type) Complex() bool { return t.Kind == reflect.Complex64 || t.Kind == reflect.Complex128 }

// Scalar reports whether a register holds t extended to a whole word.
func (t *Type) Scalar() bool { return reflect.Bool <= t.Kind && t.Kind <= reflect.Float64 }

// RegisterSize returns how many bytes of a register hold a value of type t.
func (t *Type) RegisterSize() int {
	if t.Scalar() {
		return Word
	}
	return t.Size
}

// RegisterSlots returns the slots of a register of type t.
func (t *Type) RegisterSlots() []Slot {
	if t.Scalar() {
		return wordSlot
	}
	return t.Slots
}

// Signed reports whether kind is that of a signed integer.
func Signed(kind reflect.Kind) bool { return reflect.Int <= kind && kind <= reflect.Int64 }

// Bits returns the width of a number of the given kind.
func Bits(kind reflect.Kind) int {
	switch kind {
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		return 8
	case reflect.Int16, reflect.Uint16:
		return 16
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		return 32
	case reflect.Complex128:
		return 128
	}
	return 64
}

// AlignUp rounds n up to a multiple of the power of two, align.
func AlignUp(n, align int) int { return (n + align - 1) &^ (align - 1) }
