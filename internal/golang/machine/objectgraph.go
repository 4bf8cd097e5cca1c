package machine

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// An objectGraph is the objects that some roots lead to, with the types by which they
// are reached. It leaves out the bytes of strings.
type objectGraph struct {
	m          *Memory
	references []reference
	functions  []*ssa.Function // of the function values met
	types      []types.Type    // in the interfaces met
	parents    map[uint32][]uint32

	seen     map[uint32]bool
	seenType map[*TypeInfo]bool
	work     []uint32
	current  uint32 // the object being read, or 0
}

// A reference is a pointer, a slice, a map or a channel through which an object could be changed.
type reference struct {
	to       uint32
	typ      types.Type
	variable *ssa.Global // if it is the whole of one
	field    string      // if it is one
	local    bool        // it is in a frame
}

func newObjectGraph(m *Memory) *objectGraph {
	return &objectGraph{m: m, parents: map[uint32][]uint32{}, seen: map[uint32]bool{}, seenType: map[*TypeInfo]bool{}}
}

// VariableAt returns the package-level variable that an object is, or nil.
func (im *Image) VariableAt(id uint32) *ssa.Global {
	if id&1 == 0 || int(id/2) >= len(im.statics) {
		return nil
	}
	return im.static(id).global
}

func (im *Image) isLibraryObject(id uint32) bool {
	if variable := im.VariableAt(id); variable != nil {
		return im.isStandardVariable(variable)
	}
	return id&1 == 1 && int(id/2) < len(im.statics) && im.static(id).library
}

func (g *objectGraph) addVariable(variable *ssa.Global) {
	if p, used := g.m.image.globals[variable]; used {
		g.addObject(p)
	}
}

// addLocal adds what a frame refers to, by each type that such a reference could have.
func (g *objectGraph) addLocal(p Pointer) {
	g.addObject(p)
	switch _, t := g.m.peek(p.ID()); {
	case t == nil || p.Static() && g.m.image.static(p.ID()).readOnly:
	case t.Go != nil:
		g.references = append(g.references, reference{local: true, to: p.ID(), typ: types.NewPointer(t.Go)}, reference{local: true, to: p.ID(), typ: types.NewSlice(t.Go)})
	case len(t.Slots) == 1 && t.Slots[0].Kind == code.SlotMap:
		g.references = append(g.references, reference{local: true, to: p.ID(), typ: t.Slots[0].Type.Go})
	}
}

func (g *objectGraph) addObject(p Pointer) {
	g.current = 0
	g.follow(p)
	for len(g.work) > 0 {
		g.current = g.work[len(g.work)-1]
		g.work = g.work[:len(g.work)-1]
		contents, t := g.m.peek(g.current)
		for ; t != nil && t.Pointers && len(contents) > 0; contents = contents[t.Size:] {
			g.value(contents, t, "")
		}
	}
}

func (g *objectGraph) follow(p Pointer) {
	id := p.ID()
	if id == 0 || p == zeroBase {
		return
	}
	if known := g.parents[id]; g.current != 0 && (len(known) == 0 || known[len(known)-1] != g.current) {
		g.parents[id] = append(known, g.current)
	}
	if !g.seen[id] {
		g.seen[id], g.work = true, append(g.work, id)
	}
}

func (g *objectGraph) value(b []byte, t *code.Type, field string) {
	if !t.Pointers {
		return
	}
	switch t.Kind {
	case reflect.String:
	case reflect.Array:
		for i := range t.Len {
			g.value(b[i*t.Elem().Size:], t.Elem(), "")
		}
	case reflect.Struct:
		for i, member := range t.Fields {
			g.value(b[member.Offset:], member.Type, t.Go.Underlying().(*types.Struct).Field(i).Name())
		}
	case reflect.Interface:
		g.dynamic(b)
	case reflect.Func:
		g.function(PointerIn(b))
	case reflect.Pointer, reflect.UnsafePointer, reflect.Slice, reflect.Map, reflect.Chan:
		g.refer(PointerIn(b), t, field)
	default: // one of the machine's own
		eachPointer(b, t.Slots, g.follow)
	}
}

func (g *objectGraph) dynamic(b []byte) {
	i := interfaceIn(b)
	info := g.m.image.described(i.Descriptor)
	if info == nil {
		return
	}
	if !g.seenType[info] {
		g.seenType[info], g.types = true, append(g.types, info.Go)
	}
	if info.Direct() {
		g.value(b[code.Word:], info.Type, "")
	} else {
		g.follow(i.Data)
	}
}

func (g *objectGraph) function(closure Pointer) {
	if contents, _ := g.m.peek(closure.ID()); len(contents) >= code.Word {
		if fn := g.m.image.functions[intIn(contents, 0)]; fn.Declared != nil {
			g.functions = append(g.functions, fn.Declared)
		}
		g.follow(closure)
	}
}

func (g *objectGraph) refer(p Pointer, t *code.Type, field string) {
	id, im := p.ID(), g.m.image
	if id == 0 || p == zeroBase || p.Static() && (int(id/2) >= len(im.statics) || im.static(id).readOnly) {
		return
	}
	g.follow(p)
	ref := reference{to: id, typ: t.Go, field: field}
	if variable := im.VariableAt(g.current); variable != nil && im.static(g.current).typ == t && field == "" {
		ref.variable = variable
	}
	g.references = append(g.references, ref)
	if _, target := g.m.peek(id); t.Kind == reflect.UnsafePointer && target != nil && target.Go != nil {
		ref.typ = types.NewPointer(target.Go) // as atomic.Pointer gives it back
		g.references = append(g.references, ref)
	}
}

// mutableObjects lists the objects that references lead to, but for the standard library's own.
func (g *objectGraph) mutableObjects() (objects []uint32) {
	for _, ref := range g.references {
		if !g.m.image.isLibraryObject(ref.to) {
			objects = append(objects, ref.to)
		}
	}
	return objects
}

// owners finds the variables that lead to objects. It walks the whole heap, when first it must.
type owners struct {
	m     *Memory
	graph *objectGraph
}

// of lists the variables that lead to one of the objects without passing another variable.
func (o *owners) of(objects []uint32) (variables []*ssa.Global) {
	if o.graph == nil && len(objects) > 0 {
		o.graph = newObjectGraph(o.m)
		for i := range o.m.image.statics {
			if variable := o.m.image.statics[i].global; variable != nil {
				o.graph.addVariable(variable)
			}
		}
	}
	seen := map[uint32]bool{}
	for ; len(objects) > 0; objects = objects[1:] {
		id := objects[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		if variable := o.m.image.VariableAt(id); variable != nil {
			variables = append(variables, variable)
		} else {
			objects = append(objects, o.graph.parents[id]...)
		}
	}
	return variables
}
