package machine

import (
	"go/types"
	"reflect"

	"github.com/odds/odds/internal/golang/code"
)

// An Interface is the two words of an interface value.
type Interface struct{ Descriptor, Data Pointer }

func interfaceIn(b []byte) Interface { return Interface{PointerIn(b), PointerIn(b[code.Word:])} }

// A TypeInfo is what the machine has worked out about a dynamic type.
type TypeInfo struct {
	*code.Type
	Descriptor Pointer
	Name       string
	methods    map[int]*code.Function
	missing    map[*code.Type]string // for each interface asked about, a method that it lacks
	printing   printing
	standIn    bool // it stands for a value from a skipped package
}

func (im *Image) Info(t *code.Type) *TypeInfo {
	if t.ID < len(im.infos) && im.infos[t.ID] != nil {
		return im.infos[t.ID]
	}
	im.Grow()
	if t.ID >= len(im.infos) {
		im.infos = append(im.infos, make([]*TypeInfo, len(im.types.ByID)-len(im.infos))...)
	}
	info := &TypeInfo{Type: t, Name: t.String(), methods: map[int]*code.Function{}, missing: map[*code.Type]string{}}
	info.Descriptor = im.addStatic(static{describes: info, typ: im.ByteType, readOnly: true})
	im.infos[t.ID] = info
	return info
}

// described returns the type that p is the descriptor of, or nil.
func (im *Image) described(p Pointer) *TypeInfo { return im.findStatic(p.ID()).describes }

func (im *Image) DynamicType(descriptor Pointer) *TypeInfo {
	info := im.described(descriptor)
	if info == nil {
		if descriptor == 0 {
			panicNil()
		}
		Refuse("the program uses package unsafe to forge an interface value", "")
	}
	return info
}

// Held returns the value inside a non-nil interface.
func (m *Memory) Held(v View) (*TypeInfo, View) {
	i := interfaceIn(v.Bytes)
	info := m.image.DynamicType(i.Descriptor)
	if info.Direct() {
		return info, v.Part(code.Word, code.Word)
	}
	return info, m.Read(i.Data, info.Size)
}

func (m *Memory) box(t *code.Type, value View) Interface {
	descriptor := m.image.Info(t).Descriptor
	if t.Direct() {
		return Interface{descriptor, PointerIn(m.Concrete(value))}
	}
	return Interface{descriptor, m.Duplicate(t, value)}
}

func (c Call) giveInterface(i Interface) { c.Give(uint64(i.Descriptor), uint64(i.Data)) }

// MethodOf returns the function that takes an interface's data word as its receiver.
func (im *Image) MethodOf(descriptor Pointer, index int) *code.Function {
	info := im.DynamicType(descriptor)
	if known, ok := info.methods[index]; ok {
		return known
	}
	im.Grow()
	wanted, receiver, prog := im.methods[index], info.Go, im.Source.SSA
	if info.standIn {
		info.methods[index] = im.skippedMethod(wanted.Signature())
		return info.methods[index]
	}
	if !info.Direct() {
		receiver = types.NewPointer(receiver)
	}
	selection := prog.MethodSets.MethodSet(receiver).Lookup(wanted.Pkg(), wanted.Name())
	if selection == nil {
		Refuse("the program calls "+wanted.Name()+" on a "+info.Name+", which has no such method", "")
	}
	info.methods[index] = im.Function(prog.MethodValue(selection))
	return info.methods[index]
}

// Lacks names a method of the interface that the type does not have, if any.
func (im *Image) Lacks(info *TypeInfo, wanted *code.Type) string {
	name, known := info.missing[wanted]
	if known || info.standIn {
		return name
	}
	im.Grow()
	if method, _ := types.MissingMethod(info.Go, wanted.Go.Underlying().(*types.Interface), true); method != nil {
		name = method.Name()
	}
	info.missing[wanted] = name
	return name
}

var interfaceRoutines = Routines{
	"box":    func(c Call) { c.giveInterface(c.box(c.Args[0].Type, c.Value(0))) },
	"assert": assert,
	"equal":  func(c Call) { c.GiveBool(c.Equal(c.Args[0].Type, c.Value(0), c.Value(1), 0)) },
}

// assert is x.(c.Type), with or without the comma and ok.
func assert(c Call) {
	x, wanted := c.Interface(0), c.Type
	var info *TypeInfo
	if x.Descriptor != 0 {
		info = c.image.DynamicType(x.Descriptor)
	}
	toInterface := wanted.Kind == reflect.Interface
	ok := info != nil && (info.Type == wanted || toInterface && c.image.Lacks(info, wanted) == "")
	if !ok && c.Result.Type == wanted {
		panic(programPanic{"TypeAssertionError", c.image.failedAssertion(c.Args[0].Type, info, wanted)})
	}
	switch result := c.commaOk(wanted, ok); {
	case !ok:
		c.SetZero(result)
	case toInterface:
		c.Copy(result, c.Arg(0))
	default:
		_, value := c.Held(c.Arg(0))
		c.fill(result, wanted, value)
	}
}

func (im *Image) failedAssertion(static *code.Type, held *TypeInfo, wanted *code.Type) string {
	const prefix = "interface conversion: "
	switch toInterface := wanted.Kind == reflect.Interface; {
	case held == nil && toInterface:
		return prefix + "interface is nil, not " + wanted.String()
	case held == nil:
		return prefix + static.String() + " is nil, not " + wanted.String()
	case toInterface:
		return prefix + held.Name + " is not " + wanted.String() + ": missing method " + im.Lacks(held, wanted)
	}
	message := prefix + static.String() + " is " + held.Name + ", not " + wanted.String()
	switch {
	case held.Name != wanted.String():
		return message
	case DeclaringPackage(held.Go) != DeclaringPackage(wanted.Go):
		return message + " (types from different packages)"
	}
	return message + " (types from different scopes)"
}

// DeclaringPackage returns the package of a named type, and otherwise nil.
func DeclaringPackage(t types.Type) *types.Package {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj().Pkg()
	}
	return nil
}
