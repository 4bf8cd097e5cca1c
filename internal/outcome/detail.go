package outcome

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
)

// A Value is a Go value, in this process or in an interpreted one.
type Value interface {
	Kind() reflect.Kind
	// Type spells the type, as %T does.
	Type() string
	// Declared returns the import path and the name of a defined type, or "".
	Declared() string
	// PrintsItself reports whether %v calls a method of the value.
	PrintsItself() bool
	// Text returns a boolean, a number or an address as %v prints it, the contents
	// of a string, the name of a function, or the state of a channel.
	Text() string
	// Quoted returns a string as a literal, after [Masked] if some bytes are unknown.
	Quoted() string
	// Reference returns what a value that can be nil refers to, which is 0 for nil,
	// and the length of a slice.
	Reference() (address uint64, length int)
	// Parts yields elements, fields, what a pointer or an interface holds, what a
	// function has captured, or a map's keys and values in turn. Keys of a basic
	// kind come in order.
	Parts() iter.Seq[Value]
}

// Limits on a detailed text.
const (
	Longest = 64 << 20
	deepest = 400_000
	// mostRepeats is how often a detail shows again what it has shown before.
	mostRepeats = 1000
)

// ErrTooLarge is the error for a value that has no detailed text.
var ErrTooLarge = errors.New("a value takes more than 64 MiB to print, or nests more than 400000 deep")

// Detail returns the detailed text of results. Two lists of the same types have
// the same text if they are deeply equal. No method has a say in it.
func Detail(results ...Value) (string, error) {
	p := printResults(results, false)
	if p.repeats > mostRepeats {
		p = printResults(results, true)
	}
	return string(p.out), p.err
}

// Typed is Detail for one value, with its type shown.
func Typed(v Value) (string, error) { return Detail(typed{v}) }

type typed struct{ Value }

func (typed) PrintsItself() bool { return true }

// IsWord reports whether a string needs no quotes to stand apart from its neighbours.
func IsWord(text []byte) bool {
	for _, c := range text {
		if lower := c | ' '; (lower < 'a' || lower > 'z') && (c < '0' || c > '9') {
			return false
		}
	}
	return len(text) > 0
}

// IsBasic reports whether values of a kind have an order, and no parts.
func IsBasic(kind reflect.Kind) bool {
	return reflect.Bool <= kind && kind <= reflect.Float64 || kind == reflect.String
}

// A referent is what a pointer, a slice, a map, a function or a channel refers to.
type referent struct {
	typ     string
	address uint64
	length  int
}

// A printer numbers referents as it meets them. One that holds itself is shown
// there as #N. Otherwise sharing does not show, unless the text would explode.
type printer struct {
	out     []byte
	err     error
	depth   int
	met     int
	numbers map[referent]int // negative once it has been printed in full
	repeats int
	once    bool // no referent is shown twice
	shallow bool // the text only orders the entries of a map
}

func printResults(results []Value, once bool) *printer {
	p := &printer{numbers: map[referent]int{}, once: once}
	p.list("", slices.Values(results), ", ", "")
	return p
}

func (p *printer) write(text string) { p.out = append(p.out, text...) }

func (p *printer) value(v Value, showType bool) {
	const shallowDepth = 6
	if len(p.out) > Longest || p.depth > deepest {
		p.err = ErrTooLarge
	}
	if p.err != nil || p.repeats > mostRepeats || p.shallow && p.depth > shallowDepth {
		return
	}
	showType = showType || v.PrintsItself()
	if showType {
		p.write(v.Type() + "(")
	}
	p.depth++
	if !p.libraryValue(v) {
		p.contents(v, showType)
	}
	p.depth--
	if showType {
		p.write(")")
	}
}

func (p *printer) contents(v Value, typeShown bool) {
	switch v.Kind() {
	case reflect.String:
		text := v.Text()
		if typeShown || !IsWord([]byte(text)) {
			text = v.Quoted()
		}
		p.write(text)
	case reflect.Array:
		p.list("[", v.Parts(), " ", "]")
	case reflect.Struct:
		p.list("{", v.Parts(), " ", "}")
	case reflect.Interface:
		p.held(v)
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan:
		p.reference(v, typeShown)
	default:
		p.write(v.Text())
	}
}

// held leaves out the type of what looks like an untyped constant of that type.
func (p *printer) held(box Value) {
	for v := range box.Parts() {
		if name := v.Type(); name == "string" {
			p.write(v.Quoted())
		} else {
			p.value(v, name != "int" && name != "bool")
		}
		return
	}
	p.write("<nil>")
}

func (p *printer) reference(v Value, typeShown bool) {
	address, length := v.Reference()
	switch kind := v.Kind(); {
	case address == 0 && typeShown:
		p.write("nil")
	case address == 0 && (kind == reflect.Slice || kind == reflect.Map):
		p.write(v.Type() + "(nil)") // which %v prints as an empty one
	case address == 0:
		p.write("<nil>")
	case kind == reflect.Slice && length == 0:
		p.write("[]")
	default:
		p.follow(v, referent{v.Type(), address, length})
	}
}

func (p *printer) follow(v Value, to referent) {
	number := p.numbers[to]
	if number > 0 || number < 0 && p.once {
		p.write("#" + strconv.Itoa(max(number, -number)))
		return
	}
	if number < 0 {
		p.repeats++
	}
	p.met++
	number = p.met
	p.numbers[to] = number
	switch v.Kind() {
	case reflect.Pointer:
		p.list("&", v.Parts(), "", "")
	case reflect.Slice:
		p.list("[", v.Parts(), " ", "]")
	case reflect.Map:
		p.entries(v)
	default:
		p.write(v.Text())
		if parts := slices.Collect(v.Parts()); len(parts) > 0 {
			p.list("[", slices.Values(parts), " ", "]")
		}
	}
	p.numbers[to] = -number
}

func (p *printer) list(open string, parts iter.Seq[Value], separator, end string) {
	p.write(open)
	before := ""
	for part := range parts {
		p.write(before)
		p.value(part, false)
		before = separator
	}
	p.write(end)
}

func (p *printer) entries(m Value) {
	type entry struct {
		pair  []Value
		order []byte
	}
	var entries []entry
	for pair := range slices.Chunk(slices.Collect(m.Parts()), 2) {
		sorter := printer{numbers: map[referent]int{}, shallow: true}
		if p.shallow {
			sorter.depth = p.depth
		}
		if !IsBasic(pair[0].Kind()) {
			sorter.list("", slices.Values(pair), ":", "")
		}
		entries = append(entries, entry{pair, sorter.out})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	p.write("map[")
	for i, e := range entries {
		if i > 0 {
			p.write(" ")
		}
		p.list("", slices.Values(e.pair), ":", "")
	}
	p.write("]")
}

// libraryValue prints a value of the standard library that has several forms in memory.
func (p *printer) libraryValue(v Value) bool {
	switch v.Declared() {
	case "math/big.nat": // zero is nil or empty
		p.list("[", v.Parts(), " ", "]")
	case "math/big.Rat": // a denominator of 1 may be left empty
		start := len(p.out)
		p.list("{", v.Parts(), " ", "}")
		if whole, ok := bytes.CutSuffix(p.out[start:], []byte("([])}}")); ok {
			p.out = p.out[:start+len(whole)]
			p.write("([1])}}")
		}
	case "time.Location": // the rest is tables, and a cache
		for name := range v.Parts() {
			p.out = fmt.Appendf(p.out, "%q", name.Text())
			break
		}
	default:
		return false
	}
	return true
}
