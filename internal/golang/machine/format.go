package machine

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/outcome"
)

// printing says who decides how %v prints values of a type.
type printing uint8

const (
	notYetKnown printing = iota
	byKind
	byMethod
)

func (im *Image) printingOf(t *code.Type) printing {
	info := im.info(t)
	if info.printing != notYetKnown {
		return info.printing
	}
	im.grow()
	info.printing = byKind
	methods := im.source.SSA.MethodSets.MethodSet(t.Go)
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
	*Machine
	out      []byte
	printing printing     // the most that any value met asks for
	ranges   []lazy.Value // the lazy numbers, which are printed as ranges
	hides    bool         // the text may differ from [outcome.Detail]
	masked   bool         // question marks stand for lazy bytes
}

func (f *formatter) text(s string) { f.out = append(f.out, s...) }

func (m *Machine) checkOutcome(size int) {
	if size > outcome.Longest {
		m.refuseAtLimit("a value takes more than 64 MiB to print", "")
	}
}

func (f *formatter) value(t *code.Type, v view, depth int) {
	f.checkOutcome(len(f.out))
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
		if pointerIn(v.bytes) == 0 {
			f.text("<nil>")
		} else {
			info, held := f.held(v)
			f.hides = true
			f.value(info.Type, held, depth)
		}
	case reflect.Array:
		f.list(t.Elem(), t.Len, v, depth)
	case reflect.Slice:
		s := sliceIn(f.concrete(v))
		f.hides = f.hides || s.start == 0
		f.list(t.Elem(), s.len, f.read(s.start, s.len*t.Elem().Size), depth)
	case reflect.Struct:
		f.structure(t, v, depth)
	case reflect.Map:
		f.hides = f.hides || pointerIn(v.bytes) == 0 || !outcome.IsBasic(t.Key().Kind)
		f.pairs(f.table(t, pointerIn(v.bytes)), depth)
	case reflect.Pointer, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		f.reference(t, pointerIn(v.bytes), depth)
	default:
		f.scalar(t, v)
	}
}

func (f *formatter) stringIn(v view) {
	header := f.concrete(v)
	f.checkOutcome(len(f.out) + intIn(header, 1))
	f.letters(f.read(pointerIn(header), intIn(header, 1)))
}

// letters prints a string. In one that has too many values to list, such as a
// random token, each lazy byte is a question mark.
func (f *formatter) letters(text view) {
	if f.tagged(text) {
		var letters []lazy.Value
		shown := slices.Clone(text.bytes)
		for i := range shown {
			if letter := text.part(i, 1); f.tagged(letter) {
				letters, shown[i] = append(letters, f.integer(letter, false)), '?'
			}
		}
		if !slices.ContainsFunc(letters, f.space.HasAddress) && f.space.JointCount(letters) > fewValues {
			f.out, f.masked = append(f.out, shown...), true
			return
		}
	}
	f.out = append(f.out, f.concrete(text)...)
}

func (f *formatter) list(elem *code.Type, length int, v view, depth int) {
	f.text("[")
	plain := length > 0 && elem.Kind == reflect.Int && !f.tagged(v) && f.image.printingOf(elem) == byKind
	for i := range length {
		if i > 0 {
			f.text(" ")
		}
		if !plain {
			f.value(elem, v.part(i*elem.Size, elem.Size), f.nest(depth))
		} else if n := intIn(v.bytes, i); uint(n) < 10 {
			f.out = append(f.out, '0'+byte(n))
		} else {
			f.checkOutcome(len(f.out))
			f.out = strconv.AppendInt(f.out, int64(n), 10)
		}
	}
	f.text("]")
}

func (f *formatter) structure(t *code.Type, v view, depth int) {
	f.text("{")
	for i, field := range t.Fields {
		if i > 0 {
			f.text(" ")
		}
		f.value(field.Type, v.part(field.Offset, field.Type.Size), f.nest(depth))
	}
	f.text("}")
}

func (f *formatter) pairs(tb table, depth int) {
	f.text("map[")
	for i, position := range tb.sorted(nil) {
		if i > 0 {
			f.text(" ")
		}
		key := tb.key(tb.at(int(position)))
		if tb.count > 1 && (tb.typ.Key().Interfaces || !tb.ordered(tb.typ.Key(), key.bytes)) {
			f.printing = max(f.printing, byMethod) // fmt has an order of its own for these
		}
		f.value(tb.typ.Key(), key, f.nest(depth))
		f.text(":")
		f.value(tb.typ.Elem(), tb.value(tb.at(int(position))), f.nest(depth))
	}
	f.text("]")
}

func (f *formatter) reference(t *code.Type, p pointer, depth int) {
	if p == 0 {
		f.text("<nil>")
		return
	}
	f.hides = true
	if t.Kind == reflect.Pointer && depth == 0 {
		switch elem := t.Elem(); elem.Kind {
		case reflect.Array, reflect.Slice, reflect.Struct, reflect.Map:
			f.text("&")
			f.value(elem, f.read(p, elem.Size), 1)
			return
		}
	}
	f.text("0x?")
}

func (f *formatter) scalar(t *code.Type, v view) {
	if !f.tagged(v) || !t.Integer() && !t.Float() {
		f.out = appendNumber(f.out, t, f.concrete(v))
		return
	}
	number := f.number(t, v)
	if f.space.HasAddress(number) {
		f.text("0x?")
		return
	}
	low, high := f.span(t, number)
	f.out = appendNumber(f.out, t, le.AppendUint64(nil, low)[:t.Size])
	if low != high {
		f.out = appendNumber(append(f.out, ".."...), t, le.AppendUint64(nil, high)[:t.Size])
		f.ranges = append(f.ranges, number)
	}
}

// span returns the bits of the least and the greatest value of a lazy number.
func (m *Machine) span(t *code.Type, number lazy.Value) (low, high uint64) {
	value := lazyValue{}
	if t.Float() {
		value.floatSize = byte(t.Size)
	}
	least, greatest, _ := m.space.Range(number)
	return value.bits(least), value.bits(greatest)
}

// listFew splits one of the ranges into its values, if together they are few.
func (f *formatter) listFew() {
	limit, product := f.image.options.ListedResults, uint64(1)
	few := slices.DeleteFunc(f.ranges, func(v lazy.Value) bool { return f.space.Count(v) > limit })
	for _, v := range few {
		product *= f.space.Count(v)
		if product > limit {
			return
		}
	}
	slices.SortStableFunc(few, func(a, b lazy.Value) int { return cmp.Compare(f.space.Count(a), f.space.Count(b)) })
	for _, v := range few {
		f.pin(v)
	}
}

func appendNumber(out []byte, t *code.Type, b []byte) []byte {
	switch {
	case t.Kind == reflect.Bool:
		return strconv.AppendBool(out, b[0] != 0)
	case t.Signed():
		return strconv.AppendInt(out, int64(numberIn(b, true)), 10)
	case t.Integer():
		return strconv.AppendUint(out, numberIn(b, false), 10)
	case t.Kind == reflect.Float32:
		return fmt.Append(out, float32(floatIn(b)))
	case t.Kind == reflect.Float64:
		return fmt.Append(out, floatIn(b))
	case t.Kind == reflect.Complex64:
		return fmt.Append(out, complex64(complexIn(b)))
	}
	return fmt.Append(out, complexIn(b))
}

// results formats the results of the call, joined by commas.
func (f *formatter) results(results []place) {
	for i, result := range results {
		if i > 0 {
			f.text(", ")
		}
		f.value(result.Type, result.view, 0)
	}
	if len(results) == 0 {
		f.text("returned")
	}
}

func init() {
	define(map[string]routine{
		// Span is func(any) (low, high any): the ends of a lazy number, or nil.
		"machine.Span": func(c call) {
			var ends [2]iface
			if c.iface(0).descriptor != 0 {
				if info, v := c.held(c.arg(0)); c.tagged(v) && (info.Integer() || info.Float()) && !c.space.HasAddress(c.number(info.Type, v)) {
					low, high := c.span(info.Type, c.number(info.Type, v))
					for i, end := range [...]uint64{low, high} {
						ends[i] = c.box(info.Type, hostView(le.AppendUint64(nil, end)[:info.Size]))
					}
				}
			}
			c.give(uint64(ends[0].descriptor), uint64(ends[0].data), uint64(ends[1].descriptor), uint64(ends[1].data))
		},
		"machine.IsMany": func(c call) {
			info, v := c.held(c.arg(0))
			c.giveBool(c.tagged(v) && c.space.Count(c.number(info.Type, v)) > c.image.options.ListedResults && !c.space.HasAddress(c.number(info.Type, v)))
		},
		"machine.formatter": func(c call) {
			c.give(c.image.FuncValue(c.image.Function(c.image.pkg("fmt").Func("oddsOutcome"))))
		},
	})
}
