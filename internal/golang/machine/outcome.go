package machine

import (
	"cmp"
	"fmt"
	"go/types"
	"iter"
	"reflect"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
	"github.com/odds/odds/internal/outcome"
)

// An EndKind is a way for a program to end, or to be known never to.
type EndKind uint8

// The kinds of ending.
const (
	Returned EndKind = iota
	Exited
	Panicked
	NeverReturns
	Deadlocked
)

// An Ending is how a program has stopped for good. It is good until the machine
// runs again.
type Ending struct {
	Kind    EndKind
	Outcome []byte // an outcome.Key
	Status  int    // of Exited
	Where   string // of Panicked, in a sampled run
}

// finish ends the program. One that is stuck stays as it was last observed.
func (m *Machine) finish(ending Ending, results []typedView) {
	switch {
	case m.writesImage:
		Refuse("an initialiser of the standard library does not return", "")
	case m.evaluation != nil:
		Refuse("it does not return", "")
	case ending.Kind < NeverReturns && len(m.Levels) > 0:
		m.readFinalLevels(results)
		m.levels = append(m.levels[:0], m.reading...)
	}
	m.stop, m.Ending = Ended, ending
}

func (o *observer) readFinalLevels(results []typedView) {
	o.ending = true
	defer func() { o.ending = false }()
	o.readLevels(results)
}

// SaveEnding appends the final state that the machine has reached.
func (m *Machine) SaveEnding(buf []byte) []byte {
	buf = append(buf, savedFinal|byte(m.Ending.Kind)<<endKindShift)
	return append(appendObservation(buf, nil, m.levels), m.Ending.Outcome...)
}

var endRoutines = Routines{
	"machine.returnPlain": returnPlain,
	"machine.returnAs": func(c Call) {
		results := c.callResults()
		c.m.finish(Ending{Kind: Returned, Outcome: c.resultsKey(c.shown(nil, 1), results)}, results)
	},
	"machine.Crash":          func(c Call) { c.m.crash(crashKey("fatal", c.shown(nil, 0))) },
	"machine.crashInRuntime": func(c Call) { c.m.crash(crashKey("runtime.Error", c.shown(nil, 0))) },
	"machine.crashWith":      func(c Call) { c.m.crash(c.panicKey(c.shown([]byte(panicPrefix), 1), c.Arg(0))) },
	"machine.plainText": func(c Call) {
		f := formatter{Memory: c.Memory}
		f.value(c.Args[0].Type, c.Arg(0), 0)
		f.listFew()
		c.Give(uint64(c.NewString(f.out)), uint64(len(f.out)), arith.Truth(f.printing == byKind))
	},
	"machine.Exit": func(c Call) {
		c.m.finish(Ending{Kind: Exited, Status: c.Int(0), Outcome: strconv.AppendInt([]byte("exit "), int64(c.Int(0)), 10)}, nil)
	},
	"machine.deadlock": func(c Call) { c.m.finish(Ending{Kind: Deadlocked}, nil) },
}

const panicPrefix = "panic: "

func (m *Machine) crash(key []byte) {
	if m.panickedAt == "" {
		m.notePanic()
	}
	m.finish(Ending{Kind: Panicked, Outcome: key, Where: m.panickedAt}, nil)
}

// shown appends a string argument, as an outcome shows it.
func (c Call) shown(out []byte, i int) []byte {
	f := formatter{Memory: c.Memory, out: out}
	f.letters(c.Contents(i))
	checkOutcome(len(f.out))
	return f.out
}

// returnPlain is func(results []any). It ends the program, unless a method has
// a say in how the results print. Either way it makes the splits that they need.
func returnPlain(c Call) {
	results := c.callResults()
	if len(c.m.Levels) > 0 {
		c.m.readFinalLevels(results)
	}
	f := formatter{Memory: c.Memory, out: c.m.outcome[:0], printing: byKind}
	f.results(results)
	f.listFew()
	c.m.outcome = f.out
	if f.printing != byKind {
		return
	}
	if f.hides {
		f.out = c.resultsKey(f.out, results)
	}
	c.m.levels = append(c.m.levels[:0], c.m.reading...)
	c.m.stop, c.m.Ending = Ended, Ending{Kind: Returned, Outcome: f.out}
}

// callResults unpacks the []any that is the first argument. The list is never nil,
// and is good until the next call.
func (c Call) callResults() []typedView {
	boxes, boxType := c.Slice(0), c.Args[0].Type.Elem()
	c.m.results = slices.Grow(c.m.results[:0], 1)
	for i := range boxes.Len {
		result := typedView{c.image.resultTypes[i], c.Read(boxes.Start.Add(i*boxType.Size), boxType.Size)}
		if result.Kind != reflect.Interface {
			_, result.View = c.Held(result.View)
		}
		c.m.results = append(c.m.results, result)
	}
	return c.m.results
}

// printing says who decides how %v prints values of a type.
type printing uint8

const (
	notYetKnown printing = iota
	byKind
	byMethod
)

func (im *Image) printingOf(t *code.Type) printing {
	info := im.Info(t)
	if info.printing != notYetKnown {
		return info.printing
	}
	im.Grow()
	info.printing = byKind
	methods := im.Source.SSA.MethodSets.MethodSet(t.Go)
	for _, name := range [...]string{"Format", "Error", "String"} {
		if methods.Lookup(nil, name) != nil && t.Kind != reflect.Interface {
			info.printing = byMethod
		}
	}
	return info.printing
}

// A formatter prints values as %v does, for as long as no method has a say.
// Outcomes can number millions, and the program's own fmt is far slower.
type formatter struct {
	*Memory
	out      []byte
	printing printing     // the most that any value met asks for
	ranges   []lazy.Value // the lazy numbers, which are printed as ranges
	hides    bool         // the text may differ from [outcome.Detail]
	masked   bool         // question marks stand for lazy bytes
}

func (f *formatter) text(s string) { f.out = append(f.out, s...) }

func checkOutcome(size int) {
	if size > outcome.Longest {
		refuseAtLimit("a value takes more than 64 MiB to print", "")
	}
}

func (f *formatter) value(t *code.Type, v View, depth int) {
	checkOutcome(len(f.out))
	own := f.image.printingOf(t)
	f.printing = max(f.printing, own)
	if own != byKind && !t.Scalar() {
		return
	}
	switch t.Kind {
	case reflect.String:
		start := len(f.out)
		f.stringIn(v)
		f.hides = f.hides || !outcome.IsWord(f.out[start:])
	case reflect.Interface:
		if PointerIn(v.Bytes) == 0 {
			f.text("<nil>")
		} else {
			info, held := f.Held(v)
			f.hides = true
			f.value(info.Type, held, depth)
		}
	case reflect.Array:
		f.list(t.Elem(), t.Len, v, depth)
	case reflect.Slice:
		s := SliceIn(f.Concrete(v))
		f.hides = f.hides || s.Start == 0
		f.list(t.Elem(), s.Len, f.Read(s.Start, s.Len*t.Elem().Size), depth)
	case reflect.Struct:
		f.structure(t, v, depth)
	case reflect.Map:
		f.hides = f.hides || PointerIn(v.Bytes) == 0 || !outcome.IsBasic(t.Key().Kind)
		f.pairs(f.Map(t, PointerIn(v.Bytes)), depth)
	case reflect.Pointer, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		f.reference(t, PointerIn(v.Bytes), depth)
	default:
		f.scalar(t, v)
	}
}

func (f *formatter) stringIn(v View) {
	header := f.Concrete(v)
	checkOutcome(len(f.out) + intIn(header, 1))
	f.letters(f.Read(PointerIn(header), intIn(header, 1)))
}

// letters prints a string. In one that has too many values to list, such as a
// random token, each lazy byte is a question mark.
func (f *formatter) letters(text View) {
	if f.Tagged(text) {
		var letters []lazy.Value
		shown := slices.Clone(text.Bytes)
		for i := range shown {
			if letter := text.Part(i, 1); f.Tagged(letter) {
				letters, shown[i] = append(letters, f.integer(letter, false)), '?'
			}
		}
		if !slices.ContainsFunc(letters, f.space.HasAddress) && f.space.JointCount(letters) > arith.FewValues {
			f.out, f.masked = append(f.out, shown...), true
			return
		}
	}
	f.out = append(f.out, f.Concrete(text)...)
}

func (f *formatter) list(elem *code.Type, length int, v View, depth int) {
	f.text("[")
	plain := length > 0 && elem.Kind == reflect.Int && !f.Tagged(v) && f.image.printingOf(elem) == byKind
	for i := range length {
		if i > 0 {
			f.text(" ")
		}
		if !plain {
			f.value(elem, v.Part(i*elem.Size, elem.Size), f.nest(depth))
		} else if n := intIn(v.Bytes, i); uint(n) < 10 {
			f.out = append(f.out, '0'+byte(n))
		} else {
			checkOutcome(len(f.out))
			f.out = strconv.AppendInt(f.out, int64(n), 10)
		}
	}
	f.text("]")
}

func (f *formatter) structure(t *code.Type, v View, depth int) {
	f.text("{")
	for i, field := range t.Fields {
		if i > 0 {
			f.text(" ")
		}
		f.value(field.Type, v.Part(field.Offset, field.Type.Size), f.nest(depth))
	}
	f.text("}")
}

func (f *formatter) pairs(tb Map, depth int) {
	f.text("map[")
	for i, position := range tb.sorted(nil) {
		if i > 0 {
			f.text(" ")
		}
		key := tb.Key(tb.at(int(position)))
		if tb.count > 1 && (tb.Type.Key().Interfaces || !tb.ordered(tb.Type.Key(), key.Bytes)) {
			f.printing = max(f.printing, byMethod) // fmt has an order of its own for these
		}
		f.value(tb.Type.Key(), key, f.nest(depth))
		f.text(":")
		f.value(tb.Type.Elem(), tb.Value(tb.at(int(position))), f.nest(depth))
	}
	f.text("]")
}

func (f *formatter) reference(t *code.Type, p Pointer, depth int) {
	if p == 0 {
		f.text("<nil>")
		return
	}
	f.hides = true
	if t.Kind == reflect.Pointer && depth == 0 {
		switch elem := t.Elem(); elem.Kind {
		case reflect.Array, reflect.Slice, reflect.Struct, reflect.Map:
			f.text("&")
			f.value(elem, f.Read(p, elem.Size), 1)
			return
		}
	}
	f.text("0x?")
}

func (f *formatter) scalar(t *code.Type, v View) {
	if !f.Tagged(v) || !t.Integer() && !t.Float() {
		f.out = appendNumber(f.out, t, f.Concrete(v))
		return
	}
	number := f.number(t, v)
	if f.space.HasAddress(number) {
		f.text("0x?")
		return
	}
	low, high := arith.Bounds(f.space, t, number)
	f.out = appendNumber(f.out, t, le.AppendUint64(nil, low)[:t.Size])
	if low != high {
		f.out = appendNumber(append(f.out, ".."...), t, le.AppendUint64(nil, high)[:t.Size])
		f.ranges = append(f.ranges, number)
	}
}

// listFew splits one of the ranges into its values, if together they are few.
func (f *formatter) listFew() {
	limit, product := f.image.Options.ListedResults, uint64(1)
	few := slices.DeleteFunc(f.ranges, func(v lazy.Value) bool { return f.space.Count(v) > limit })
	for _, v := range few {
		product *= f.space.Count(v)
		if product > limit {
			return
		}
	}
	slices.SortStableFunc(few, func(a, b lazy.Value) int { return cmp.Compare(f.space.Count(a), f.space.Count(b)) })
	for _, v := range few {
		arith.Must(f.space.Pin(v))
	}
}

func appendNumber(out []byte, t *code.Type, b []byte) []byte {
	switch {
	case t.Kind == reflect.Bool:
		return strconv.AppendBool(out, b[0] != 0)
	case t.Signed():
		return strconv.AppendInt(out, int64(arith.NumberIn(b, true)), 10)
	case t.Integer():
		return strconv.AppendUint(out, arith.NumberIn(b, false), 10)
	case t.Kind == reflect.Float32:
		return fmt.Append(out, float32(arith.FloatIn(b)))
	case t.Kind == reflect.Float64:
		return fmt.Append(out, arith.FloatIn(b))
	case t.Kind == reflect.Complex64:
		return fmt.Append(out, complex64(arith.ComplexIn(b)))
	}
	return fmt.Append(out, arith.ComplexIn(b))
}

// results formats the results of the call, joined by commas.
func (f *formatter) results(results []typedView) {
	for i, result := range results {
		if i > 0 {
			f.text(", ")
		}
		f.value(result.Type, result.View, 0)
	}
	if len(results) == 0 {
		f.text("returned")
	}
}

var formatRoutines = Routines{
	// Span is func(any) (low, high any): the ends of a lazy number, or nil.
	"machine.Span": func(c Call) {
		var ends [2]Interface
		if c.Interface(0).Descriptor != 0 {
			if info, v := c.Held(c.Arg(0)); c.Tagged(v) && (info.Integer() || info.Float()) && !c.space.HasAddress(c.number(info.Type, v)) {
				low, high := arith.Bounds(c.space, info.Type, c.number(info.Type, v))
				for i, end := range [...]uint64{low, high} {
					ends[i] = c.box(info.Type, hostView(le.AppendUint64(nil, end)[:info.Size]))
				}
			}
		}
		c.Give(uint64(ends[0].Descriptor), uint64(ends[0].Data), uint64(ends[1].Descriptor), uint64(ends[1].Data))
	},
	"machine.IsMany": func(c Call) {
		info, v := c.Held(c.Arg(0))
		c.GiveBool(c.Tagged(v) && c.space.Count(c.number(info.Type, v)) > c.image.Options.ListedResults && !c.space.HasAddress(c.number(info.Type, v)))
	},
	"machine.formatter": func(c Call) {
		c.Give(c.image.FuncValue(c.image.Function(c.image.Package("fmt").Func("oddsOutcome"))))
	},
}

// resultsKey returns the key of the outcome that returns results, which print as plain.
func (m *Memory) resultsKey(plain []byte, results []typedView) []byte {
	f := &formatter{Memory: m}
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
func (m *Memory) panicKey(plain []byte, thrown View) []byte {
	info, held := m.Held(thrown)
	if info.Name == "string" {
		return plain
	}
	f := &formatter{Memory: m}
	return []byte(outcome.NewKey(string(plain), panicPrefix+f.finishDetail(outcome.Typed(detailed{f, typedView{info.Type, held}}))))
}

// crashKey returns the key of a failure that its kind and its message say all about.
func crashKey(kind string, message []byte) []byte {
	return []byte(outcome.NewKey(panicPrefix+string(message), fmt.Sprintf("%s%s(%q)", panicPrefix, kind, message)))
}

func (f *formatter) finishDetail(detail string, err error) string {
	if err != nil {
		refuseAtLimit(err.Error(), "")
	}
	f.listFew()
	return detail
}

// detailed is a value of the program's as an [outcome.Value].
type detailed struct {
	f     *formatter
	value typedView
}

func (d detailed) Kind() reflect.Kind { return d.value.Kind }
func (d detailed) PrintsItself() bool { return d.f.image.printingOf(d.value.Type) == byMethod }

// Type adds the line to a type that a function declares, since its name may be another's too.
func (d detailed) Type() string {
	name := d.f.image.Info(d.value.Type).Name
	if declared := d.declaration(); declared != nil && declared.Parent() != nil && declared.Parent() != declared.Pkg().Scope() {
		name += "@" + strconv.Itoa(d.f.image.Source.SSA.Fset.Position(declared.Pos()).Line)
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
		s := SliceIn(d.f.Concrete(d.value.View))
		return uint64(s.Start), s.Len
	}
	return uint64(PointerIn(d.value.Bytes)), 0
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
		f.stringIn(v.View)
	case reflect.Func:
		fn := f.ClosureFunction(PointerIn(v.Bytes)).SSA
		if fn == nil {
			return "0x?"
		}
		return "func " + fn.RelString(f.image.Source.Entry.Pkg.Pkg)
	case reflect.Chan:
		// Two channels that hold the same are still two, so the address stays in sight.
		f.out = fmt.Appendf(f.out, "chan(0x?, cap %d", intIn(f.Concrete(d.channelField("cap").View), 0))
		if d.channelField("closed").Bytes[0] != 0 {
			f.text(", closed")
		}
		f.text(")")
	case reflect.UnsafePointer:
		f.reference(v.Type, PointerIn(v.Bytes), 1)
	default:
		f.scalar(v.Type, v.View)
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

func (d detailed) places() iter.Seq[typedView] {
	m, v := d.f, d.value
	var parts []typedView
	switch v.Kind {
	case reflect.Array:
		return elementsOf(v.Elem(), v.Len, v.View)
	case reflect.Slice:
		s := SliceIn(m.Concrete(v.View))
		return elementsOf(v.Elem(), s.Len, m.Read(s.Start, s.Len*v.Elem().Size))
	case reflect.Struct:
		parts = fieldsOf(v)
		if d.Declared() == "sync/atomic.Pointer" { // its first field has the type of its last
			parts = []typedView{{parts[0].Elem(), parts[len(parts)-1].View}}
		}
	case reflect.Interface:
		if PointerIn(v.Bytes) != 0 {
			info, held := m.Held(v.View)
			parts = []typedView{{info.Type, held}}
		}
	case reflect.Pointer:
		parts = []typedView{m.pointee(v.Elem(), PointerIn(v.Bytes))}
	case reflect.Map:
		tb := m.Map(v.Type, PointerIn(v.Bytes))
		for _, position := range tb.sorted(nil) {
			entry := tb.at(int(position))
			parts = append(parts, typedView{v.Key(), tb.Key(entry)}, typedView{v.Elem(), tb.Value(entry)})
		}
	case reflect.Func:
		parts = m.captured(PointerIn(v.Bytes))
	case reflect.Chan:
		parts = d.buffered()
	}
	return slices.Values(parts)
}

// pointee gives the descriptor of a type as that type's name.
func (f *formatter) pointee(t *code.Type, p Pointer) typedView {
	if info := f.image.described(p); info != nil {
		name := wordBytes(uint64(f.NewString([]byte(info.Name))), uint64(len(info.Name)))
		return typedView{f.image.types.Basic(types.String), hostView(name)}
	}
	return typedView{t, f.Read(p, t.Size)}
}

func elementsOf(elem *code.Type, length int, v View) iter.Seq[typedView] {
	return func(yield func(typedView) bool) {
		for i := range length {
			if !yield(typedView{elem, v.Part(i*elem.Size, elem.Size)}) {
				return
			}
		}
	}
}

func fieldsOf(record typedView) []typedView {
	fields := make([]typedView, len(record.Fields))
	for i, field := range record.Fields {
		fields[i] = typedView{field.Type, record.Part(field.Offset, field.Type.Size)}
	}
	return fields
}

// captured returns what a closure holds after the number of its function.
func (f *formatter) captured(closure Pointer) []typedView {
	fn := f.ClosureFunction(closure).SSA
	if fn == nil || len(fn.FreeVars) == 0 {
		return nil
	}
	layout := []types.Type{intType}
	for _, variable := range fn.FreeVars {
		layout = append(layout, variable.Type())
	}
	return fieldsOf(f.pointee(f.image.types.Record(layout...), closure))[1:]
}

func (d detailed) channelField(name string) typedView {
	model := d.f.image.types.Of(d.f.image.Runtime("MakeChan").Signature.Results().At(0).Type()).Elem()
	return fieldNamed(d.f.pointee(model, PointerIn(d.value.Bytes)), name)
}

func fieldNamed(record typedView, name string) typedView {
	return fieldsOf(record)[record.FieldIndex(name)]
}

// buffered returns the values that wait in a channel.
func (d detailed) buffered() (values []typedView) {
	elem := d.value.Elem()
	for link := d.channelField("first"); PointerIn(link.Bytes) != 0; {
		element := d.f.pointee(link.Elem(), PointerIn(link.Bytes))
		value := typedView{elem, hostView(make([]byte, elem.Size))}
		if p := PointerIn(fieldNamed(element, "value").Bytes); p != 0 {
			value = d.f.pointee(elem, p)
		}
		values, link = append(values, value), fieldNamed(element, "next")
	}
	return values
}
