package machine

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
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
	if length > 0 && elem.Kind == reflect.Int && !f.Tagged(v) && f.image.printingOf(elem) == byKind {
		f.out = appendInts(f.out, v.Bytes[:length*code.Word])
	} else {
		for i := range length {
			if i > 0 {
				f.text(" ")
			}
			f.value(elem, v.Part(i*elem.Size, elem.Size), f.nest(depth))
		}
	}
	f.text("]")
}

// appendInts writes one or more words, with spaces between them.
func appendInts(out, words []byte) []byte {
	for ; len(words) >= code.Word; words = words[code.Word:] {
		if n := le.Uint64(words); n < 10 {
			out = append(out, '0'+byte(n), ' ')
		} else {
			out = append(strconv.AppendInt(out, int64(n), 10), ' ')
		}
		checkOutcome(len(out) - 1)
	}
	return out[:len(out)-1]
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
	for i, position := range tb.sorted(nil, true) {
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
	f.settleCurve(v)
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
// It reports whether one turned out to have a single value, so that the text is out of date.
func (f *formatter) listFew() (changed bool) {
	limit, product := f.image.Options.ListedResults, uint64(1)
	few := slices.DeleteFunc(f.ranges, func(v lazy.Value) bool { return f.space.Count(v) > limit })
	for _, v := range few {
		product *= f.space.Count(v)
		if product > limit {
			return false
		}
	}
	slices.SortStableFunc(few, func(a, b lazy.Value) int { return cmp.Compare(f.space.Count(a), f.space.Count(b)) })
	for _, v := range few {
		arith.Must(f.space.PinFloat(v))
	}
	return len(few) > 0
}

// write runs work, which prints values, until the text shows no range of few values.
func (f *formatter) write(work func()) {
	for start, again := *f, true; again; again = f.listFew() {
		*f = start
		f.settle()
		work()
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
			info, v := c.Held(c.Arg(0))
			c.settleCurve(v)
			if c.Tagged(v) && (info.Integer() || info.Float()) && !c.space.HasAddress(c.number(info.Type, v)) {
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
