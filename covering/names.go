package covering

import (
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/odds/odds/internal/sys/textfile"
)

// A nameIndex finds what a cell names: exactly if it can, and otherwise despite
// case, spaces, quotes and the spelling of numbers, as long as only one fits.
type nameIndex struct{ exact, loose map[string]int }

func newNameIndex(spellings [][]string) nameIndex {
	x := nameIndex{map[string]int{}, map[string]int{}}
	// Every first name outranks every alias, and every alias a escaped name.
	claim := func(name string, i int) {
		if _, taken := x.exact[name]; !taken {
			x.exact[name] = i
		}
		x.addLoosely(name, i)
	}
	for i, names := range spellings {
		claim(names[0], i)
	}
	for _, spell := range []func(string) string{strings.Clone, escapeFormula} {
		for i, names := range spellings {
			for _, name := range names {
				claim(spell(name), i)
			}
		}
	}
	return x
}

func (x nameIndex) addLoosely(name string, i int) {
	if other, taken := x.loose[looseForm(name)]; taken && other != i {
		i = -1
	}
	x.loose[looseForm(name)] = i
}

func looseForm(text string) string {
	text = strings.TrimSpace(text)
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		text = strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	}
	// Longer numbers may differ where a float64 does not.
	if number, err := strconv.ParseFloat(text, 64); err == nil && len(text) <= 15 && plainNumber().MatchString(text) {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return strings.ToUpper(norm.NFC.String(textfile.PlainSpaces(text)))
}

// find returns -1 if nothing fits.
func (x nameIndex) find(cell string) int {
	for _, text := range []string{cell, strings.TrimSpace(cell)} {
		if i, ok := x.exact[text]; ok {
			return i
		}
	}
	if i, ok := x.loose[looseForm(cell)]; ok {
		return i
	}
	return -1
}
