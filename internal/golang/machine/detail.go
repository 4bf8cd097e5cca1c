package machine

import (
	"fmt"
	"go/types"
	"iter"
	"reflect"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/outcome"
)

// resultsKey returns the key of the outcome that returns results, which print as plain.
func (m *Machine) resultsKey(plain []byte, results []place) []byte {
	f := &formatter{Machine: m}
	values := make([]outcome.Value, len(results))
	for i, result := range results {
		values[i] = detailed{f, result}
	}
	text := string(plain)
	if text == outcome.NeverReturns { // no state stands for the real thing, so Names would miss the clash
		text = strconv.Quote(text)
	}
	return []byte(outcome.NewKey(text, f.finishDetail(outcome.Detail(values...))))
}

// panicKey returns the key of a panic with a value, which prints as plain.
func (m *Machine) panicKey(plain []byte, thrown view) []byte {
	info, held := m.held(thrown)
	if info.name == "string" {
		return plain
	}
	f := &formatter{Machine: m}
	return []byte(outcome.NewKey(string(plain), panicPrefix+f.finishDetail(outcome.Typed(detailed{f, place{info.Type, held}}))))
}

// crashKey returns the key of a failure that its kind and its message say all about.
func crashKey(kind string, message []byte) []byte {
	return []byte(outcome.NewKey(panicPrefix+string(message), fmt.Sprintf("%s%s(%q)", panicPrefix, kind, message)))
}

func (f *formatter) finishDetail(detail string, err error) string {
	if err != nil {
		f.refuseAtLimit(err.Error(), "")
	}
	f.listFew()
	return detail
}

// detailed is a value of the program's as an [outcome.Value].
type detailed struct {
	f     *formatter
	value place
}

func (d detailed) Kind() reflect.Kind { return d.value.Kind }
func (d detailed) PrintsItself() bool { return d.f.image.printingOf(d.value.Type) == byMethod }

// Type adds the line to a type that a function declares, since its name may be another's too.
func (d detailed) Type() string {
	name := d.f.image.info(d.value.Type).name
	if declared := d.declaration(); declared != nil && declared.Parent() != nil && declared.Parent() != declared.Pkg().Scope() {
		name += "@" + strconv.Itoa(d.f.image.source.SSA.Fset.Position(declared.Pos()).Line)
	}
	return name
}

func (d detailed) Declared() string {
	if declared := d.declaration(); declared != nil {
		return declared.Pkg().Path() + "." + declared.Name()
	}
	return ""
}

func (d detailed) declaration() *types.TypeName {
	if named, ok := types.Unalias(d.value.Go).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj()
	}
	return nil
}

func (d detailed) Reference() (address uint64, length int) {
	if d.value.Kind == reflect.Slice {
		s := sliceIn(d.f.concrete(d.value.view))
		return uint64(s.start), s.len
	}
	return uint64(pointerIn(d.value.bytes)), 0
}

func (d detailed) Quoted() string {
	d.f.masked = false
	text := strconv.Quote(d.Text())
	if d.f.masked {
		return outcome.Masked + text
	}
	return text
}

func (d detailed) Text() string {
	f, v := d.f, d.value
	f.out = f.out[:0]
	switch v.Kind {
	case reflect.String:
		f.stringIn(v.view)
	case reflect.Func:
		fn := f.closureFunction(pointerIn(v.bytes)).SSA
		if fn == nil {
			return "0x?"
		}
		return "func " + fn.RelString(f.image.source.Entry.Pkg.Pkg)
	case reflect.Chan:
		// Two channels that hold the same are still two, so the address stays in sight.
		f.out = fmt.Appendf(f.out, "chan(0x?, cap %d", intIn(f.concrete(d.channelField("cap").view), 0))
		if d.channelField("closed").bytes[0] != 0 {
			f.text(", closed")
		}
		f.text(")")
	case reflect.UnsafePointer:
		f.reference(v.Type, pointerIn(v.bytes), 1)
	default:
		f.scalar(v.Type, v.view)
	}
	return string(f.out)
}

func (d detailed) Parts() iter.Seq[outcome.Value] {
	return func(yield func(outcome.Value) bool) {
		for part := range d.places() {
			if !yield(detailed{d.f, part}) {
				return
			}
		}
	}
}

func (d detailed) places() iter.Seq[place] {
	m, v := d.f.Machine, d.value
	var parts []place
	switch v.Kind {
	case reflect.Array:
		return elementsOf(v.Elem(), v.Len, v.view)
	case reflect.Slice:
		s := sliceIn(m.concrete(v.view))
		return elementsOf(v.Elem(), s.len, m.read(s.start, s.len*v.Elem().Size))
	case reflect.Struct:
		parts = fieldsOf(v)
		if d.Declared() == "sync/atomic.Pointer" { // its first field has the type of its last
			parts = []place{{parts[0].Elem(), parts[len(parts)-1].view}}
		}
	case reflect.Interface:
		if pointerIn(v.bytes) != 0 {
			info, held := m.held(v.view)
			parts = []place{{info.Type, held}}
		}
	case reflect.Pointer:
		parts = []place{m.pointee(v.Elem(), pointerIn(v.bytes))}
	case reflect.Map:
		tb := m.table(v.Type, pointerIn(v.bytes))
		for _, position := range tb.sorted(nil) {
			entry := tb.at(int(position))
			parts = append(parts, place{v.Key(), tb.key(entry)}, place{v.Elem(), tb.value(entry)})
		}
	case reflect.Func:
		parts = m.captured(pointerIn(v.bytes))
	case reflect.Chan:
		parts = d.buffered()
	}
	return slices.Values(parts)
}

// pointee gives the descriptor of a type as that type's name.
func (m *Machine) pointee(t *code.Type, p pointer) place {
	if info := m.image.described(p); info != nil {
		name := le.AppendUint64(le.AppendUint64(nil, uint64(m.newString([]byte(info.name)))), uint64(len(info.name)))
		return place{m.image.types.Basic(types.String), hostView(name)}
	}
	return place{t, m.read(p, t.Size)}
}

func elementsOf(elem *code.Type, length int, v view) iter.Seq[place] {
	return func(yield func(place) bool) {
		for i := range length {
			if !yield(place{elem, v.part(i*elem.Size, elem.Size)}) {
				return
			}
		}
	}
}

func fieldsOf(record place) []place {
	fields := make([]place, len(record.Fields))
	for i, field := range record.Fields {
		fields[i] = place{field.Type, record.part(field.Offset, field.Type.Size)}
	}
	return fields
}

// captured returns what a closure holds after the number of its function.
func (m *Machine) captured(closure pointer) []place {
	fn := m.closureFunction(closure).SSA
	if fn == nil || len(fn.FreeVars) == 0 {
		return nil
	}
	layout := []types.Type{intType}
	for _, variable := range fn.FreeVars {
		layout = append(layout, variable.Type())
	}
	return fieldsOf(m.pointee(m.image.types.Record(layout...), closure))[1:]
}

func (d detailed) channelField(name string) place {
	model := d.f.image.types.Of(d.f.image.Runtime("MakeChan").Signature.Results().At(0).Type()).Elem()
	return fieldNamed(d.f.pointee(model, pointerIn(d.value.bytes)), name)
}

func fieldNamed(record place, name string) place {
	fields := slices.Collect(record.Go.Underlying().(*types.Struct).Fields())
	return fieldsOf(record)[slices.IndexFunc(fields, func(field *types.Var) bool { return field.Name() == name })]
}

// buffered returns the values that wait in a channel.
func (d detailed) buffered() (values []place) {
	elem := d.value.Elem()
	for link := d.channelField("first"); pointerIn(link.bytes) != 0; {
		element := d.f.pointee(link.Elem(), pointerIn(link.bytes))
		value := place{elem, hostView(make([]byte, elem.Size))}
		if p := pointerIn(fieldNamed(element, "value").bytes); p != 0 {
			value = d.f.pointee(elem, p)
		}
		values, link = append(values, value), fieldNamed(element, "next")
	}
	return values
}
