package library

import (
	"cmp"
	"encoding/binary"
	"go/constant"
	"go/types"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/compile"
	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/golang/machine/arith"
)

// A describer writes one descriptor of package internal/abi, with all its lists,
// into one static object. Where Go has an offset into a section of the binary,
// it writes the number of a static object.
type describer struct {
	im   *machine.Image
	abi  *types.Scope
	self machine.Pointer
	data []byte
}

// A record is one of abi's structs, within the descriptor.
type record struct {
	*describer
	typ *code.Type
	at  int
}

var descriptorStructs = map[reflect.Kind]string{
	reflect.Array: "ArrayType", reflect.Chan: "ChanType", reflect.Func: "FuncType", reflect.Interface: "InterfaceType",
	reflect.Map: "MapType", reflect.Pointer: "PtrType", reflect.Slice: "SliceType", reflect.Struct: "StructType",
}

// describe returns a type's descriptor, as package reflect reads it.
func describe(im *machine.Image, info *machine.TypeInfo) []byte {
	d := &describer{im: im, abi: im.Package("internal/abi").Pkg.Scope(), self: info.Descriptor}
	whole := d.add(cmp.Or(descriptorStructs[info.Kind], "Type"))
	common := record{d, d.layout("Type"), 0}
	d.common(common, info)
	var methods []*types.Func
	if info.Kind != reflect.Interface {
		methods = methodsOf(im, info)
	}
	flags := d.flagIf(info.Direct(), "TFlagDirectIface") | d.flagIf(hasName(info.Go), "TFlagNamed")
	if hasName(info.Go) || len(methods) > 0 {
		uncommon := d.add("UncommonType")
		d.particulars(whole, info)
		d.uncommon(uncommon, info, methods)
		flags |= d.flagIf(true, "TFlagUncommon")
	} else {
		d.particulars(whole, info)
	}
	common.set("TFlag", flags)
	return d.data
}

func hasName(t types.Type) bool {
	_, named := t.(interface{ Obj() *types.TypeName })
	_, basic := t.(*types.Basic)
	return named || basic
}

func (d *describer) declared(name string) types.Object {
	object := d.abi.Lookup(name)
	if object == nil {
		machine.Refuse("this release of Go describes types without abi."+name+", so odds cannot reflect on them", "")
	}
	return object
}

func (d *describer) layout(name string) *code.Type { return d.im.Types().Of(d.declared(name).Type()) }

func (d *describer) flagIf(set bool, name string) uint64 {
	flag, _ := constant.Uint64Val(d.declared(name).(*types.Const).Val())
	return flag * arith.Truth(set)
}

func (d *describer) add(name string) record {
	r := record{d, d.layout(name), len(d.data)}
	d.data = append(d.data, make([]byte, r.typ.Size)...)
	return r
}

// set fills a field that is a number, or else is made of words.
func (r record) set(name string, words ...uint64) {
	i := r.typ.FieldIndex(name)
	if i < 0 {
		machine.Refuse("this release of Go describes types without the field "+name+", so odds cannot reflect on them", "")
	}
	var encoded []byte
	for _, word := range words {
		encoded = le.AppendUint64(encoded, word)
	}
	field := r.typ.Fields[i]
	copy(r.data[r.at+field.Offset:][:field.Type.Size], encoded)
}

// setList makes a field the slice of the records that will be added next.
func (r record) setList(name string, length int) {
	r.set(name, uint64(r.self.Add(len(r.data))), uint64(length), uint64(length))
}

func descriptorOf(im *machine.Image, t types.Type) machine.Pointer {
	return im.Info(im.Types().Of(t)).Descriptor
}

func (d *describer) typeWord(t types.Type) uint64   { return uint64(descriptorOf(d.im, t)) }
func (d *describer) typeOffset(t types.Type) uint64 { return uint64(descriptorOf(d.im, t).ID()) }

// The flags that open an abi.Name.
const (
	nameExported = 1 << iota
	nameHasTag
	nameHasPackage
	nameEmbedded
)

func encodeName(flags uint64, texts ...string) []byte {
	encoded := []byte{byte(flags)}
	for _, text := range texts {
		encoded = append(binary.AppendUvarint(encoded, uint64(len(text))), text...)
	}
	return encoded
}

func (d *describer) name(text string) machine.Pointer { return d.im.Intern(encodeName(0, text)) }

func (d *describer) fieldName(field *types.Var, tag string) machine.Pointer {
	flags := nameExported*arith.Truth(field.Exported()) | nameEmbedded*arith.Truth(field.Embedded())
	if tag == "" {
		return d.im.Intern(encodeName(flags, field.Name()))
	}
	return d.im.Intern(encodeName(flags|nameHasTag, field.Name(), tag))
}

func (d *describer) methodName(method *types.Func) machine.Pointer {
	if method.Exported() {
		return d.im.Intern(encodeName(nameExported, method.Name()))
	}
	return d.im.Intern(le.AppendUint32(encodeName(nameHasPackage, method.Name()), d.name(code.PackagePath(method.Pkg())).ID()))
}

func (d *describer) common(r record, info *machine.TypeInfo) {
	r.set("Size_", uint64(info.Size))
	r.set("PtrBytes", uint64(info.Size)*arith.Truth(info.Pointers))
	r.set("Hash", (uint64(info.ID)+1)*0x9E3779B1)
	r.set("Align_", uint64(info.Align))
	r.set("FieldAlign_", uint64(info.Align))
	r.set("Kind_", uint64(info.Kind))
	r.set("Str", uint64(d.name(info.Name).ID()))
	r.set("PtrToThis", d.typeOffset(types.NewPointer(info.Go)))
	if info.Comparable {
		r.set("Equal", uint64(d.equality(info)))
	}
}

// equality returns a func(p, q unsafe.Pointer) bool, as a closure over the type.
func (d *describer) equality(info *machine.TypeInfo) machine.Pointer {
	sig := signatureOf([]types.Type{unsafePointer, unsafePointer, unsafePointer}, []types.Type{types.Typ[types.Bool]}, false)
	fn := d.im.Synthesize("equality", d.im.Types().Of(sig), func(link compile.Linker, fn *code.Function, sig *types.Signature) error {
		return compile.Native(link, fn, sig, "describedEqual")
	})
	closure := le.AppendUint64(le.AppendUint64(nil, uint64(fn.ID)), uint64(info.Descriptor))
	return d.im.AddConstant(closure)
}

// particulars fills what only one kind of type has.
func (d *describer) particulars(r record, info *machine.TypeInfo) {
	if container, ok := info.Go.Underlying().(interface{ Elem() types.Type }); ok {
		r.set("Elem", d.typeWord(container.Elem()))
	}
	switch t := info.Go.Underlying().(type) {
	case *types.Array:
		r.set("Slice", d.typeWord(types.NewSlice(t.Elem())))
		r.set("Len", uint64(t.Len()))
	case *types.Chan:
		r.set("Dir", uint64(slices.Index(channelDirections[:], t.Dir())+1))
	case *types.Map:
		r.set("Key", d.typeWord(t.Key()))
	case *types.Signature:
		const variadic = 1 << 15
		r.set("InCount", uint64(t.Params().Len()))
		r.set("OutCount", uint64(t.Results().Len())|variadic*arith.Truth(t.Variadic()))
		for _, member := range append(code.TypesOf(t.Params()), code.TypesOf(t.Results())...) {
			d.data = le.AppendUint64(d.data, d.typeWord(member))
		}
	case *types.Struct:
		d.fields(r, info, t)
	case *types.Interface:
		methods := methodsOf(d.im, info)
		r.setList("Methods", len(methods))
		for _, method := range methods {
			entry := d.add("Imethod")
			entry.set("Name", uint64(d.methodName(method).ID()))
			entry.set("Typ", d.typeOffset(withoutReceiver(method.Signature())))
		}
	}
}

// channelDirections are in the order of reflect.ChanDir, which starts at 1.
var channelDirections = [...]types.ChanDir{types.RecvOnly, types.SendOnly, types.SendRecv}

func (d *describer) fields(r record, info *machine.TypeInfo, t *types.Struct) {
	r.setList("Fields", t.NumFields())
	for i, laidOut := range info.Fields {
		field, entry := t.Field(i), d.add("StructField")
		entry.set("Name", uint64(d.fieldName(field, t.Tag(i))))
		entry.set("Typ", d.typeWord(field.Type()))
		entry.set("Offset", uint64(laidOut.Offset))
		if !field.Exported() {
			r.set("PkgPath", uint64(d.name(code.PackagePath(field.Pkg()))))
		}
	}
}

func (d *describer) uncommon(r record, info *machine.TypeInfo, methods []*types.Func) {
	path, exported := code.PackagePath(machine.DeclaringPackage(info.Go)), 0
	if info.Go == unsafePointer {
		path = "unsafe"
	}
	r.set("PkgPath", uint64(d.name(path).ID()))
	r.set("Moff", uint64(len(d.data)-r.at))
	for i, method := range methods {
		entry := d.add("Method")
		entry.set("Name", uint64(d.methodName(method).ID()))
		entry.set("Mtyp", d.typeOffset(withoutReceiver(method.Signature())))
		entry.set("Tfn", uint64(i))
		exported += int(arith.Truth(method.Exported()))
	}
	r.set("Mcount", uint64(len(methods)))
	r.set("Xcount", uint64(exported))
}

// methodsOf lists a type's methods in reflection's order: by name, exported ones first.
// Reflection does not see generic methods.
func methodsOf(im *machine.Image, info *machine.TypeInfo) []*types.Func {
	var methods []*types.Func
	for selection := range im.Source.SSA.MethodSets.MethodSet(info.Go).Methods() {
		if method := selection.Obj().(*types.Func); method.Signature().TypeParams().Len() == 0 {
			methods = append(methods, method)
		}
	}
	slices.SortFunc(methods, func(a, b *types.Func) int {
		return cmp.Or(cmp.Compare(arith.Truth(b.Exported()), arith.Truth(a.Exported())),
			cmp.Compare(a.Name(), b.Name()), cmp.Compare(code.PackagePath(a.Pkg()), code.PackagePath(b.Pkg())))
	})
	return methods
}

func signatureOf(params, results []types.Type, variadic bool) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, code.TupleOf(params...), code.TupleOf(results...), variadic)
}

func withoutReceiver(sig *types.Signature) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, sig.Params(), sig.Results(), sig.Variadic())
}
