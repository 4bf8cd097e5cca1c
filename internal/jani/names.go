package jani

import (
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/logic/eval"
	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/label"
)

// A namer hands out distinct names that a property can spell. JANI's may be any text.
// It counts how often each has been asked for.
type namer map[string]int

var unspellable = lazyregexp.New(`[^\pL\p{Nd}_.]+`)

// spell returns the nearest name that is neither a keyword nor of other characters.
func spell(name string) string {
	name = unspellable().ReplaceAllString(name, "_")
	if first, _ := utf8.DecodeRuneInString(name); first != '_' && !unicode.IsLetter(first) {
		name = "_" + name
	}
	if expr.Property.IsKeyword(name) {
		name += "_"
	}
	return name
}

func (n namer) make(name string) string { return n.distinct(spell(name)) }

// distinct adds a number to a name that is taken.
func (n namer) distinct(stem string) string {
	name := stem
	for n[name] > 0 {
		n[stem]++
		name = stem + "_" + strconv.Itoa(n[stem])
	}
	n[name] = 1
	return name
}

// nameGlobals lets those that can keep their names go first.
func (m *model) nameGlobals() {
	for _, asWritten := range []bool{true, false} {
		for _, d := range slices.Concat(m.constants, m.variables) {
			if (spell(d.name) == d.name) == asWritten {
				d.shown = m.names.make(d.name)
			}
		}
	}
}

// isLabel reports whether a global variable is a label too.
func (d *declaration) isLabel() bool {
	return d.transient && d.typ.base == eval.Bool && d.name != label.Init && d.name != label.Deadlock
}
