package machine

import (
	"go/types"
	"reflect"

	"github.com/odds/odds/internal/golang/code"
)

// An iface is the two words of an interface value.
type iface struct{ descriptor, data pointer }

func interfaceIn(b []byte) iface { return iface{pointerIn(b), pointerIn(b[code.Word:])} }

// A typeInfo is what the machine has worked out about a dynamic type.
type typeInfo struct {
	*code.Type
	descriptor pointer
	name       string
	methods    map[int]*code.Function
	missing    map[*code.Type]string // for each interface asked about, a method that it lacks
	printing   printing
	reach      reach
	standIn    bool // it stands for a value from a skipped package
}

func (im *Image) info(t *code.Type) *typeInfo {
	if t.ID < len(im.infos) && im.infos[t.ID] != nil {
		return im.infos[t.ID]
	}
	im.grow()
	if t.ID >= len(im.infos) {
		im.infos = append(im.infos, make([]*typeInfo, len(im.types.ByID)-len(im.infos))...)
	}
	info := &typeInfo{Type: t, name: t.String()}
	info.descriptor = im.addStatic(static{describes: info, typ: im.byteType, readOnly: true})
	im.infos[t.ID] = info
	return info
}

// described returns the type that p is the descriptor of, or nil.
func (im *Image) described(p pointer) *typeInfo {
	if !p.static() || int(p.id()/2) >= len(im.statics) {
		return nil
	}
	return im.static(p.id()).describes
}

func (m *Machine) dynamicType(descriptor pointer) *typeInfo {
	info := m.image.described(descriptor)
	if info == nil {
		if descriptor == 0 {
			m.panicNil()
		}
		m.refuse("the program uses package unsafe to forge an interface value", "")
	}
	return info
}

// held returns the value inside a non-nil interface.
func (m *Machine) held(v view) (*typeInfo, view) {
	i := interfaceIn(v.bytes)
	info := m.dynamicType(i.descriptor)
	if info.Direct() {
		return info, v.part(code.Word, code.Word)
	}
	return info, m.read(i.data, info.Size)
}

func (m *Machine) box(t *code.Type, value view) iface {
	boxed := iface{descriptor: m.image.info(t).descriptor}
	if t.Direct() {
		boxed.data = pointerIn(m.concrete(value))
		return boxed
	}
	boxed.data, _ = m.allocate(t, 1)
	m.copy(m.writable(boxed.data, t.Size), value)
	return boxed
}

func (c call) giveInterface(i iface) { c.give(uint64(i.descriptor), uint64(i.data)) }

// method returns the function that takes an interface's data word as its receiver.
func (m *Machine) method(descriptor pointer, index int) *code.Function {
	info := m.dynamicType(descriptor)
	if known, ok := info.methods[index]; ok {
		return known
	}
	m.image.grow()
	if info.methods == nil {
		info.methods = map[int]*code.Function{}
	}
	wanted, receiver, prog := m.image.methods[index], info.Go, m.image.source.SSA
	if info.standIn {
		info.methods[index] = m.skippedMethod(wanted.Signature())
		return info.methods[index]
	}
	if !info.Direct() {
		receiver = types.NewPointer(receiver)
	}
	selection := prog.MethodSets.MethodSet(receiver).Lookup(wanted.Pkg(), wanted.Name())
	if selection == nil {
		m.refuse("the program calls "+wanted.Name()+" on a "+info.name+", which has no such method", "")
	}
	info.methods[index] = m.image.Function(prog.MethodValue(selection))
	return info.methods[index]
}

// lacks names a method of the interface that the type does not have, if any.
func (im *Image) lacks(info *typeInfo, wanted *code.Type) string {
	name, known := info.missing[wanted]
	if known || info.standIn {
		return name
	}
	im.grow()
	if method, _ := types.MissingMethod(info.Go, wanted.Go.Underlying().(*types.Interface), true); method != nil {
		name = method.Name()
	}
	if info.missing == nil {
		info.missing = map[*code.Type]string{}
	}
	info.missing[wanted] = name
	return name
}

func init() {
	define(map[string]routine{
		"box":    func(c call) { c.giveInterface(c.box(c.Args[0].Type, c.value(0))) },
		"assert": assert,
	})
}

// assert is x.(c.Type), with or without the comma and ok.
func assert(c call) {
	x, wanted := c.iface(0), c.Type
	var info *typeInfo
	if x.descriptor != 0 {
		info = c.dynamicType(x.descriptor)
	}
	toInterface := wanted.Kind == reflect.Interface
	ok := info != nil && (info.Type == wanted || toInterface && c.image.lacks(info, wanted) == "")
	result := c.result()
	if c.Result.Type != wanted {
		flag, _ := c.resultPart(1)
		c.setWords(flag, truth(ok))
		result, _ = c.resultPart(0)
	} else if !ok {
		panic(programPanic{"TypeAssertionError", c.image.failedAssertion(c.Args[0].Type, info, wanted)})
	}
	switch {
	case !ok:
		c.setZero(result)
	case toInterface:
		c.copy(result, c.arg(0))
	default:
		_, value := c.held(c.arg(0))
		c.fill(result, wanted, value)
	}
}

func (im *Image) failedAssertion(static *code.Type, held *typeInfo, wanted *code.Type) string {
	const prefix = "interface conversion: "
	switch toInterface := wanted.Kind == reflect.Interface; {
	case held == nil && toInterface:
		return prefix + "interface is nil, not " + wanted.String()
	case held == nil:
		return prefix + static.String() + " is nil, not " + wanted.String()
	case toInterface:
		return prefix + held.name + " is not " + wanted.String() + ": missing method " + im.lacks(held, wanted)
	}
	message := prefix + static.String() + " is " + held.name + ", not " + wanted.String()
	switch {
	case held.name != wanted.String():
		return message
	case declaringPackage(held.Go) != declaringPackage(wanted.Go):
		return message + " (types from different packages)"
	}
	return message + " (types from different scopes)"
}

// declaringPackage returns the package of a named type, and otherwise nil.
func declaringPackage(t types.Type) *types.Package {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj().Pkg()
	}
	return nil
}
